#pragma once

#include "arguments.hpp"
#include "pqwrap/bytes.hpp"

namespace pqwrap::cli {

// Armors objects as --split asks.
class Splitter {
 public:
  // Refuses a size that no part fits in.
  explicit Splitter(const Arguments& arguments);

  [[nodiscard]] bool is_asked_for() const { return characters_.has_value(); }
  // The texts to send, each by itself. Without --split that is one.
  [[nodiscard]] std::vector<std::string> split(ByteView object) const;

 private:
  std::optional<std::size_t> characters_;
};

// With a blank line between the parts.
[[nodiscard]] std::string as_one_text(std::span<const std::string> parts);

}  // namespace pqwrap::cli
