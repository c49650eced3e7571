#pragma once

#include <deque>

#include "io/input.hpp"
#include "pqwrap/armor.hpp"

namespace pqwrap::cli {

// Says that `input`, which begins with `start`, holds no `wanted`, and what may have happened to
// it.
[[nodiscard]] Failure holds_none(const Input& input, ByteView start, std::string_view wanted);

// The objects in an input, in constant memory: one if it is binary, and any number if it is text.
// One that a text repeats comes once.
class Objects {
 public:
  // `wanted`, as in "message", is for the error that there is none.
  Objects(Input& input, std::string_view wanted);

  // Moves to the next object, past the rest of this one. False at the end.
  [[nodiscard]] bool next();
  // The object's next part, valid until the next call, and empty at its end.
  [[nodiscard]] Result<ByteView> read();
  // Reads the rest of an armored object, to say whether it is cut off or damaged.
  [[nodiscard]] Result<> skip();

  // Counted from one.
  [[nodiscard]] std::size_t number() const { return number_; }
  // Whether the input holds no other object, as far as it has been read.
  [[nodiscard]] bool alone() const { return number_ == 1 && !several_; }

 private:
  // False if the input has no more pieces.
  bool await_piece();
  void enqueue(std::vector<Result<Dearmorer::Piece>> pieces);

  Input* input_;
  ByteView unread_;  // Of binary input.
  std::optional<Dearmorer> dearmorer_;
  std::deque<Result<Dearmorer::Piece>> pieces_;
  Bytes piece_;
  std::size_t number_ = 0;
  bool several_ = false;
  bool inside_ = false;
  bool ended_ = false;
};

}  // namespace pqwrap::cli
