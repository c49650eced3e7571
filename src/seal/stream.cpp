#include "seal/stream.hpp"

#include "base/limits.hpp"
#include "crypto/hedge.hpp"
#include "wire/writer.hpp"

namespace pqwrap::sealing {
namespace {

using wire::Type;

// A sealed stream has no sender for a recipient to pose as.
bool has_tags(Type type, std::size_t recipients) {
  return type == Type::wrapped_stream && recipients > 1;
}

Result<> check_size(std::size_t recipients, std::size_t header_size) {
  if (recipients > limits::stream_recipients || header_size > limits::stream_header) {
    return fail(Errc::too_large, "the stream is for too many devices");
  }
  return {};
}

struct Start {
  Type type;
  std::size_t recipients;
  std::size_t entries_size;
};

Result<Start> read_start(wire::Reader& reader) {
  const Type type = TRY(wire::type_of(TRY(reader.bytes(1))));
  if (type != Type::sealed_stream && type != Type::wrapped_stream) {
    return wire::wrong_type(type, "a stream");
  }
  const std::size_t recipients = TRY(reader.u16());
  const std::size_t entries_size = TRY(reader.u32());
  if (recipients == 0) return reader.reject("is for nobody");
  TRY(check_size(recipients, StreamHeader::start_size + entries_size));
  return Start{.type = type, .recipients = recipients, .entries_size = entries_size};
}

using NextKeys = std::function<crypto::SecretBytes()>;

Result<Bytes> write_header(Type type, std::size_t recipients, ByteView context,
                           const NextKeys& next_keys, const MakeEntry& make_entry) {
  if (recipients == 0) return fail(Errc::invalid_argument, "no recipient was named");
  TRY(check_size(recipients, 0));
  const auto count = static_cast<std::uint16_t>(recipients);
  const Binding binding = TRY(Binding::for_entry(count, context));
  Bytes entries;
  for (std::size_t position = 0; position < recipients; ++position) {
    wire::Writer(entries).sized(TRY(make_entry(position, next_keys(), binding)));
  }
  TRY(check_size(recipients, StreamHeader::start_size + entries.size()));

  Bytes header;
  wire::Writer(header)
      .u8(std::to_underlying(type))
      .u16(count)
      .u32(static_cast<std::uint32_t>(entries.size()))
      .bytes(entries);
  return header;
}

// Each recipient learns the stream's key, so a generator that repeats itself must not give that key
// to a stream for anyone else.
crypto::Random random_for(Type type, std::span<const Fingerprint> recipients, ByteView context) {
  Bytes readers;
  wire::Writer writer(readers);
  writer.u8(std::to_underlying(type)).u32(static_cast<std::uint32_t>(recipients.size()));
  for (const Fingerprint& recipient : recipients) writer.bytes(recipient);
  return crypto::hedged_random({readers, context});
}

}  // namespace

Result<std::size_t> StreamHeader::size_of(ByteView stream) {
  wire::Reader reader(stream, "the stream");
  return start_size + TRY(read_start(reader)).entries_size;
}

Result<StreamHeader> StreamHeader::parse(ByteView stream) {
  wire::Reader reader(stream, "the stream");
  const Start start = TRY(read_start(reader));
  wire::Reader entries(TRY(reader.bytes(start.entries_size)), "the stream's header");
  StreamHeader header{.type = start.type, .bytes = reader.consumed()};
  while (header.entries.size() < start.recipients) {
    header.entries.push_back(TRY(entries.sized(limits::one_shot_message)));
  }
  TRY(entries.finish());
  return header;
}

Result<Binding> StreamHeader::binding(ByteView context) const {
  return Binding::for_entry(static_cast<std::uint16_t>(entries.size()), context);
}

std::size_t StreamHeader::tags_size() const {
  return has_tags(type, entries.size()) ? entries.size() * ChunkTags::tag_size : 0;
}

Result<BodyReader> StreamHeader::body_reader(std::size_t position, ByteView keys) const {
  wire::Reader reader(keys, "the stream's key");
  StreamKey key(TRY(reader.bytes(StreamKey::size)).first<StreamKey::size>());
  ChunkTags tags;
  if (has_tags(type, entries.size())) {
    TagSecret secret(TRY(reader.bytes(TagSecret::size)).first<TagSecret::size>());
    tags = ChunkTags::for_recipient(std::move(secret), position, entries.size());
  }
  TRY(reader.finish());
  return BodyReader(std::move(key), crypto::sha256({bytes}), std::move(tags));
}

Result<StreamStart> start_stream(Type type, std::span<const Fingerprint> recipients,
                                 ByteView context, const MakeEntry& make_entry) {
  const crypto::Random random = random_for(type, recipients, context);
  auto key = StreamKey::random(random);
  std::vector<TagSecret> secrets;
  const auto next_keys = [&] {
    crypto::SecretBytes keys;
    wire::Writer(keys).bytes(key.expose());
    if (has_tags(type, recipients.size())) {
      wire::Writer(keys).bytes(secrets.emplace_back(TagSecret::random(random)).expose());
    }
    return keys;
  };
  Bytes header = TRY(write_header(type, recipients.size(), context, next_keys, make_entry));
  BodyWriter body(std::move(key), crypto::sha256({header}),
                  ChunkTags::for_sender(std::move(secrets)));
  return StreamStart{.header = std::move(header), .body = std::move(body)};
}

Result<Bytes> empty_wrapped_stream(std::size_t recipients, ByteView context,
                                   const MakeEntry& make_entry) {
  const auto no_keys = [] { return crypto::SecretBytes(); };
  return write_header(Type::wrapped_stream, recipients, context, no_keys, make_entry);
}

}  // namespace pqwrap::sealing
