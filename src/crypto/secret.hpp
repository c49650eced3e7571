// Memory that wipes itself.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <memory>

#include "os/memory.hpp"
#include "pqwrap/bytes.hpp"

namespace pqwrap::crypto {

using MutableBytes = std::span<std::uint8_t>;

void fill_random(MutableBytes out);
// Stands in for fill_random where a test must be able to repeat a run.
using Random = std::function<void(MutableBytes)>;
// Takes a time that depends on the sizes alone.
[[nodiscard]] bool equal(ByteView left, ByteView right);

// A key with one role, named by `Role`. It has no copy but clone(), and no comparison or printing.
template <class Role, std::size_t Size = 32>
class Secret {
 public:
  static constexpr std::size_t size = Size;

  Secret() = default;
  explicit Secret(std::span<const std::uint8_t, Size> bytes) {
    std::ranges::copy(bytes, bytes_.begin());
  }
  Secret(const Secret&) = delete;
  Secret& operator=(const Secret&) = delete;
  Secret(Secret&& other) noexcept : bytes_(other.bytes_) { os::wipe(other.bytes_.data(), Size); }
  Secret& operator=(Secret&& other) noexcept {
    if (this == &other) return *this;
    bytes_ = other.bytes_;
    os::wipe(other.bytes_.data(), Size);
    return *this;
  }
  ~Secret() { os::wipe(bytes_.data(), Size); }

  [[nodiscard]] static Secret random(const Random& source = fill_random) {
    Secret secret;
    source(secret.bytes_);
    return secret;
  }

  [[nodiscard]] Secret clone() const { return Secret(expose()); }
  [[nodiscard]] std::span<const std::uint8_t, Size> expose() const { return bytes_; }
  [[nodiscard]] std::span<std::uint8_t, Size> writable() { return bytes_; }

 private:
  std::array<std::uint8_t, Size> bytes_{};
};

template <class T>
struct WipingAllocator {
  using value_type = T;

  WipingAllocator() = default;
  template <class Other>
  explicit WipingAllocator(const WipingAllocator<Other>& /*other*/) {}

  [[nodiscard]] T* allocate(std::size_t count) { return std::allocator<T>().allocate(count); }
  void deallocate(T* memory, std::size_t count) {
    os::wipe(memory, count * sizeof(T));
    std::allocator<T>().deallocate(memory, count);
  }
  bool operator==(const WipingAllocator&) const = default;
};

// For secrets whose size varies, such as stored records.
using SecretBytes = std::vector<std::uint8_t, WipingAllocator<std::uint8_t>>;

// With an allocator of ours, the vector's own copy would go byte by byte.
[[nodiscard]] inline SecretBytes secret_copy(ByteView bytes) {
  SecretBytes copy(bytes.size());
  std::ranges::copy(bytes, copy.begin());
  return copy;
}

template <std::size_t Size>
[[nodiscard]] std::array<std::uint8_t, Size> random_bytes() {
  std::array<std::uint8_t, Size> bytes{};
  fill_random(bytes);
  return bytes;
}

}  // namespace pqwrap::crypto
