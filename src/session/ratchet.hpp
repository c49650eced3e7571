// The sending chain, and the three beats that replace the root: docs/protocol.md, R1 to R3.
#pragma once

#include <variant>

#include "session/backoff.hpp"
#include "session/keys.hpp"
#include "session/parties.hpp"

namespace pqwrap::session {

struct Waiting {
  static auto fields(auto& /*self*/) { return std::tie(); }
};

struct Due {
  std::uint32_t frames = 0;

  static auto fields(auto& self) { return std::tie(self.frames); }
};

struct Offering {
  crypto::KemSeed key;
  Backoff backoff;

  static auto fields(auto& self) { return std::tie(self.key, self.backoff); }
};

struct Answering {
  Bytes ciphertext;
  Chain next_sending;
  Backoff backoff;

  static auto fields(auto& self) {
    return std::tie(self.ciphertext, self.next_sending, self.backoff);
  }
};

using Rekey = std::variant<Waiting, Due, Offering, Answering>;

// The epoch that an offer or an answer leads to.
struct NextEpoch {
  Epoch epoch;
  std::optional<Bytes> our_answer;  // If an offer led to it.
};

class Ratchet {
 public:
  Ratchet() = default;
  Ratchet(RootKey root, Chain sending, std::uint32_t previous, Rekey rekey);

  [[nodiscard]] const Position& position() const { return sending_.next; }
  [[nodiscard]] std::uint32_t previous() const { return previous_; }

  // Counts the frame about to be sent, and adds its offer or answer, if any, to `extensions`. That
  // borrows from `storage`.
  void add_beat(const Parties& parties, std::uint32_t interval, Bytes& storage,
                Extensions& extensions);
  [[nodiscard]] MessageKey take_key() { return sending_.take_key(); }

  // Works out what an authenticated frame's offer or answer leads to.
  [[nodiscard]] Result<std::optional<NextEpoch>> plan(const Parties& parties, Role our_role,
                                                      std::uint32_t frame_epoch,
                                                      const Extensions& extensions) const;
  // Takes note of that frame, and gives the peer's upcoming chain if there is a new one.
  [[nodiscard]] std::optional<Chain> commit(std::uint32_t frame_epoch,
                                            std::optional<NextEpoch> next);

  static auto fields(auto& self) {
    return std::tie(self.root_, self.sending_, self.previous_, self.rekey_);
  }

 private:
  [[nodiscard]] Epoch derive_next(Role our_role, const crypto::SharedSecret& secret, ByteView offer,
                                  ByteView answer) const;
  void switch_to(Chain sending);

  RootKey root_;
  Chain sending_;
  std::uint32_t previous_ = 0;
  Rekey rekey_;
};

}  // namespace pqwrap::session
