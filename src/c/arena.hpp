// The memory behind one result of the C interface, which pqwrap_free wipes and frees as a whole.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>

#include "pqwrap/bytes.hpp"

namespace pqwrap::c {

class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  // A copy, followed by a zero byte. It is aligned for any type.
  [[nodiscard]] const void* keep_bytes(std::span<const std::byte> bytes);

  template <class T>
  [[nodiscard]] const T* keep(std::span<const T> values) {
    static_assert(std::is_trivially_copyable_v<T>);
    return static_cast<const T*>(keep_bytes(std::as_bytes(values)));
  }

  template <class T>
  [[nodiscard]] const T* keep_one(const T& value) {
    return keep(std::span(&value, 1));
  }

  // The arena of anything that keep() has returned.
  [[nodiscard]] static Arena* owner_of(const void* kept);

 private:
  // Each starts with a header that points back to this arena.
  std::vector<Bytes> blocks_;
};

}  // namespace pqwrap::c
