#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace pqwrap::wire {

// Turns UTF-8 or UTF-16, told apart by the first two bytes, into bytes whose ASCII is the text's.
class Narrower {
 public:
  std::string narrow(std::string_view text) {
    std::string bytes = std::exchange(odd_byte_, {}).append(text);
    if (!encoding_ && bytes.size() >= 2) encoding_ = encoding_of(bytes);
    if (encoding_ == Encoding::narrow) return bytes;

    const std::size_t high = encoding_ == Encoding::big_endian ? 0 : 1;
    std::string narrowed;
    for (std::size_t unit = 0; unit + 1 < bytes.size(); unit += 2) {
      narrowed += bytes[unit + high] == '\0' ? bytes[unit + 1 - high] : ' ';
    }
    if (bytes.size() % 2 == 1) odd_byte_ = bytes.back();
    return narrowed;
  }

 private:
  enum class Encoding : std::uint8_t { narrow, little_endian, big_endian };

  static Encoding encoding_of(std::string_view start) {
    if (start.starts_with("\xfe\xff") || start[0] == '\0') return Encoding::big_endian;
    if (start.starts_with("\xff\xfe") || start[1] == '\0') return Encoding::little_endian;
    return Encoding::narrow;
  }

  std::optional<Encoding> encoding_;
  std::string odd_byte_;
};

}  // namespace pqwrap::wire
