#include "user.hpp"

#include <algorithm>

namespace pqwrap::promises {
namespace {

Result<> without_value(const Result<Identity>& result) {
  return result.transform([](const Identity&) {});
}

std::unexpected<Error> nothing_to_do() { return std::unexpected(Error{Errc::unknown_contact}); }

}  // namespace

std::string User::run(const Command& command, Desktop* other) {
  const std::string name =
      command.by_name ? name_of(command.about.id) : signal_id(desktop_.current(command.about.id));
  const Result<> result = act(command, name, other);
  if (!result && result.error().code == Errc::internal) expected(result);
  return result ? "ok" : std::string(to_string(result.error().code));
}

Result<> User::act(const Command& command, const std::string& name, Desktop* other) {
  Device& device = desktop_.device();
  if (command.verb <= Verb::verify && other == nullptr) return nothing_to_do();
  switch (command.verb) {
    case Verb::add:
      return without_value(device.add_contact(name, other->card(), {.another_device = true}));
    case Verb::accept:
      return without_value(device.accept(other->fingerprint(), name, {.another_device = true}));
    case Verb::verify:
      return verify(command, name, *other);
    case Verb::rename:
      if (desktop_.current(command.about.id) != owner_of(command.about.id)) return nothing_to_do();
      return device.rename(name, name_of(owner_of(command.about.id)));
    case Verb::require:
      return set_policy(command, name, Policy::require);
    case Verb::relax:
      return set_policy(command, name, Policy::automatic);
    case Verb::override_demands:
      return override_demands(command, name);
    case Verb::link:
      return other == nullptr ? nothing_to_do() : link_devices(device, other->device());
    case Verb::retire:
      return other == nullptr ? nothing_to_do() : device.retire(other->fingerprint());
    default:
      default_policy_ =
          command.verb == Verb::require_by_default ? Policy::require : Policy::automatic;
      return device.set_default_policy(default_policy_);
  }
}

// Two safety numbers match just if each side has the other's real key, whatever its address.
Result<> User::verify(const Command& command, const std::string& name, const Desktop& other) {
  const auto numbers = desktop_.device().safety_numbers(name);
  if (!numbers) return std::unexpected(numbers.error());
  if (!std::ranges::contains(*numbers, other.fingerprint(), &SafetyNumber::fingerprint)) {
    return nothing_to_do();
  }
  return desktop_.device().verify(name, other.fingerprint()).transform([&] {
    if (command.by_name) verified_names_.insert(command.about.id);
    if (const std::optional<Id> conversation = meant_by(command)) {
      verified_.insert(*conversation);
    } else {
      unjoined_[command.about.id].verified = true;
    }
  });
}

Result<> User::set_policy(const Command& command, const std::string& name, Policy policy) {
  return desktop_.device().set_policy(name, policy).transform([&] {
    const Id about = command.about.id;
    const std::optional<Id> meant = meant_by(command);
    const std::optional<Id> hit = command.by_name ? shown_address(about) : meant;
    if (policy == Policy::automatic) {
      for (const Id id : {desktop_.current(about), meant.value_or(about), hit.value_or(about)}) {
        policies_[id] = policy;
        unjoined_[owner_of(id)].required = false;
      }
    } else if (!meant) {
      unjoined_[about].required = true;
    } else if (hit == meant || verified_names_.contains(about)) {
      // Anyone can put any name on a card, so a name counts only once numbers are compared under
      // it.
      policies_[*meant] = policy;
    }
  });
}

Result<> User::override_demands(const Command& command, const std::string& name) {
  Device& device = desktop_.device();
  const auto demands = device.demands(name);
  if (!demands) return std::unexpected(demands.error());
  if (demands->empty()) return nothing_to_do();
  const Id about = command.about.id;
  const Id conversation = command.by_name ? shown_address(about).value_or(about) : about;
  for (const Demand& demand : *demands) {
    expected(device.override_demands(name, demand.contact, true));
    overridden_[desktop_.current(conversation)].insert(address_of(demand));
  }
  return {};
}

std::string User::address_of(const Demand& demand) const {
  const Result<Contact> contact = desktop_.device().contact(demand.contact);
  return contact ? contact->address : demand.contact;
}

std::optional<Id> User::shown_address(Id person) const {
  const Result<Contact> contact = desktop_.device().contact(name_of(person));
  return contact ? from_signal_id(contact->address) : std::nullopt;
}

// Nobody knows a service id by heart. Whatever address a name is shown with, the user takes it for
// that person's.
std::optional<Id> User::meant_by_name(Id person) const {
  return shown_address(person).transform(
      [&](Id shown) { return shown == pni_of(person) ? desktop_.current(shown) : person; });
}

std::optional<Id> User::meant_by(const Command& command) const {
  return command.by_name ? meant_by_name(command.about.id) : desktop_.current(command.about.id);
}

void User::conversation_moved(Id pni, Id account) {
  if (verified_.contains(pni)) verified_.insert(account);
  if (overridden_.contains(pni)) overridden_.try_emplace(account);
  if (const auto set = policies_.find(pni); set != policies_.end()) {
    if (set->second == Policy::require) policies_[account] = Policy::require;
    policies_.insert({account, set->second});
  }
}

void User::linked_from(const User& old, const std::set<Id>& verified_too) {
  for (const auto& [id, policy] : old.policies_) {
    if (old.desktop_.current(id) != id) continue;
    if (policy == Policy::require) policies_[desktop_.current(id)] = policy;
    policies_.insert({desktop_.current(id), policy});
  }
  if (old.default_policy_ == Policy::require) default_policy_ = Policy::require;
  for (const Id id : verified_too) {
    if (old.has_verified(id) && old.desktop_.current(id) == id)
      verified_.insert(desktop_.current(id));
  }
}

void User::end_step(StepNumber step) {
  for (auto& [person, done] : unjoined_) {
    if (!done.required && !done.verified) continue;
    const std::optional<Id> conversation = meant_by_name(person);
    if (!conversation) continue;
    if (done.required) policies_[*conversation] = Policy::require;
    if (done.verified) verified_.insert(*conversation);
    done = {};
  }
  for (const Id id : all_ids) {
    if (!has_required(id)) last_not_required_[id] = step;
  }
}

bool User::has_required(Id conversation) const {
  const auto set = policies_.find(desktop_.current(conversation));
  return (set == policies_.end() ? default_policy_ : set->second) == Policy::require;
}

bool User::has_required_since(Id conversation, StepNumber step) const {
  const auto last = last_not_required_.find(conversation);
  return has_required(conversation) && (last == last_not_required_.end() || last->second < step);
}

bool User::has_verified(Id conversation) const {
  return verified_.contains(desktop_.current(conversation));
}

bool User::has_overridden(Id conversation) const {
  return overridden_.contains(desktop_.current(conversation));
}

bool User::is_shown_as_outranked(const Desktop& other) const {
  const Result<Contact> contact = desktop_.device().contact(signal_id(other.address().id));
  return contact && std::ranges::any_of(contact->devices, [&](const ContactDevice& device) {
           return device.identity.fingerprint == other.fingerprint() &&
                  device.trust == Trust::changed;
         });
}

bool User::is_shown_a_retirement(Id account) const {
  const Result<Contact> contact = desktop_.device().contact(signal_id(account));
  return contact &&
         std::ranges::any_of(expected(desktop_.device().vouches()), [&](const Vouching& key) {
           return key.contact == contact->name && !key.retired_by.empty();
         });
}

bool User::is_shown_a_cause(Id conversation) const {
  const Result<Contact> contact = desktop_.device().contact(signal_id(conversation));
  if (contact ? contact->policy == Policy::require : default_policy_ == Policy::require)
    return true;
  if (!contact) return false;
  const auto overridden = overridden_.find(conversation);
  return std::ranges::any_of(
      expected(desktop_.device().demands(signal_id(conversation))), [&](const Demand& demand) {
        return overridden == overridden_.end() ? !demand.overridden
                                               : !overridden->second.contains(address_of(demand));
      });
}

}  // namespace pqwrap::promises
