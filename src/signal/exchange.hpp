// The account, the device and the conversation that one copy of a message concerns.
#pragma once

#include "signal/content/framing.hpp"
#include "signal/host_facts.hpp"
#include "signal/layer.hpp"

namespace pqwrap::signal {

using contacts::Direction;
using contacts::Recording;
using contacts::SignalDevice;

// Fails with `invalid_argument` unless libsignal could have given that address.
[[nodiscard]] Result<> check_address(const Address& address);

// It points into the directory, whose transaction writes whatever is changed through it.
class Exchange {
 public:
  // `remote` is null for a message that we send by sender key, which has no one recipient. Then the
  // account is a blank one, and there is no device.
  [[nodiscard]] static Result<Exchange> of(Directory& directory, const Host& host,
                                           Direction direction, const Address* remote,
                                           const Content& content);

  [[nodiscard]] Directory& directory() const { return *directory_; }
  [[nodiscard]] const Host& host() const { return *host_; }
  [[nodiscard]] const Content& content() const { return *content_; }
  [[nodiscard]] ContactRecord& account() const { return *account_; }
  [[nodiscard]] SignalDevice& device() const { return account_->device(device_); }

  // `named` only for the one conversation that conversation() gives.
  [[nodiscard]] Audience audience() const { return audience_; }
  [[nodiscard]] bool has_one_conversation() const { return audience_ <= Audience::named; }
  // The account's, unless the content names one other.
  [[nodiscard]] ContactRecord& conversation() const { return *conversation_; }
  // Whether a group's message comes from a member, as far as the host can tell.
  [[nodiscard]] contacts::Membership membership() const { return membership_; }
  // The server could hide a member from the host, so only a stranger is taken for no member.
  [[nodiscard]] bool is_intruder() const {
    return membership_ == contacts::Membership::outsider && !account_->acquainted;
  }
  // Whether it is a stranger's, and must leave no trace in the conversation that it names.
  [[nodiscard]] bool is_unplaced() const {
    const bool has_place = has_one_conversation() && conversation_->is_recorded() &&
                           membership_ != contacts::Membership::outsider;
    return direction_ == Direction::received && !has_place && account_->is_stranger();
  }
  // Whether the host says that the user has accepted the account.
  [[nodiscard]] bool is_accepted() const {
    return account_facts_ && account_facts_->accepted == true;
  }
  // The conversation's, or ones that nobody sees if the message is an outsider's.
  [[nodiscard]] contacts::Statistics& statistics();

  // Whether any conversation that the content could belong to is under `require` now.
  [[nodiscard]] Result<bool> is_required() const;
  // Whether any conversation at all is, leaving out strangers'.
  [[nodiscard]] Result<bool> is_anything_required() const;
  // What a frame says: our own policy or, to our own devices, a peer's `require` as well.
  [[nodiscard]] Result<StatedPolicy> stated_policy() const;

  // Names the account and the conversation. Call it once their keys and acquaintance are settled.
  [[nodiscard]] Result<> learn_names();

 private:
  Exchange(Directory& directory, const Host& host, Direction direction, const Content& content)
      : directory_(&directory), host_(&host), content_(&content), direction_(direction) {}

  [[nodiscard]] Recording recording() const;
  [[nodiscard]] Result<> find_conversation(bool has_remote);
  [[nodiscard]] Result<> enter_group(const std::string& id);
  [[nodiscard]] Result<> enter_person(ContactRecord& person, std::optional<PersonFacts>& facts);
  [[nodiscard]] Result<bool> is_required_at(const std::string& address) const;

  Directory* directory_;
  const Host* host_;
  const Content* content_;
  Direction direction_;

  ContactRecord* account_ = nullptr;
  std::uint32_t device_ = 0;
  std::optional<PersonFacts> account_facts_;

  Audience audience_ = Audience::direct;
  bool could_be_anyones_ = false;  // If unclear. Otherwise it is the account's or a group's.
  ContactRecord* conversation_ = nullptr;
  std::optional<PersonFacts> conversation_facts_;
  std::optional<GroupFacts> group_facts_;
  contacts::Membership membership_ = contacts::Membership::unchecked;
  contacts::Statistics unseen_;
};

}  // namespace pqwrap::signal
