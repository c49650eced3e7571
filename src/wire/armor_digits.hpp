// The body of an armored object: its bytes in base 62, then a check.
//
// Every group of digits starts with a figure or a small letter, so a body never holds eleven
// capitals in a row, and no marker can occur in one.
#pragma once

#include <string>

#include "base/result.hpp"
#include "pqwrap/bytes.hpp"

namespace pqwrap::wire {

inline constexpr std::size_t armor_group_bytes = 8;
inline constexpr std::size_t armor_group_digits = 11;
// No line of a body is shorter than half of this, which tells it from the words of a chat.
inline constexpr std::size_t armor_line_digits = 6 * armor_group_digits;

[[nodiscard]] constexpr bool is_capital(char symbol) { return symbol >= 'A' && symbol <= 'Z'; }
[[nodiscard]] bool is_armor_digit(char symbol);
// Eight bytes do not fill eleven digits, so only 22 of the 62 can come first in a group.
[[nodiscard]] constexpr bool can_start_group(char digit) {
  return (digit >= '0' && digit <= '9') || (digit >= 'a' && digit <= 'l');
}

// An object's size and CRC-32, which name accidents. They are no defence against forgery.
class ArmorCheck {
 public:
  void add(ByteView bytes);
  // The low 32 bits of the size, then the CRC.
  [[nodiscard]] std::uint64_t value() const { return (size_ << 32U) | ~crc_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

 private:
  std::uint64_t size_ = 0;
  std::uint32_t crc_ = 0xffffffff;
};

class DigitEncoder {
 public:
  void update(ByteView bytes, std::string& digits);
  void finish(std::string& digits);

 private:
  Bytes pending_;
  ArmorCheck check_;
};

// All the digits of an object that is held whole, with its check.
[[nodiscard]] std::string body_of(ByteView object);

// Takes armor digits only.
class DigitDecoder {
 public:
  // `digits` are whole groups, from before the last group and the check.
  [[nodiscard]] Bytes update(std::string_view digits);
  // `subject` names the object in errors, as in "the card".
  [[nodiscard]] Result<Bytes> finish(std::string_view digits, const std::string& subject);

 private:
  ArmorCheck check_;
  bool canonical_ = true;
};

}  // namespace pqwrap::wire
