#include "arguments.hpp"

#include <cmath>
#include <limits>

#include "crypto/secret.hpp"

namespace pqwrap::addon {
namespace {

Bytes utf8_of(Napi::Value string) {
  std::size_t size = 0;
  napi_status status = napi_get_value_string_utf8(string.Env(), string, nullptr, 0, &size);
  NAPI_THROW_IF_FAILED(string.Env(), status, {});
  Bytes utf8(size + 1);  // With the terminator that Node-API writes.
  status = napi_get_value_string_utf8(string.Env(), string, reinterpret_cast<char*>(utf8.data()),
                                      utf8.size(), nullptr);
  NAPI_THROW_IF_FAILED(string.Env(), status, {});
  utf8.pop_back();
  return utf8;
}

}  // namespace

void refuse(std::string_view what, std::string_view expected) {
  throw Failure({.code = Errc::invalid_argument,
                 .message = std::string(what).append(" must be ").append(expected)});
}

bool is_absent(Napi::Value value) { return value.IsUndefined() || value.IsNull(); }

std::string text(Napi::Value value, std::string_view what) {
  if (!value.IsString()) refuse(what, "a string");
  return value.As<Napi::String>().Utf8Value();
}

std::optional<std::string> optional_text(Napi::Value value, std::string_view what) {
  // Not null, which is the `sender` of a stranger's message: `from: sender` must not match all.
  if (value.IsUndefined()) return std::nullopt;
  return text(value, what);
}

bool flag(Napi::Value value, std::string_view what) {
  if (is_absent(value)) return false;
  if (!value.IsBoolean()) refuse(what, "true or false");
  return value.As<Napi::Boolean>().Value();
}

std::uint32_t count(Napi::Value value, std::string_view what) {
  const double number = value.IsNumber() ? value.As<Napi::Number>().DoubleValue() : -1;
  const bool fits = number >= 0 && number <= std::numeric_limits<std::uint32_t>::max();
  if (!fits || std::trunc(number) != number) refuse(what, "a whole number from 0 to 4294967295");
  return static_cast<std::uint32_t>(number);
}

std::uint64_t bigint(Napi::Value value, std::string_view what) {
  bool fits = false;
  const std::uint64_t number = value.IsBigInt() ? value.As<Napi::BigInt>().Uint64Value(&fits) : 0;
  if (!fits) refuse(what, "an unsigned 64-bit bigint");
  return number;
}

std::vector<Napi::Value> elements(Napi::Value array, std::string_view what) {
  if (!array.IsArray()) refuse(what, "an array");
  const auto list = array.As<Napi::Array>();
  std::vector<Napi::Value> values(list.Length());
  for (std::uint32_t index = 0; index < values.size(); ++index) values[index] = list.Get(index);
  return values;
}

Input Input::bytes(Napi::Value value, std::string_view what) {
  napi_typedarray_type type{};
  std::size_t size = 0;
  void* data = nullptr;
  napi_value backing = nullptr;
  // One call, where the wrapper's classes make five. It fails on anything but a typed array.
  const napi_status status =
      napi_get_typedarray_info(value.Env(), value, &type, &size, &data, &backing, nullptr);
  if (status != napi_ok || type != napi_uint8_array) refuse(what, "a Uint8Array");
  const Napi::ArrayBuffer buffer(value.Env(), backing);
  Input input;
  input.borrowed_ = ByteView(static_cast<const std::uint8_t*>(data), size);
  const bool is_shared = !buffer.IsArrayBuffer();
  if (is_shared) return std::move(input).copied();
  // A detached array reads as empty, which is never what its owner meant to send.
  if (size == 0 && buffer.IsDetached()) refuse(what, "a Uint8Array whose buffer is not detached");
  return input;
}

Input Input::bytes_or_text(Napi::Value value, std::string_view what) {
  if (value.IsTypedArray()) return bytes(value, what);
  if (!value.IsString()) refuse(what, "a string or a Uint8Array");
  Input input;
  input.copy_ = utf8_of(value);
  return input;
}

Input Input::exact(Napi::Value value, std::string_view what) {
  Input input = bytes_or_text(value, what);
  const std::string_view utf8 = text_of(input.view());
  if (value.IsString() && utf8.contains("\uFFFD") &&
      !value.StrictEquals(Napi::String::New(value.Env(), utf8.data(), utf8.size()))) {
    refuse(what, "well-formed Unicode");
  }
  return input;
}

Input Input::context(Napi::Value value) {
  return is_absent(value) ? Input() : exact(value, "the context");
}

Input::~Input() {
  if (!copy_.empty()) os::wipe(copy_.data(), copy_.size());
}

Input Input::copied() && {
  if (copy_.empty()) copy_.assign(borrowed_.begin(), borrowed_.end());
  borrowed_ = {};
  return std::move(*this);
}

}  // namespace pqwrap::addon
