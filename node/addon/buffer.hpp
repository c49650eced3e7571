// Lets the core write a long result straight into JavaScript's memory, with no zeroing or copying.
#pragma once

#include "barrier.hpp"
#include "pqwrap/stream.hpp"

namespace pqwrap::addon {

// A Room that makes `array`, with a buffer of its own. That is uninitialised, so JavaScript may get
// it only from a call that has succeeded.
[[nodiscard]] inline Room room_in(Napi::Env env, Napi::Uint8Array& array) {
  return [env, &array](std::size_t size) {
    const auto buffer = Napi::Buffer<std::uint8_t>::New(env, size);
    array = Napi::Uint8Array::New(env, size, buffer.ArrayBuffer(), buffer.ByteOffset());
    return std::span(buffer.Data(), size);
  };
}

}  // namespace pqwrap::addon
