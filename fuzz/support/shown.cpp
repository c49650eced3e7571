#include "fuzz/support/shown.hpp"

#include "signal/content/schema.hpp"
#include "signal/limits.hpp"
#include "signal/samples.hpp"

namespace pqwrap::fuzz {
namespace {

// Keys, ids and words that mean something to the layer, or else anything.
Bytes grow_bytes(Input& input) {
  constexpr std::array<std::string_view, 6> words{signal::alice_id,      signal::bob_id,
                                                  signal::carol_id,      "/pqwrap",
                                                  "text/x-signal-plain", "\u0301\u200d\u0301"};
  switch (input.below(4)) {
    case 0:
      return copy_of(input.chunk());
    case 1:
      return copy_of(bytes_of(input.pick(words)));
    default:
      Bytes key(input.flag() ? 16 : 32);
      std::ranges::fill(key, static_cast<std::uint8_t>(7 + input.below(3)));
      return key;
  }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the schema.
Bytes grow(Input& input, const signal::schema::Message& type) {
  using signal::schema::Type;
  Bytes message;
  wire::Writer writer(message);
  for (std::size_t left = input.below(6); left > 0; --left) {
    const auto number = static_cast<std::uint32_t>(1 + input.below(30));
    const signal::schema::FieldType* field = type.find(number);
    if (field == nullptr || field->type == Type::fixed64) continue;
    if (field->type == Type::message) {
      signal::append_field(message, number, grow(input, *field->message));
    } else if (field->type == Type::number || field->type == Type::wide_number) {
      writer.bytes(signal::number_field(number, input.byte()));
    } else {
      signal::append_field(message, number, grow_bytes(input));
    }
  }
  return message;
}

bool has_only(ByteView message, signal::FieldSet allowed) {
  return signal::only_fields(message, allowed).size() == message.size();
}

}  // namespace

std::vector<Bytes> sample_contents() {
  using namespace signal;
  const Bytes thread = field(1, text_field(1, bob_id));
  return {say(),
          say_in_group(),
          say("/pqwrap"),
          say("e\u0301\u0301\u0301\u200d\u0301\u0301\u202e\r\xff"),
          say(std::string(limits::signal_body, 'x')),
          data(body() + attachment() + attachment(8, "text/x-signal-plain") + number_field(5, 60)),
          data(body() + field(18, number_field(2, 99)) + field(8, text_field(3, secret))),
          data(reaction()),
          data(deletion()),
          edit(body() + timestamp()),
          transcript(bob_id, body() + timestamp()),
          sync(field(1, field(12, Bytes(16, 7)) + field(10, field(2, body())))),
          sync(field(22, field(1, thread))),
          sync(field(22, field(1, field(1, field(2, Bytes(32, 7)) + field(4, Bytes(16, 7)))))),
          field(6, field(3, Bytes(32, 7))),
          receipt(),
          say_in_group() + sender_key(),
          story(),
          new_kind()};
}

Bytes grow_content(Input& input) { return grow(input, signal::schema::content::message); }

bool says_nothing(ByteView encoded) {
  namespace fields = signal::schema::data;
  namespace texts = signal::texts;
  const signal::Content content = signal::read_content(encoded);
  if (!content.regular || !content.attachment_keys.empty() || content.story) return false;
  if (!content.data) return content.kind == signal::Kind::control;
  constexpr std::array own{texts::notice, texts::withheld, texts::invitation, texts::unreadable};
  return std::ranges::contains(own, signal::shown(encoded)) &&
         has_only(*content.data, {fields::body, fields::timer, fields::timestamp, fields::group,
                                  fields::timer_version});
}

void check_marked(ByteView encoded, std::string_view mark) {
  namespace fields = signal::schema::data;
  const signal::Content content = signal::read_content(encoded);
  check(content.regular && content.data, "a marked message can be read");
  check(has_only(*content.data,
                 {fields::body, fields::attachment, fields::timer, fields::profile_key,
                  fields::timestamp, fields::group, fields::story_context, fields::timer_version}),
        "no style, quote or preview stands beside a mark");

  const std::string text = signal::shown(encoded);
  check(text.starts_with(mark) && text.size() <= limits::signal_body, "the mark is shown");
  const auto steers = [](std::uint8_t byte) { return byte < ' ' && byte != '\n' && byte != '\t'; };
  check(std::ranges::none_of(bytes_of(text), steers) && !text.contains("\u202e"),
        "no character can erase or reorder the mark");
  for (const signal::Field& field : signal::fields_of(*content.data)) {
    if (field.number != fields::attachment) continue;
    const auto type = signal::last_field(field.payload, signal::schema::attachment::content_type);
    check(type && !signal::contains(type->payload, "x-signal-plain"),
          "no attachment takes the text's place");
  }
}

}  // namespace pqwrap::fuzz
