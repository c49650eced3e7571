// Objects to armor, and short ways to say what a text holds.
#pragma once

#include <random>

#include "pqwrap/armor.hpp"
#include "support/expect.hpp"

namespace pqwrap::testing {

inline constexpr std::uint8_t card = 0x81;
inline constexpr std::uint8_t sealed = 0x82;
inline constexpr std::uint8_t backup = 0x86;

inline Bytes object_of(std::size_t size, std::uint8_t type = sealed) {
  std::mt19937 random(static_cast<std::uint32_t>(size));
  Bytes object(size);
  for (std::uint8_t& byte : object) byte = static_cast<std::uint8_t>(random());
  object[0] = type;
  return object;
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos;
       at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

inline std::string with_every(std::size_t period, std::string_view filler, std::string_view text) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); at += period) {
    result.append(text.substr(at, period)).append(filler);
  }
  return result;
}

// The outcome of every object in `text`, apart by spaces.
inline std::string outcomes(std::string_view text, Repeats repeats = Repeats::keep) {
  std::string all;
  for (const auto& object : dearmor_with(text, repeats))
    all.append(all.empty() ? "" : " ") += outcome(object);
  return all;
}

inline Bytes only_object(std::string_view text, Repeats repeats = Repeats::keep) {
  auto objects = dearmor_with(text, repeats);
  if (objects.size() != 1) throw std::runtime_error("not one object: " + outcomes(text));
  return must(std::move(objects[0]));
}

}  // namespace pqwrap::testing

namespace pqwrap {

// So that all that a text holds can be compared at once.
inline bool operator==(const Error& left, const Error& right) { return left.code == right.code; }

}  // namespace pqwrap
