#include "c/call.hpp"

namespace pqwrap::c {
namespace {

constexpr pqwrap_error out_of_memory{
    .code = PQWRAP_INTERNAL, .name = "internal", .message = "out of memory", .hint = ""};

}  // namespace

const pqwrap_error* current_error() noexcept {
  try {
    try {
      throw;
    } catch (const std::bad_expected_access<Error>& failure) {
      return publish(failure.error());
    } catch (const std::exception& exception) {
      return publish(Error{.code = Errc::internal, .message = exception.what()});
    }
  } catch (...) {
    return &out_of_memory;
  }
}

void raise(Error error) { throw std::bad_expected_access<Error>(std::move(error)); }

void refuse(std::string_view what, std::string_view fault) {
  raise({.code = Errc::invalid_argument, .message = std::string(what).append(" ").append(fault)});
}

Device& self(pqwrap_device* device) {
  if (device == nullptr) refuse("the device");
  return device->device;
}

std::string_view text(const char* string, std::string_view what) {
  if (string == nullptr) refuse(what);
  return string;
}

std::optional<std::string_view> optional_text(const char* string) {
  if (string == nullptr) return std::nullopt;
  return string;
}

ByteView view(pqwrap_bytes bytes, std::string_view what) {
  return array(static_cast<const std::uint8_t*>(bytes.data), bytes.size, what);
}

void check_flags(unsigned flags, unsigned allowed) {
  if ((flags & ~allowed) != 0) refuse("a flag", "is not one that this function takes");
}

}  // namespace pqwrap::c

void pqwrap_free(const void* result) {
  if (result == nullptr || result == &pqwrap::c::out_of_memory) return;
  delete pqwrap::c::Arena::owner_of(result);
}
