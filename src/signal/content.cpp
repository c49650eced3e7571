#include "signal/content.hpp"

#include "device/signal_contacts.hpp"
#include "signal/address.hpp"
#include "signal/limits.hpp"
#include "signal/schema.hpp"

namespace pqwrap::signal {
namespace {

using device::account_from_text;
using schema::Shape;

const Shape* child_of(const Shape& shape, std::uint32_t number) {
  const auto* child = std::ranges::find(shape.children, number, &schema::Child::number);
  return child == shape.children.end() ? nullptr : child->shape;
}

bool is_packed_list(ByteView payload) {
  wire::Reader reader(payload, "a list");
  while (reader.remaining() > 0) {
    if (!read_varint(reader)) return false;
  }
  return true;
}

// Whether the field has the type that its number calls for. Nothing, if the number is not listed.
std::optional<bool> is_well_typed(const Shape& shape, const Field& field) {
  const bool sized = field.type == WireType::sized;
  const bool varint = field.type == WireType::varint;
  if (shape.numbers.has(field.number)) return varint;
  if (shape.bytes.has(field.number) || child_of(shape, field.number) != nullptr) return sized;
  if (shape.lists.has(field.number)) return varint || (sized && is_packed_list(field.payload));
  if (shape.fixed64.has(field.number)) return field.type == WireType::fixed64;
  if (shape.floats.has(field.number)) {
    return field.type == WireType::fixed32 || (sized && field.payload.size() % 4 == 0);
  }
  return std::nullopt;
}

// Some encoders write a zero or an empty string where others write nothing.
bool is_set(const Shape& shape, const Field& field) {
  return field.value != 0 || !field.payload.empty() || child_of(shape, field.number) != nullptr;
}

// The conversations that one Content names in one way. Only a single, readable one counts.
class Mentions {
 public:
  void add(std::optional<std::string> id) {
    clear_ = id && (!any_ || (clear_ && *id == id_));
    any_ = true;
    if (id) id_ = *std::move(id);
  }
  [[nodiscard]] bool any() const { return any_; }
  [[nodiscard]] bool clear() const { return clear_; }
  [[nodiscard]] const std::string& id() const { return id_; }

 private:
  bool any_ = false;
  bool clear_ = false;
  std::string id_;
};

// Visits every occurrence of every field, so that a repeat cannot hide one that came before.
class Walker {
 public:
  explicit Walker(Content& content) : content_(&content) {}

  // NOLINTBEGIN(misc-no-recursion): as deep as the schema, which has no cycle.
  Result<> walk(const Shape& shape, ByteView message) {
    enter(shape, message);
    std::size_t exclusive = 0;
    return for_each_field(message, [&](const Field& field) -> Result<> {
      if (shape.exclusive.has(field.number) && ++exclusive > 1) ambiguous_ = true;
      return visit(shape, field);
    });
  }

  Result<> visit(const Shape& shape, const Field& field) {
    const std::optional<bool> typed = is_well_typed(shape, field);
    if (!typed) {
      if (shape.closed) raise(Kind::unknown);
      if (&shape == &schema::content::shape) new_kind_ = true;
      return {};
    }
    if (!*typed) return fail(Errc::malformed, "the Signal content has a field of the wrong type");
    if (is_set(shape, field)) note(shape, field);
    const Shape* child = child_of(shape, field.number);
    return child == nullptr ? Result<>() : walk(*child, field.payload);
  }
  // NOLINTEND(misc-no-recursion)

  [[nodiscard]] bool ambiguous() const { return ambiguous_; }

  void name_conversation() {
    const Mentions& mentions = groups_.any() ? groups_ : accounts_;
    if (mentions.clear() && !(threads_ && groups_.any() && accounts_.any())) {
      content_->place = groups_.any() ? Place::group : Place::account;
      content_->conversation = mentions.id();
    } else if (mentions.any() || content_->is_sync || (new_kind_ && !content_->data)) {
      content_->place = Place::unnamed;
    }
  }

 private:
  void raise(Kind kind) { content_->kind = std::max(content_->kind, kind); }

  void enter(const Shape& shape, ByteView message) {
    if (&shape == &schema::data::shape) content_->data = message;
    if (&shape == &schema::edit::shape) content_->edit = message;
    if (&shape == &schema::sent::shape) content_->transcript = message;
    if (&shape == &schema::thread::shape) threads_ = true;
  }

  void note(const Shape& shape, const Field& field) {
    const auto is = [&](const Shape& parent, std::uint32_t number) {
      return &shape == &parent && field.number == number;
    };
    if (shape.authored.has(field.number)) raise(Kind::authored);
    if (shape.actions.has(field.number)) raise(Kind::action);
    if (is(schema::data::shape, schema::data::flags) &&
        field.value != schema::data::profile_key_flag) {
      raise(Kind::action);
    }
    if (is(schema::data::shape, schema::data::timestamp)) content_->timestamp = field.value;
    if (is(schema::content::shape, schema::content::sync)) content_->is_sync = true;
    if (is(schema::content::shape, schema::content::story)) content_->is_story = true;
    if (is(schema::attachment::shape, schema::attachment::key)) {
      content_->attachment_keys.push_back(field.payload);
    }
    if (is(schema::typing::shape, schema::typing::group_id)) {
      content_->typing_in = group_from_id(field.payload).value_or("");
    }
    if (is(schema::group::shape, schema::group::master_key)) {
      groups_.add(group_from_master_key(field.payload));
    }
    if (&shape == &schema::sent::shape) note_destination(field);
    if (&shape == &schema::thread::shape) note_thread(field);
  }

  void note_destination(const Field& field) {
    namespace sent = schema::sent;
    if (field.number == sent::destination) accounts_.add(account_from_text(text_of(field.payload)));
    if (field.number == sent::binary_destination) accounts_.add(account_from_bytes(field.payload));
    // A story goes to many, whatever its transcript gives as the destination.
    if (field.number == sent::story) accounts_.add(std::nullopt);
  }

  void note_thread(const Field& field) {
    switch (field.number) {
      case schema::thread::service_id:
        accounts_.add(account_from_text(text_of(field.payload)));
        break;
      case schema::thread::binary_service_id:
        accounts_.add(account_from_bytes(field.payload));
        break;
      case schema::thread::group_id:
        groups_.add(group_from_id(field.payload));
        break;
      default:
        accounts_.add(std::nullopt);
    }
  }

  Content* content_;
  Mentions groups_;
  Mentions accounts_;
  bool threads_ = false;  // Then a group does not override an account, as it does in a transcript.
  bool new_kind_ = false;
  bool ambiguous_ = false;
};

// Whether the data message holds nothing of a user's but the fields `allowed`.
bool holds_only(ByteView data, FieldSet allowed) {
  const Shape& shape = schema::data::shape;
  return std::ranges::all_of(fields_of(data), [&](const Field& field) {
    const bool matters = shape.authored.has(field.number) || shape.actions.has(field.number);
    return !matters || !is_set(shape, field) || allowed.has(field.number);
  });
}

}  // namespace

Content read_content(ByteView encoded) {
  Content content{.encoded = encoded};
  Walker walker(content);
  if (encoded.size() <= limits::readable_content && walker.walk(schema::content::shape, encoded) &&
      !walker.ambiguous()) {
    walker.name_conversation();
    return content;
  }
  return {.encoded = encoded,
          .regular = false,
          .kind = Kind::unknown,
          .place = Place::unnamed,
          .attachment_keys = std::move(content.attachment_keys)};
}

bool is_invitation(const Content& content) {
  namespace data = schema::data;
  if (!content.data || content.edit) return false;
  const std::optional<Field> body = last_field(*content.data, data::body);
  return body && text_of(body->payload) == "/pqwrap" &&
         holds_only(*content.data, {data::body, data::timer});
}

bool can_be_marked(const Content& content) {
  namespace data = schema::data;
  return content.kind == Kind::authored && content.data && !content.edit &&
         holds_only(*content.data, {data::body, data::attachment, data::timer, data::quote,
                                    data::preview, data::ranges, data::story_context});
}

}  // namespace pqwrap::signal
