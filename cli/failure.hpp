// How the command fails: by an exception that carries one of the library's errors up to main().
#pragma once

#include <exception>
#include <utility>

#include "pqwrap/error.hpp"

namespace pqwrap::cli {

class Failure : public std::exception {
 public:
  explicit Failure(Error error) : error_(std::move(error)) {}
  Failure(Errc code, std::string message, std::string hint = {})
      : error_{.code = code, .message = std::move(message), .hint = std::move(hint)} {}

  [[nodiscard]] const Error& error() const { return error_; }
  [[nodiscard]] const char* what() const noexcept override { return error_.message.c_str(); }

 private:
  Error error_;
};

template <class T>
T must(Result<T> result) {
  if (!result) throw Failure(std::move(result).error());
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

// Gives an error with this code a hint that names a command, which the library cannot.
template <class T>
Result<T> hinted(Result<T> result, Errc code, std::string_view hint) {
  if (!result && result.error().code == code) result.error().hint = hint;
  return result;
}

[[nodiscard]] constexpr int exit_status(Errc code) { return static_cast<int>(code) / 100; }

}  // namespace pqwrap::cli
