// M2 of docs/protocol.md.
#include "session/link.hpp"
#include "wire/writer.hpp"

namespace pqwrap::session {

class Link::Receiver {
 public:
  Receiver(Link& link, const Parties& parties) : link_(link), parties_(parties) {}

  Result<> take_invitation(const Invitation& invitation) {
    if (invitation.initiator().fingerprint() != parties_.peer.fingerprint()) {
      return fail(Errc::authentication_failed, "the message's parts are from different senders");
    }
    // With two openings and nothing confirmed, only one of our own is sure to reach the peer.
    if (link_.newest_responding() != nullptr && !link_.is_confirmed()) link_.repair_ = true;
    link_.sessions_.push_back(TRY(invitation.respond(parties_, link_.next_rank())));
    progressed_ = true;
    return {};
  }

  Result<> take_rider(const Rider& rider) {
    Session* session = link_.find(rider.session);
    if (session == nullptr) return {};
    switch (rider.kind) {
      case RiderKind::opening:
        if (session->is<Responding>()) session->rider_backoff = {};
        if (session->is<Confirmed>()) used_by_peer_.push_back(session->id);
        return {};
      case RiderKind::reply:
        return take_reply_rider(*session, rider);
      case RiderKind::ping:
        take_ping(*session, rider);
        return {};
    }
    return {};
  }

  // An error rejects the message.
  Result<FrameOutcome> take_frame(const Message& message, const sealing::Binding& binding) {
    const Header& header = message.header;
    Session* session = link_.find(header.session);
    if (session == nullptr) return lacks_session(header);
    if (header.sender == session->role) return own_message();

    Result<VerifiedFrame> frame = session->verify(parties_, message, binding);
    if (frame) return deliver(*session, message, std::move(*frame));
    const Errc code = frame.error().code;
    if (code == Errc::out_of_step) note_out_of_step(*session);
    if (code == Errc::out_of_step || code == Errc::unknown_prekey) return MissingKey{frame.error()};
    return std::unexpected(frame.error());
  }

  void finish() {
    link_.trim();
    for (const SessionId& id : used_by_peer_) {
      Session* session = link_.find(id);
      if (session != nullptr && session->is<Confirmed>() && session != link_.current())
        session->stage = Confirmed{.owes_ping = true};
    }
  }

 private:
  // S2. The first reply confirms a session that we started, and later ones change nothing.
  Result<> take_reply_rider(Session& session, const Rider& rider) {
    if (session.is<Initiating>()) {
      session = TRY(take_reply(parties_.self, session, rider));
      note_confirmation();
      progressed_ = true;
    }
    used_by_peer_.push_back(session.id);
    return {};
  }

  // A wrong tag may be honest: after a rollback we can hold another reply than the peer took. The
  // frame's own tag still covers the ping.
  void take_ping(Session& session, const Rider& rider) {
    pinged_ = true;
    // The peer can have confirmed our live session only if we have been rolled back.
    if (&session == link_.live()) give_up(session);
    if (session.is<Responding>() && verify_rider(session.link_key, Role::initiator, rider))
      confirm(session);
  }

  // S3. A responder confirms a session once the initiator has used the reply's keys.
  void confirm(Session& session) {
    if (!session.is<Responding>()) return;
    session.stage = Confirmed{};
    session.ages.peer_confirmed = true;
    note_confirmation();
  }

  void note_confirmation() {
    if (Session* live = link_.live()) std::get<Initiating>(live->stage).live = false;
    link_.repair_ = false;
  }

  Delivery deliver(Session& session, const Message& message, VerifiedFrame frame) {
    const Header& header = message.header;
    Delivery delivery{.prekey = frame.prekey(), .key = frame.key().clone()};
    delivery.key_expires =
        std::min(frame.skipped_since(), session.ages.superseded_since.value_or(undated)) +
        limits::old_key_life;
    wire::Writer(delivery.content).bytes(frame.content());
    if (const auto& said = frame.statements())
      delivery.statements.emplace(said->begin(), said->end());
    session.commit(header, std::move(frame));
    used_by_peer_.push_back(session.id);

    // Epoch 0 rests on our own keys alone, so a thief of those could write in it for anyone.
    delivery.confirmed = header.position.epoch.number != 0;
    if (delivery.confirmed) confirm(session);
    // A2. A responder puts its reply on every frame until it has confirmed the session.
    if (delivery.confirmed && !std::ranges::contains(message.riders, session.id, &Rider::session)) {
      session.ages.peer_confirmed = true;
    }
    // P2. Only the current session may replace the prekey, since an older one may be stale.
    if (&session != link_.current()) delivery.prekey.reset();
    if (delivery.prekey) session.announcements.to_acknowledge = delivery.prekey->id();
    return delivery;
  }

  MissingKey lacks_session(const Header& header) {
    if (!progressed_ && (pinged_ || link_.knows(header.session))) link_.repair_ = true;
    return {unknown_session().error()};
  }

  void note_out_of_step(Session& session) {
    if (session.is<Confirmed>() && &session != link_.current()) {
      used_by_peer_.push_back(session.id);
    } else {
      give_up(session);
    }
  }

  // Nothing authenticates the causes of this, so it only asks for a handshake and deletes no key.
  void give_up(Session& session) {
    if (auto* initiating = std::get_if<Initiating>(&session.stage)) initiating->live = false;
    link_.repair_ = true;
  }

  Link& link_;
  const Parties& parties_;
  std::vector<SessionId> used_by_peer_;
  bool pinged_ = false;
  bool progressed_ = false;  // This message's opening or reply has taken effect.
};

Result<Received> Link::receive(const Parties& parties, const Message& message,
                               const sealing::Binding& binding, const Invitation* invitation) && {
  Receiver receiver(*this, parties);
  for (const Rider& rider : message.riders) {
    const bool is_invitation = invitation != nullptr && rider.kind == RiderKind::opening;
    TRY(is_invitation ? receiver.take_invitation(*invitation) : receiver.take_rider(rider));
  }
  FrameOutcome frame = TRY(receiver.take_frame(message, binding));
  receiver.finish();
  return Received{.link = std::move(*this), .frame = std::move(frame)};
}

}  // namespace pqwrap::session
