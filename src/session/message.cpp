#include "session/message.hpp"

#include "base/limits.hpp"
#include "wire/type.hpp"
#include "wire/writer.hpp"

namespace pqwrap::session {
namespace {

constexpr unsigned extensions_flag = 0x01;
constexpr unsigned responder_flag = 0x02;
constexpr unsigned reserved_flags = 0x0C;
constexpr unsigned riders_shift = 4;

// By type, which counts from 1.
constexpr std::array extension_fields{&Extensions::offer, &Extensions::answer, &Extensions::prekey,
                                      &Extensions::acknowledged, &Extensions::statements};

Result<Header> read_header(wire::Reader& reader, unsigned flags) {
  if ((flags & reserved_flags) != 0) return reader.reject("has unknown flags");
  Header header;
  header.sender = (flags & responder_flag) != 0 ? Role::responder : Role::initiator;
  header.has_extensions = (flags & extensions_flag) != 0;
  header.session = TRY(reader.array<8>());
  header.position.epoch.number = TRY(reader.varint());
  header.position.epoch.check = TRY(reader.array<3>());
  header.position.counter = TRY(reader.varint());
  header.previous = TRY(reader.varint());
  return header;
}

Result<Rider> read_rider(wire::Reader& reader) {
  Rider rider{.kind = static_cast<RiderKind>(TRY(reader.u8()))};
  if (rider.kind < RiderKind::opening || rider.kind > RiderKind::ping) {
    return reader.reject("has an unknown kind of rider");
  }
  rider.session = TRY(reader.array<8>());
  rider.body = TRY(reader.sized(limits::rider_body));
  if (rider.kind == RiderKind::ping && !rider.body.empty()) {
    return reader.reject("has a ping that is not empty");
  }
  rider.covered = reader.consumed();
  rider.tag = TRY(reader.bytes(rider_tag_size));
  return rider;
}

Result<> read_riders(wire::Reader& reader, std::size_t count, Message& message) {
  if (count > limits::riders) return reader.reject("has too many riders");
  while (message.riders.size() < count) {
    const Rider rider = TRY(read_rider(reader));
    if (!message.riders.empty() && rider.session <= message.riders.back().session) {
      return reader.reject("has riders out of order");
    }
    if (rider.kind == RiderKind::opening && message.opening() != nullptr) {
      return reader.reject("has two openings");
    }
    message.riders.push_back(rider);
  }
  return {};
}

}  // namespace

Bytes Header::encode(std::size_t riders) const {
  const auto flags = (has_extensions ? extensions_flag : 0) |
                     (sender == Role::responder ? responder_flag : 0) | (riders << riders_shift);
  constexpr std::size_t usual_message_size = 512;
  Bytes bytes;
  bytes.reserve(usual_message_size);
  wire::Writer writer(bytes);
  writer.u8(std::to_underlying(wire::Type::wrapped)).u8(static_cast<std::uint8_t>(flags));
  writer.bytes(session).varint(position.epoch.number).bytes(position.epoch.check);
  writer.varint(position.counter).varint(previous);
  return bytes;
}

Result<Message> Message::parse(ByteView bytes) {
  wire::Reader reader(bytes, "the message");
  TRY(wire::expect_type(reader, wire::Type::wrapped));
  if (bytes.size() > limits::one_shot_message) return reader.reject("is too long", Errc::too_large);
  const unsigned flags = TRY(reader.u8());
  Message message{.bytes = bytes, .header = TRY(read_header(reader, flags))};
  TRY(read_riders(reader, flags >> riders_shift, message));
  message.associated = reader.consumed();
  message.salt = TRY(reader.array<std::tuple_size_v<Salt>>());
  message.ciphertext = TRY(reader.bytes(std::max(reader.remaining(), crypto::tag_size)));
  return message;
}

const Rider* Message::opening() const {
  const auto found = std::ranges::find(riders, RiderKind::opening, &Rider::kind);
  return found == riders.end() ? nullptr : &*found;
}

Result<Extensions> Extensions::read(wire::Reader& payload) {
  wire::Reader reader(TRY(payload.sized(limits::extensions)), "the message's list of extensions");
  Extensions extensions;
  std::optional<std::size_t> last;
  do {
    const std::size_t type = TRY(reader.u8());
    if (last && type <= *last) return reader.reject("is out of order");
    last = type;
    const ByteView value = TRY(reader.sized(limits::extensions));
    if (type >= 1 && type <= extension_fields.size())
      extensions.*extension_fields.at(type - 1) = value;
  } while (reader.remaining() > 0);
  return extensions;
}

Bytes Extensions::encode() const {
  Bytes list;
  for (std::size_t index = 0; index < extension_fields.size(); ++index) {
    if (const auto& value = this->*extension_fields.at(index)) {
      wire::Writer(list).u8(static_cast<std::uint8_t>(index + 1)).sized(*value);
    }
  }
  Bytes bytes;
  if (!list.empty()) wire::Writer(bytes).sized(list);
  return bytes;
}

}  // namespace pqwrap::session
