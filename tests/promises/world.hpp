// Runs a script: Signal's server, the phones, and what Desktop does around the layer.
#pragma once

#include "oracle.hpp"

namespace pqwrap::promises {

// What someone noticed, each line with its step.
using Observations = std::vector<std::string>;

struct Run {
  Violations violations;
  Observations by_users;     // Everywhere but in their conversations with the stranger.
  Observations by_stranger;  // All that it can tell from what it is sent.
  // Without the host's facts, a stranger is listed under the name on its card until someone with a
  // better right wants it. A user has typed that name meanwhile, and so has dealt with the
  // stranger.
  bool stranger_addressed = false;
};

[[nodiscard]] Run run(const Script& script);

}  // namespace pqwrap::promises
