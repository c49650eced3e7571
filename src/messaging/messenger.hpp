// One message to or from one device. The command and the Signal layer both come through here.
#pragma once

#include "messaging/held_keys.hpp"
#include "messaging/own_prekeys.hpp"
#include "messaging/sessions.hpp"
#include "pqwrap/device.hpp"
#include "seal/binding.hpp"

namespace pqwrap::messaging {

// What a wrapped message held, and who sent it.
struct Unwrapped {
  Peer sender;
  bool confirmed = false;  // The session proves the sender. A first message only names it.
  Origin origin;           // As a pasted message would be shown. Unset for one from Signal.
  crypto::SecretBytes content;
  std::optional<Ticket> hold;
  siblings::Statements statements;  // Of one from Signal: what apply_statements() is to be given.
};

// Only `spend` gives up a message's key. A peek finds the same, and writes only what the sender
// says of its other devices.
enum class KeyUse : std::uint8_t { peek, spend };

// The Signal device from which a frame has come.
struct SignalSender {
  const contacts::ContactRecord& account;
  std::uint32_t device = 0;
};

// Encrypts, decrypts and repairs, within one transaction.
class Messenger {
 public:
  Messenger(store::Records records, LocalDevice& local, contacts::Directory& directory,
            Sessions& sessions)
      : local_(&local),
        directory_(&directory),
        sessions_(&sessions),
        prekeys_(records, local, directory.now()),
        held_keys_(records, local) {}

  [[nodiscard]] const sealing::OwnIdentity& self() const { return local_->self(); }
  [[nodiscard]] OwnPrekeys& prekeys() { return prekeys_; }
  [[nodiscard]] HeldKeys& held_keys() { return held_keys_; }

  // Writes nothing but a new prekey of ours if it fails with `card_expired`.
  [[nodiscard]] Result<Bytes> wrap(const Peer& peer, ByteView content,
                                   const sealing::Binding& binding);
  [[nodiscard]] Result<Bytes> seal(const Peer& peer, ByteView content,
                                   const sealing::Binding& binding);

  // The binding stands in for the context in `options`. A failure writes nothing, unless
  // is_worth_keeping() is true of it.
  [[nodiscard]] Result<Unwrapped> unwrap(const session::Message& message,
                                         const sealing::Binding& binding,
                                         const OpenOptions& options, KeyUse use);
  // The same for a frame. Unless it opens, it touches no sessions but those of its own address.
  [[nodiscard]] Result<Unwrapped> unwrap_from(const SignalSender& sender,
                                              const session::Message& message,
                                              const sealing::Binding& binding, bool hold);
  // D5 for a frame, once it is settled which contact holds the sender's key.
  [[nodiscard]] Result<> apply_statements(const contacts::Fingerprint& sender,
                                          const siblings::Statements& statements);

  // The peers that we have, or lately had, the message's sessions with. Its frame's comes first.
  [[nodiscard]] Result<std::vector<PeerId>> known_senders(const session::Message& message) const;
  [[nodiscard]] Result<bool> has_sessions(const PeerId& peer) const;
  // False if wrapping anything but an empty message for the peer would fail with `card_expired`.
  [[nodiscard]] Result<bool> can_take_content(const Peer& peer) const;
  // Makes our next message to the peer offer a new handshake.
  [[nodiscard]] Result<> repair(const Peer& peer);
  // Deletes the sessions with all of a contact's devices.
  [[nodiscard]] Result<> reset(const contacts::ContactRecord& contact);

 private:
  class Unwrapping;

  LocalDevice* local_;
  contacts::Directory* directory_;
  Sessions* sessions_;
  OwnPrekeys prekeys_;
  HeldKeys held_keys_;
};

// Whether this failure to unwrap has recorded what repairs the session, which should be committed.
[[nodiscard]] bool records_repair(const Error& error);
// The same, or it has refused a sender whose statements count all the same.
[[nodiscard]] bool is_worth_keeping(const Error& error);

// The end of a `card_expired` message, from which the user can tell a wrong clock.
[[nodiscard]] std::string card_dates(const Peer& peer, Time today);

// The error for a sender that OpenOptions::from or ::verified rules out.
[[nodiscard]] std::unexpected<Error> untrusted(Trust trust);

}  // namespace pqwrap::messaging
