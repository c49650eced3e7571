// Messages that we send by sender key. Nothing can be wrapped for a whole group at once, so they go
// as they are or not at all.
#include "device/core.hpp"
#include "signal/ledger.hpp"

namespace pqwrap::signal {
namespace {

Result<Report> admit_to_sender_key(Transaction& transaction, const Content& content) {
  Scope scope(transaction);
  if (content.kind == Kind::control && !content.typing_in.empty()) {
    TRY(scope.enter_group(content.typing_in, Record::never));
  } else {
    TRY(scope.enter(content, Record::always));
  }
  if (TRY(scope.required()) || TRY(was_sent_inside(scope, content))) {
    return fail(Errc::policy_refused, "a sender key cannot be used under the policy require",
                "send to each device instead");
  }
  TRY(check_attachments(transaction, content, Side::outside));
  TRY(note_attachments(transaction, content, Side::outside, Direction::sent));
  if (is_private(content.kind)) {
    ContactRecord& group = scope.conversation();
    group.last_message = transaction.now();
    group.signal.latest_sent = std::max(group.signal.latest_sent, content.timestamp);
    group.signal.awaits_recipients = true;
    TRY(scope.save());
  }
  return Report{.kind = content.kind};
}

}  // namespace

Result<Report> send_by_sender_key(Device& device, ByteView padded) {
  Kind kind = Kind::control;
  Result<Report> report = device::Core::of(device)->write([&](Transaction& transaction) {
    const Content content = read_content(unpad(padded).content);
    kind = content.kind;
    return admit_to_sender_key(transaction, content);
  });
  return as_report(std::move(report), kind);
}

Result<> note_recipients(Device& device, ByteView group_id, std::span<const std::string> accounts) {
  return device::Core::of(device)->write([&](Transaction& transaction) -> Result<> {
    const std::optional<std::string> id = group_from_id(group_id);
    if (!id) return {};
    ContactRecord group = TRY(record_at(transaction, *id, true, Record::never));
    if (!std::exchange(group.signal.awaits_recipients, false)) return {};
    group.signal.copies.stock += accounts.size();
    for (const std::string& account : accounts) {
      const ContactRecord member = TRY(record_at(transaction, account, false, Record::always));
      note_member(group, member, Direction::sent);
    }
    return device::save_contact(transaction, group);
  });
}

}  // namespace pqwrap::signal
