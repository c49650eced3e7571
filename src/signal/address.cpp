#include "signal/address.hpp"

#include "contacts/address.hpp"
#include "crypto/base64.hpp"
#include "crypto/hash.hpp"
#include "wire/writer.hpp"

namespace pqwrap::signal {
namespace {

constexpr std::size_t uuid_size = 16;
constexpr std::size_t group_size = 32;

}  // namespace

std::string canonical_account(std::string name) {
  return contacts::service_id_from_text(name).value_or(std::move(name));
}

Bytes context_for(const Address& sender, const Address& recipient) {
  Bytes context;
  context.reserve(128);
  wire::Writer(context)
      .bytes(bytes_of("pqwrap signal 1"))
      .sized(bytes_of(sender.account))
      .u32(sender.device)
      .sized(bytes_of(recipient.account))
      .u32(recipient.device);
  return context;
}

std::optional<std::string> service_id_from_bytes(ByteView bytes) {
  constexpr std::uint8_t phone_identity_type = 1;
  const bool is_phone_identity =
      bytes.size() == uuid_size + 1 && bytes.front() == phone_identity_type;
  if (bytes.size() != uuid_size && !is_phone_identity) return std::nullopt;
  std::string uuid = wire::hex(bytes.last(uuid_size));
  for (const std::size_t place : {8U, 13U, 18U, 23U}) uuid.insert(place, 1, '-');
  return is_phone_identity ? std::string(contacts::phone_identity_prefix) + uuid : uuid;
}

std::optional<std::string> phone_identity_from_bytes(ByteView bytes) {
  std::optional<std::string> id = service_id_from_bytes(bytes);
  if (id && !contacts::is_phone_identity(*id)) id->insert(0, contacts::phone_identity_prefix);
  return id;
}

std::optional<std::string> group_from_id(ByteView id) {
  if (id.size() != group_size) return std::nullopt;
  return crypto::base64(id);
}

// Signal derives the id with a chain of HMACs: it absorbs a label, then the key, and squeezes.
std::optional<std::string> group_from_master_key(ByteView key) {
  if (key.size() != group_size) return std::nullopt;
  using Chain = crypto::Secret<struct ChainTag, 32>;
  constexpr std::string_view label =
      "Signal_ZKGroup_20200424_GroupMasterKey_GroupSecretParams_DeriveFromMasterKey";
  constexpr std::array<std::uint8_t, 32> start{};
  constexpr std::array<std::uint8_t, 1> absorbed{0};
  constexpr std::array<std::uint8_t, 9> first_block{0, 0, 0, 0, 0, 0, 0, 0, 1};
  const auto labelled = crypto::mac<32>(start, {bytes_of(label), absorbed});
  const auto keyed = crypto::derive<Chain>(labelled, {key, absorbed});
  return group_from_id(crypto::mac<group_size>(keyed.expose(), {first_block}));
}

}  // namespace pqwrap::signal
