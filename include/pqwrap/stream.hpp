// Messages of any size, in constant memory.
//
// A stream belongs to one thread at a time. Each call appends to `out`. After an error, every later
// call returns that error again. A Decryptor that still needs a Device which is gone fails with
// `closed`.
#pragma once

#include <memory>

#include "pqwrap/types.hpp"

namespace pqwrap {

class PQWRAP_API Encryptor {
 public:
  struct State;
  explicit Encryptor(std::unique_ptr<State> state);
  Encryptor(Encryptor&&) noexcept;
  Encryptor& operator=(Encryptor&&) noexcept;
  ~Encryptor();

  [[nodiscard]] Result<> update(ByteView plaintext, Bytes& out);
  [[nodiscard]] Result<> finish(Bytes& out);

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

  // Gives up the message's key. Call it once the plaintext is safe: until then the message can be
  // opened again. Fails with `already_opened` if another opener committed first.
  [[nodiscard]] Result<> commit();

 private:
  std::unique_ptr<State> state_;
};

}  // namespace pqwrap
