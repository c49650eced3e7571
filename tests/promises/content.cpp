#include "content.hpp"

#include <map>
#include <stdexcept>
#include <utility>

namespace pqwrap::promises {
namespace {

// Field numbers from SignalService.proto, by message, and the layer's own.
namespace in_content {
constexpr std::uint64_t data = 1, sync = 2, null = 4, receipt = 5, typing = 6, story = 9,
                        pni_signature = 10, edit = 11, frame = 28785, card = 28786,
                        handshake = 28787;
}
namespace in_data {
constexpr std::uint64_t body = 1, attachment = 2, timestamp = 7, quote = 8, group = 15,
                        reaction = 16, deletion = 17;
}
namespace in_attachment {
constexpr std::uint64_t type = 2, key = 3, caption = 11, cdn_key = 15;
}
namespace in_quote {
constexpr std::uint64_t target = 1, text = 3;
}
namespace in_reaction {
constexpr std::uint64_t emoji = 1, target = 5;
}
namespace in_edit {
constexpr std::uint64_t target = 1, data = 2;
}
namespace in_story {
constexpr std::uint64_t group = 2, file = 3;
}
namespace in_sync {
constexpr std::uint64_t sent = 1, read = 5;
}
namespace in_sent {
constexpr std::uint64_t timestamp = 2, data = 3, destination = 7, story = 8, story_recipient = 9,
                        edit = 10, binary_destination = 12;
}

std::string varint(std::uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7U) bytes += static_cast<char>(value | 0x80U);
  return bytes + static_cast<char>(value);
}

std::string big_endian(std::uint64_t value, unsigned size) {
  std::string bytes;
  while (size-- > 0) bytes += static_cast<char>(value >> (8 * size));
  return bytes;
}

std::string number(std::uint64_t field, std::uint64_t value) {
  return varint(field << 3U) + varint(value);
}

std::string sized(std::uint64_t field, const std::string& payload) {
  return varint((field << 3U) | 2U) + varint(payload.size()) + payload;
}

// One level of a protobuf message. Of a repeated field it keeps the last.
class Fields {
 public:
  explicit Fields(std::string_view message) {
    while (!message.empty()) {
      const std::string_view start = message;
      const std::uint64_t tag = take_varint(message);
      Field& field = fields_[tag >> 3U];
      field.number = take_varint(message);
      if ((tag & 7U) == 2) {
        field.bytes = message.substr(0, field.number);
        message = message.substr(field.number);
      } else if ((tag & 7U) != 0) {
        throw std::runtime_error("the layer made a field of a type that the model never sends");
      }
      if ((tag >> 3U) < in_content::frame) {
        signals_own_ += start.substr(0, start.size() - message.size());
      }
    }
  }

  [[nodiscard]] bool has(std::uint64_t field) const { return fields_.contains(field); }
  [[nodiscard]] std::uint64_t number(std::uint64_t field) const { return get(field).number; }
  [[nodiscard]] std::string bytes(std::uint64_t field) const {
    return std::string(get(field).bytes);
  }
  [[nodiscard]] Fields child(std::uint64_t field) const { return Fields(get(field).bytes); }
  // The message without the layer's fields.
  [[nodiscard]] const std::string& signals_own() const { return signals_own_; }

 private:
  struct Field {
    std::uint64_t number = 0;
    std::string_view bytes;
  };

  static std::uint64_t take_varint(std::string_view& bytes) {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      const auto byte = static_cast<std::uint8_t>(bytes.at(0));
      bytes.remove_prefix(1);
      value |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
  }

  [[nodiscard]] Field get(std::uint64_t field) const {
    const auto found = fields_.find(field);
    return found == fields_.end() ? Field{} : found->second;
  }

  std::map<std::uint64_t, Field> fields_;
  std::string signals_own_;
};

std::string_view unpadded(std::string_view padded) {
  return padded.substr(0, padded.find_last_not_of('\0'));
}

std::string photo(const Message& message) {
  return sized(in_attachment::type, "image/png") +
         sized(in_attachment::key, message.attachment_key) + sized(in_attachment::cdn_key, "cdn");
}

std::string group_context(std::uint64_t field, const Message& message) {
  return message.group ? sized(field, sized(1, master_key(*message.group)) + number(2, 1)) : "";
}

std::string data_message(const Message& message) {
  std::string fields =
      number(in_data::timestamp, message.timestamp) + group_context(in_data::group, message);
  if (message.kind == MessageKind::deletion) {
    return fields + sized(in_data::deletion, number(1, message.target));
  }
  if (message.kind == MessageKind::reaction) {
    return fields + sized(in_data::reaction, sized(in_reaction::emoji, message.text) +
                                                 number(in_reaction::target, message.target));
  }
  if (message.kind == MessageKind::reply) {
    fields += sized(in_data::quote, number(in_quote::target, message.target) +
                                        sized(in_quote::text, message.quoted));
  }
  if (message.kind == MessageKind::attachment) fields += sized(in_data::attachment, photo(message));
  return fields +
         sized(in_data::body, message.kind == MessageKind::invitation ? "/pqwrap" : message.text);
}

// Content and a transcript hold the same three kinds of message, under different numbers.
struct Holder {
  std::uint64_t data, edit, story;
};
constexpr Holder content_holder{in_content::data, in_content::edit, in_content::story};
constexpr Holder transcript_holder{in_sent::data, in_sent::edit, in_sent::story};

std::string written(const Message& message, const Holder& holder) {
  if (message.kind == MessageKind::story) {
    return sized(
        holder.story,
        group_context(in_story::group, message) +
            sized(in_story::file, photo(message) + sized(in_attachment::caption, message.text)));
  }
  if (message.kind != MessageKind::edit) return sized(holder.data, data_message(message));
  return sized(holder.edit, number(in_edit::target, message.target) +
                                sized(in_edit::data, data_message(message)));
}

// Clients give a destination as text or in binary, so the model does both in turn.
std::string destination(const Message& message) {
  const Id to = message.transcript_of.value();
  if (is_group(to)) return "";
  if (message.kind == MessageKind::story) {
    return sized(in_sent::story_recipient, sized(1, signal_id(to)));
  }
  if (message.timestamp % 2 == 0) return sized(in_sent::destination, signal_id(to));
  return sized(in_sent::binary_destination, (is_pni(to) ? "\x01" : "") + uuid_bytes(to));
}

std::string without_signature(const Message& message) {
  switch (message.kind) {
    case MessageKind::nothing:
      return sized(in_content::null, "");
    case MessageKind::receipt:
      return sized(in_content::receipt, number(1, 0) + number(2, message.target));
    case MessageKind::typing:
      return sized(in_content::typing, number(1, message.timestamp) + number(2, 0));
    case MessageKind::read_sync:
      return sized(in_content::sync, sized(in_sync::read, number(2, message.target)));
    default:
      if (!message.transcript_of) return written(message, content_holder);
      return sized(
          in_content::sync,
          sized(in_sync::sent, number(in_sent::timestamp, message.timestamp) +
                                   destination(message) + written(message, transcript_holder)));
  }
}

std::optional<Id> id_with_bytes(std::string_view bytes) {
  for (const Id id : all_ids) {
    if (bytes.ends_with(is_group(id) ? master_key(id) : uuid_bytes(id))) return id;
  }
  return std::nullopt;
}

Message read_data(const Fields& data) {
  Message message{.kind = MessageKind::text,
                  .timestamp = data.number(in_data::timestamp),
                  .text = data.bytes(in_data::body),
                  .attachment_key = data.child(in_data::attachment).bytes(in_attachment::key),
                  .group = id_with_bytes(data.child(in_data::group).bytes(1))};
  if (data.has(in_data::attachment)) message.kind = MessageKind::attachment;
  if (data.has(in_data::reaction)) {
    message.kind = MessageKind::reaction;
    message.text = data.child(in_data::reaction).bytes(in_reaction::emoji);
  }
  if (data.has(in_data::deletion)) {
    message.kind = MessageKind::deletion;
    message.target = data.child(in_data::deletion).number(1);
  }
  return message;
}

Message read_written(const Fields& fields, const Holder& holder) {
  if (fields.has(holder.data)) return read_data(fields.child(holder.data));
  if (fields.has(holder.edit)) {
    Message message = read_data(fields.child(holder.edit).child(in_edit::data));
    message.kind = MessageKind::edit;
    message.target = fields.child(holder.edit).number(in_edit::target);
    return message;
  }
  if (!fields.has(holder.story)) return {};
  const Fields story = fields.child(holder.story);
  return {.kind = MessageKind::story,
          .text = story.child(in_story::file).bytes(in_attachment::caption),
          .attachment_key = story.child(in_story::file).bytes(in_attachment::key),
          .group = id_with_bytes(story.child(in_story::group).bytes(1))};
}

Message read_sync(const Fields& sync) {
  if (sync.has(in_sync::read)) return {.kind = MessageKind::read_sync};
  const Fields sent = sync.child(in_sync::sent);
  Message message = read_written(sent, transcript_holder);
  for (const std::optional<Id>& named :
       {from_signal_id(sent.child(in_sent::story_recipient).bytes(1)),
        from_signal_id(sent.bytes(in_sent::destination)),
        id_with_bytes(sent.bytes(in_sent::binary_destination)), message.group}) {
    if (named) message.transcript_of = named;
  }
  return message.transcript_of ? message : Message{};
}

std::string sized_address(Address address) {
  const std::string& id = signal_id(address.id);
  return varint(id.size()) + id + big_endian(address.device, 4);
}

}  // namespace

bool is_control(MessageKind kind) { return kind >= MessageKind::typing; }

bool alters(const Message& message) {
  return message.kind == MessageKind::edit || message.kind == MessageKind::deletion;
}

std::string encode(const Message& message) {
  if (!message.signed_pni) return without_signature(message);
  return without_signature(message) +
         sized(in_content::pni_signature,
               sized(1, uuid_bytes(*message.signed_pni)) + sized(2, std::string(64, 's')));
}

Message decode(std::string_view padded) {
  const Fields content(unpadded(padded));
  Message message = content.has(in_content::sync) ? read_sync(content.child(in_content::sync))
                                                  : read_written(content, content_holder);
  if (content.has(in_content::receipt)) message.kind = MessageKind::receipt;
  if (content.has(in_content::typing)) message.kind = MessageKind::typing;
  if (content.has(in_content::pni_signature)) {
    message.signed_pni = id_with_bytes(content.child(in_content::pni_signature).bytes(1));
  }
  return message;
}

std::string pad(std::string content) {
  content += '\x80';
  content.resize((((content.size() / 80) + 1) * 80) - 1);
  return content;
}

WireContent WireContent::parse(std::string_view padded) {
  const Fields content(unpadded(padded));
  return {.outside = content.signals_own(),
          .frame = content.bytes(in_content::frame),
          .card = content.bytes(in_content::card),
          .handshake = content.bytes(in_content::handshake)};
}

std::string WireContent::padded() const {
  std::string content = outside;
  if (!frame.empty()) content += sized(in_content::frame, frame);
  if (!card.empty()) content += sized(in_content::card, card);
  if (!handshake.empty()) content += sized(in_content::handshake, handshake);
  return pad(std::move(content));
}

std::string frame_context(Address from, Address to) {
  return "pqwrap signal 1" + sized_address(from) + sized_address(to);
}

std::string frame_plaintext(StatedPolicy policy, std::uint64_t stamp, const Message& message) {
  return big_endian(std::to_underlying(policy), 1) + big_endian(stamp, 8) + varint(1) +
         encode(message);
}

}  // namespace pqwrap::promises
