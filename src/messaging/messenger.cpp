// Sending, and the upkeep of sessions. unwrap.cpp has receiving.
#include "messaging/messenger.hpp"

#include "contacts/vouching.hpp"
#include "seal/sealed.hpp"

namespace pqwrap::messaging {

std::string card_dates(const Peer& peer, Time today) {
  if (!peer.prekey) return {};
  return " (it ran out on " + day_of(peer.prekey->expires) + ", and today is " + day_of(today) +
         ")";
}

Result<Bytes> Messenger::wrap(const Peer& peer, ByteView content, const sealing::Binding& binding) {
  if (peer.fingerprint == self().fingerprint) {
    return fail(Errc::invalid_argument, "a device has no session with itself", "seal instead");
  }
  const Time now = directory_->now();
  const session::OwnPrekey our_prekey = TRY(prekeys_.current());
  const session::Parties parties = local_->parties_with(peer.identity);
  StoredLink stored = TRY(sessions_->load(peer.id()));
  const siblings::OwnRoster roster = TRY(directory_->own_roster());
  const auto statements = [&](const session::SessionId& session) {
    return stored.telling.next(session, roster).encode();
  };
  const session::Draft draft{.content = content,
                             .binding = binding,
                             .our_prekey = our_prekey,
                             .rekey_interval = TRY(directory_->settings())->rekey_interval,
                             .statements = statements};
  const sealing::Prekey* prekey = peer.prekey && peer.prekey->usable(now) ? &*peer.prekey : nullptr;

  const auto name_device = [&](Error error) {
    if (error.code != Errc::card_expired) return error;
    error.message += " with the device " + wire::hex(peer.fingerprint).substr(0, 32);
    error.message += card_dates(peer, now);
    return error;
  };
  session::Sent sent =
      TRY(std::move(stored.link).send(parties, draft, prekey, now).transform_error(name_device));
  stored.link = std::move(sent.link);
  stored.last_message = now;
  TRY(sessions_->save(std::move(stored)));
  return std::move(sent.message);
}

Result<Bytes> Messenger::seal(const Peer& peer, ByteView content, const sealing::Binding& binding) {
  return sealing::seal_message(*TRY(local_->addressee(peer)), content, binding);
}

Result<bool> Messenger::has_sessions(const PeerId& peer) const {
  return TRY(sessions_->load(peer)).link.has_sessions();
}

Result<bool> Messenger::can_take_content(const Peer& peer) const {
  if (peer.prekey && peer.prekey->usable(directory_->now())) return true;
  return TRY(sessions_->load(peer.id())).link.needs_no_prekey();
}

Result<> Messenger::apply_statements(const contacts::Fingerprint& sender,
                                     const siblings::Statements& statements) {
  const auto heeded = TRY(contacts::apply_roster(*directory_, self(), sender, statements));
  if (heeded.empty()) return {};
  StoredLink stored = TRY(sessions_->load(sender));
  stored.telling.owe(heeded);
  return sessions_->save(std::move(stored));
}

Result<> Messenger::repair(const Peer& peer) {
  StoredLink stored = TRY(sessions_->load(peer.id()));
  stored.link.repair();
  return sessions_->save(std::move(stored));
}

Result<> Messenger::reset(const contacts::ContactRecord& contact) {
  std::vector<PeerId> peers = contact.claims();
  for (const contacts::ContactKey& key : contact.keys) {
    if (key.held) peers.push_back(key.fingerprint);
  }
  for (const PeerId& peer : peers) {
    StoredLink stored = TRY(sessions_->load(peer));
    stored.link.end_all();
    TRY(sessions_->save(std::move(stored)));
  }
  return {};
}

}  // namespace pqwrap::messaging
