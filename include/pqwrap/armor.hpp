// The text form of cards and messages, made to survive chat apps. docs/cli.md gives the format.
#pragma once

#include <memory>

#include "pqwrap/types.hpp"

namespace pqwrap {

// Whether data that starts so is a binary object. Their first bytes start no text in UTF-8.
[[nodiscard]] PQWRAP_API bool is_binary(ByteView start);

[[nodiscard]] PQWRAP_API Result<std::string> armor(ByteView object);

// Every armored object in `text`, in order, or why that one cannot be read: `truncated` or
// `malformed`. The text may be UTF-16, and hold anything else around them. Takes linear time.
[[nodiscard]] PQWRAP_API std::vector<Result<Bytes>> dearmor(std::string_view text);

// armor() in constant memory, for one object. It follows the rules of stream.hpp.
class PQWRAP_API Armorer {
 public:
  Armorer();
  Armorer(Armorer&&) noexcept;
  Armorer& operator=(Armorer&&) noexcept;
  ~Armorer();

  [[nodiscard]] Result<> update(ByteView object, Bytes& out);
  [[nodiscard]] Result<> finish(Bytes& out);

 private:
  class State;
  std::unique_ptr<State> state_;
};

// dearmor() in constant memory, for one text, which may be cut anywhere between calls.
class PQWRAP_API Dearmorer {
 public:
  // An object ends with its last piece or with an error, and only then has its checksum been
  // tested. All but streams come in one piece.
  struct Piece {
    Bytes bytes;
    bool last = false;
  };

  Dearmorer();
  Dearmorer(Dearmorer&&) noexcept;
  Dearmorer& operator=(Dearmorer&&) noexcept;
  ~Dearmorer();

  [[nodiscard]] std::vector<Result<Piece>> update(std::string_view text);
  [[nodiscard]] std::vector<Result<Piece>> finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace pqwrap
