#pragma once

#include "arguments.hpp"

namespace pqwrap::cli {

// The desktop's clipboard, reached through a program. It is written, and never read.
class Clipboard {
 public:
  explicit Clipboard(const Arguments& arguments);

  // False if there is none that works.
  [[nodiscard]] bool copy(std::string_view text) const;

 private:
  std::vector<std::string> commands_;  // Tried in order.
};

}  // namespace pqwrap::cli
