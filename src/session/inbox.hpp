// The keys of the frames that a session can still open: docs/protocol.md, F3.
#pragma once

#include "session/keys.hpp"

namespace pqwrap::session {

struct SkippedKey {
  Position position;
  MessageKey key;

  static auto fields(auto& self) { return std::tie(self.position, self.key); }
};

class Inbox {
 public:
  // What finding a key has worked out, for spend() to apply once the frame has authenticated.
  struct Lookup {
    MessageKey key;
    std::optional<Chain> chain_after;  // Only of a fresh frame.
    std::vector<SkippedKey> stepped_over;
  };

  Inbox() = default;
  explicit Inbox(std::optional<Chain> current) : current_(std::move(current)) {}

  [[nodiscard]] std::optional<Lookup> find(const Position& position) const;
  void spend(const Header& header, Lookup lookup);
  void expect(Chain upcoming) { upcoming_ = std::move(upcoming); }
  [[nodiscard]] bool has_current() const { return current_.has_value(); }

  static auto fields(auto& self) { return std::tie(self.current_, self.upcoming_, self.skipped_); }

 private:
  void keep(std::vector<SkippedKey> keys);

  std::optional<Chain> current_;
  std::optional<Chain> upcoming_;
  std::vector<SkippedKey> skipped_;  // The oldest first.
};

}  // namespace pqwrap::session
