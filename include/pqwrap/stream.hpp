// Messages of any size, in constant memory.
//
// A stream belongs to one thread at a time. Each call appends to `out`. After an error, every later
// call returns that error again. A Decryptor that still needs a Device which is gone fails with
// `closed`.
#pragma once

#include <functional>
#include <memory>

#include "pqwrap/types.hpp"

namespace pqwrap {

// Gives a buffer of the caller's for exactly `size` bytes. It need not be initialised, which spares
// a long message the zeroing that a vector does. Use what is in it only if the call succeeds.
using Room = std::function<std::span<std::uint8_t>(std::size_t size)>;

class PQWRAP_API Encryptor {
 public:
  struct State;
  explicit Encryptor(std::unique_ptr<State> state);
  Encryptor(Encryptor&&) noexcept;
  Encryptor& operator=(Encryptor&&) noexcept;
  ~Encryptor();

  [[nodiscard]] Result<> update(ByteView plaintext, Bytes& out);
  [[nodiscard]] Result<> finish(Bytes& out);
  // Takes the last of the plaintext, or all of it, and finishes. It asks for room once.
  [[nodiscard]] Result<> finish_into(ByteView plaintext, const Room& room);

 private:
  std::unique_ptr<State> state_;
};

// Opens one binary message of any kind. Only authenticated plaintext reaches `out`, but the message
// is whole only once finish() succeeds.
class PQWRAP_API Decryptor {
 public:
  struct State;
  explicit Decryptor(std::unique_ptr<State> state);
  Decryptor(Decryptor&&) noexcept;
  Decryptor& operator=(Decryptor&&) noexcept;
  ~Decryptor();

  [[nodiscard]] Result<> update(ByteView message, Bytes& out);
  [[nodiscard]] Result<Origin> finish(Bytes& out);
  // Takes the last of the message, or all of it, and finishes. It asks for room once.
  [[nodiscard]] Result<Origin> finish_into(ByteView message, const Room& room);

  // Gives up the message's key. Call it once the plaintext is safe: until then the message can be
  // opened again. Fails with `already_opened` if another opener committed first.
  [[nodiscard]] Result<> commit();

 private:
  std::unique_ptr<State> state_;
};

}  // namespace pqwrap
