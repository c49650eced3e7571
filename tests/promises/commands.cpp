#include "commands.hpp"

namespace pqwrap::promises {

std::optional<std::string> Commands::run(const Command& command) {
  const auto seat = seats_.find(command.by);
  if (seat == seats_.end()) return std::nullopt;
  const auto found = seats_.find(owner_of(command.about));
  Seat* other = found == seats_.end() ? nullptr : &found->second;
  stranger_addressed_ |= command.by_name && command.verb != Verb::add &&
                         stranger_has_name(command.by, command.about.id);
  if (seat->second.stolen) {
    run_as_thief(command, seat->second, other);
    return std::nullopt;
  }
  // A user links and retires only their own Desktops, and no longer answers for a stolen key.
  const bool is_sibling = command.about.id == command.by.id && command.about != command.by;
  if (command.verb >= Verb::link && !is_sibling) return std::nullopt;
  if (other != nullptr && other->stolen && command.verb != Verb::retire) other = nullptr;
  return run_as_owner(command, seat->second, other);
}

std::string Commands::run_as_owner(const Command& command, Seat& seat, Seat* other) {
  std::string result = seat.user.run(command, other == nullptr ? nullptr : &other->desktop);
  if (result != "ok" || other == nullptr) return result;
  if (command.verb == Verb::add && command.by_name) check_name(command.by, command.about.id);
  if (command.verb == Verb::link) other->user.linked_from(seat.user, never_robbed());
  if (command.verb == Verb::retire) {
    // A retired computer may end up anywhere.
    other->stolen = true;
    oracle_.retired(command.by, command.about);
  }
  return result;
}

void Commands::run_as_thief(const Command& command, Seat& seat, Seat* other) {
  Device& stolen = seat.desktop.device();
  if (command.verb != Verb::link) {
    seat.user.run(command, other == nullptr ? nullptr : &other->desktop);
  } else if (command.about.id == command.by.id) {
    (void)attacker_.link_to(stolen, Id::bob);
  } else if (other != nullptr) {
    (void)stolen.link(bytes_of(other->desktop.card()));
  }
}

// A user who has lost every Desktop can retire nothing, so only one is ever taken.
void Commands::steal(Address desktop) {
  if (seats_.contains(desktop) && never_robbed().contains(desktop.id)) {
    seats_.at(desktop).stolen = true;
  }
}

std::set<Id> Commands::never_robbed() const {
  std::set<Id> ids(all_ids.begin(), all_ids.end());
  for (const auto& [address, seat] : seats_) {
    if (seat.stolen) std::erase_if(ids, [&](Id id) { return owner_of(id) == address.id; });
  }
  return ids;
}

bool Commands::stranger_has_name(Address desktop, Id user) {
  const Result<Contact> contact = seats_.at(desktop).desktop.device().contact(name_of(user));
  return contact && contact->address == signal_id(Id::stranger);
}

void Commands::check_name(Address desktop, Id user) {
  if (!stranger_has_name(desktop, user)) return;
  oracle_.broken("Strangers: a stranger takes a name that the user may type", name_of(user));
}

}  // namespace pqwrap::promises
