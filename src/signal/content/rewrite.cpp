#include "signal/content/rewrite.hpp"

#include <utf8proc.h>

#include "signal/content/schema.hpp"
#include "signal/limits.hpp"
#include "wire/writer.hpp"

namespace pqwrap::signal {
namespace {

namespace data = schema::data;
namespace sent = schema::sent;

Bytes companions_of(const Content& content) {
  if (!content.regular) return {};
  return only_fields(content.encoded,
                     {schema::content::sender_key, schema::content::pni_signature});
}

// Appends `message` to `out`, inside the transcript and the edit that enclosed the original.
void enclose(const Content& content, bool as_edit, Bytes message, Bytes& out) {
  if (as_edit && content.edit) {
    Bytes edit = only_fields(*content.edit, {schema::edit::target});
    append_field(edit, schema::edit::data, message);
    message = std::move(edit);
  } else {
    as_edit = false;
  }
  if (!content.transcript) {
    append_field(out, as_edit ? schema::content::edit : schema::content::data, message);
    return;
  }
  Bytes transcript = only_fields(*content.transcript,
                                 {sent::number, sent::timestamp, sent::timer_start, sent::statuses,
                                  sent::is_update, sent::destination, sent::binary_destination});
  append_field(transcript, as_edit ? sent::edit : sent::data, message);
  Bytes sync;
  append_field(sync, schema::sync::sent, transcript);
  append_field(out, schema::content::sync, sync);
}

// Without the timer, a client would take the message as turning disappearing messages off.
Bytes data_message(ByteView original, std::string_view body) {
  constexpr FieldSet kept{data::timer, data::timestamp, data::timer_version};
  Bytes message;
  message.reserve(body.size() + 128);
  append_field(message, data::body, bytes_of(body));
  for (const Field& field : fields_of(original)) {
    if (kept.has(field.number)) wire::Writer(message).bytes(field.encoded);
    if (field.number != data::group) continue;
    append_field(message, data::group,
                 only_fields(field.payload, {schema::group::master_key, schema::group::revision}));
  }
  return message;
}

// Whether a character could erase a line above it or reorder one.
bool steers(utf8proc_int32_t point) {
  if (point == '\n' || point == '\t') return false;
  return utf8proc_category(point) == UTF8PROC_CATEGORY_CC || (point >= 0x202A && point <= 0x202E) ||
         (point >= 0x2066 && point <= 0x2069);
}

bool stacks(utf8proc_int32_t point) {
  const utf8proc_category_t category = utf8proc_category(point);
  return category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_ME;
}

std::string marked_body(std::string_view mark, ByteView text) {
  constexpr std::string_view replacement = "\uFFFD";
  constexpr std::string_view ellipsis = "\u2026";
  std::string body(mark);
  if (!mark.empty() && !text.empty()) body += '\n';
  std::size_t stacked = 0;
  while (!text.empty()) {
    utf8proc_int32_t point = 0;
    const utf8proc_ssize_t read = utf8proc_iterate(text.data(), std::ssize(text), &point);
    const std::size_t size = read > 0 ? static_cast<std::size_t>(read) : 1;
    const std::string_view shown =
        read <= 0 || steers(point) ? replacement : text_of(text.first(size));
    text = text.subspan(size);
    // An invisible character between two combining ones does not end their stack.
    if (read > 0 && stacks(point)) {
      if (++stacked > limits::stacked_characters) continue;
    } else if (read <= 0 || utf8proc_category(point) != UTF8PROC_CATEGORY_CF) {
      stacked = 0;
    }
    if (body.size() + shown.size() + ellipsis.size() > limits::signal_body) {
      return body.append(ellipsis);
    }
    body += shown;
  }
  return body;
}

bool is_long_text(ByteView attachment) {
  constexpr std::string_view long_text = "x-signal-plain";
  const auto lower = [](std::uint8_t byte) { return static_cast<char>(byte | 0x20U); };
  const ByteView type = bytes_at(attachment, schema::attachment::content_type);
  return !std::ranges::search(type, long_text, {}, lower).empty();
}

// Keeps all that fetching and drawing it needs, but not its caption, nor flags that change how it
// is shown. A client puts a long text in the body's place, so that becomes an ordinary file.
Bytes plain_attachment(ByteView original) {
  namespace file = schema::attachment;
  Bytes pointer = only_fields(
      original, {file::cdn_id, file::key, file::size, file::digest, file::width, file::height,
                 file::blur_hash, file::upload_time, file::cdn_number, file::cdn_key,
                 file::chunk_size, file::incremental_mac, file::client_uuid});
  if (is_long_text(original)) {
    append_field(pointer, file::content_type, bytes_of("text/plain"));
    append_field(pointer, file::file_name, bytes_of("message.txt"));
  } else {
    append_field(pointer, file::content_type, bytes_at(original, file::content_type));
    wire::Writer(pointer).bytes(only_fields(original, {file::file_name}));
  }
  return pointer;
}

// The Content with `part` in place of that field of its sync message.
Bytes with_sync_field(const Content& content, std::uint32_t number, ByteView part) {
  const Bytes sync = with_field(bytes_at(content.encoded, schema::content::sync), number, part);
  return with_field(content.encoded, schema::content::sync, sync);
}

}  // namespace

bool is_invitation(const Content& content) {
  return !content.edit && says_only(content, texts::invite);
}

bool is_withheld_notice(const Content& content) {
  return says_only(content, texts::withheld) &&
         bytes_at(content.data.value_or(ByteView()), data::profile_key).empty();
}

Bytes null_content() { return emptied({.regular = false}); }

Bytes emptied(const Content& content) {
  Bytes out = companions_of(content);
  append_field(out, schema::content::null, {});
  return out;
}

Bytes with_notice(const Content& content, std::string_view text, Keep keep) {
  if (!content.data || !is_shown_as_message(content))
    return keep == Keep::companions ? emptied(content) : null_content();
  Bytes out = keep == Keep::companions ? companions_of(content) : Bytes();
  enclose(content, keep >= Keep::edit, data_message(*content.data, text), out);
  return out;
}

Bytes with_mark(const Content& content, std::string_view mark) {
  const ByteView original = content.data.value_or(ByteView());
  Bytes message = data_message(original, marked_body(mark, bytes_at(original, data::body)));
  wire::Writer(message).bytes(only_fields(original, {data::profile_key, data::story_context}));
  // Desktop draws only the first attachment unless that is a picture, so a long text goes last.
  for (const bool long_text : {false, true}) {
    for (const Field& field : fields_of(original)) {
      if (field.number != data::attachment || is_long_text(field.payload) != long_text) continue;
      append_field(message, data::attachment, plain_attachment(field.payload));
    }
  }
  Bytes out = companions_of(content);
  enclose(content, true, std::move(message), out);
  return out;
}

Bytes with_plain_backfill(const Content& content) {
  namespace backfill = schema::backfill;
  const ByteView answer =
      bytes_at(bytes_at(content.encoded, schema::content::sync), schema::sync::backfill);
  Bytes files;
  for (const Field& file : fields_of(bytes_at(answer, backfill::files))) {
    if (file.number != backfill::file) continue;
    const Bytes pointer = plain_attachment(bytes_at(file.payload, backfill::pointer));
    append_field(files, backfill::file, with_field(file.payload, backfill::pointer, pointer));
  }
  return with_sync_field(content, schema::sync::backfill,
                         with_field(answer, backfill::files, files));
}

std::optional<Bytes> without_phone_number(const Content& content) {
  if (!content.transcript || content.audience == Audience::unclear ||
      !last_field(*content.transcript, sent::number)) {
    return std::nullopt;
  }
  return with_sync_field(content, schema::sync::sent,
                         without_field(*content.transcript, sent::number));
}

Bytes with_bare_quote(const Content& content) {
  namespace quote = schema::quote;
  const ByteView original = content.data.value_or(ByteView());
  Bytes part =
      with_field(original, data::quote,
                 only_fields(bytes_at(original, data::quote),
                             {quote::target, quote::author, quote::type, quote::binary_author}));
  if (content.edit) part = with_field(*content.edit, schema::edit::data, part);
  if (!content.transcript) {
    return with_field(content.encoded, content.edit ? schema::content::edit : schema::content::data,
                      part);
  }
  part = with_field(*content.transcript, content.edit ? sent::edit : sent::data, part);
  return with_sync_field(content, schema::sync::sent, part);
}

}  // namespace pqwrap::signal
