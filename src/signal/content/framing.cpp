#include "signal/content/framing.hpp"

#include "signal/content/protobuf.hpp"
#include "signal/limits.hpp"
#include "wire/writer.hpp"

namespace pqwrap::signal {
namespace {

constexpr std::uint8_t padding_start = 0x80;
constexpr std::size_t padding_block = 80;

// 0x7071 is "pq", and far above any number that Signal uses.
constexpr std::uint32_t frame_field = 0x7071;
constexpr std::uint32_t card_field = 0x7072;
constexpr std::uint32_t handshake_field = 0x7073;

// A stamp is seconds, then 20 bits. Release 1.0 counts in those from zero, so the top one is free
// to say that the rest are milliseconds, a count and a flag.
constexpr std::uint64_t detailed_stamp = 1U << 19U;
constexpr std::uint64_t inside_flag = 1;

Bytes pad_by(Bytes content, std::size_t padding) {
  const std::size_t size = content.size();
  content.resize(size + padding);
  if (padding > 0) content[size] = padding_start;
  return content;
}

ByteView* place_for(const Field& field, Additions& additions) {
  if (field.type != WireType::sized) return nullptr;
  if (field.number == frame_field) return &additions.frame;
  if (field.number == card_field) return &additions.card;
  return field.number == handshake_field ? &additions.handshake : nullptr;
}

}  // namespace

Unpadded unpad(ByteView padded) {
  std::size_t end = padded.size();
  while (end > 0 && padded[end - 1] == 0) --end;
  if (end == 0 || padded[end - 1] != padding_start) return {.content = padded};
  return {.content = padded.first(end - 1), .padding = padded.size() - end + 1};
}

Bytes pad(Bytes content) {
  const std::size_t padding = padding_block - ((content.size() + 1) % padding_block);
  return pad_by(std::move(content), padding);
}

Bytes pad(const Unpadded& original) {
  Bytes content;
  content.reserve(original.content.size() + original.padding);
  wire::Writer(content).bytes(original.content);
  return pad_by(std::move(content), original.padding);
}

Bytes with_additions(Bytes content, const Additions& additions) {
  content.reserve(content.size() + additions.frame.size() + additions.card.size() +
                  additions.handshake.size() + (2 * padding_block));
  if (!additions.frame.empty()) append_field(content, frame_field, additions.frame);
  if (!additions.card.empty()) append_field(content, card_field, additions.card);
  if (!additions.handshake.empty()) append_field(content, handshake_field, additions.handshake);
  return content;
}

Split split_additions(ByteView content) {
  Additions additions;
  Bytes rest;
  const Result<> read = for_each_field(content, [&](const Field& field) -> Result<> {
    if (ByteView* place = place_for(field, additions)) {
      *place = field.payload;
    } else {
      wire::Writer(rest).bytes(field.encoded);
    }
    return {};
  });
  if (!read || rest.size() == content.size()) return {};
  return {.additions = additions, .rest = std::move(rest)};
}

std::optional<bool> FrameHeader::kept_inside() const {
  if ((stamp & detailed_stamp) == 0) return std::nullopt;
  return (stamp & inside_flag) != 0;
}

std::uint64_t next_stamp(std::uint64_t last, contacts::Timestamp now, bool kept_inside) {
  const std::uint64_t by_clock = (now / 1000) << 20U | detailed_stamp | (now % 1000) << 9U;
  return std::max((last | inside_flag) + 1, by_clock) | detailed_stamp |
         (kept_inside ? inside_flag : 0);
}

crypto::SecretBytes encode_payload(const Payload& payload) {
  crypto::SecretBytes plaintext;
  plaintext.reserve(payload.original.content.size() + 16);
  wire::Writer(plaintext)
      .u8(static_cast<std::uint8_t>(payload.header.policy))
      .u64(payload.header.stamp)
      .varint(payload.original.padding)
      .bytes(payload.original.content);
  return plaintext;
}

Result<Payload> decode_payload(ByteView plaintext) {
  wire::Reader reader(plaintext, "the frame");
  const StatedPolicy policy{TRY(reader.u8())};
  if (policy > StatedPolicy::automatic) {
    return reader.reject("comes from a newer pqwrap", Errc::unsupported_version);
  }
  const FrameHeader header{.policy = policy, .stamp = TRY(reader.u64())};
  const std::uint32_t padding = TRY(reader.varint());
  if (padding > limits::signal_content) return reader.reject("asks for too much padding");
  return Payload{.header = header, .original = {.content = reader.rest(), .padding = padding}};
}

}  // namespace pqwrap::signal
