// All our sessions with one device, and the choice among them: docs/protocol.md, M1 and M2.
//
// Sending and receiving consume the link and give the next one. A failure gives none, so the state
// that the caller has stored stays in force.
#pragma once

#include <ranges>

#include "session/handshake.hpp"

namespace pqwrap::session {

struct Sent;
struct Received;

struct Delivery {
  crypto::SecretBytes content;
  bool confirmed = false;                 // The sender has proved its identity.
  std::optional<sealing::Prekey> prekey;  // P2: to replace the one that we know.
  MessageKey key;                         // The link has spent it.
  std::optional<Bytes> statements;        // D5: only from a sender that is confirmed.
  // When that key was due to be deleted, for a caller whose clock is past the date that it has
  // aged the link to. Far in the future for a key that is in time.
  Time key_expires = latest_time;
};

// The message may be honest, but we have no key for its frame. The link holds what repairs that.
struct MissingKey {
  Error cause;
};

using FrameOutcome = std::variant<Delivery, MissingKey>;

class Link {
 public:
  // `peer_prekey` is null unless we have one that is usable.
  [[nodiscard]] Result<Sent> send(const Parties& parties, const Draft& draft,
                                  const sealing::Prekey* peer_prekey, Time now) &&;
  // `invitation` is the message's opening, if that is of a session which this link does not know.
  [[nodiscard]] Result<Received> receive(const Parties& parties, const Message& message,
                                         const sealing::Binding& binding,
                                         const Invitation* invitation) &&;

  // Makes the next message offer a new handshake.
  void repair() { repair_ = true; }
  void end_all();
  // Takes over the sessions of another link with the same device.
  void absorb(Link other);

  // A1 and A2: dates what has no date, and deletes what is too old. Call it before storing a link.
  void age(const Dates& dates);
  // The date of the oldest thing that age() will delete, if there is one.
  [[nodiscard]] std::optional<Time> oldest() const;
  // When the epoch that we send in began, if that is many days or many frames ago. A thief of
  // either device's state can read all of it.
  [[nodiscard]] std::optional<Time> unhealed_since(Time today) const;

  [[nodiscard]] bool has_sessions() const { return !sessions_.empty(); }
  [[nodiscard]] bool is_confirmed() const;
  // Whether a session can carry content whatever has become of the peer's prekey.
  [[nodiscard]] bool needs_no_prekey() const {
    return count<Confirmed>() + count<Responding>() > 0;
  }
  // Of the sessions that are kept, and of those that ended lately.
  [[nodiscard]] std::vector<SessionId> ids() const;
  [[nodiscard]] bool knows(const SessionId& id) const;
  // Each session's id with its skipped keys, which storage keeps apart from the rest.
  [[nodiscard]] auto skipped_keys() {
    return sessions_ | std::views::transform([](Session& session) {
             return std::tie(std::as_const(session.id), session.inbox.skipped());
           });
  }

  static auto fields(auto& self) { return std::tie(self.sessions_, self.ended_, self.repair_); }

 private:
  class Sender;
  class Receiver;

  [[nodiscard]] Session* find(const SessionId& id);
  [[nodiscard]] Session* current();
  [[nodiscard]] const Session* current() const;
  [[nodiscard]] Session* live();
  [[nodiscard]] Session* newest_responding();
  [[nodiscard]] std::uint32_t next_rank();
  template <class Stage>
  [[nodiscard]] std::size_t count() const {
    return static_cast<std::size_t>(std::ranges::count_if(sessions_, &Session::is<Stage>));
  }

  void end(SessionId id);
  // Ends sessions until no state has too many.
  void trim();

  std::vector<Session> sessions_;  // The oldest first.
  std::vector<SessionId> ended_;   // Likewise.
  bool repair_ = false;
};

struct Sent {
  Link link;
  Bytes message;
};

struct Received {
  Link link;
  FrameOutcome frame;
};

[[nodiscard]] std::unexpected<Error> unknown_session();
[[nodiscard]] std::unexpected<Error> own_message();

}  // namespace pqwrap::session
