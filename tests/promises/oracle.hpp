// The promises of docs/signal.md, as checks on what can be seen from outside the layer: the bytes
// on the wire, what the attacker's devices open, and what a Desktop shows its user.
#pragma once

#include "envelope.hpp"
#include "user.hpp"

namespace pqwrap::promises {

// The first detail for each rule that a run has broken.
using Violations = std::map<std::string, std::string>;

// A Desktop and its user.
struct Seat {
  Seat(Address address, const Script& script, const std::set<Id>& members, Time now)
      : desktop(address, script, members, now) {}

  Desktop desktop;
  User user{desktop};
  bool stolen = false;
};

using Seats = std::map<Address, Seat>;

class Oracle {
 public:
  Oracle(Seats& seats, bool host_facts) : seats_(seats), host_facts_(host_facts) {}

  // Events, in the order in which they happen.
  void begin_step(const Step& step);
  void wrote(Address by, Id conversation, const Message& message);
  // The layer has answered for one copy. `message` is 0 for control.
  void handed_over(StepNumber message, Address by, std::optional<Address> to, const Handled& copy);
  // All the copies for one account have left.
  void sent(const std::vector<Envelope>& copies);
  void opened_by_forger(const Envelope& envelope, std::string_view plaintext);
  // `applies` is false if Desktop itself then ignores it, as it does a non-member's text.
  void received(const Envelope& envelope, const Handled& result, const Message& seen, bool applies);
  void home_copied(Address desktop);
  void retired(Address by, Address lost);

  void broken(const std::string& rule, const std::string& detail);
  [[nodiscard]] const Violations& violations() const { return violations_; }

 private:
  // Something that a user wrote.
  struct Written {
    Address by;
    Id conversation;
    Message message;
    bool under_require = false;  // The author's own, or another's that binds the author.
    bool reuses_upload = false;
    bool quotes_a_secret = false;
  };

  // Another Desktop's `require`, of which a Desktop has had word.
  struct Binding {
    Address demander;
    Id demanders_conversation;
    StepNumber since;
  };

  // A frame that a thief may try.
  struct Recorded {
    Envelope envelope;
    std::set<Address> proved;   // The Desktops that had proved their keys to its sender by then.
    std::set<Address> retired;  // And those that it had heard were retired.
    bool read = false;
  };

  using MessageId =
      std::pair<Id, std::uint64_t>;  // Desktop finds a target by author and time alone.

  // What the oracle remembers of one Desktop.
  struct History {
    std::multimap<Id, Binding> bindings;
    std::set<Id> written_to;
    std::set<Id> invited;
    std::set<Address> proved;
    std::set<Address> heard_retired;
    std::set<MessageId> protected_messages;
    std::set<MessageId> altered_without_protection;
  };

  [[nodiscard]] bool is_under_require(Address desktop, Id conversation);
  [[nodiscard]] bool require_is_nowhere_near(const Written& written) const;
  [[nodiscard]] bool came_stock(const Envelope& envelope, const Message& seen) const;
  [[nodiscard]] bool thief_passes_for(Id account, Address desktop);
  [[nodiscard]] bool awaits_first_reply(Address desktop, Id account);
  void note_retirement(const Envelope& envelope);
  void note_command(const Command& command);
  void note_binding(const Envelope& envelope, const Message& seen, Id conversation);
  void check_secrecy(const Envelope& envelope, const Written& written);
  void check_integrity(const Envelope& envelope, const Message& seen, Id conversation,
                       bool applies);
  void check_alterations(Address desktop, const MessageId& id);
  void check_arrival(const Envelope& envelope, const Message& seen);

  Seats& seats_;
  bool host_facts_;
  StepNumber step_ = 0;
  Violations violations_;
  std::map<StepNumber, Written> written_;
  std::map<Address, History> histories_;
  std::vector<Recorded> recorded_;
  std::set<std::string> uploads_;
  std::set<std::string> keys_in_the_clear_;
  std::set<std::string> keys_under_require_;
  std::set<std::pair<Id, Id>> ever_required_;  // By whom, and of which conversation.
  std::map<Address, std::pair<Address, StepNumber>> retirements_;  // By whom: of whom, and when.
  bool interfered_ = false;
};

}  // namespace pqwrap::promises
