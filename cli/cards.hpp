#pragma once

#include "io/console.hpp"
#include "pqwrap/device.hpp"

namespace pqwrap::cli {

struct Card {
  std::string binary;
  Identity identity;
  Time expires;
};

[[nodiscard]] Result<Card> as_card(const Bytes& object);

// Our own, in binary.
[[nodiscard]] Bytes own_card(Device& device, std::optional<std::chrono::days> life = {});

// The one person's card in a file, in standard input, or in `source` itself. A pasted chat may hold
// messages too, and the card of `self`.
[[nodiscard]] Card read_card(const std::optional<std::string>& source, const Console& console,
                             const std::optional<Identity>& self = {});
// The same, among objects that have been read.
[[nodiscard]] Card choose_card(std::span<const Result<Bytes>> objects, const Console& console,
                               const std::optional<Identity>& self);

}  // namespace pqwrap::cli
