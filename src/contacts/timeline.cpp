#include "contacts/timeline.hpp"

#include <utility>

#include "contacts/limits.hpp"
#include "crypto/hash.hpp"

namespace pqwrap::contacts {

Timeline::ConversationTag Timeline::tag_of(std::string_view conversation) {
  return crypto::prefix<std::tuple_size_v<ConversationTag>>(
      crypto::sha256({bytes_of(conversation)}));
}

bool Timeline::note(Timestamp first, Timestamp last, Shown shown, std::string_view conversation) {
  const Run added{
      .first = first, .last = last, .shown = shown, .conversation = tag_of(conversation)};
  const auto is_alike = [&](const Run& run) {
    return run.shown == shown && run.conversation == added.conversation;
  };
  const auto has_it = [&](const Run& run) {
    return is_alike(run) && run.covers(first) && run.covers(last);
  };
  const bool is_new_mark = shown == Shown::marked && first == last && !marked_.contains(first);
  if (is_new_mark) marked_.add_keeping_recent(first);
  if (std::ranges::any_of(runs_, has_it)) return is_new_mark;

  // A run grows only over times at which nothing else is known.
  const auto is_between = [&](const Run& run) {
    return !is_alike(run) && run.last >= runs_.back().last && run.first <= last;
  };
  if (!runs_.empty() && !runs_.back().closed && is_alike(runs_.back()) &&
      runs_.back().first <= first && std::ranges::none_of(runs_, is_between)) {
    runs_.back().last = std::max(runs_.back().last, last);
    return true;
  }
  runs_.push_back(added);
  if (runs_.size() <= limits::timeline_runs) return true;
  runs_[1] = {.first = std::min(runs_[0].first, runs_[1].first),
              .last = std::max(runs_[0].last, runs_[1].last),
              .shown = std::max({runs_[0].shown, runs_[1].shown, Shown::marked}),
              .moderated = runs_[0].moderated || runs_[1].moderated};
  runs_.erase(runs_.begin());
  return true;
}

bool Timeline::note_story(Timestamp earliest, Timestamp latest) {
  const bool closes_run = !runs_.empty() && !std::exchange(runs_.back().closed, true);
  if (stories_.contains(earliest) && stories_.contains(latest)) return closes_run;
  stories_.add(earliest, latest);
  return true;
}

void Timeline::protect_revisions_of(Timestamp message) {
  constexpr auto window = std::chrono::duration<Timestamp, std::milli>(limits::edit_window).count();
  revisions_.add(message - std::min(message, window), message);
  revisions_.add(changed_);
}

void Timeline::note_moderated(Timestamp target) {
  moderated_.add_keeping_recent(target);
  for (Run& run : runs_) run.moderated = run.moderated || run.covers(target);
}

bool Timeline::was_changed(Timestamp message) const {
  const auto is_moderated = [&](const Run& run) { return run.moderated && run.covers(message); };
  return changed_.contains(message) ||
         (moderated_.contains(message) && std::ranges::any_of(runs_, is_moderated));
}

bool Timeline::is_protected(Timestamp message) const {
  return revisions_.contains(message) || std::ranges::any_of(runs_, [&](const Run& run) {
           return run.covers(message) && run.shown == Shown::protected_message;
         });
}

bool Timeline::is_marked(Timestamp message) const {
  const auto may_hold_it = [&](const Run& run) {
    return run.covers(message) && (run.shown == Shown::marked || run.is_merged());
  };
  return marked_.contains(message) && std::ranges::any_of(runs_, may_hold_it);
}

bool Timeline::has_seen(Timestamp message, bool counting_stories) const {
  return (counting_stories && stories_.contains(message)) ||
         std::ranges::any_of(runs_, [&](const Run& run) { return run.covers(message); });
}

bool Timeline::has_seen_in(Timestamp message, std::string_view conversation) const {
  const ConversationTag tag = tag_of(conversation);
  return std::ranges::any_of(
      runs_, [&](const Run& run) { return run.covers(message) && run.conversation == tag; });
}

bool Timeline::has_protected_in(std::string_view conversation) const {
  const ConversationTag tag = tag_of(conversation);
  return std::ranges::any_of(runs_, [&](const Run& run) {
    return run.shown == Shown::protected_message && run.conversation == tag;
  });
}

bool Timeline::is_protected_outside(Timestamp message,
                                    std::span<const std::string> conversations) const {
  return std::ranges::any_of(runs_, [&](const Run& run) {
    return run.covers(message) && run.shown == Shown::protected_message &&
           !std::ranges::contains(conversations, run.conversation, tag_of);
  });
}

bool Timeline::is_plain_in(Timestamp message, std::string_view conversation) const {
  const ConversationTag tag = tag_of(conversation);
  return std::ranges::all_of(runs_, [&](const Run& run) {
    return !run.covers(message) || (run.shown == Shown::plain && run.conversation == tag);
  });
}

bool Timeline::may_be_outside(Timestamp message, std::string_view conversation) const {
  const ConversationTag tag = tag_of(conversation);
  return std::ranges::any_of(runs_, [&](const Run& run) {
    if (!run.covers(message) || run.conversation == tag) return false;
    return run.conversation != ConversationTag{} || run.shown == Shown::protected_message;
  });
}

const ContactRecord& Timelines::ourselves() {
  static const ContactRecord own{.is_own = true};
  return own;
}

Result<Timeline> Timelines::of(const ContactRecord& author) const {
  return records_.find_or_default<Timeline>(store::Table::timelines,
                                            author.is_own ? ContactId{} : author.id);
}

Result<> Timelines::save(const ContactRecord& author, const Timeline& timeline, Loss loss) const {
  if (!author.is_own && !author.is_recorded()) return {};
  return records_.put(store::Table::timelines, author.is_own ? ContactId{} : author.id, timeline,
                      loss);
}

}  // namespace pqwrap::contacts
