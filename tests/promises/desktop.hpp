// One Signal Desktop with the layer in it: what it knows, and its calls into the layer.
#pragma once

#include <map>
#include <set>

#include "internals.hpp"
#include "script.hpp"
#include "signal/layer.hpp"

namespace pqwrap::promises {

// What the layer made of one Content, on its way out or in.
struct Handled {
  signal::Report report;
  std::string padded;

  [[nodiscard]] bool refused() const { return report.outcome == signal::Outcome::refused; }
};

class Desktop : private signal::Host {
 public:
  // `members` is the group as Signal's server has it, and must outlive the Desktop.
  Desktop(Address address, const Script& script, const std::set<Id>& members, Time now);

  void begin_step(StepNumber step, Time now);
  // Makes the card that others can add by hand, or copy.
  void publish_card();

  [[nodiscard]] Handled send(Address to, const Message& message);
  [[nodiscard]] Handled send_by_sender_key(const Message& message);
  void note_recipients(Id group, const std::vector<Address>& recipients);
  // `to` is this Desktop's address, under its account or its PNI.
  [[nodiscard]] Handled receive(Address from, Address to, const std::string& padded);
  [[nodiscard]] Handled receive_by_sender_key(Address from, const std::string& padded);

  // The id under which a conversation goes on now.
  [[nodiscard]] Id current(Id conversation) const;
  // Carries on a PNI's conversation with an account. False if it has moved before.
  bool move_conversation(Id pni, Id account);

  [[nodiscard]] Address address() const { return address_; }
  [[nodiscard]] Device& device() { return device_; }
  [[nodiscard]] const std::string& card() const { return card_; }
  [[nodiscard]] std::string fingerprint() const { return device_.identity().fingerprint; }
  [[nodiscard]] Device stolen_copy() const { return copy_home(device_, *surroundings_); }

 private:
  [[nodiscard]] std::optional<signal::OwnAddresses> self() const override;
  [[nodiscard]] std::optional<signal::PersonFacts> person(const std::string& id) const override;
  [[nodiscard]] std::optional<signal::GroupFacts> group(const std::string& id) const override;
  [[nodiscard]] const signal::Host& host() const;

  Address address_;
  bool host_facts_;
  const std::set<Id>& members_;
  std::shared_ptr<Surroundings> surroundings_;
  Device device_;
  std::string card_;  // In binary.
  std::map<Id, Id> moved_;
};

// A device's current card, in binary.
[[nodiscard]] std::string binary_card(Device& device);

// Both halves of `pqwrap link`.
[[nodiscard]] Result<> link_devices(Device& old_device, Device& new_device);

}  // namespace pqwrap::promises
