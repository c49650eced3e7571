// All our sessions with one device, and the choice among them: docs/protocol.md, M1 and M2.
//
// Sending and receiving consume the link and give the next one. A failure gives none, so the state
// that the caller has stored stays in force.
#pragma once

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
};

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

  [[nodiscard]] bool has_sessions() const { return !sessions_.empty(); }
  [[nodiscard]] bool is_confirmed() const;
  // Of the sessions that are kept, and of those that ended lately.
  [[nodiscard]] std::vector<SessionId> ids() const;
  [[nodiscard]] bool knows(const SessionId& id) const;

  static auto fields(auto& self) { return std::tie(self.sessions_, self.ended_, self.repair_); }

 private:
  class Sender;
  class Receiver;

  [[nodiscard]] Session* find(const SessionId& id);
  [[nodiscard]] Session* current();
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
  // An error here means that we have no key for the frame. The link then holds what repairs that.
  Result<Delivery> delivery;
};

[[nodiscard]] std::unexpected<Error> unknown_session();
[[nodiscard]] std::unexpected<Error> own_message();

}  // namespace pqwrap::session
