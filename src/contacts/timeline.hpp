// What one author's messages were, by their timestamps.
//
// Signal's clients find the target of an edit or a deletion by author and timestamp alone, whatever
// conversation the change itself names, and keep a change that comes early until its target does.
// So whether an unprotected change may pass depends on its target, which this remembers. It is
// bounded, and where it has to merge entries it errs towards refusing.
#pragma once

#include "contacts/contact.hpp"
#include "store/records.hpp"

namespace pqwrap::contacts {

using store::Loss;

// How a message was shown, in rising order of care. The numbers are a stored format.
enum class Shown : std::uint8_t {
  plain = 1,   // Unprotected, as stock Signal would show it.
  marked = 2,  // Under a mark or as a notice, which an edit would wipe out.
  protected_message = 3,
};

[[nodiscard]] constexpr bool is_known(Shown shown) {
  return Shown::plain <= shown && shown <= Shown::protected_message;
}

class Timeline {
 public:
  // Notes messages from `first` to `last`, in the conversation with that address. False if
  // that was known already.
  bool note(Timestamp first, Timestamp last, Shown shown, std::string_view conversation);
  // Notes an unprotected story, whose time we know only roughly. False as for note().
  bool note_story(Timestamp earliest, Timestamp latest);
  // Notes that an unprotected change to this message has passed, and may be waiting for it.
  void note_changed(Timestamp target) { changed_.add_keeping_recent(target); }
  // The same for a third person's deletion of a plain message. Anyone in a group can fill this
  // list, so it counts only within the runs that its targets lie in.
  void note_moderated(Timestamp target);
  // Notes that a plain message has had a protected edit. A client finds a message by the timestamp
  // of any of its revisions, so all that could be one count as protected from now on.
  void protect_revisions_of(Timestamp message);
  // Notes that a protected edit has passed, which may be waiting for this message.
  void note_edited(Timestamp target) { edited_.add_keeping_recent(target); }
  // Notes a stranger's unprotected message that has left no trace in its conversation's records.
  // The client may show it there all the same, once it has learnt that the stranger belongs.
  void note_unplaced(Timestamp message) { unplaced_.add_keeping_recent(message); }
  // Notes a message under `require` whose time its conversation could not take on the author's
  // word.
  void note_kept_inside(Timestamp message) { kept_inside_.add_keeping_recent(message); }

  [[nodiscard]] bool was_kept_inside(Timestamp message) const {
    return kept_inside_.contains(message);
  }
  [[nodiscard]] bool was_unplaced(Timestamp message) const { return unplaced_.contains(message); }
  // Whether a protected edit would be applied to this message as soon as it is shown.
  [[nodiscard]] bool was_edited(Timestamp message) const {
    return edited_.contains(message) && is_protected(message);
  }
  // Whether an unprotected change would be applied to this message as soon as it is shown.
  [[nodiscard]] bool was_changed(Timestamp message) const;
  [[nodiscard]] bool is_protected(Timestamp message) const;
  [[nodiscard]] bool is_marked(Timestamp message) const;
  [[nodiscard]] bool has_seen(Timestamp message, bool counting_stories) const;
  [[nodiscard]] bool has_seen_in(Timestamp message, std::string_view conversation) const;
  [[nodiscard]] bool has_protected_in(std::string_view conversation) const;
  // Whether a message with this timestamp may have been protected in any but these conversations.
  [[nodiscard]] bool is_protected_outside(Timestamp message,
                                          std::span<const std::string> conversations) const;
  // Whether all that bears this timestamp, if anything, was shown plainly in that conversation.
  [[nodiscard]] bool is_plain_in(Timestamp message, std::string_view conversation) const;
  // Whether a message with this timestamp was shown in another conversation, or may have been and
  // was protected.
  [[nodiscard]] bool may_be_outside(Timestamp message, std::string_view conversation) const;

  static auto fields(auto& self) {
    return std::tie(self.runs_, self.changed_, self.revisions_, self.edited_, self.marked_,
                    self.unplaced_, self.kept_inside_, self.moderated_, self.stories_);
  }

 private:
  using ConversationTag = std::array<std::uint8_t, 8>;

  // Messages in a row that were shown alike, in one conversation.
  struct Run {
    Timestamp first = 0;
    Timestamp last = 0;
    Shown shown = Shown::plain;
    ConversationTag conversation{};  // Zero for runs that have been merged.
    bool moderated = false;
    bool closed = false;  // A story has come since, over whose time it must not grow.

    [[nodiscard]] bool covers(Timestamp time) const { return first <= time && time <= last; }
    [[nodiscard]] bool is_merged() const { return conversation == ConversationTag{}; }
    static auto fields(auto& self) {
      return std::tie(self.first, self.last, self.shown, self.conversation, self.moderated,
                      self.closed);
    }
  };

  [[nodiscard]] static ConversationTag tag_of(std::string_view conversation);

  std::vector<Run> runs_;  // In the order of their arrival.
  TimeSpans changed_;
  TimeSpans revisions_;  // See protect_revisions_of().
  // Runs cover the gaps between their messages, and these do not until they are full.
  TimeSpans edited_;
  TimeSpans marked_;
  TimeSpans unplaced_;
  TimeSpans kept_inside_;
  TimeSpans moderated_;
  TimeSpans stories_;
};

// The stored timelines. An author who has no record has an empty one, which is not kept. Ours needs
// no record, since we may write before Signal has shown our account.
class Timelines {
 public:
  explicit Timelines(store::Records records) : records_(records) {}

  // For the `author` of what this device sends.
  [[nodiscard]] static const ContactRecord& ourselves();

  [[nodiscard]] Result<Timeline> of(const ContactRecord& author) const;
  [[nodiscard]] Result<> save(const ContactRecord& author, const Timeline& timeline,
                              Loss loss = Loss::harmful) const;

 private:
  store::Records records_;
};

}  // namespace pqwrap::contacts
