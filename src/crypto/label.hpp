#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace pqwrap::crypto {

// L("name") of the specification. The zero at its end keeps any label from starting another.
template <std::size_t Size>
[[nodiscard]] consteval auto label(const char (&name)[Size]) {
  constexpr std::string_view start = "pqwrap v1 ";
  std::array<std::uint8_t, start.size() + Size> bytes{};
  std::ranges::copy(name, std::ranges::copy(start, bytes.begin()).out);
  return bytes;
}

}  // namespace pqwrap::crypto
