// One session with one device.
#pragma once

#include <functional>

#include "session/inbox.hpp"
#include "session/prekeys.hpp"
#include "session/ratchet.hpp"

namespace pqwrap::session {

// K1 of the specification.
using HandshakeKey = crypto::Secret<struct HandshakeRole>;

// What S1 leads to on both sides, and S2 builds on.
struct FirstStep {
  crypto::Digest transcript{};
  HandshakeKey key;

  static auto fields(auto& self) { return std::tie(self.transcript, self.key); }
};

struct NamedPrekey {
  sealing::PrekeyId id{};
  Time expires;

  static auto fields(auto& self) { return std::tie(self.id, self.expires); }
};

// We have sent S1.
struct Initiating {
  Bytes opening;
  FirstStep first_step;
  crypto::KemSeed ratchet_key;
  std::optional<NamedPrekey> prekey;
  bool live = true;

  static auto fields(auto& self) {
    return std::tie(self.opening, self.first_step, self.ratchet_key, self.prekey, self.live);
  }
};

// We have taken an S1, which anyone may have made.
struct Responding {
  Bytes reply;

  static auto fields(auto& self) { return std::tie(self.reply); }
};

// The peer has proved that it holds its identity key.
struct Confirmed {
  bool owes_ping = false;

  static auto fields(auto& self) { return std::tie(self.owes_ping); }
};

// P1 and P2: each side announces its newest prekey until the other acknowledges it.
struct Announcements {
  std::optional<sealing::PrekeyId> peer_has;
  std::optional<sealing::PrekeyId> last_sent;
  std::uint32_t last_sent_epoch = 0;
  std::optional<sealing::PrekeyId> to_acknowledge;

  static auto fields(auto& self) {
    return std::tie(self.peer_has, self.last_sent, self.last_sent_epoch, self.to_acknowledge);
  }
};

// A1 and A2. These are the only part of a session that the clock affects.
struct Ages {
  // When our sending chain's epoch began, which is when the session last healed.
  Time epoch_since = undated;
  // We have seen that the peer has confirmed this session too.
  bool peer_confirmed = false;
  // Set once the peer is known to have moved on to a later session.
  std::optional<Time> superseded_since;

  static auto fields(auto& self) {
    return std::tie(self.epoch_since, self.peer_confirmed, self.superseded_since);
  }
};

// What a sender chooses for one message.
struct Draft {
  ByteView content;
  const sealing::Binding& binding;
  const OwnPrekey& our_prekey;
  std::uint32_t rekey_interval = 0;
  // D4: gives the statements for a frame of this session, or nothing. A first message carries none,
  // since it would not prove who made them.
  std::function<Bytes(const SessionId&)> statements = nullptr;
};

// A frame that has been counted and keyed, and awaits the riders that go before its ciphertext.
struct OutgoingFrame {
  Header header;
  Bytes extensions;
  MessageKey key;
};

// A frame that has authenticated, with all that follows from it. Only a Session makes one.
class VerifiedFrame {
 public:
  [[nodiscard]] ByteView content() const { return payload_.content(); }
  [[nodiscard]] const MessageKey& key() const { return lookup_.key; }
  [[nodiscard]] Time skipped_since() const { return lookup_.skipped_since; }
  [[nodiscard]] const std::optional<sealing::Prekey>& prekey() const { return prekey_; }
  // D5: absent in a frame of epoch 0, whatever that carries.
  [[nodiscard]] const std::optional<ByteView>& statements() const { return statements_; }

 private:
  friend struct Session;
  VerifiedFrame(Payload payload, Inbox::Lookup lookup)
      : payload_(std::move(payload)), lookup_(std::move(lookup)) {}

  Payload payload_;
  Inbox::Lookup lookup_;
  std::optional<NextEpoch> next_;
  std::optional<sealing::Prekey> prekey_;
  std::optional<sealing::PrekeyId> acknowledged_;
  std::optional<ByteView> statements_;  // Borrows from the payload.
};

struct Session {
  SessionId id{};
  Role role = Role::initiator;
  std::uint32_t rank = 0;
  std::variant<Initiating, Responding, Confirmed> stage;
  bool first_content_allowed = false;  // The peer's opening named a prekey.
  LinkKey link_key;
  Backoff rider_backoff;
  Ratchet ratchet;
  Inbox inbox;
  Announcements announcements;
  Ages ages;

  template <class Stage>
  [[nodiscard]] bool is() const {
    return std::holds_alternative<Stage>(stage);
  }

  [[nodiscard]] OutgoingFrame next_frame(const Parties& parties, const Draft& draft);

  // Changes nothing. Having no key is `out_of_step` or `unknown_prekey`.
  [[nodiscard]] Result<VerifiedFrame> verify(const Parties& parties, const Message& message,
                                             const sealing::Binding& binding) const;
  // Spends the frame's key. Cannot fail.
  void commit(const Header& header, VerifiedFrame frame);

  static auto fields(auto& self) {
    return std::tie(self.id, self.role, self.rank, self.stage, self.first_content_allowed,
                    self.link_key, self.rider_backoff, self.ratchet, self.inbox, self.announcements,
                    self.ages);
  }

 private:
  [[nodiscard]] std::unexpected<Error> no_key(const Header& header) const;
};

}  // namespace pqwrap::session
