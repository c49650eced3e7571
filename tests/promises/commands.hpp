// The pqwrap commands of a run, whether a Desktop's owner types them or a thief does.
#pragma once

#include "forger.hpp"
#include "oracle.hpp"

namespace pqwrap::promises {

class Commands {
 public:
  Commands(Seats& seats, Oracle& oracle, Forger& attacker)
      : seats_(seats), oracle_(oracle), attacker_(attacker) {}

  // What the command tells an owner, if one has run it.
  [[nodiscard]] std::optional<std::string> run(const Command& command);
  void steal(Address desktop);

  // Reports it if, on that Desktop, the user's name stands for the stranger.
  void check_name(Address desktop, Id user);
  // As in Run.
  [[nodiscard]] bool stranger_addressed() const { return stranger_addressed_; }

 private:
  std::string run_as_owner(const Command& command, Seat& seat, Seat* other);
  void run_as_thief(const Command& command, Seat& seat, Seat* other);
  [[nodiscard]] bool stranger_has_name(Address desktop, Id user);
  [[nodiscard]] std::set<Id> never_robbed() const;

  Seats& seats_;
  Oracle& oracle_;
  Forger& attacker_;
  bool stranger_addressed_ = false;
};

}  // namespace pqwrap::promises
