#pragma once

#include "script.hpp"

namespace pqwrap::promises {

// Who really made a frame, whatever address it comes from.
enum class FrameMaker : std::uint8_t {
  user,      // The Desktop at `Envelope::author`.
  forger,    // One of the forger's own devices, in its own name.
  impostor,  // Sealed, or a first message in another's name: nothing proves who.
};

// One copy on its way, as the attacker sees it with Signal's own encryption taken off.
struct Envelope {
  StepNumber step = 0;
  Address from;
  Address to;
  bool sender_key = false;
  std::string padded;

  FrameMaker frame_maker = FrameMaker::user;
  std::optional<Address> author;  // The user's device that sent it first.
  StepNumber message = 0;         // What a user wrote, if this is a copy of that.
  bool changed = false;           // By the attacker, in its bytes or its addresses.
};

}  // namespace pqwrap::promises
