#pragma once

#include <utility>

#include "pqwrap/error.hpp"

// The value of a Result, or else a return with its error. The counter lets uses nest.
#define TRY(...) TRY_NUMBERED(__COUNTER__, __VA_ARGS__)
#define TRY_NUMBERED(number, ...) TRY_INTO(number, __VA_ARGS__)
#define TRY_INTO(number, ...)                                                       \
  __extension__({                                                                   \
    auto&& tried_##number = (__VA_ARGS__);                                          \
    if (!tried_##number) return std::unexpected(std::move(tried_##number).error()); \
    *std::move(tried_##number);                                                     \
  })

namespace pqwrap {

[[nodiscard]] std::unexpected<Error> fail(Errc code, std::string_view message,
                                          std::string_view hint = {});

// Whether the store or the system failed, rather than the data or the caller.
[[nodiscard]] inline bool is_system_failure(const Error& error) {
  return std::to_underlying(error.code) / 100 == 3;
}

// The barrier of the public interface. Bad input is an Error, and is not meant to throw. An
// exception means that memory or threads ran out, that OpenSSL failed, that a caller's callback
// threw, or that a bug has tripped a checked access such as at(), value() or std::get.
template <class Work>
auto guarded(Work&& work) -> decltype(work()) {
  try {
    return std::forward<Work>(work)();
  } catch (const std::exception& exception) {
    return fail(Errc::internal, exception.what());
  }
}

}  // namespace pqwrap
