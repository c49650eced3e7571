// What an armor reader has found, on its way to the caller.
#pragma once

#include <deque>
#include <optional>
#include <set>
#include <utility>

#include "pqwrap/armor.hpp"
#include "wire/armor_digits.hpp"

namespace pqwrap::wire {

// The two ends of a body, by which a copy of it is known. A broken body may lack either.
struct BodyEnds {
  // `digits` are all of a body.
  [[nodiscard]] static BodyEnds of(std::string_view digits);

  // At most a line. That covers the counter of a wrapped message, and random bytes of any other.
  std::optional<std::string> start;
  std::optional<std::string> check;
};

// Keeps the pieces in order, bounds the errors among them, and leaves out repeats if asked to.
class PieceQueue {
 public:
  using Piece = Dearmorer::Piece;

  explicit PieceQueue(Repeats repeats) : skips_(repeats == Repeats::skip) {}

  // A body that was held whole: an object, a part of one, or broken.
  void add_object(Bytes object, const BodyEnds& ends);
  void add_part(const BodyEnds& ends);
  void add_broken(Error error, const BodyEnds& ends);

  // A body that is too long for that. Its last piece may be an error.
  void begin_long(std::string start);
  void add_long(Result<Piece> piece, std::string_view check = {});

  // No whole copy can come any more.
  void finish();
  // The pieces that need wait no longer.
  [[nodiscard]] std::vector<Result<Piece>> take() { return std::exchange(ready_, {}); }

 private:
  struct Waiting {
    Result<Piece> piece;
    BodyEnds broken;  // Of the body that an error is about.
  };

  [[nodiscard]] bool has_seen(const BodyEnds& broken) const;
  // Returns whether it is new.
  bool remember(const BodyEnds& whole, std::string_view mark = {});
  void excuse_copies_of(const BodyEnds& whole);
  void push(Result<Piece> piece, BodyEnds broken = {});
  void release_first();

  bool skips_;
  std::set<std::string> seen_;  // Each a start, then a check.
  std::set<std::string> seen_checks_;
  std::deque<Waiting> waiting_;
  std::size_t waiting_size_ = 0;
  std::string long_start_;
  bool long_is_repeat_ = false;
  std::vector<Result<Piece>> ready_;
  bool inside_object_ = false;  // The last piece released was not the end of its object.
  std::size_t errors_ = 0;
};

}  // namespace pqwrap::wire
