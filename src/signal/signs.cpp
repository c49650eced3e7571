#include "signal/signs.hpp"

#include "device/core.hpp"

namespace pqwrap::signal {
namespace {

using contacts::Timestamp;

// `complete` is false if some of the evidence may have been dropped. What is left can then still
// speak against the message, but not for it.
Sign sign_for(std::uint16_t flags, bool complete) {
  using enum Evidence;
  const auto has = [&](Evidence evidence) { return (flags & std::to_underlying(evidence)) != 0; };
  const bool was_framed = has(inside) || has(wrapped);
  if (has(unprotected)) return was_framed ? Sign::disputed : Sign::unprotected;
  if (has(unconfirmed)) return Sign::unconfirmed;
  if (has(unreadable)) return was_framed ? Sign::disputed : Sign::unreadable;
  if (!complete || has(incomplete)) return Sign::unknown;
  if (has(invitation)) return was_framed ? Sign::disputed : Sign::invitation;
  if (!was_framed) {
    if (has(stock_copy)) return Sign::unprotected;
    return has(notice) ? Sign::withheld : Sign::unknown;
  }
  if (has(wrapped) || has(stock_copy)) {
    return has(unread) && !has(fallback) ? Sign::wrapped_unread : Sign::wrapped;
  }
  return has(unread) ? Sign::unread : Sign::inside;
}

// A conversation that began with a phone number has a log under each of its addresses. The one
// that it has now comes last.
Result<std::vector<std::string>> logs_of(contacts::Directory& directory, const std::string& address,
                                         const Host& host) {
  std::vector<std::string> addresses;
  if (const auto* contact = TRY(directory.find_at(address))) addresses = contact->phone_identities;
  if (const auto person = host.person(address); person && !person->phone_identity.empty()) {
    addresses.push_back(person->phone_identity);
  }
  addresses.emplace(addresses.begin(), any_conversation);
  addresses.push_back(address);
  return addresses;
}

}  // namespace

std::string_view to_string(Sign sign) {
  constexpr std::array names{
      "no-reader",     "key-changed",    "conflict",   "card-expired", "attachment",  "too-large",
      "other-refusal", "disputed",       "unreadable", "unprotected",  "unconfirmed", "unknown",
      "withheld",      "wrapped-unread", "wrapped",    "unread",       "inside",      "invitation"};
  static_assert(names.size() == std::to_underlying(Sign::invitation) + 1);
  return names.at(std::to_underlying(sign));
}

Result<Signs> Signs::load(Device& device, const std::string& address, const Host& host) {
  return device::Core::of(device)->glance([&](device::Transaction& transaction) -> Result<Signs> {
    Signs signs;
    for (const std::string& each : TRY(logs_of(transaction.directory, address, host))) {
      TRY(signs.read(TRY(transaction.directory.sign_log(each))));
    }
    return signs;
  });
}

Result<> Signs::read(contacts::SignLog log) {
  const contacts::AccountTag ours = contacts::account_tag(our_author);
  for (const contacts::SignEntry& entry : TRY(log.entries())) {
    evidence_[{entry.author, entry.timestamp}] |= entry.evidence;
    // What was refused at the conversation's earlier address has been tried again at this one.
    if (entry.author == ours) refusals_.erase(entry.timestamp);
  }
  for (const contacts::RefusalEntry& refusal : log.head().refusals) {
    refusals_[refusal.timestamp] = std::min(static_cast<Sign>(refusal.reason), Sign::other_refusal);
  }
  dropped_until_ = std::max(dropped_until_, log.head().dropped_until);
  return {};
}

Sign Signs::of_version(std::string_view author, Timestamp timestamp) const {
  const auto refusal = refusals_.find(timestamp);
  if (author == our_author && refusal != refusals_.end()) return refusal->second;
  const auto found = evidence_.find({contacts::account_tag(author), timestamp});
  if (found == evidence_.end()) return Sign::unknown;
  return sign_for(found->second, timestamp > dropped_until_);
}

Sign Signs::of(std::string_view author, std::span<const Timestamp> timestamps) const {
  Sign least = timestamps.empty() ? Sign::unknown : Sign::invitation;
  for (const Timestamp each : timestamps) least = std::min(least, of_version(author, each));
  return least;
}

}  // namespace pqwrap::signal
