// Takes foreign letters and figures out of an armored body: a chat's names and times, or what an
// encoding made of a line break. It knows no format. It ranks the ways to read the body by how
// likely they are, and the body's own check says which one is right.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "wire/armor_limits.hpp"

namespace pqwrap::wire {

// A run of letters and figures in a body.
struct Word {
  std::string_view digits;
  char separator;  // The character before it.
};

// Whether it is a number, or has its capitals where a word of a sentence has. Armor seldom does.
[[nodiscard]] bool reads_as_prose(std::string_view digits);

// Repairs the bodies of one text. The work on all of them together is linear in their size.
class BodyRepairer {
 public:
  // The digits of a reading of `words` that passes the check, if one is found.
  [[nodiscard]] std::optional<std::string> repair(std::span<const Word> words);

 private:
  // False, and spends nothing, if so many steps are not left.
  bool spend(std::size_t steps);

  std::size_t steps_left_ = limits::repair_reserve;
};

}  // namespace pqwrap::wire
