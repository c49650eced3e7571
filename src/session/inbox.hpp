// The keys of the frames that a session can still open: docs/protocol.md, F3.
#pragma once

#include "base/calendar.hpp"
#include "session/keys.hpp"

namespace pqwrap::session {

// The key of a frame that a later one has overtaken.
struct SkippedKey {
  Position position;
  MessageKey key;
  Time since = undated;

  static auto fields(auto& self) { return std::tie(self.position, self.key, self.since); }
};

class Inbox {
 public:
  // What finding a key has worked out, for spend() to apply once the frame has authenticated.
  struct Lookup {
    MessageKey key;
    std::optional<Chain> chain_after;  // Only of a fresh frame.
    std::vector<SkippedKey> stepped_over;
    Time skipped_since = undated;  // Only of a late frame.
  };

  Inbox() = default;
  explicit Inbox(std::optional<Chain> current) : current_(std::move(current)) {}

  [[nodiscard]] std::optional<Lookup> find(const Position& position) const;
  void spend(const Header& header, Lookup lookup);
  void expect(Chain upcoming) { upcoming_ = std::move(upcoming); }
  [[nodiscard]] bool has_current() const { return current_.has_value(); }
  // How many frames the peer is known to have sent in `epoch`, or in epoch 0 if that is its last.
  [[nodiscard]] std::uint32_t frames_in(const EpochId& epoch) const;

  // A1: dates the skipped keys that have no date, and deletes those whose time is up.
  void age(const Dates& dates);
  // The date of the oldest skipped key, if there is one.
  [[nodiscard]] std::optional<Time> oldest() const;
  // For storage, which keeps them apart from the rest.
  [[nodiscard]] std::vector<SkippedKey>& skipped() { return skipped_; }

  static auto fields(auto& self) { return std::tie(self.current_, self.upcoming_, self.skipped_); }

 private:
  void keep(std::vector<SkippedKey> keys);

  std::optional<Chain> current_;
  std::optional<Chain> upcoming_;
  std::vector<SkippedKey> skipped_;  // The oldest first.
};

}  // namespace pqwrap::session
