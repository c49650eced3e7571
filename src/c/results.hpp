// From C++ values to the structs of pqwrap.h. Each to_c() returns memory that its arena keeps.
#pragma once

#include "c/arena.hpp"
#include "pqwrap/pqwrap.h"
#include "pqwrap/pqwrap.hpp"

namespace pqwrap::c {

[[nodiscard]] const char* to_c(Arena& arena, std::string_view text);
[[nodiscard]] const std::uint64_t* to_c(Arena& arena, std::uint64_t number);
[[nodiscard]] const pqwrap_bytes* to_c(Arena& arena, ByteView bytes);
[[nodiscard]] const pqwrap_bytes* to_c(Arena& arena, const Bytes& bytes);
[[nodiscard]] const pqwrap_error* to_c(Arena& arena, const Error& error);
[[nodiscard]] const pqwrap_identity* to_c(Arena& arena, const Identity& identity);
[[nodiscard]] const pqwrap_contact_device* to_c(Arena& arena, const ContactDevice& device);
[[nodiscard]] const pqwrap_contact* to_c(Arena& arena, const Contact& contact);
[[nodiscard]] const pqwrap_stranger* to_c(Arena& arena, const Stranger& stranger);
[[nodiscard]] const pqwrap_safety_number* to_c(Arena& arena, const SafetyNumber& number);
[[nodiscard]] const pqwrap_settings* to_c(Arena& arena, const Settings& settings);
[[nodiscard]] const pqwrap_origin* to_c(Arena& arena, const Origin& origin);
[[nodiscard]] const pqwrap_opened* to_c(Arena& arena, const Opened& opened);
[[nodiscard]] const pqwrap_recipient* to_c(Arena& arena, const Recipient& recipient);
[[nodiscard]] const pqwrap_inspection* to_c(Arena& arena, const Inspection& inspection);
[[nodiscard]] const pqwrap_link_preview* to_c(Arena& arena, const LinkPreview& preview);
[[nodiscard]] const pqwrap_unheard* to_c(Arena& arena, const Unheard& unheard);
[[nodiscard]] const pqwrap_own_devices* to_c(Arena& arena, const OwnDevices& devices);
[[nodiscard]] const pqwrap_vouching* to_c(Arena& arena, const Vouching& vouching);
[[nodiscard]] const pqwrap_news* to_c(Arena& arena, const News& news);
[[nodiscard]] const pqwrap_dearmored* to_c(Arena& arena, const Result<Bytes>& object);

template <class T>
[[nodiscard]] auto to_c(Arena& arena, const std::optional<T>& value) {
  return value ? to_c(arena, *value) : nullptr;
}

template <class T>
[[nodiscard]] auto to_c(Arena& arena, const std::vector<T>& values) {
  using Pointer = decltype(to_c(arena, values.front()));
  std::vector<Pointer> list;
  list.reserve(values.size() + 1);
  for (const T& value : values) list.push_back(to_c(arena, value));
  list.push_back(nullptr);
  return arena.keep<Pointer>(list);
}

// A result for the caller to pass to pqwrap_free.
template <class T>
[[nodiscard]] auto publish(const T& value) {
  auto arena = std::make_unique<Arena>();
  const auto* result = to_c(*arena, value);
  std::ignore = arena.release();
  return result;
}

}  // namespace pqwrap::c
