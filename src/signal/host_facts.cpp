#include "signal/host_facts.hpp"

#include "contacts/address.hpp"
#include "contacts/names.hpp"
#include "contacts/pinning.hpp"

namespace pqwrap::signal {

using contacts::Membership;
using contacts::NameSource;

Result<> learn_own_account(Directory& directory, const Host& host, const std::string& local) {
  if (!local.empty() && !contacts::is_phone_identity(local)) {
    return contacts::learn_own_account(directory, local);
  }
  if (!TRY(directory.settings())->own_account.empty()) return {};
  const std::optional<OwnAddresses> self = host.self();
  return self && !self->account.empty() ? contacts::learn_own_account(directory, self->account)
                                        : Result<>();
}

Result<> learn_phone_identity(Directory& directory, const PersonFacts& facts,
                              ContactRecord& account) {
  if (facts.account != account.address || !contacts::is_phone_identity(facts.phone_identity))
    return {};
  return contacts::tie_phone_identity(directory, account, facts.phone_identity, true);
}

Result<> learn_name(Directory& directory, const Host& host, const std::optional<PersonFacts>& facts,
                    ContactRecord& account) {
  if (!account.is_recorded() || account.name_source == NameSource::user) return {};
  if (account.is_own) {
    const Result<> named = contacts::choose_name(directory, account, contacts::own_account_name);
    return named || is_system_failure(named.error()) ? named : Result<>();
  }
  const bool is_welcome = account.acquainted || (facts && facts->accepted == true);
  if (is_welcome && facts) TRY(suggest_name(directory, account, facts->name, NameSource::host));

  const bool has_card = !account.keys.empty() && account.keys.front().held;
  if (account.name_source != NameSource::placeholder || !has_card) return {};
  if (!is_welcome && (facts || host.self())) return {};
  const auto first = TRY(directory.find_held(account.keys.front().fingerprint));
  return first ? suggest_name(directory, account, first->identity.name, NameSource::card)
               : Result<>();
}

// The server could hide a member from the host. So a demand that has bound us stops doing so only
// if it is a stranger's, who has never been seen to belong.
Result<> learn_group(Directory& directory, const GroupFacts& facts, ContactRecord& group) {
  for (contacts::Demand& demand : group.policy.demands) {
    if (demand.membership == Membership::member) continue;
    if (std::ranges::contains(facts.members, demand.account)) {
      demand.membership = Membership::member;
    } else if (const ContactRecord* account = TRY(directory.find_at(demand.account));
               account != nullptr && account->is_stranger()) {
      demand.membership = Membership::outsider;
    }
  }
  return group.acquainted ? suggest_name(directory, group, facts.title, NameSource::host)
                          : Result<>();
}

}  // namespace pqwrap::signal
