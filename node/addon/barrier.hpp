// The one place where a failure in C++ becomes an exception in JavaScript.
#pragma once

#include <napi.h>

#include <exception>
#include <type_traits>
#include <utility>

#include "pqwrap/error.hpp"

namespace pqwrap::addon {

using Call = const Napi::CallbackInfo&;
using Function = Napi::Value (*)(Call);

// Carries an Error to the barrier.
class Failure : public std::exception {
 public:
  explicit Failure(Error error) : error_(std::move(error)) {}
  [[nodiscard]] const char* what() const noexcept override { return error_.message.c_str(); }
  [[nodiscard]] const Error& error() const { return error_; }

 private:
  Error error_;
};

template <class T>
T must(Result<T> result) {
  if (!result) throw Failure(std::move(result).error());
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

// Exports `function`. Whatever it throws arrives as a PqwrapError.
void define(Napi::Object exports, const char* name, Function function);

// A PqwrapError, as a value.
[[nodiscard]] Napi::Value to_js(Napi::Env env, const Error& error);

// The exception being handled.
[[nodiscard]] Error current_error();

}  // namespace pqwrap::addon
