// The library's values, as the command shows and takes them.
#pragma once

#include "pqwrap/message.hpp"

namespace pqwrap::cli {

// The first 32 digits.
[[nodiscard]] std::string short_fingerprint(const Identity& identity);
// Whether `typed` is its fingerprint, or at least the first 16 digits, in either case.
[[nodiscard]] bool has_fingerprint(const Identity& identity, std::string_view typed);
// Fails if the contact has no such device.
[[nodiscard]] const ContactDevice& device_of(const Contact& contact, std::string_view fingerprint);

// In quotes, since its owner chose it.
[[nodiscard]] std::string quoted_name(const Identity& identity);
// As in `3f2a9c1d8e7b6a50 ml-kem-768 "Bob"`.
[[nodiscard]] std::string describe(const Identity& identity);
// The command that pins it for that contact.
[[nodiscard]] std::string accept_command(const Identity& identity, std::string_view contact);
// What an object of that kind is called, and the command that takes it.
struct KindInWords {
  std::string_view noun;
  std::string_view command;
};
[[nodiscard]] KindInWords in_words(Kind kind);
// Both lines, in their order.
[[nodiscard]] std::string digits_of(const SafetyNumber& number);
// Of a card, or of all of a message's recipients if it shows one and the same.
[[nodiscard]] std::optional<Kem> kem_of(const Inspection& inspection);

// In UTC, by a pattern of strftime's.
[[nodiscard]] std::string format_time(Time time, const char* pattern = "%F %R UTC");

}  // namespace pqwrap::cli
