#include "signal/scope.hpp"

#include "signal/limits.hpp"

namespace pqwrap::signal {
namespace {

using device::Demand;
using device::Member;
using device::Table;

// Counting reads every address, so the count is stored, and taken afresh only after a removal.
Result<bool> take_room(Transaction& transaction, Record record) {
  auto count = TRY(transaction.find<std::uint64_t>(Table::address_count, device::only_record));
  if (!count) count = TRY(transaction.records().list(Table::addresses)).size();
  const bool has_room = record == Record::always || *count < limits::conversations;
  TRY(transaction.put(Table::address_count, device::only_record, *count + (has_room ? 1 : 0)));
  return has_room;
}

Result<> check_address(const Address& address) {
  if (address.account.empty() || address.account.size() > limits::name_size ||
      address.device > limits::signal_device_id) {
    return fail(Errc::invalid_argument, "that is not the address of a Signal device");
  }
  return {};
}

}  // namespace

Result<ContactRecord> record_at(Transaction& transaction, const std::string& address, bool is_group,
                                Record record) {
  if (auto found = TRY(device::contact_at(transaction, address))) return std::move(*found);
  if (record == Record::never || !TRY(take_room(transaction, record))) {
    return ContactRecord{.address = address, .is_group = is_group};
  }
  return device::create_at(transaction, address, is_group);
}

Result<Scope> Scope::with(Transaction& transaction, const Address& remote, bool is_own,
                          Record record) {
  TRY(check_address(remote));
  Scope scope(transaction);
  scope.is_own_ = is_own;
  scope.could_be_any_ = is_own;
  scope.contact_ = TRY(record_at(transaction, remote.account, false, record));
  if (is_own && scope.contact_.name == remote.account) {
    TRY(device::offer_name(transaction, scope.contact_, "my devices"));
  }
  std::vector<Endpoint>& endpoints = scope.contact_.signal.endpoints;
  scope.endpoint_ = static_cast<std::size_t>(
      std::ranges::find(endpoints, remote.device, &Endpoint::device) - endpoints.begin());
  if (scope.endpoint_ == endpoints.size()) endpoints.push_back({.device = remote.device});
  return scope;
}

Result<> Scope::enter(const Content& content, Record record) {
  // Only our own devices may speak of our other conversations.
  const bool foreign_sync = content.is_sync && !is_own_;
  const bool has_other_end = !contact_.address.empty();
  if (foreign_sync || (content.place == Place::direct && !has_other_end)) {
    could_be_any_ = true;
    return {};
  }
  if (content.place == Place::group) return enter_group(content.conversation, record);
  place_ = content.place;
  if (place_ == Place::account && content.conversation != contact_.address) {
    other_ = TRY(record_at(*transaction_, content.conversation, false, record));
  }
  return {};
}

Result<> Scope::enter_group(const std::string& id, Record record) {
  place_ = Place::group;
  other_ = TRY(record_at(*transaction_, id, true, record));
  return {};
}

Result<> Scope::save() {
  if (is_recorded(contact_)) TRY(device::save_contact(*transaction_, contact_));
  if (other_ && is_recorded(*other_)) TRY(device::save_contact(*transaction_, *other_));
  return {};
}

Result<Stance> Scope::stance() {
  if (place_ == Place::unnamed) return Stance::silent;
  const Policy fallback = TRY(device::load_settings(*transaction_)).default_policy;
  if (conversation().policy.value_or(fallback) == Policy::require) return Stance::require;
  if (!is_own_) return Stance::automatic;
  // Not those of our own devices, which would then keep each other bound for ever.
  ContactRecord theirs{.signal = {.demands = conversation().signal.demands}};
  std::erase_if(theirs.signal.demands, [&](const Demand& demand) {
    return std::ranges::contains(contact_.devices, demand.by);
  });
  return TRY(device::is_bound(*transaction_, theirs)) ? Stance::require : Stance::automatic;
}

Result<bool> Scope::required() {
  if (place_ != Place::unnamed) return is_required(conversation());
  // It could be a conversation that we have no record of yet, which a blank one stands for.
  return TRY(is_required(contact_)) || TRY(is_required({})) ||
         TRY(any_required(!could_be_any_, false));
}

Result<bool> Scope::required_with_contact() {
  return TRY(is_required(contact_)) || TRY(is_required(conversation())) ||
         TRY(any_required(true, true));
}

Result<bool> Scope::is_required(const ContactRecord& conversation) const {
  const Policy fallback = TRY(device::load_settings(*transaction_)).default_policy;
  if (conversation.policy.value_or(fallback) == Policy::require) return true;
  return device::is_bound(*transaction_, conversation);
}

Result<bool> Scope::any_required(bool groups_only, bool with_contact) const {
  for (const ContactRecord& record : TRY(transaction_->list<ContactRecord>(Table::contacts))) {
    if (record.address.empty() || (groups_only && !record.is_group)) continue;
    const auto& members = record.signal.members;
    if (with_contact && !std::ranges::contains(members, contact_.id, &Member::contact)) continue;
    if (TRY(is_required(record))) return true;
  }
  return false;
}

void Scope::hear(const Fingerprint& from, Statement statement, bool reliable) {
  if (place_ == Place::unnamed || statement.stance == Stance::silent) return;
  std::vector<Demand>& demands = conversation().signal.demands;
  const auto demand = std::ranges::find(demands, from, &Demand::by);
  if (statement.stance == Stance::automatic) {
    const bool lifts = reliable && demand != demands.end() && statement.stamp > demand->stamp;
    if (lifts) demands.erase(demand);
    return;
  }
  // A forger must not be able to date a demand so that it can never be lifted.
  const std::uint64_t latest = first_stamp_at(transaction_->now() + std::chrono::seconds(1)) - 1;
  const std::uint64_t stamp = reliable ? statement.stamp : std::min(statement.stamp, latest);
  if (demand != demands.end()) {
    demand->stamp = std::max(demand->stamp, stamp);
  } else if (demands.size() < limits::demands) {
    demands.push_back({.by = from, .stamp = stamp});
  }
}

Result<Report> as_report(Result<Report> result, Kind kind) {
  if (result || device::is_system_failure(result.error()) ||
      result.error().code == Errc::invalid_argument) {
    return result;
  }
  return Report{.outcome = Outcome::refused, .kind = kind, .problem = std::move(result).error()};
}

std::uint64_t first_stamp_at(Time time) {
  return static_cast<std::uint64_t>(time.time_since_epoch().count()) << 20U;
}

void note_member(ContactRecord& group, const ContactRecord& member, Direction direction) {
  if (!is_recorded(member)) return;
  std::vector<Member>& members = group.signal.members;
  const Member now{.contact = member.id, .seen = group.signal.latest_sent};
  if (const auto known = std::ranges::find(members, member.id, &Member::contact);
      known != members.end()) {
    *known = now;
  } else if (members.size() < limits::group_members) {
    members.push_back(now);
  } else if (direction == Direction::sent) {
    *std::ranges::min_element(members, {}, &Member::seen) = now;
  }
}

}  // namespace pqwrap::signal
