#include "signal/exchange.hpp"

#include "contacts/address.hpp"
#include "contacts/limits.hpp"
#include "contacts/pinning.hpp"
#include "signal/limits.hpp"

namespace pqwrap::signal {

using contacts::Membership;

namespace {

// A host that does not know ourselves is out of order, so its "not known" says nothing.
bool knows_people(const Host& host) {
  const std::optional<OwnAddresses> self = host.self();
  return self && host.person(self->account);
}

}  // namespace

Result<> check_address(const Address& address) {
  if (address.account.empty() || address.account.size() > limits::name_size ||
      address.device > limits::signal_device_id) {
    return fail(Errc::invalid_argument, "that is not the address of a Signal device");
  }
  return {};
}

Result<Exchange> Exchange::of(Directory& directory, const Host& host, Direction direction,
                              const Address* remote, const Content& content) {
  Exchange exchange(directory, host, direction, content);
  if (remote == nullptr) {
    exchange.account_ = &directory.create();
  } else {
    TRY(check_address(*remote));
    exchange.account_ = TRY(directory.at_address(remote->account, exchange.recording()));
    exchange.device_ = remote->device;
    TRY(exchange.enter_person(*exchange.account_, exchange.account_facts_));
  }
  exchange.conversation_ = exchange.account_;
  TRY(exchange.find_conversation(remote != nullptr));
  return exchange;
}

// Anyone can make a client send receipts, but only the user can make it write to them.
Recording Exchange::recording() const {
  if (direction_ == Direction::sent) {
    return is_private(content_->kind) ? Recording::always : Recording::if_room;
  }
  const bool tells = content_->kind != Kind::control || !content_->phone_identity.empty();
  return tells ? Recording::if_room : Recording::never;
}

Result<> Exchange::enter_person(ContactRecord& person, std::optional<PersonFacts>& facts) {
  if (person.is_own || !person.is_recorded()) return {};
  TRY(inherit_verification(*directory_, person));
  facts = host_->person(person.address);
  return facts ? learn_phone_identity(*directory_, *facts, person) : Result<>();
}

Result<> Exchange::find_conversation(bool has_remote) {
  const Content& content = *content_;
  if (!has_remote && content.kind == Kind::control && !content.typing_in.empty()) {
    audience_ = Audience::named;
    conversation_ = TRY(directory_->at_address(content.typing_in, Recording::never));
    return {};
  }
  // Only our own devices may speak of our other conversations.
  const bool foreign_sync = content.is_sync && !account_->is_own;
  const bool to_unseen_readers = !has_remote && content.audience == Audience::direct;
  audience_ = foreign_sync || to_unseen_readers ? Audience::unclear : content.audience;
  could_be_anyones_ = account_->is_own || foreign_sync || !has_remote || !content.regular;
  if (audience_ != Audience::named) return {};

  const std::string& address = content.conversations.front();
  if (contacts::is_group_id(address)) return enter_group(address);
  conversation_ = TRY(directory_->at_address(address, recording()));
  return enter_person(*conversation_, conversation_facts_);
}

// A host lists all members each time, so it is asked once for a message, and not for each copy.
Result<> Exchange::enter_group(const std::string& id) {
  if (direction_ == Direction::sent) {
    conversation_ = TRY(directory_->at_address(id, recording()));
    if (content_->timestamp != conversation_->group.latest_sent) group_facts_ = host_->group(id);
    return group_facts_ ? learn_group(*directory_, *group_facts_, *conversation_) : Result<>();
  }
  const bool has_room = account_->groups.size() < limits::groups_per_account;
  conversation_ = TRY(directory_->at_address(id, has_room ? Recording::if_room : Recording::never));
  group_facts_ = host_->group(id);
  if (group_facts_ && !account_->is_own) {
    const bool belongs = std::ranges::contains(group_facts_->members, account_->address);
    membership_ = belongs ? Membership::member : Membership::outsider;
  }
  if (membership_ == Membership::outsider) return {};
  // The demand of someone who has joined since must bind this message already.
  if (group_facts_) TRY(learn_group(*directory_, *group_facts_, *conversation_));
  return account_->is_own ? Result<>()
                          : directory_->note_member(*conversation_, *account_, direction_);
}

contacts::Statistics& Exchange::statistics() {
  return membership_ == Membership::outsider ? unseen_ : conversation_->statistics;
}

Result<> Exchange::learn_names() {
  TRY(learn_name(*directory_, *host_, account_facts_, *account_));
  if (conversation_ == account_ || membership_ == Membership::outsider) return {};
  if (!conversation_->is_group)
    return learn_name(*directory_, *host_, conversation_facts_, *conversation_);
  return group_facts_ ? learn_group(*directory_, *group_facts_, *conversation_) : Result<>();
}

Result<bool> Exchange::is_anything_required() const {
  const contacts::HomeSettings& home = *TRY(directory_->settings());
  return home.default_policy == Policy::require || home.required_people + home.required_groups > 0;
}

Result<bool> Exchange::is_required_at(const std::string& address) const {
  const Policy fallback = TRY(directory_->settings())->default_policy;
  const ContactRecord* found = TRY(directory_->find_at(address));
  if (found == nullptr ? fallback == Policy::require : found->policy.is_required(fallback))
    return true;
  if (direction_ == Direction::sent && found != nullptr &&
      TRY(shows_required_key(*directory_, *found))) {
    return true;
  }
  if (!contacts::is_phone_identity(address)) return false;

  // A client may show a number's messages in the conversation with its account.
  if (const std::optional<PersonFacts> facts = host_->person(address);
      facts || knows_people(*host_)) {
    const ContactRecord* owner = facts ? TRY(directory_->find_at(facts->account)) : nullptr;
    return owner != nullptr && owner->policy.is_required(fallback);
  }
  const bool stands_alone = found != nullptr && found->acquainted && !found->claimed;
  return direction_ == Direction::received && content_->is_sync && !stands_alone &&
         TRY(is_anything_required());
}

Result<bool> Exchange::is_required() const {
  const contacts::HomeSettings& home = *TRY(directory_->settings());
  if (has_one_conversation()) {
    return conversation_->policy.is_required(home.default_policy) ||
           TRY(is_required_at(conversation_->address));
  }
  if (audience_ == Audience::several) {
    for (const std::string& address : content_->conversations) {
      if (TRY(is_required_at(address))) return true;
    }
    return false;
  }
  if (home.default_policy == Policy::require || account_->policy.is_required(home.default_policy)) {
    return true;
  }
  // A story that names no group is for people.
  const bool groups = home.required_groups > 0 && !content_->story;
  return groups || (could_be_anyones_ && home.required_people > 0);
}

Result<StatedPolicy> Exchange::stated_policy() const {
  if (!has_one_conversation()) return StatedPolicy::unstated;
  const contacts::ConversationPolicy& policy = conversation_->policy;
  // A stranger could tell from an inherited policy that we know the number which it has claimed.
  const bool is_ours =
      policy.chosen.value_or(TRY(directory_->settings())->default_policy) == Policy::require ||
      (policy.inherited && conversation_->acquainted);
  // Not the demands of our own devices, which would then keep each other bound for ever.
  const auto is_passed_on = [&](const contacts::Demand& demand) {
    return account_->is_own && demand.account != account_->address && policy.binds(demand);
  };
  return is_ours || std::ranges::any_of(policy.demands, is_passed_on) ? StatedPolicy::require
                                                                      : StatedPolicy::automatic;
}

}  // namespace pqwrap::signal
