// How a roster reaches a contact, and is acknowledged: docs/protocol.md, D4.
#pragma once

#include "session/backoff.hpp"
#include "session/message.hpp"
#include "siblings/roster.hpp"

namespace pqwrap::siblings {

// The value of a frame's extension 5.
struct Statements {
  Roster roster;
  std::vector<Sibling> siblings;  // The keys of some that the roster vouches for.
  std::vector<Acknowledgement> acknowledgements;

  // Checks every key, and skips a sibling whose KEM is unknown.
  [[nodiscard]] static Result<Statements> parse(ByteView bytes);
  // Empty if there is nothing to say.
  [[nodiscard]] Bytes encode() const;
};

// What one peer has acknowledged of our roster, and what we owe it for its own.
class Telling {
 public:
  // The statements for our next frame, which is of `session`. Counts that frame.
  [[nodiscard]] Statements next(const session::SessionId& session, const OwnRoster& ours);
  // Takes the acknowledgements that a frame of `session` brought.
  void note_acknowledged(const session::SessionId& session, const Statements& heard,
                         const OwnRoster& ours);
  // Makes our next frame carry these.
  void owe(std::span<const Acknowledgement> ids);

  [[nodiscard]] bool owes() const { return !owed_.empty(); }
  // Whether a frame has carried the roster as it is now.
  [[nodiscard]] bool was_sent(const OwnRoster& ours) const;
  // Whether the peer has acknowledged it, and every sibling's keys.
  [[nodiscard]] bool has_heard(const OwnRoster& ours) const;

  static auto fields(auto& self) {
    return std::tie(self.session_, self.sent_roster_, self.heard_roster_, self.heard_siblings_,
                    self.backoff_, self.owed_);
  }

 private:
  [[nodiscard]] std::vector<Sibling> untold(const OwnRoster& ours) const;

  session::SessionId session_{};
  std::optional<Acknowledgement> sent_roster_;
  std::optional<Acknowledgement> heard_roster_;
  std::vector<Acknowledgement> heard_siblings_;
  session::Backoff backoff_;
  std::vector<Acknowledgement> owed_;
};

}  // namespace pqwrap::siblings
