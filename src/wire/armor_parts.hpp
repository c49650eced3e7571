// An object in numbered parts, each of which is armored by itself. docs/formats.md has the format.
#pragma once

#include <deque>
#include <map>

#include "wire/type.hpp"

namespace pqwrap::wire {

// The fewest parts of at most `part_size` bytes each, headers included.
[[nodiscard]] Result<std::vector<Bytes>> split_into_parts(ByteView object, std::size_t part_size);

// Puts objects together from parts that come in any order, in bounded memory.
class PartJoiner {
 public:
  // Gives the object if this was its last missing part, and an error for any object that had to be
  // given up to make room. A part that has come before is ignored.
  [[nodiscard]] std::vector<Result<Bytes>> add(ByteView part);
  // An error for each object that still lacks parts, which names them.
  [[nodiscard]] std::vector<Result<Bytes>> finish();

 private:
  // What all parts of one object have in common.
  struct ObjectId {
    Type type;
    std::uint32_t crc;
    std::uint16_t count;

    bool operator==(const ObjectId&) const = default;
  };

  struct Unfinished {
    ObjectId id;
    std::map<std::uint16_t, Bytes> slices;  // By their parts' numbers.
    std::size_t size = 0;

    [[nodiscard]] Result<Bytes> join() const;
  };

  // The unfinished object that `part` was added to, or the end of them if there is none.
  Result<std::deque<Unfinished>::iterator> file(ByteView part);
  Result<Bytes> close(const std::deque<Unfinished>::iterator& object);

  std::deque<Unfinished> unfinished_;
  std::size_t held_size_ = 0;
  std::deque<ObjectId> finished_;
};

}  // namespace pqwrap::wire
