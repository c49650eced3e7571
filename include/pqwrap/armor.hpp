// The text form of cards and messages, made to survive chat apps. docs/formats.md gives the format.
#pragma once

#include <memory>

#include "pqwrap/types.hpp"

namespace pqwrap {

// Whether data that starts so is a binary object. Their first bytes start no text in UTF-8.
[[nodiscard]] PQWRAP_API bool is_binary(ByteView start);

[[nodiscard]] PQWRAP_API Result<std::string> armor(ByteView object);

// Armor in numbered parts of at most `characters` each, for a carrier that cuts long text. An
// object that fits in one gets the text of armor(). Fails with `invalid_argument` below
// smallest_part_size, and with `too_large` above max_split_size bytes or 999 parts. Release 1.0
// cannot read numbered parts.
[[nodiscard]] PQWRAP_API Result<std::vector<std::string>> armor_in_parts(ByteView object,
                                                                         std::size_t characters);
inline constexpr std::size_t smallest_part_size = 120;
inline constexpr std::size_t max_split_size = 1024 * 1024;

// What a reader does when one text holds an object again, as a reply that quotes it does.
enum class Repeats : std::uint8_t {
  keep,
  skip,  // Each object comes once, and a broken copy of a whole one is no error.
};

// Every armored object in `text`, in order, or why that one cannot be read: `truncated` or
// `malformed`. The text may be UTF-16, and hold anything else around them. Takes linear time.
// An object in parts stands where its last part does, and missing parts are named at the end.
[[nodiscard]] PQWRAP_API std::vector<Result<Bytes>> dearmor(std::string_view text);
[[nodiscard]] PQWRAP_API std::vector<Result<Bytes>> dearmor_with(std::string_view text,
                                                                 Repeats repeats);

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
  // With Repeats::skip, an error and what follows it wait for a while, in case a whole copy comes.
  explicit Dearmorer(Repeats repeats);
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
