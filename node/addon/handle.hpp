// C++ objects that JavaScript holds, as opaque values that cannot be forged or mixed up.
#pragma once

#include <memory>
#include <typeinfo>

#include "barrier.hpp"
#include "pqwrap/device.hpp"

namespace pqwrap::addon {

[[nodiscard]] Napi::Value make_untyped_handle(Napi::Env env, std::shared_ptr<void> object,
                                              const std::type_info& type);
[[nodiscard]] std::shared_ptr<void> untyped_object_of(Napi::Value handle,
                                                      const std::type_info& type);

// The object lives until the handle is closed or collected, and no call is using it.
template <class T>
[[nodiscard]] Napi::Value make_handle(Napi::Env env, T object) {
  return make_untyped_handle(env, std::make_shared<T>(std::move(object)), typeid(T));
}

// Fails with `closed`, or with `invalid_argument` for anything but a handle to a T.
template <class T>
[[nodiscard]] std::shared_ptr<T> object_of(Napi::Value handle) {
  return std::static_pointer_cast<T>(untyped_object_of(handle, typeid(T)));
}

// The first argument of every call on a device.
[[nodiscard]] inline std::shared_ptr<Device> device_of(Call call) {
  return object_of<Device>(call[0]);
}

// Closing twice is harmless.
Napi::Value close_handle(Call call);

}  // namespace pqwrap::addon
