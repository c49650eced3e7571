// From JavaScript to C++. Nothing is coerced: any other type fails with `invalid_argument`, in
// words that start with `what`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "barrier.hpp"
#include "pqwrap/bytes.hpp"

namespace pqwrap::addon {

// Fails with "`what` must be `expected`".
[[noreturn]] void refuse(std::string_view what, std::string_view expected);

[[nodiscard]] bool is_absent(Napi::Value value);  // Undefined or null.
[[nodiscard]] std::string text(Napi::Value value, std::string_view what);
[[nodiscard]] std::optional<std::string> optional_text(Napi::Value value, std::string_view what);
[[nodiscard]] bool flag(Napi::Value value, std::string_view what);  // Absent is false.
[[nodiscard]] std::uint32_t count(Napi::Value value, std::string_view what);
[[nodiscard]] std::uint64_t bigint(Napi::Value value, std::string_view what);
[[nodiscard]] std::vector<Napi::Value> elements(Napi::Value array, std::string_view what);

// The bytes of an argument. Those of a Uint8Array are borrowed, so no JavaScript may run while they
// are in use: a getter could detach the buffer. That is why the TypeScript face passes plain
// arguments and arrays of its own, never a caller's object. Shared memory is copied, since another
// thread could change it between a check and a use.
class Input {
 public:
  [[nodiscard]] static Input bytes(Napi::Value value, std::string_view what);
  [[nodiscard]] static Input bytes_or_text(Napi::Value value, std::string_view what);
  // The same, but for text with half a surrogate pair, whose UTF-8 is that of other texts too.
  [[nodiscard]] static Input exact(Napi::Value value, std::string_view what);
  [[nodiscard]] static Input context(Napi::Value value);  // Exact. Absent is empty.

  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  Input(Input&&) noexcept = default;
  Input& operator=(Input&&) = delete;
  ~Input();  // Wipes its copy.

  // Stops borrowing, for work that outlasts the call.
  [[nodiscard]] Input copied() &&;
  [[nodiscard]] ByteView view() const { return copy_.empty() ? borrowed_ : ByteView(copy_); }

 private:
  Input() = default;

  ByteView borrowed_;
  Bytes copy_;
};

}  // namespace pqwrap::addon
