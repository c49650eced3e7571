#include "barrier.hpp"

#include "makers.hpp"

#include <string>

namespace pqwrap::addon {
namespace {

napi_value enter(napi_env env, napi_callback_info info) noexcept {
  try {
    try {
      const Napi::CallbackInfo call(env, info);
      return reinterpret_cast<Function>(call.Data())(call);
    } catch (const Napi::Error& error) {
      napi_throw(env, error.Value());
    } catch (...) {
      napi_throw(env, to_js(env, current_error()));
    }
  } catch (...) {
    // The engine is stopping or out of memory. The call must still not pass for a success.
    napi_throw_error(env, "internal", "the addon could not report an error");
  }
  return nullptr;
}

}  // namespace

void define(Napi::Object exports, const char* name, Function function) {
  napi_value value = nullptr;
  const napi_status status = napi_create_function(exports.Env(), name, NAPI_AUTO_LENGTH, enter,
                                                  reinterpret_cast<void*>(function), &value);
  NAPI_THROW_IF_FAILED_VOID(exports.Env(), status);
  exports.Set(name, value);
}

Napi::Value to_js(Napi::Env env, const Error& error) {
  return makers_of(env).error.New({Napi::String::New(env, std::string(to_string(error.code))),
                                   Napi::String::New(env, error.message),
                                   Napi::String::New(env, error.hint)});
}

Error current_error() {
  try {
    throw;
  } catch (const Failure& failure) {
    return failure.error();
  } catch (const std::exception& exception) {
    return {.code = Errc::internal, .message = exception.what()};
  } catch (...) {
    return {.code = Errc::internal, .message = "an unknown exception"};
  }
}

}  // namespace pqwrap::addon
