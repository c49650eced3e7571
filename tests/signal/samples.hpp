// Signal Content, built field by field.
#pragma once

#include <string>

#include "signal/content/protobuf.hpp"
#include "signal/content/rewrite.hpp"
#include "wire/writer.hpp"

namespace pqwrap::signal {

inline Bytes operator+(Bytes first, const Bytes& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

inline Bytes field(std::uint32_t number, const Bytes& payload) {
  Bytes encoded;
  append_field(encoded, number, payload);
  return encoded;
}

inline Bytes text_field(std::uint32_t number, std::string_view text) {
  return field(number, Bytes(text.begin(), text.end()));
}

inline Bytes number_field(std::uint32_t number, std::uint64_t value) {
  Bytes encoded;
  wire::Writer(encoded).varint(std::uint64_t{number} << 3U).varint(value);
  return encoded;
}

inline constexpr std::string_view secret = "the secret words";
inline constexpr std::string_view alice_id = "aaaaaaaa-0000-4000-8000-000000000001";
inline constexpr std::string_view bob_id = "bbbbbbbb-0000-4000-8000-000000000002";
inline constexpr std::string_view carol_id = "cccccccc-0000-4000-8000-000000000003";

// Fields of a data message.
inline Bytes body(std::string_view text = secret) { return text_field(1, text); }
inline Bytes timestamp(std::uint64_t time = 1000) { return number_field(7, time); }
inline Bytes in_group(std::uint8_t key = 7) {
  return field(15, field(1, Bytes(32, key)) + number_field(2, 3));
}
inline Bytes attachment(std::uint8_t key = 9, std::string_view type = "image/png") {
  return field(2, text_field(2, type) + field(3, Bytes(64, key)) + text_field(15, "cdn key"));
}
inline Bytes reaction() { return field(16, text_field(1, secret) + number_field(5, 999)); }
inline Bytes deletion() { return field(17, number_field(1, 999)); }

// Whole Content.
inline Bytes data(const Bytes& fields) { return field(1, fields); }
inline Bytes say(std::string_view text = secret, std::uint64_t time = 1000) {
  return data(body(text) + timestamp(time));
}
inline Bytes say_in_group(std::string_view text = secret) {
  return data(body(text) + timestamp() + in_group());
}
inline Bytes edit(const Bytes& fields) {
  return field(11, number_field(1, 999) + field(2, fields));
}
inline Bytes receipt() { return field(5, number_field(1, 0) + number_field(2, 1000)); }
inline Bytes sender_key() { return text_field(7, "a sender key"); }
inline Bytes story() { return field(9, field(4, text_field(1, secret))); }
inline Bytes new_kind() { return field(40, text_field(1, secret)); }
inline Bytes sync(const Bytes& fields) { return field(2, fields); }
inline Bytes transcript(std::string_view to, const Bytes& fields) {
  return sync(field(1, text_field(7, to) + number_field(2, 1000) + field(3, fields)));
}

inline bool contains(ByteView bytes, ByteView part) {
  return !std::ranges::search(bytes, part).empty();
}
inline bool contains(ByteView bytes, std::string_view part) {
  return contains(bytes, bytes_of(part));
}

// The text that a client would show. Empty if none.
inline std::string shown(ByteView encoded) {
  const Content content = read_content(encoded);
  const ByteView message = content.data.value_or(ByteView());
  return std::string(text_of(last_field(message, 1).value_or(Field{}).payload));
}

inline std::string under(std::string_view mark, std::string_view text = secret) {
  return std::string(mark) + "\n" + std::string(text);
}

}  // namespace pqwrap::signal
