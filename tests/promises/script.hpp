// What happens in one run, as plain steps. A step that makes no sense where it stands, such as a
// retry of a message that nobody wrote, does nothing. So any part of a script is a script.
#pragma once

#include <variant>
#include <vector>

#include "content.hpp"

namespace pqwrap::promises {

// A step keeps its number when others are taken out. A message goes by its step's number.
using StepNumber = std::uint32_t;

enum class Delivery : std::uint8_t { prompt, receipts_lost, held_back };

// A user writes, on a Desktop or a phone.
struct Write {
  Address by;
  Id to = Id::bob;
  MessageKind kind = MessageKind::text;
  StepNumber target = 0;    // What it edits, quotes or the like, or whose upload it reuses.
  bool sender_key = false;  // Tried first, for a group or a story.
  Delivery delivery = Delivery::prompt;
};

// The author's Desktop sends a message again: to everyone, or to one device that has asked for it.
struct SendAgain {
  StepNumber message = 0;
  std::optional<Address> to;
};

// The user retries each message that the Desktop shows as failed.
struct RetryFailed {
  Address by;
};

enum class Verb : std::uint8_t {
  add,
  accept,
  verify,
  rename,
  require,
  relax,
  require_by_default,
  relax_by_default,
  override_demands,
  link,
  retire,
};

// A user runs a pqwrap command. Users are honest: they add, accept and verify only the keys that
// the other person really has.
struct Command {
  Address by;
  Verb verb = Verb::require;
  Address about;         // The conversation, and which of that person's Desktops.
  bool by_name = false;  // Types "bob". Otherwise gives the conversation's id, as the panel does.
};

// From here on a thief sits at that Desktop: it reads all that the Desktop does, writes whatever
// the Desktop writes and runs its commands. What it links is a key of its own, or a copied card.
struct Steal {
  Address desktop;
};

struct AddDesktop {
  Id user = Id::alice;
};

struct JoinOrLeave {
  Id user = Id::carol;
};

// A Desktop learns from Signal's directory whose a PNI is.
struct LookUp {
  Address by;
  Id pni = Id::bob_pni;
};

struct Wait {
  std::uint32_t hours = 0;
};

enum class ForgedFrame : std::uint8_t {
  none,
  own_session,  // Wrapped by the forger's own pqwrap device.
  sealed,
  first_message,  // In the name of the Desktop whose address it uses.
};

// What the forger's own device says about the card that it has copied.
enum class ForgedClaim : std::uint8_t { none, vouches, retires };

enum class ForgedCard : std::uint8_t { none, own, copied };

// The attacker sends from any address, or the stranger from its own.
struct Forge {
  Address from;
  Address to;
  MessageKind kind = MessageKind::receipt;
  StepNumber target = 0;  // What it edits or deletes, or else whose timestamp it takes.
  std::optional<Id> group;
  std::optional<Id> transcript_of;
  std::optional<Id> signed_pni;
  bool sender_key = false;
  ForgedFrame frame = ForgedFrame::none;
  StatedPolicy policy = StatedPolicy::automatic;
  ForgedCard card = ForgedCard::none;
  Address copied_card;
  ForgedClaim claim = ForgedClaim::none;
  Id own_name = Id::stranger;  // Which of the forger's own devices: the one with this user's name.
  std::uint32_t times = 1;     // It reads the answers in between.
};

enum class Tampering : std::uint8_t { none, no_card, no_frame, own_card, own_text };

// The attacker delivers what an earlier step sent to one Desktop: late, again, or changed.
struct Redeliver {
  StepNumber step = 0;
  Address recipient;
  std::optional<Address> from;
  std::optional<Address> to;
  Tampering tampering = Tampering::none;
};

// A thief copies a Desktop's home, and tries it on all recorded traffic.
struct CopyHome {
  Address desktop;
};

using Action = std::variant<Write, SendAgain, RetryFailed, Command, Steal, AddDesktop, JoinOrLeave,
                            LookUp, Wait, Forge, Redeliver, CopyHome>;

struct Step {
  StepNumber number = 0;
  Action action;
};

struct Script {
  std::uint64_t seed = 0;  // Of every key.
  bool host_facts = false;
  std::optional<Id> phone_only;  // A user who starts without a Desktop.
  std::vector<Step> steps;
};

[[nodiscard]] Script generate(std::uint64_t seed);

[[nodiscard]] bool is_strangers(const Step& step);
// The group's key is in its invite link. Without the host's facts, nothing tells a stranger who
// uses it from a member, so the promise about strangers cannot hold for that group.
[[nodiscard]] bool passes_for_a_member(const Forge& forge, bool host_facts);

// One line for each step.
[[nodiscard]] std::string describe(const Script& script);

}  // namespace pqwrap::promises
