#include "contacts/peer.hpp"
#include "device/input.hpp"
#include "pqwrap/message.hpp"
#include "seal/sealed.hpp"
#include "seal/stream.hpp"
#include "session/message.hpp"
#include "wire/writer.hpp"

namespace pqwrap {
namespace {

using wire::Type;

Result<Inspection> inspect_card(ByteView bytes) {
  const auto card = TRY(sealing::Card::parse(bytes));
  return Inspection{.kind = Kind::card,
                    .identity = contacts::Peer::of(card).describe(),
                    .expires = card.prekey.expires};
}

Result<Inspection> inspect_sealed(ByteView bytes) {
  const auto message = TRY(sealing::SealedMessage::parse(bytes));
  return Inspection{
      .kind = Kind::sealed,
      .plaintext_size = message.ciphertext.size() - crypto::tag_size,
      .recipients = {{.kem = message.address.kem, .hint = wire::hex(message.address.hint)}}};
}

Result<Inspection> inspect_wrapped(ByteView bytes) {
  const auto message = TRY(session::Message::parse(bytes));
  Recipient recipient{.session = wire::hex(message.header.session)};
  if (const session::Rider* opening = message.opening()) {
    wire::Reader reader(opening->body, "the message's opening");
    const auto address = TRY(sealing::Address::read(reader));
    recipient.kem = address.kem;
    recipient.hint = wire::hex(address.hint);
  }
  return Inspection{.kind = Kind::wrapped,
                    .plaintext_size = message.ciphertext.size() - crypto::tag_size,
                    .recipients = {recipient}};
}

Result<Inspection> inspect_stream(ByteView bytes, std::uint64_t size) {
  const auto header = TRY(sealing::StreamHeader::parse(bytes));
  const bool sealed = header.type == Type::sealed_stream;
  const std::uint64_t body_size = size - header.bytes.size();
  Inspection stream{
      .kind = sealed ? Kind::sealed_stream : Kind::wrapped_stream,
      .plaintext_size = !sealed && body_size == 0
                            ? 0
                            : sealing::body_plaintext_size(body_size, header.tags_size())};
  if (!stream.plaintext_size) return fail(Errc::truncated, "the stream is cut off");
  for (const ByteView entry : header.entries) {
    stream.recipients.push_back(
        TRY(sealed ? inspect_sealed(entry) : inspect_wrapped(entry)).recipients.front());
  }
  return stream;
}

Result<Inspection> inspect_binary(ByteView bytes, std::uint64_t size) {
  switch (TRY(wire::type_of(bytes))) {
    case Type::card:
      return inspect_card(bytes);
    case Type::sealed:
      return inspect_sealed(bytes);
    case Type::wrapped:
      return inspect_wrapped(bytes);
    case Type::backup:
      return Inspection{.kind = Kind::backup};
    case Type::link_bundle:
      return Inspection{.kind = Kind::link_bundle};
    default:
      return inspect_stream(bytes, size);
  }
}

}  // namespace

Result<Inspection> inspect(ByteView object, std::optional<std::uint64_t> total_size) {
  return guarded([&]() -> Result<Inspection> {
    Bytes storage;
    const ByteView binary = TRY(device::to_binary(object, storage));
    const std::uint64_t size = total_size.value_or(binary.size());
    if (size < binary.size())
      return fail(Errc::invalid_argument, "the total size is less than was given");
    Inspection inspection = TRY(inspect_binary(binary, size));
    inspection.size = size;
    return inspection;
  });
}

}  // namespace pqwrap
