// What every function of the C interface does: check its arguments, and let no exception out.
#pragma once

#include <exception>
#include <utility>

#include "c/results.hpp"

struct pqwrap_device {
  pqwrap::Device device;
};

namespace pqwrap::c {

// The exception being handled, as an error. Never null, even with no memory left.
[[nodiscard]] const pqwrap_error* current_error() noexcept;

// The exception barrier. First it clears the `results` that are not null.
template <class Work, class... Results>
[[nodiscard]] const pqwrap_error* attempt(Work work, Results**... results) noexcept {
  ((results != nullptr ? * results = nullptr : nullptr), ...);
  try {
    work();
    return nullptr;
  } catch (...) {
    return current_error();
  }
}

[[noreturn]] void raise(Error error);
// Raises `invalid_argument`: "`what` `fault`".
[[noreturn]] void refuse(std::string_view what, std::string_view fault = "must not be NULL");

template <class T>
T must(Result<T> result) {
  if (!result) raise(std::move(result).error());
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

// Sets `*result` to what `work` makes. Nothing is done or spent if there is nowhere to put it.
template <class T, class Work>
[[nodiscard]] const pqwrap_error* produce(T** result, Work work) noexcept {
  return attempt(
      [&] {
        if (result == nullptr) refuse("the place for the result");
        *result = work();
      },
      result);
}

// The same, for work that gives a Result to publish.
template <class T, class Work>
[[nodiscard]] const pqwrap_error* report(T** result, Work work) noexcept {
  return produce(result, [&] { return publish(must(work())); });
}

template <class T>
[[nodiscard]] std::span<const T> array(const T* values, std::size_t count, std::string_view what) {
  if (values == nullptr && count > 0) refuse(what);
  return {values, count};
}

[[nodiscard]] Device& self(pqwrap_device* device);
[[nodiscard]] std::string_view text(const char* string, std::string_view what);
[[nodiscard]] std::optional<std::string_view> optional_text(const char* string);
[[nodiscard]] ByteView view(pqwrap_bytes bytes, std::string_view what);
void check_flags(unsigned flags, unsigned allowed);

}  // namespace pqwrap::c
