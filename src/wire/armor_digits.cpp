#include "wire/armor_digits.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "wire/writer.hpp"

namespace pqwrap::wire {
namespace {

constexpr std::string_view alphabet =
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
constexpr std::uint8_t no_digit = 0xff;

// The fewest digits that hold a group of so many bytes.
constexpr std::array<std::size_t, armor_group_bytes + 1> widths = {0, 2, 3, 5, 6, 7, 9, 10, 11};

// A check that asks for more than this many further bytes is taken to be damaged itself.
constexpr std::uint32_t plausible_gap = 1U << 20U;

constexpr auto digit_values = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(no_digit);
  for (std::size_t value = 0; value < alphabet.size(); ++value) {
    values[static_cast<std::uint8_t>(alphabet[value])] = static_cast<std::uint8_t>(value);
  }
  return values;
}();

constexpr auto crc_table = [] {
  constexpr std::uint32_t polynomial = 0xedb88320;
  std::array<std::uint32_t, 256> table{};
  for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
    std::uint32_t crc = byte;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1U) ^ ((crc & 1U) * polynomial);
    table[byte] = crc;
  }
  return table;
}();

void encode_group(ByteView group, std::string& digits) {
  std::uint64_t number = 0;
  for (const std::uint8_t byte : group) number = (number << 8U) | byte;
  std::array<char, armor_group_digits> text{};
  for (std::size_t place = widths[group.size()]; place > 0; --place) {
    text[place - 1] = alphabet[number % alphabet.size()];
    number /= alphabet.size();
  }
  digits.append(text.data(), widths[group.size()]);
}

// Nothing, if the digits stand for a number that needs more than `size` bytes.
std::optional<std::uint64_t> group_value(std::string_view group, std::size_t size) {
  std::uint64_t number = 0;
  for (const char digit : group) {
    if (__builtin_mul_overflow(number, alphabet.size(), &number) ||
        __builtin_add_overflow(number, digit_values[static_cast<std::uint8_t>(digit)], &number)) {
      return std::nullopt;
    }
  }
  if (size < armor_group_bytes && number >> (8 * size) != 0) return std::nullopt;
  return number;
}

// Returns whether encode_group could have written `group`.
bool decode_group(std::string_view group, Bytes& out) {
  const auto size =
      static_cast<std::size_t>(std::ranges::upper_bound(widths, group.size()) - widths.begin() - 1);
  const auto number = group_value(group, size);
  const auto bytes = big_endian(number.value_or(0));
  Writer(out).bytes(ByteView(bytes).last(size));
  return number && widths[size] == group.size();
}

}  // namespace

bool is_armor_digit(char symbol) {
  return digit_values[static_cast<std::uint8_t>(symbol)] != no_digit;
}

void ArmorCheck::add(ByteView bytes) {
  std::uint32_t crc = crc_;
  for (const std::uint8_t byte : bytes) crc = (crc >> 8U) ^ crc_table[(crc ^ byte) & 0xffU];
  crc_ = crc;
  size_ += bytes.size();
}

void DigitEncoder::update(ByteView bytes, std::string& digits) {
  check_.add(bytes);
  Writer(pending_).bytes(bytes);
  ByteView rest = pending_;
  for (; rest.size() >= armor_group_bytes; rest = rest.subspan(armor_group_bytes)) {
    encode_group(rest.first(armor_group_bytes), digits);
  }
  pending_.erase(pending_.begin(), pending_.end() - std::ssize(rest));
}

void DigitEncoder::finish(std::string& digits) {
  encode_group(pending_, digits);
  encode_group(big_endian(check_.value()), digits);
}

std::string body_of(ByteView object) {
  DigitEncoder encoder;
  std::string digits;
  encoder.update(object, digits);
  encoder.finish(digits);
  return digits;
}

Bytes DigitDecoder::update(std::string_view digits) {
  Bytes bytes;
  bytes.reserve(((digits.size() / armor_group_digits) + 1) * armor_group_bytes);
  for (std::size_t start = 0; start < digits.size(); start += armor_group_digits) {
    if (!decode_group(digits.substr(start, armor_group_digits), bytes)) canonical_ = false;
  }
  check_.add(bytes);
  return bytes;
}

Result<Bytes> DigitDecoder::finish(std::string_view digits, const std::string& subject) {
  const std::size_t body_size = digits.size() - std::min(digits.size(), armor_group_digits);
  Bytes bytes = update(digits.substr(0, body_size));
  const auto check = group_value(digits.substr(body_size), armor_group_bytes);
  if (canonical_ && check == check_.value() && check_.size() > 0) return bytes;

  const auto missing = static_cast<std::uint32_t>((check.value_or(0) >> 32U) - check_.size());
  if (check && missing > 0 && missing < plausible_gap) {
    return fail(Errc::truncated, subject + " is cut off: part of its middle is missing",
                "copy it again, whole");
  }
  return fail(Errc::malformed, subject + " is damaged: characters were changed, added or lost",
              "copy it again, or ask for it as a file");
}

}  // namespace pqwrap::wire
