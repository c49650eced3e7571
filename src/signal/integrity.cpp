#include "signal/integrity.hpp"

#include "contacts/address.hpp"
#include "contacts/limits.hpp"
#include "contacts/pinning.hpp"
#include "signal/limits.hpp"

namespace pqwrap::signal {
namespace {

using contacts::Timeline;
using contacts::Timestamp;
using contacts::timestamp_of;

// Takes the author that a Change or a Reference names. Null for one of whom nothing is known.
Result<const ContactRecord*> author_of(const Exchange& exchange,
                                       const std::optional<std::string>& named) {
  if (!named) return &exchange.account();
  const ContactRecord* found = TRY(exchange.directory().find_at(*named));
  const bool is_ours = *named == TRY(exchange.directory().settings())->own_account;
  return found == nullptr && is_ours ? &Timelines::ourselves() : found;
}

// A group's admin may delete what anyone has said there. A stranger must not be able to ask about
// our contacts that way, so the answer rests on that group's runs, and no text may ride on it to
// draw a receipt.
Result<bool> may_moderate(const Exchange& exchange, const Timelines& timelines,
                          const Change& change) {
  const ContactRecord& group = exchange.conversation();
  if (!group.is_group || exchange.membership() == contacts::Membership::outsider) return false;
  if (exchange.content().kind != Kind::action || exchange.content().changes.size() > 1)
    return false;
  const ContactRecord* author = TRY(author_of(exchange, change.author));
  if (author == nullptr) return false;
  if (author->is_own && change.target > timestamp_of(exchange.directory().instant())) return false;
  const Timeline timeline = TRY(timelines.of(*author));
  return timeline.has_seen(change.target, false) && !timeline.is_protected(change.target) &&
         timeline.is_plain_in(change.target, group.address);
}

Result<bool> may_change(const Exchange& exchange, const Timelines& timelines,
                        const Change& change) {
  // A client may take a phone-number identity for its account.
  if (change.author && (change.author->empty() || contacts::is_phone_identity(*change.author)))
    return false;
  if (change.author && !exchange.account().is_own) return may_moderate(exchange, timelines, change);
  const ContactRecord* author = TRY(author_of(exchange, change.author));
  const contacts::Instant now = exchange.directory().instant();
  // What someone unknown has yet to write may come protected.
  if (author == nullptr) {
    return change.target < timestamp_of(now - limits::clock_skew) ||
           change.type == Change::Type::backfill || !TRY(exchange.is_anything_required());
  }
  // With no record there is no telling which of its messages were marked.
  if (!author->is_recorded() && !author->is_own) return !TRY(exchange.is_anything_required());

  const Timeline timeline = TRY(timelines.of(*author));
  if (timeline.is_protected(change.target)) return false;
  // A client takes a backfill only for a message that it has, so that cannot come early.
  if (change.type == Change::Type::backfill) return true;

  const bool is_edit = change.type == Change::Type::edit;
  if (is_edit && !timeline.is_plain_in(change.target, exchange.conversation().address))
    return false;
  if (change.target > timestamp_of(now + limits::clock_skew)) return false;
  // We cannot refuse a message that the user has yet to write here, or that is still queued.
  if (author->is_own && change.target >= timestamp_of(now - limits::clock_skew)) {
    const bool is_ahead = change.target > timestamp_of(now) && TRY(exchange.is_anything_required());
    if (is_ahead || !timeline.has_seen(change.target, !is_edit)) return false;
  }
  // From an author with the layer, a target that we have not seen may be on its way in a frame.
  return author->keys.empty() || timeline.has_seen(change.target, !is_edit);
}

// Whether the account's stock words could be refused in some conversation. Anyone may be in a group
// without having spoken there.
Result<bool> is_guarded_somewhere(const Exchange& exchange, const ContactRecord& account) {
  if (account.is_own) return exchange.is_anything_required();
  return account.ever_verified || account.inherits_verification ||
         TRY(exchange.directory().settings())->required_groups > 0 ||
         TRY(is_ever_required(exchange.directory(), account));
}

// A client shows a reaction on its target, whatever conversation the reaction names. So one from a
// sender who is guarded somewhere must name its target's own conversation.
Result<bool> may_react(const Exchange& exchange, const Timelines& timelines,
                       const Reference& reference) {
  const ContactRecord& sender = exchange.account();
  if (!TRY(is_guarded_somewhere(exchange, sender))) return true;
  if (reference.author == "" || exchange.is_intruder()) return false;
  const ContactRecord* author = TRY(author_of(exchange, reference.author));
  const Timeline timeline = author == nullptr ? Timeline() : TRY(timelines.of(*author));
  if (timeline.may_be_outside(reference.target, exchange.conversation().address)) return false;
  // For a stranger, the answer rests on this conversation's runs alone.
  if (sender.is_stranger()) {
    return author == &sender
               ? timeline.has_seen(reference.target, true)
               : timeline.has_seen_in(reference.target, exchange.conversation().address);
  }
  // An unseen target may be on its way in a frame.
  return timeline.has_seen(reference.target, true) || author == nullptr || author->keys.empty();
}

// What a member wrote before the host listed them has left no trace in the group's own record.
Result<bool> has_protected_by_members(const Exchange& exchange, const Timelines& timelines,
                                      const std::string& group) {
  for (const std::string& address : exchange.host().group(group).value_or(GroupFacts()).members) {
    const ContactRecord* member = TRY(exchange.directory().find_at(address));
    if (member != nullptr && TRY(timelines.of(*member)).has_protected_in(group)) return true;
  }
  return false;
}

// A client finds a person's conversation by the account or by the phone-number identity.
Result<bool> may_clear(const Exchange& exchange, const Timelines& timelines,
                       const std::string& address) {
  if (address.empty()) return false;
  std::vector<std::string> addresses{address};
  if (const ContactRecord* named = TRY(exchange.directory().find_at(address))) {
    std::ranges::copy(named->phone_identities, std::back_inserter(addresses));
  }
  if (contacts::is_group_id(address)) {
    if (TRY(has_protected_by_members(exchange, timelines, address))) return false;
  } else {
    const std::optional<PersonFacts> facts = exchange.host().person(address);
    if (!facts && contacts::is_phone_identity(address)) return false;
    if (facts) addresses.insert(addresses.end(), {facts->account, facts->phone_identity});
  }
  for (const std::string& each : addresses) {
    const ContactRecord* conversation = TRY(exchange.directory().find_at(each));
    if (conversation != nullptr && conversation->has_protected) return false;
  }
  return true;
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
  if (shown == Shown::plain) return contacts::Loss::harmless;
  const bool is_guarded = shown == Shown::marked || author.is_own || author.ever_verified ||
                          author.inherits_verification || TRY(exchange.is_required());
  return is_guarded ? contacts::Loss::harmful : contacts::Loss::harmless;
}

}  // namespace

Result<bool> changes_guarded_message(const Exchange& exchange, const Timelines& timelines) {
  const Content& content = exchange.content();
  const ContactRecord& sender = exchange.account();
  // A client may find a change in Content that we cannot read, and an admin's can be to anyone's.
  if (!content.regular) return true;
  for (const Reference& reference : content.reacts_to) {
    if (!TRY(may_react(exchange, timelines, reference))) return true;
  }
  if (content.changes.empty() && content.cleared.empty()) return false;
  if (content.is_sync && !sender.is_own) return true;
  for (const Change& change : content.changes) {
    if (!TRY(may_change(exchange, timelines, change))) return true;
  }
  for (const std::string& address : content.cleared) {
    if (!TRY(may_clear(exchange, timelines, address))) return true;
  }
  return false;
}

Result<bool> fills_in_guarded_message(const Exchange& exchange, const Timelines& timelines) {
  for (const Change& change : exchange.content().changes) {
    const ContactRecord* author = TRY(author_of(exchange, change.author));
    if (author == nullptr) continue;
    if (!TRY(timelines.of(*author)).is_plain_in(change.target, exchange.conversation().address))
      return true;
  }
  return false;
}

Result<> note_changes(const Exchange& exchange, const Timelines& timelines) {
  for (const Change& change : exchange.content().changes) {
    const ContactRecord* author = TRY(author_of(exchange, change.author));
    if (author == nullptr || change.type == Change::Type::backfill) continue;
    Timeline timeline = TRY(timelines.of(*author));
    if (author == &exchange.account() || exchange.account().is_own) {
      timeline.note_changed(change.target);
    } else {
      timeline.note_moderated(change.target);
    }
    // An edit's own timestamp names the message too, from now on.
    if (change.type == Change::Type::edit) timeline.note_changed(exchange.content().timestamp);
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

Result<bool> is_awaited_by_protected_edit(const Exchange& exchange, const Timelines& timelines) {
  const Content& content = exchange.content();
  if (!is_private(content.kind)) return false;
  const Timeline timeline = TRY(timelines.of(exchange.account()));
  return timeline.was_edited(content.timestamp) ||
         timeline.was_edited(content.transcript_timestamp);
}

Result<bool> edits_marked_message(const Exchange& exchange, const Timelines& timelines) {
  if (!exchange.content().edit) return false;
  const Timeline timeline = TRY(timelines.of(exchange.account()));
  return std::ranges::any_of(exchange.content().changes, [&](const Change& change) {
    return change.type == Change::Type::edit && timeline.is_marked(change.target);
  });
}

Result<> note_shown(const Exchange& exchange, const Timelines& timelines,
                    const ContactRecord& author, Shown shown) {
  const Content& content = exchange.content();
  if (!is_private(content.kind)) return {};
  ContactRecord& conversation = exchange.conversation();
  if (shown == Shown::protected_message && !exchange.is_intruder())
    conversation.has_protected = true;
  Timeline timeline = TRY(timelines.of(author));
  bool is_news = false;
  for (const Change& change : content.changes) {
    if (shown != Shown::protected_message || change.type != Change::Type::edit) continue;
    // Another author's protected edit is refused if the message has had an unprotected one. Ours
    // cannot be, so the earlier revisions are guarded instead.
    if (author.is_own && !timeline.is_protected(change.target))
      timeline.protect_revisions_of(change.target);
    if (!timeline.is_marked(change.target)) timeline.note_edited(change.target);
    is_news = true;
  }
  // A story's timestamp travels outside its Content, and it belongs to no one conversation.
  if (content.story && shown == Shown::plain) {
    const auto today = std::chrono::floor<std::chrono::days>(exchange.directory().instant());
    is_news = timeline.note_story(timestamp_of(today - limits::story_life),
                                  timestamp_of(today + std::chrono::days(1)));
  } else {
    for (const Timestamp message : timestamps_of(content))
      is_news = timeline.note(message, message, shown, conversation.address) || is_news;
  }
  return is_news ? timelines.save(author, timeline, TRY(loss_of(shown, author, exchange)))
                 : Result<>();
}

}  // namespace pqwrap::signal
