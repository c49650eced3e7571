// The user at one Desktop: the commands that they run, and what they may believe afterwards. The
// promises are held against these beliefs, never against what the layer has recorded.
#pragma once

#include "desktop.hpp"

namespace pqwrap::promises {

class User {
 public:
  explicit User(Desktop& desktop) : desktop_(desktop) {}

  // `other` is the Desktop that the command is about, if there is one. Returns "ok" or why not.
  std::string run(const Command& command, Desktop* other);
  // The window that showed a PNI now shows an account. To the user it is the same conversation.
  void conversation_moved(Id pni, Id account);
  // This Desktop has taken a bundle from another, with its policies and whom it has verified.
  void linked_from(const User& old, const std::set<Id>& verified_too);
  void end_step(StepNumber step);

  // Whether the user's own policy for the conversation is `require`.
  [[nodiscard]] bool has_required(Id conversation) const;
  // Whether it has been so without a break since that step.
  [[nodiscard]] bool has_required_since(Id conversation, StepNumber step) const;
  [[nodiscard]] bool has_verified(Id conversation) const;
  [[nodiscard]] bool has_overridden(Id conversation) const;
  // Whether the user can find out why the conversation is under `require`: by their own policy, or
  // by the demand of someone who is named, and whom they have not overridden.
  [[nodiscard]] bool is_shown_a_cause(Id conversation) const;
  // Whether that Desktop's key is listed as `changed`, beside one that the user has approved.
  [[nodiscard]] bool is_shown_as_outranked(const Desktop& other) const;
  // Whether the user can see that one of the account's keys is retired.
  [[nodiscard]] bool is_shown_a_retirement(Id account) const;

 private:
  // What the user has done to a contact that they added by hand. It binds nothing in Signal until
  // the contact shows an address, and the command says so.
  struct Unjoined {
    bool required = false;
    bool verified = false;
  };

  Result<> act(const Command& command, const std::string& name, Desktop* other);
  Result<> verify(const Command& command, const std::string& name, const Desktop& other);
  Result<> set_policy(const Command& command, const std::string& name, Policy policy);
  Result<> override_demands(const Command& command, const std::string& name);
  // The conversation that the contact of that name is shown with.
  [[nodiscard]] std::optional<Id> shown_address(Id person) const;
  [[nodiscard]] std::string address_of(const Demand& demand) const;
  [[nodiscard]] std::optional<Id> meant_by(const Command& command) const;
  [[nodiscard]] std::optional<Id> meant_by_name(Id person) const;

  Desktop& desktop_;
  Policy default_policy_ = Policy::automatic;
  std::map<Id, Policy> policies_;
  std::map<Id, StepNumber> last_not_required_;
  std::set<Id> verified_;
  std::set<Id> verified_names_;
  std::map<Id, std::set<std::string>> overridden_;  // The demanders' addresses, by conversation.
  std::map<Id, Unjoined> unjoined_;
};

}  // namespace pqwrap::promises
