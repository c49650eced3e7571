// Assertions on Results.
#pragma once

#include <gtest/gtest.h>

#include <stdexcept>

#include "pqwrap/bytes.hpp"
#include "pqwrap/error.hpp"

namespace pqwrap::testing {

// The value. An error fails the test, with its message.
template <class T>
T must(Result<T> result) {
  if (!result) {
    throw std::runtime_error(std::string(to_string(result.error().code)) + ": " +
                             result.error().message);
  }
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

// The error's code by name, or "ok".
template <class T>
std::string_view outcome(const Result<T>& result) {
  return result ? "ok" : to_string(result.error().code);
}

inline Bytes copy_of(ByteView bytes) { return {bytes.begin(), bytes.end()}; }

}  // namespace pqwrap::testing
