#include "signal/content/content.hpp"

#include "contacts/address.hpp"
#include "crypto/hash.hpp"
#include "signal/address.hpp"
#include "signal/content/schema.hpp"
#include "signal/limits.hpp"
#include "wire/writer.hpp"

namespace pqwrap::signal {
namespace {

using schema::Effect;
using schema::FieldType;
using schema::Type;

bool holds_only_varints(ByteView bytes, const auto& read) {
  wire::Reader reader(bytes, "a list");
  while (reader.remaining() > 0) {
    if (!read(reader)) return false;
  }
  return true;
}

bool has_type(const Field& field, Type type) {
  const bool sized = field.type == WireType::sized;
  const bool is_varint = field.type == WireType::varint;
  // A tag is a short varint too.
  const auto is_short = [&] {
    return is_varint && holds_only_varints(field.encoded, read_short_varint);
  };
  switch (type) {
    case Type::number:
      return is_short();
    case Type::wide_number:
      return is_varint;
    case Type::number_list:
      return is_short() || (sized && holds_only_varints(field.payload, read_short_varint));
    case Type::wide_number_list:
      return is_varint || (sized && holds_only_varints(field.payload, read_varint));
    case Type::fixed64:
      return field.type == WireType::fixed64;
    case Type::float_list:
      return field.type == WireType::fixed32 || (sized && field.payload.size() % 4 == 0);
    case Type::bytes:
    case Type::message:
      return sized;
  }
  return false;
}

// Some encoders write a zero or an empty string where others write nothing.
bool is_set(const Field& field, const FieldType& type) {
  return field.value != 0 || !field.payload.empty() || type.type == Type::message;
}

void raise(Content& content, Kind kind) { content.kind = std::max(content.kind, kind); }

// The first pass checks every occurrence of every field against the schema, so that a repeat cannot
// hide one that came before. It finds the kind and the attachments' keys.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the schema, which has no cycle.
Result<> check(const schema::Message& type, ByteView message, Content& content) {
  std::size_t exclusive = 0;
  wire::Reader reader(message, "the Signal content");
  while (reader.remaining() > 0) {
    const Field field = TRY(read_field(reader));
    const FieldType* known = type.find(field.number);
    if (known == nullptr) {
      if (type.closed) raise(content, Kind::unknown);
      continue;
    }
    if (!has_type(field, known->type) || (known->exclusive && ++exclusive > 1)) {
      return reader.reject("could be read in more than one way");
    }
    if (!is_set(field, *known)) continue;
    if (known->effect == Effect::authored) raise(content, Kind::authored);
    if (known->effect == Effect::action) raise(content, Kind::action);
    if (&type == &schema::attachment::message && field.number == schema::attachment::key) {
      content.attachment_keys.push_back(field.payload);
    }
    if (known->message != nullptr) TRY(check(*known->message, field.payload, content));
  }
  return {};
}

// The fields by which one of Signal's messages can name an account or a group. Zero is none.
struct AddressFields {
  std::uint32_t text = 0;
  std::uint32_t binary = 0;
  std::uint32_t group_id = 0;
  std::uint32_t phone_number = 0;
};

// Absent if the message names none. Empty if it names two, or one that we cannot follow.
std::optional<std::string> address_in(ByteView message, const AddressFields& by) {
  std::optional<std::string> found;
  for (const Field& field : fields_of(message)) {
    if (field.payload.empty()) continue;
    std::optional<std::string> address;
    if (field.number == by.text) {
      address = contacts::service_id_from_text(text_of(field.payload));
    } else if (field.number == by.binary) {
      address = service_id_from_bytes(field.payload);
    } else if (field.number == by.group_id) {
      address = group_from_id(field.payload);
    } else if (field.number != by.phone_number) {
      continue;
    }
    found = !found || found == address ? address.value_or("") : "";
  }
  return found;
}

// The second pass reads Content that has passed the first.
class Reader {
 public:
  explicit Reader(Content& content) : content_(&content) {}

  // False if the Content turns out to be ambiguous.
  bool read() {
    namespace top = schema::content;
    bool has_new_kind = false;
    std::size_t signatures = 0;
    for (const Field& field : fields_of(content_->encoded)) {
      if (field.number == top::data) read_data(field.payload);
      if (field.number == top::edit) read_edit(field.payload);
      if (field.number == top::story) read_story(field.payload);
      if (field.number == top::sync) read_sync(field.payload);
      if (field.number == top::receipt) content_->is_receipt = true;
      if (field.number == top::typing) {
        content_->is_typing = true;
        content_->typing_in =
            group_from_id(bytes_at(field.payload, schema::typing::group_id)).value_or("");
      }
      if (field.number == top::pni_signature) {
        ++signatures;
        content_->phone_identity =
            phone_identity_from_bytes(bytes_at(field.payload, schema::pni_signature::pni))
                .value_or("");
      }
      has_new_kind = has_new_kind || top::message.find(field.number) == nullptr;
    }
    settle_audience(content_->is_sync || (has_new_kind && !content_->data));
    return signatures <= 1;
  }

 private:
  void settle_audience(bool must_name_one) {
    std::vector<std::string>& named = content_->conversations;
    std::ranges::sort(named);
    named.erase(std::ranges::unique(named).begin(), named.end());
    if (named.empty() ? must_name_one : named.front().empty()) {
      content_->audience = Audience::unclear;
      named.clear();
    } else if (!named.empty()) {
      content_->audience = named.size() > 1 || to_readers_ ? Audience::several : Audience::named;
    }
  }

  void read_group(ByteView context) {
    const ByteView key = bytes_at(context, schema::group::master_key);
    if (!key.empty()) content_->conversations.push_back(group_from_master_key(key).value_or(""));
  }

  void read_data(ByteView message) {
    namespace data = schema::data;
    content_->data = message;
    std::uint64_t timer = 0;
    std::uint64_t flags = 0;
    for (const Field& field : fields_of(message)) {
      if (field.number == data::timestamp) content_->timestamp = field.value;
      if (field.number == data::timer) timer |= field.value;
      if (field.number == data::flags) flags |= field.value;
      if (field.number == data::group) read_group(field.payload);
      read_reference(field);
      if (field.number == data::deletion) {
        content_->changes.push_back({.target = number_at(field.payload, schema::deletion::target)});
      }
      if (field.number == data::admin_deletion) {
        content_->changes.push_back(
            {.author =
                 address_in(field.payload, {.binary = schema::admin_deletion::author}).value_or(""),
             .target = number_at(field.payload, schema::admin_deletion::target)});
      }
    }
    // A group's timer is part of its state, so one that rides on a message there changes nothing.
    const bool sets_timer = timer != 0 && content_->conversations.empty();
    if (flags != data::profile_key_flag && (flags != 0 || sets_timer))
      raise(*content_, Kind::action);
  }

  void read_reference(const Field& field) {
    namespace data = schema::data;
    const auto add = [&](const AddressFields& by, std::uint32_t target) {
      content_->reacts_to.push_back({.author = address_in(field.payload, by).value_or(""),
                                     .target = number_at(field.payload, target)});
    };
    if (field.number == data::reaction) {
      add({.text = schema::reaction::author, .binary = schema::reaction::binary_author},
          schema::reaction::target);
    } else if (FieldSet{data::vote, data::pin, data::unpin}.has(field.number)) {
      add({.binary = schema::pointer::author}, schema::pointer::target);
    } else if (field.number == data::poll_end) {
      content_->reacts_to.push_back({.target = number_at(field.payload, schema::poll_end::target)});
    }
  }

  void read_edit(ByteView edit) {
    content_->edit = edit;
    content_->changes.push_back(
        {.type = Change::Type::edit, .target = number_at(edit, schema::edit::target)});
    if (const auto data = last_field(edit, schema::edit::data)) read_data(data->payload);
  }

  void read_story(ByteView story) {
    content_->story = story;
    read_group(bytes_at(story, schema::story::group));
  }

  void read_sync(ByteView sync) {
    content_->is_sync = true;
    for (const Field& field : fields_of(sync)) {
      if (field.number == schema::sync::sent) read_transcript(field.payload);
      if (field.number == schema::sync::view_once_opened) read_view_once_opened(field.payload);
      if (field.number == schema::sync::request_response) read_request_response(field.payload);
      if (field.number == schema::sync::backfill_request) read_backfill(field.payload, false);
      if (field.number == schema::sync::backfill) read_backfill(field.payload, true);
      if (field.number != schema::sync::delete_for_me) continue;
      for (const Field& part : fields_of(field.payload)) read_local_deletion(part);
    }
  }

  void read_transcript(ByteView transcript) {
    namespace sent = schema::sent;
    content_->transcript = transcript;
    content_->transcript_timestamp = number_at(transcript, sent::timestamp);
    for (const Field& field : fields_of(transcript)) {
      if (field.number == sent::data) read_data(field.payload);
      if (field.number == sent::edit) read_edit(field.payload);
      if (field.number == sent::story) read_story(field.payload);
    }
    // A group outranks a destination, and a story goes to its readers whatever that is.
    if (!content_->conversations.empty()) return;
    if (content_->story) return read_story_readers(transcript);
    const auto destination =
        address_in(transcript, {.text = sent::destination, .binary = sent::binary_destination});
    if (destination) content_->conversations.push_back(*destination);
  }

  void read_story_readers(ByteView transcript) {
    namespace reader = schema::story_recipient;
    namespace status = schema::delivery_status;
    to_readers_ = true;
    for (const Field& field : fields_of(transcript)) {
      const bool is_reader = field.number == schema::sent::story_recipients;
      if (!is_reader && field.number != schema::sent::statuses) continue;
      const AddressFields by{
          .text = is_reader ? reader::destination : status::destination,
          .binary = is_reader ? reader::binary_destination : status::binary_destination};
      content_->conversations.push_back(address_in(field.payload, by).value_or(""));
    }
  }

  // Desktop erases the message that this names, even if that is no view-once message.
  void read_view_once_opened(ByteView opened) {
    namespace id = schema::view_once_opened;
    const AddressFields by{.text = id::author, .binary = id::binary_author};
    content_->changes.push_back({.author = address_in(opened, by).value_or(""),
                                 .target = number_at(opened, id::timestamp)});
  }

  void read_request_response(ByteView response) {
    namespace answer = schema::request_response;
    const std::uint64_t type = number_at(response, answer::type);
    if (type != answer::delete_type && type != answer::block_and_delete_type) return;
    const AddressFields by{
        .text = answer::account, .binary = answer::binary_account, .group_id = answer::group_id};
    content_->cleared.push_back(address_in(response, by).value_or(""));
  }

  void read_local_deletion(const Field& part) {
    namespace local = schema::delete_for_me;
    if (part.number > local::attachment) return;
    const std::string thread = read_thread(bytes_at(part.payload, local::thread));
    if (part.number == local::conversation || part.number == local::local_conversation) {
      content_->cleared.push_back(thread);
      return;
    }
    for (const Field& field : fields_of(part.payload)) {
      if (field.number == local::target) read_target(field.payload, Change::Type::deletion);
    }
  }

  void read_backfill(ByteView backfill, bool is_answer) {
    for (const Field& field : fields_of(backfill)) {
      if (field.number == schema::backfill::thread) read_thread(field.payload);
    }
    if (is_answer)
      read_target(bytes_at(backfill, schema::backfill::target), Change::Type::backfill);
  }

  std::string read_thread(ByteView thread) {
    namespace id = schema::thread;
    const AddressFields by{.text = id::service_id,
                           .binary = id::binary_service_id,
                           .group_id = id::group_id,
                           .phone_number = id::number};
    return content_->conversations.emplace_back(address_in(thread, by).value_or(""));
  }

  void read_target(ByteView target, Change::Type type) {
    namespace id = schema::message_id;
    const AddressFields by{
        .text = id::author, .binary = id::binary_author, .phone_number = id::number};
    content_->changes.push_back({.type = type,
                                 .author = address_in(target, by).value_or(""),
                                 .target = number_at(target, id::timestamp)});
  }

  Content* content_;
  bool to_readers_ = false;
};

// Whether any field of the data message that has an effect satisfies `test`.
bool has_effect(ByteView data, const auto& test) {
  return std::ranges::any_of(fields_of(data), [&](const Field& field) {
    const FieldType* known = schema::data::message.find(field.number);
    return known != nullptr && known->effect != Effect::none && is_set(field, *known) &&
           test(field.number);
  });
}

bool holds_only(ByteView data, FieldSet allowed) {
  return !has_effect(data, [&](std::uint32_t number) { return !allowed.has(number); });
}

}  // namespace

Content read_content(ByteView encoded) {
  Content content{.encoded = encoded};
  if (encoded.size() <= limits::readable_content &&
      check(schema::content::message, encoded, content) && Reader(content).read()) {
    return content;
  }
  return {.encoded = encoded,
          .regular = false,
          .kind = Kind::unknown,
          .audience = Audience::unclear,
          .attachment_keys = std::move(content.attachment_keys)};
}

bool is_backfill(const Content& content) {
  return std::ranges::contains(content.changes, Change::Type::backfill, &Change::type);
}

bool says_only(const Content& content, std::string_view text) {
  return content.data && text_of(bytes_at(*content.data, schema::data::body)) == text &&
         holds_only(*content.data, {schema::data::body});
}

bool can_be_marked(const Content& content) {
  namespace data = schema::data;
  return content.kind == Kind::authored && content.data && !content.edit &&
         holds_only(*content.data, {data::body, data::attachment, data::quote, data::preview,
                                    data::ranges, data::story_context});
}

bool is_shown_as_message(const Content& content) {
  namespace data = schema::data;
  constexpr FieldSet gestures{data::reaction, data::poll_end, data::vote, data::pin, data::unpin};
  return content.kind == Kind::authored && content.data &&
         !has_effect(*content.data, [&](std::uint32_t number) { return gestures.has(number); });
}

std::vector<Reference> quoted_messages(const Content& content) {
  namespace quote = schema::quote;
  std::vector<Reference> quoted;
  for (const Field& field : fields_of(content.data.value_or(ByteView()))) {
    if (field.number != schema::data::quote) continue;
    const AddressFields by{.text = quote::author, .binary = quote::binary_author};
    quoted.push_back({.author = address_in(field.payload, by).value_or(""),
                      .target = number_at(field.payload, quote::target)});
  }
  return quoted;
}

std::vector<std::uint64_t> delivered_messages(const Content& content) {
  std::vector<std::uint64_t> delivered;
  if (!content.regular) return delivered;
  const ByteView receipt = bytes_at(content.encoded, schema::content::receipt);
  if (number_at(receipt, schema::receipt::type) != schema::receipt::delivery) return delivered;
  for (const Field& field : fields_of(receipt)) {
    if (field.number != schema::receipt::timestamps) continue;
    if (field.type == WireType::varint) delivered.push_back(field.value);
    if (field.type != WireType::sized) continue;
    wire::Reader packed(field.payload, "a receipt");
    while (const auto timestamp = read_varint(packed)) delivered.push_back(*timestamp);
  }
  return delivered;
}

Bytes outline_of(const Content& content) {
  namespace file = schema::attachment;
  Bytes lasting;
  if (content.story) {
    lasting = only_fields(bytes_at(*content.story, schema::story::file),
                          {file::content_type, file::size, file::caption, file::blur_hash});
    const ByteView text = bytes_at(*content.story, schema::story::text);
    wire::Writer(lasting).bytes(bytes_at(text, schema::story_text::text));
  }
  const ByteView said = content.story ? ByteView(lasting) : content.encoded;
  Bytes outline;
  wire::Writer(outline).u64(said.size()).u8(crypto::sha256({said}).front());
  return outline;
}

}  // namespace pqwrap::signal
