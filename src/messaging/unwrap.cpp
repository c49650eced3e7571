// A wrapped message on its way in.
#include "contacts/vouching.hpp"
#include "messaging/messenger.hpp"

namespace pqwrap::messaging {
namespace {

using session::Invitation;
using store::Loss;

// Whether those sessions are the ones that we keep for the sender's address.
bool serves(const SignalSender& sender, const PeerId& peer) {
  return std::ranges::any_of(sender.account.keys, [&](const contacts::ContactKey& key) {
    return sender.account.peer_id_at(sender.device, key.fingerprint) == peer;
  });
}

}  // namespace

// Finds the sender, lets the link open the message, and checks trust before it gives up the key.
class Messenger::Unwrapping {
 public:
  // `signal` is null for a message that did not come through Signal.
  Unwrapping(Messenger& messenger, const session::Message& message, const sealing::Binding& binding,
             const OpenOptions& options, const SignalSender* signal)
      : messenger_(messenger),
        directory_(*messenger.directory_),
        sessions_(*messenger.sessions_),
        message_(message),
        binding_(binding),
        options_(options),
        signal_(signal) {}

  // `known` is the peer whose sessions to try. Without one, the message must start a session.
  Result<Unwrapped> run(const PeerId* known, KeyUse use) {
    TRY(known != nullptr ? load_known_sender(*known) : load_new_sender());
    session::FrameOutcome frame = TRY(receive());
    if (auto* missing = std::get_if<session::MissingKey>(&frame)) {
      const bool may_repair = signal_ == nullptr || known == nullptr || serves(*signal_, *known);
      return without_key(std::move(missing->cause), may_repair);
    }

    auto& delivery = std::get<session::Delivery>(frame);
    if (signal_ == nullptr) TRY(check_age(delivery));
    siblings::Statements statements;
    if (delivery.statements) statements = TRY(take_statements(*delivery.statements));
    Unwrapped result = TRY(admit(delivery.confirmed));
    result.statements = std::move(statements);
    if (use == KeyUse::spend) {
      stored_.last_message = directory_.now();
      TRY(sessions_.note_opened(stored_, message_.bytes));
      TRY(save(std::move(delivery.prekey), options_.hold ? Loss::harmless : Loss::harmful));
      if (options_.hold)
        result.hold = TRY(messenger_.held_keys_.hold(message_.bytes, peer_.fingerprint, delivery));
    }
    result.sender = std::move(peer_);
    result.content = std::move(delivery.content);
    return result;
  }

  // For a message whose frame has opened in another peer's session.
  Result<> take_riders(const PeerId& known) {
    TRY(load_known_sender(known));
    TRY(receive());
    return save(std::nullopt, Loss::harmful);
  }

 private:
  Result<session::FrameOutcome> receive() {
    const session::Parties parties = messenger_.local_->parties_with(peer_.identity);
    session::Received received =
        TRY(std::move(stored_.link)
                .receive(parties, message_, binding_, invitation_ ? &*invitation_ : nullptr));
    stored_.link = std::move(received.link);
    return std::move(received.frame);
  }

  Result<> load_known_sender(const PeerId& id) {
    std::optional<Peer> stored = TRY(find_peer(id));
    if (!stored) return store::Records::missing();
    TRY(load_sender(std::move(*stored)));
    const session::Rider* opening = message_.opening();
    if (opening != nullptr && !stored_.link.knows(opening->session)) TRY(read_invitation(*opening));
    return {};
  }

  Result<> load_new_sender() {
    if (message_.opening() == nullptr) return session::unknown_session();
    Peer named = TRY(read_invitation(*message_.opening()));
    const PeerId id = signal_ == nullptr
                          ? named.fingerprint
                          : signal_->account.peer_id_at(signal_->device, named.fingerprint);
    if (id != named.fingerprint) named.claim = id;
    return load_sender(TRY(find_peer(id)).value_or(std::move(named)));
  }

  Result<std::optional<Peer>> find_peer(const PeerId& id) {
    std::optional<Peer> peer = TRY(directory_.find_held(id));
    is_held_ = peer.has_value();
    if (!peer) peer = TRY(directory_.find_claim(id));
    if (!peer) peer = TRY(directory_.find_stranger(id));
    return peer;
  }

  Result<> load_sender(Peer peer) {
    peer_ = std::move(peer);
    stored_ = TRY(sessions_.load(peer_.id()));
    if (!is_held_ && !peer_.claim && TRY(directory_.contact_of(peer_)) == nullptr) {
      peer_.contact = TRY(directory_.contact_for_card(peer_.identity.name));
    }
    return {};
  }

  // Gives the sender that the opening names.
  Result<Peer> read_invitation(const session::Rider& opening) {
    const sealing::OwnIdentity& self = messenger_.self();
    const OwnPrekeys& prekeys = messenger_.prekeys_;
    Invitation invitation = TRY(Invitation::read(self, TRY(prekeys.load()), opening));
    Peer named = Peer::of(invitation.initiator());
    if (named.fingerprint == self.fingerprint) return session::own_message();
    // An id that another peer's session has must not be taken over. That, and a replayed opening,
    // are passed over, since the frame and the other riders may still be good.
    if (TRY(sessions_.peer_of(opening.session))) return named;
    if (!invitation.prekey() || !TRY(prekeys.is_replay(*invitation.prekey(), opening.session))) {
      invitation_ = std::move(invitation);
    }
    return named;
  }

  // A key outlasts its date until the clock has been confirmed, but is not used meanwhile. The
  // Signal layer gets no second try at a message, and so does use it.
  Result<> check_age(const session::Delivery& delivery) const {
    Time expires = delivery.key_expires;
    if (!delivery.confirmed && invitation_ && invitation_->prekey()) {
      const session::Prekeys prekeys = TRY(messenger_.prekeys_.load());
      expires = std::min(expires, prekeys.find(*invitation_->prekey())->kept_until());
    }
    const Time today = directory_.now();
    if (today < expires) return {};
    return fail(
        delivery.confirmed ? Errc::out_of_step : Errc::unknown_prekey,
        "the message's key expired on " + day_of(expires) + ", and today is " + day_of(today),
        "if the clock is wrong, put it right and try again; otherwise ask for the message again");
  }

  // D4 and D5. In Signal the frame may be about to prove whose key this is, so hearing must wait.
  Result<siblings::Statements> take_statements(ByteView bytes) {
    siblings::Statements statements = TRY(siblings::Statements::parse(bytes));
    stored_.telling.note_acknowledged(message_.header.session, statements,
                                      TRY(directory_.own_roster()));
    if (signal_ != nullptr) return statements;
    stored_.telling.owe(
        TRY(contacts::apply_roster(directory_, messenger_.self(), peer_.fingerprint, statements)));
    // Its roster may have moved the sender to another contact.
    if (is_held_ && !statements.roster.empty())
      peer_ = TRY(directory_.find_held(peer_.fingerprint)).value();
    return {};
  }

  Result<Unwrapped> admit(bool confirmed) {
    Unwrapped result{.confirmed = confirmed};
    if (signal_ != nullptr) return result;

    // A session that began in Signal may be carried on by paste before its address has proved it.
    const std::optional<Peer> held =
        peer_.claim ? TRY(directory_.find_held(peer_.fingerprint)) : std::nullopt;
    const contacts::ContactRecord* contact = TRY(directory_.contact_of(held ? *held : peer_));
    Trust trust = contact == nullptr ? Trust::unknown : Trust::changed;
    if (contact != nullptr && (is_held_ || held)) {
      trust = contacts::trust_outside_signal(*contact, peer_.fingerprint);
    }
    // D5: whoever vouches for another person's key gets no credit for that person's words.
    const contacts::KeyFacts* facts =
        contact == nullptr ? nullptr : contact->lineage.find(peer_.fingerprint);
    const bool is_proved = confirmed && (facts == nullptr || !facts->is_unproved());
    if (!is_proved && (trust == Trust::pinned || trust == Trust::verified))
      trust = Trust::unconfirmed;
    TRY(check_sender(contact, trust));
    result.origin = {.trust = trust, .device = peer_.describe()};
    if (contact != nullptr) result.origin.sender = contact->name;
    return result;
  }

  Result<> check_sender(const contacts::ContactRecord* contact, Trust trust) {
    if (options_.from) {
      const contacts::ContactRecord* wanted = TRY(directory_.named(*options_.from));
      if (trust != Trust::pinned && trust != Trust::verified) return untrusted(trust);
      if (contact != wanted)
        return fail(Errc::untrusted_sender, "the message is from another contact");
    }
    if (options_.verified && trust != Trust::verified) return untrusted(trust);
    return {};
  }

  Result<Unwrapped> without_key(Error error, bool may_repair) {
    const std::optional<HeldKey> held = TRY(messenger_.held_keys_.find(message_.bytes));
    // A rider can name anyone's session, so a held key alone does not show whose message this is.
    const bool is_theirs = held && held->sender == peer_.fingerprint;
    if (!is_theirs && !TRY(sessions_.has_opened(stored_, message_.bytes))) {
      if (may_repair) TRY(save(std::nullopt, Loss::harmful));
      return std::unexpected(std::move(error));
    }
    if (held && options_.hold) return reopen(*held);
    return fail(Errc::already_opened, "the message has already been opened, and its key is gone");
  }

  Result<Unwrapped> reopen(const HeldKey& held) {
    const auto payload = TRY(session::Payload::decrypt(message_, held.key, binding_));
    Unwrapped result = TRY(admit(held.confirmed));
    result.sender = std::move(peer_);
    wire::Writer(result.content).bytes(payload.content());
    result.hold = held.ticket;
    messenger_.held_keys_.start_timer(held.ticket);
    return result;
  }

  Result<> save(std::optional<sealing::Prekey> new_prekey, Loss loss) {
    if (invitation_ && invitation_->prekey()) {
      TRY(messenger_.prekeys_.record_opening(*invitation_->prekey(), message_.opening()->session));
    }
    const bool newly_confirmed = !peer_.ever_confirmed && stored_.link.is_confirmed();
    TRY(sessions_.save(std::move(stored_), loss));
    if (!is_held_ && !peer_.claim) return directory_.save_stranger(peer_);

    if (!newly_confirmed && !new_prekey && (is_held_ || !invitation_)) return {};
    peer_.ever_confirmed = peer_.ever_confirmed || newly_confirmed;
    if (new_prekey) peer_.prekey = std::move(new_prekey);
    return directory_.save(peer_);
  }

  Messenger& messenger_;
  contacts::Directory& directory_;
  Sessions& sessions_;
  const session::Message& message_;
  const sealing::Binding& binding_;
  const OpenOptions& options_;
  const SignalSender* signal_;

  Peer peer_;
  bool is_held_ = false;
  StoredLink stored_;
  std::optional<Invitation> invitation_;
};

Result<Unwrapped> Messenger::unwrap(const session::Message& message,
                                    const sealing::Binding& binding, const OpenOptions& options,
                                    KeyUse use) {
  const std::vector<PeerId> known = TRY(known_senders(message));
  return Unwrapping(*this, message, binding, options, nullptr)
      .run(known.empty() ? nullptr : known.data(), use);
}

Result<Unwrapped> Messenger::unwrap_from(const SignalSender& sender,
                                         const session::Message& message,
                                         const sealing::Binding& binding, bool hold) {
  const OpenOptions options{.hold = hold};
  const auto attempt = [&](const PeerId* known) {
    return Unwrapping(*this, message, binding, options, &sender).run(known, KeyUse::spend);
  };
  const std::vector<PeerId> known = TRY(known_senders(message));
  const auto own =
      std::ranges::find_if(known, [&](const PeerId& peer) { return serves(sender, peer); });
  if (own == known.begin()) return attempt(known.empty() ? nullptr : known.data());

  // The session is one that began elsewhere. If its frame opens here, that is how a key moves.
  Result<Unwrapped> elsewhere = attempt(known.data());
  if (!elsewhere && records_repair(elsewhere.error()))
    return attempt(own == known.end() ? nullptr : &*own);

  // We never answer such a session at this address. So the reply to our own handshake, which rides
  // on it, must reach the address's sessions, or neither would ever be confirmed.
  if (elsewhere && !elsewhere->confirmed && own != known.end()) {
    const Result<> riders = Unwrapping(*this, message, binding, options, &sender).take_riders(*own);
    if (!riders && is_system_failure(riders.error())) return std::unexpected(riders.error());
  }
  return elsewhere;
}

Result<std::vector<PeerId>> Messenger::known_senders(const session::Message& message) const {
  std::vector<PeerId> peers;
  if (const auto peer = TRY(sessions_->peer_of(message.header.session))) peers.push_back(*peer);
  for (const session::Rider& rider : message.riders) {
    if (const auto peer = TRY(sessions_->peer_of(rider.session))) peers.push_back(*peer);
  }
  return peers;
}

bool records_repair(const Error& error) {
  return error.code == Errc::unknown_session || error.code == Errc::unknown_prekey ||
         error.code == Errc::out_of_step;
}

bool is_worth_keeping(const Error& error) {
  return records_repair(error) || error.code == Errc::untrusted_sender;
}

std::unexpected<Error> untrusted(Trust trust) {
  constexpr Errc code = Errc::untrusted_sender;
  switch (trust) {
    case Trust::anonymous:
      return fail(code, "the message is sealed, so anyone may have made it",
                  "ask the sender to wrap it");
    case Trust::unconfirmed:
      return fail(code, "this is a first message, which does not prove its sender",
                  "open it without insisting on the sender, and reply: their next one will");
    case Trust::pinned:
      return fail(code, "the sender has not been verified", "compare safety numbers");
    case Trust::changed:
      return fail(code, "the message is from a key that has not been accepted, or is retired");
    default:
      return fail(code, "the message is from someone who is not a contact");
  }
}

}  // namespace pqwrap::messaging
