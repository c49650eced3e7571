#pragma once

#include "io/console.hpp"
#include "pqwrap/types.hpp"

namespace pqwrap::cli {

struct Card {
  std::string binary;
  Identity identity;
  Time expires;
};

// The one person's card in a file, in standard input, or in `source` itself. A pasted chat may hold
// messages too, and the card of `self`.
[[nodiscard]] Card read_card(const std::optional<std::string>& source, const Console& console,
                             const std::optional<Identity>& self = {});

}  // namespace pqwrap::cli
