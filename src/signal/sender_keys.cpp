// Messages that we send by sender key. Nothing can be wrapped for a whole group at once, so they go
// stock or not at all.
#include "signal/evidence.hpp"
#include "signal/outgoing.hpp"
#include "signal/saving.hpp"
#include "signal/secrecy.hpp"

namespace pqwrap::signal {
namespace {

using device::Transaction;

// A member who got a message wrapped takes no stock edit or deletion of it.
bool changes_wrapped_message(const Exchange& exchange) {
  const contacts::Timestamp latest = exchange.conversation().latest_wrapped;
  return std::ranges::any_of(exchange.content().changes, [&](const Change& change) {
    return change.author || change.target <= latest;
  });
}

Result<Report> admit_to_sender_key(Transaction& transaction, const OutgoingMessage& message) {
  Exchange& exchange = message.exchange;
  const Content& content = exchange.content();
  if (message.required) {
    return fail(Errc::policy_refused, "a sender key cannot be used under the policy require",
                "send to each device instead");
  }
  if (is_private(content.kind) && exchange.conversation().must_announce_end_of_require) {
    return fail(Errc::policy_refused, "a sender key cannot tell a group that require has ended",
                "send to each device instead");
  }
  if (changes_wrapped_message(exchange)) {
    return fail(Errc::policy_refused, "a sender key cannot change a message that went wrapped",
                "send to each device instead");
  }
  TRY(check_attachments(transaction.ledger, content, Side::outside));
  TRY(note_attachments(transaction.ledger, content, Side::outside,
                       contacts::EntrySource::ourselves));
  if (is_private(content.kind)) {
    TRY(note_written(message, transaction.ledger, transaction.timelines));
    contacts::GroupState& group = exchange.conversation().group;
    exchange.statistics().last_message = transaction.directory.now();
    group.latest_sent = std::max(group.latest_sent, content.timestamp);
    group.awaits_recipients = true;
    TRY(log_sent_copy(message, Outcome::stock));
  }
  Report report{.kind = content.kind};
  if (message.rewritten) report.content = pad(message.original);
  return report;
}

}  // namespace

Result<Report> send_by_sender_key(Device& device, ByteView padded, const Host& host) {
  return send_or_refuse(device, host, nullptr, padded, admit_to_sender_key);
}

Result<std::optional<std::uint64_t>> note_recipients(Device& device, ByteView group_id,
                                                     std::span<const std::string> accounts) {
  const auto work = [&](Transaction& transaction) -> Result<Report> {
    Directory& directory = transaction.directory;
    const ContactRecord* found = TRY(directory.find_at(group_from_id(group_id).value_or("")));
    if (found == nullptr || !found->group.awaits_recipients) return {};
    ContactRecord& group = directory.edit(*found);
    group.group.awaits_recipients = false;
    group.statistics.copies.stock += accounts.size();
    for (const std::string& account : accounts) {
      ContactRecord& member = *TRY(directory.at_address(account, Recording::always));
      TRY(directory.note_member(group, member, Direction::sent));
    }
    return {};
  };
  return TRY(commit_later(device, work)).unsaved;
}

}  // namespace pqwrap::signal
