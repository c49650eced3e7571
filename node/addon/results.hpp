// From C++ to JavaScript, in the shapes of node/src/types.ts. What is absent becomes null.
#pragma once

#include <initializer_list>

#include "barrier.hpp"
#include "pqwrap/pqwrap.hpp"

namespace pqwrap::addon {

using Fields = std::initializer_list<std::pair<const char*, napi_value>>;

[[nodiscard]] Napi::Object record(Napi::Env env, Fields fields);  // A plain object.
[[nodiscard]] Napi::Value boolean(Napi::Env env, bool value);

[[nodiscard]] Napi::Value to_js(Napi::Env env, std::string_view text);
[[nodiscard]] Napi::Value to_js(Napi::Env env, const Bytes& bytes);  // A Uint8Array of its own.
[[nodiscard]] Napi::Value to_js(Napi::Env env, std::uint64_t number);
[[nodiscard]] Napi::Value to_js(Napi::Env env, Time time);
[[nodiscard]] Napi::Value to_js(Napi::Env env, Kem kem);
[[nodiscard]] Napi::Value to_js(Napi::Env env, Trust trust);
[[nodiscard]] Napi::Value to_js(Napi::Env env, Policy policy);
[[nodiscard]] Napi::Value to_js(Napi::Env env, const Identity& identity);
[[nodiscard]] Napi::Value to_js(Napi::Env env, const ContactDevice& device);
[[nodiscard]] Napi::Value to_js(Napi::Env env, const UnhealedDevice& device);
[[nodiscard]] Napi::Value to_js(Napi::Env env, const Copies& copies);
[[nodiscard]] Napi::Value to_js(Napi::Env env, const Contact& contact);
[[nodiscard]] Napi::Value to_js(Napi::Env env, const Demand& demand);
[[nodiscard]] Napi::Value to_js(Napi::Env env, const Stranger& stranger);
[[nodiscard]] Napi::Value to_js(Napi::Env env, const SafetyLine& line);
[[nodiscard]] Napi::Value to_js(Napi::Env env, const SafetyNumber& number);
[[nodiscard]] Napi::Value to_js(Napi::Env env, const Settings& settings);
[[nodiscard]] Napi::Value to_js(Napi::Env env, const Opened& opened);
// An Opened, whose plaintext is already JavaScript's.
[[nodiscard]] Napi::Value to_js(Napi::Env env, const Origin& origin, Napi::Value plaintext,
                                std::optional<std::uint64_t> held = std::nullopt);
[[nodiscard]] Napi::Value to_js(Napi::Env env, const Recipient& recipient);
[[nodiscard]] Napi::Value to_js(Napi::Env env, const Inspection& inspection);
[[nodiscard]] Napi::Value to_js(Napi::Env env, const LinkPreview& preview);
[[nodiscard]] Napi::Value to_js(Napi::Env env, const Unheard& unheard);
[[nodiscard]] Napi::Value to_js(Napi::Env env, const OwnDevices& devices);
[[nodiscard]] Napi::Value to_js(Napi::Env env, const Vouching& vouching);
[[nodiscard]] Napi::Value to_js(Napi::Env env, const News& news);

// These become handles.
[[nodiscard]] Napi::Value to_js(Napi::Env env, Device device);
[[nodiscard]] Napi::Value to_js(Napi::Env env, Encryptor encryptor);
[[nodiscard]] Napi::Value to_js(Napi::Env env, Decryptor decryptor);

template <class T>
[[nodiscard]] Napi::Value to_js(Napi::Env env, const std::optional<T>& value) {
  return value ? to_js(env, *value) : env.Null();
}

// The value or a PqwrapError, which is not thrown.
template <class T>
[[nodiscard]] Napi::Value to_js(Napi::Env env, const Result<T>& result) {
  return result ? to_js(env, *result) : to_js(env, result.error());
}

template <class T>
[[nodiscard]] Napi::Value to_js(Napi::Env env, const std::vector<T>& values) {
  auto array = Napi::Array::New(env, values.size());
  std::uint32_t index = 0;
  for (const T& value : values) array.Set(index++, to_js(env, value));
  return array;
}

// What a call gives back: the result's value, or its error thrown.
template <class T>
[[nodiscard]] Napi::Value reply(Napi::Env env, Result<T> result) {
  if constexpr (std::is_void_v<T>) {
    must(std::move(result));
    return env.Undefined();
  } else {
    return to_js(env, must(std::move(result)));
  }
}

}  // namespace pqwrap::addon
