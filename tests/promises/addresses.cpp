#include "addresses.hpp"

#include <openssl/evp.h>

#include <utility>

#include "internals.hpp"

namespace pqwrap::promises {
namespace {

constexpr int pni_offset = std::to_underlying(Id::alice_pni);

// All of an id's hex digits are this one.
int digit_of(Id id) { return std::to_underlying(id) + 1; }

std::string make_signal_id(Id id) {
  if (is_group(id)) return group_id_of(master_key(id));
  std::string uuid(32, static_cast<char>('0' + digit_of(id)));
  for (const std::size_t place : {8U, 13U, 18U, 23U}) uuid.insert(place, 1, '-');
  return is_pni(id) ? "PNI:" + uuid : uuid;
}

}  // namespace

bool is_group(Id id) { return id >= Id::group; }
bool is_pni(Id id) { return id >= Id::alice_pni && !is_group(id); }
Id pni_of(Id user) { return static_cast<Id>(std::to_underlying(user) + pni_offset); }
Id owner_of(Id id) {
  return is_pni(id) ? static_cast<Id>(std::to_underlying(id) - pni_offset) : id;
}
Address owner_of(Address address) { return {owner_of(address.id), address.device}; }

std::string name_of(Id id) {
  constexpr std::array names{"alice",   "bob",       "carol", "stranger",      "alice-pni",
                             "bob-pni", "carol-pni", "group", "made-up-group", "strangers-group"};
  return names.at(std::to_underlying(id));
}

std::string name_of(Address address) {
  return name_of(address.id) + "." + std::to_string(address.device);
}

std::string display_name_of(Id user) {
  constexpr std::array names{"Alice", "Bob", "Carol", "Mallory"};
  return names.at(std::to_underlying(user));
}

const std::string& signal_id(Id id) {
  static const std::vector<std::string> ids = [] {
    std::vector<std::string> made;
    made.reserve(all_ids.size());
    for (const Id each : all_ids) made.push_back(make_signal_id(each));
    return made;
  }();
  return ids.at(std::to_underlying(id));
}

std::optional<Id> from_signal_id(std::string_view text) {
  for (const Id id : all_ids) {
    if (signal_id(id) == text) return id;
  }
  return std::nullopt;
}

std::string uuid_bytes(Id id) { return std::string(16, static_cast<char>(digit_of(id) * 0x11)); }
std::string master_key(Id group) { return std::string(32, static_cast<char>(digit_of(group))); }

std::vector<std::uint8_t> group_id_bytes(Id group) {
  const std::string& base64 = signal_id(group);
  std::vector<std::uint8_t> bytes(33);
  EVP_DecodeBlock(bytes.data(), bytes_of(base64).data(), static_cast<int>(base64.size()));
  bytes.pop_back();  // It stands for the padding.
  return bytes;
}

}  // namespace pqwrap::promises
