// The attacker's or the stranger's side. It has pqwrap devices of its own, and uses them without
// the layer, so that no rule of the layer's holds it back.
#pragma once

#include "desktop.hpp"
#include "envelope.hpp"

namespace pqwrap::promises {

// The cards that a forgery can use. Cards are public.
struct CardsAtHand {
  const Desktop& victim;
  const Desktop* copied;
  const Desktop* impersonated;
};

class Forger {
 public:
  explicit Forger(std::uint64_t seed);

  void begin_step(StepNumber step, Time now);

  // `message` is what it wants the victim to see.
  [[nodiscard]] Envelope forge(const Forge& forge, const Message& message,
                               const CardsAtHand& cards);
  [[nodiscard]] std::string tamper(const std::string& padded, Tampering tampering,
                                   const Message& own_text);
  // The plaintext of the envelope's frame, if one of the forger's devices can open it.
  [[nodiscard]] std::optional<std::string> open(const Envelope& envelope);

  // Has a stolen device vouch for one of the forger's own.
  Result<> link_to(Device& stolen, Id own_name);

 private:
  Device& device_named(Id name);
  Result<Bytes> frame(const Forge& forge, const Message& message, const CardsAtHand& cards);

  std::shared_ptr<Surroundings> surroundings_;
  std::map<Id, Device> devices_;
  std::uint64_t frames_ = 0;
};

}  // namespace pqwrap::promises
