#include "signal/integrity.hpp"

#include "contacts/limits.hpp"
#include "signal/limits.hpp"

namespace pqwrap::signal {
namespace {

using contacts::Timeline;
using contacts::Timestamp;
using contacts::timestamp_of;

// Null for an author of whom nothing is known.
Result<const ContactRecord*> author_of(const Exchange& exchange, const Change& change) {
  if (!change.author) return &exchange.account();
  const ContactRecord* found = TRY(exchange.directory().find_at(*change.author));
  const bool is_ours = *change.author == TRY(exchange.directory().settings())->own_account;
  return found == nullptr && is_ours ? &Timelines::ourselves() : found;
}

Result<bool> may_change(const Exchange& exchange, const Timelines& timelines,
                        const Change& change) {
  if (change.author == "") return false;
  const ContactRecord* author = TRY(author_of(exchange, change));
  if (author == nullptr) return true;
  // With no record there is no telling which of its messages were marked.
  if (!author->is_recorded() && !author->is_own) return !TRY(exchange.is_anything_required());

  const Timeline timeline = TRY(timelines.of(*author));
  if (timeline.is_protected(change.target)) return false;
  // A client takes a backfill only for a message that it has, so that cannot come early.
  if (change.type == Change::Type::backfill) return true;

  const bool is_edit = change.type == Change::Type::edit;
  if (is_edit && !timeline.is_only_in(change.target, exchange.conversation().address)) return false;
  if (change.target > timestamp_of(exchange.directory().instant() + limits::clock_skew))
    return false;
  // From an author with the layer, a target that we have not seen may be on its way in a frame.
  return author->keys.empty() || timeline.has_seen(change.target, !is_edit);
}

Result<bool> may_clear(const Exchange& exchange, const std::string& address) {
  if (address.empty()) return false;
  const ContactRecord* conversation = TRY(exchange.directory().find_at(address));
  return conversation == nullptr || !(conversation->has_protected || conversation->claimed);
}

// The timestamps under which a client can find what the content says.
std::vector<Timestamp> timestamps_of(const Content& content) {
  std::vector<Timestamp> all{content.timestamp, content.transcript_timestamp};
  for (const Change& change : content.changes) {
    if (change.type == Change::Type::edit) all.push_back(change.target);
  }
  std::erase(all, 0);
  return all;
}

// What would come of forgetting that a message was shown in that way. Anyone may change a plain
// one. And outside `require`, whoever could forge a change from an unverified author could as well
// show a new key for them, and make the change in a frame.
Result<contacts::Loss> loss_of(Shown shown, const ContactRecord& author, const Exchange& exchange) {
  if (shown <= Shown::plain) return contacts::Loss::harmless;
  const bool is_guarded = shown == Shown::marked || author.is_own || author.ever_verified ||
                          author.inherits_verification || TRY(exchange.is_required());
  return is_guarded ? contacts::Loss::harmful : contacts::Loss::harmless;
}

}  // namespace

Result<bool> changes_guarded_message(const Exchange& exchange, const Timelines& timelines) {
  const Content& content = exchange.content();
  const ContactRecord& sender = exchange.account();
  // A client may find a change in Content that we cannot read.
  if (!content.regular) {
    return sender.is_own || !sender.keys.empty() || TRY(timelines.of(sender)).guards_any();
  }
  if (content.changes.empty() && content.cleared.empty()) return false;
  if (content.is_sync && !sender.is_own) return true;
  for (const Change& change : content.changes) {
    if (!TRY(may_change(exchange, timelines, change))) return true;
  }
  for (const std::string& address : content.cleared) {
    if (!TRY(may_clear(exchange, address))) return true;
  }
  return false;
}

Result<> note_changes(const Exchange& exchange, const Timelines& timelines) {
  for (const Change& change : exchange.content().changes) {
    const ContactRecord* author = TRY(author_of(exchange, change));
    if (author == nullptr || change.type == Change::Type::backfill) continue;
    Timeline timeline = TRY(timelines.of(*author));
    // Only its author can edit a message, and others must not be able to make the record blur.
    if (author != &exchange.account() && !timeline.has_room_for_others()) continue;
    timeline.note_changed(change.target);
    TRY(timelines.save(*author, timeline));
  }
  return {};
}

Result<bool> is_awaited_by_change(const Exchange& exchange, const Timelines& timelines) {
  if (!is_private(exchange.content().kind)) return false;
  const Timeline timeline = TRY(timelines.of(exchange.account()));
  return std::ranges::any_of(timestamps_of(exchange.content()),
                             [&](Timestamp message) { return timeline.was_changed(message); });
}

Result<> note_shown(const Exchange& exchange, const Timelines& timelines,
                    const ContactRecord& author, Shown shown) {
  const Content& content = exchange.content();
  if (!is_private(content.kind)) return {};
  ContactRecord& conversation = exchange.conversation();
  if (shown == Shown::protected_message &&
      exchange.membership() != contacts::Membership::outsider) {
    conversation.has_protected = true;
  }
  Timeline timeline = TRY(timelines.of(author));
  bool is_news = false;
  for (const Timestamp message : timestamps_of(content)) {
    is_news = timeline.note(message, message, shown, conversation.address) || is_news;
  }
  // A story's timestamp travels outside its Content.
  if (content.story && shown == Shown::plain) {
    const auto today = std::chrono::floor<std::chrono::days>(exchange.directory().instant());
    is_news = timeline.note(timestamp_of(today - limits::story_life),
                            timestamp_of(today + std::chrono::days(1)), Shown::story, {}) ||
              is_news;
  }
  return is_news ? timelines.save(author, timeline, TRY(loss_of(shown, author, exchange)))
                 : Result<>();
}

}  // namespace pqwrap::signal
