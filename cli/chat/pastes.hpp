#pragma once

#include <set>

#include "pqwrap/bytes.hpp"
#include "pqwrap/error.hpp"

namespace pqwrap::cli {

// Finds objects in a series of pastes. One that is in parts, or that a messenger has cut, may be
// spread over several.
class Pastes {
 public:
  struct Found {
    std::vector<Bytes> objects;
    std::vector<Error> errors;  // With `truncated`, a later paste may bring the rest.
  };

  // Whether `text` is armor, or the sequel of armor that was cut off.
  [[nodiscard]] bool is_armor(std::string_view text) const;
  // What is new with this paste.
  [[nodiscard]] Found add(std::string_view paste);

 private:
  std::string held_;  // The pastes since the first that left something unfinished.
  // What the last reading of those found.
  std::set<Bytes> objects_;
  std::multiset<std::string> errors_;
};

}  // namespace pqwrap::cli
