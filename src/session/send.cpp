// M1 of docs/protocol.md.
#include <limits>

#include "seal/sealed.hpp"
#include "session/link.hpp"
#include "wire/writer.hpp"

namespace pqwrap::session {
namespace {

// Whether `session` adds a rider to a message whose frame is in `carrier`. Counts the turn.
bool takes_ride(Session& session, const Session& carrier) {
  if (auto* confirmed = std::get_if<Confirmed>(&session.stage)) {
    return std::exchange(confirmed->owes_ping, false) && &session != &carrier;
  }
  if (&session == &carrier) return true;
  const auto* initiating = std::get_if<Initiating>(&session.stage);
  return (initiating == nullptr || initiating->live) && session.rider_backoff.take_turn();
}

std::pair<RiderKind, ByteView> rider_of(const Session& session) {
  if (const auto* stage = std::get_if<Initiating>(&session.stage))
    return {RiderKind::opening, stage->opening};
  if (const auto* stage = std::get_if<Responding>(&session.stage))
    return {RiderKind::reply, stage->reply};
  return {RiderKind::ping, {}};
}

void write_rider(Bytes& message, const Session& session) {
  const auto [kind, body] = rider_of(session);
  wire::Writer writer(message);
  writer.u8(std::to_underlying(kind)).bytes(session.id).sized(body);
  writer.bytes(rider_tag(session.link_key, session.role, message));
}

}  // namespace

class Link::Sender {
 public:
  Sender(Link& link, const Parties& parties) : link_(link), parties_(parties) {}

  void drop_outdated_opening(const sealing::Prekey* peer_prekey) {
    Session* live = link_.live();
    if (live == nullptr || peer_prekey == nullptr || link_.is_confirmed()) return;
    auto& stage = std::get<Initiating>(live->stage);
    if (stage.prekey && stage.prekey->id == peer_prekey->id()) return;
    stage.live = false;
    link_.repair_ = true;
  }

  Result<> initiate_if_needed(const sealing::Prekey* peer_prekey) {
    const bool repair = std::exchange(link_.repair_, false);
    if (Session* live = link_.live()) {
      if (repair) live->rider_backoff = {};
      return {};
    }
    if (!repair && (link_.is_confirmed() || link_.newest_responding() != nullptr)) return {};
    // Beside a confirmed session an opening carries no content, and so needs no prekey.
    const sealing::Prekey* prekey = link_.is_confirmed() ? nullptr : peer_prekey;
    link_.sessions_.push_back(TRY(initiate(parties_, prekey, link_.next_rank())));
    link_.trim();
    return {};
  }

  Result<Session*> choose_carrier(ByteView content, Time now) {
    if (Session* current = link_.current()) return current;
    Session* live = link_.live();
    if (live != nullptr) {
      const auto& prekey = std::get<Initiating>(live->stage).prekey;
      if (prekey && now < prekey->expires) return live;
    }
    if (Session* responding = link_.newest_responding()) return responding;
    if (content.empty()) return live;
    return fail(Errc::card_expired, "the recipient's card has expired, and there is no session yet",
                "wrap an empty message and wait for the reply, or seal; before the first session, "
                "a newer card will do too");
  }

  Result<Bytes> write(Session& carrier, const Draft& draft) {
    if (carrier.ratchet.position().counter == std::numeric_limits<std::uint32_t>::max()) {
      return fail(Errc::too_large, "the session has sent all that it can without a reply",
                  "reset it");
    }
    std::vector<const Session*> riders;
    for (Session& session : link_.sessions_) {
      if (takes_ride(session, carrier)) riders.push_back(&session);
    }
    std::ranges::sort(riders, {}, &Session::id);

    const OutgoingFrame frame = carrier.next_frame(parties_, draft);
    Bytes message = frame.header.encode(riders.size());
    for (const Session* session : riders) write_rider(message, *session);
    encrypt_frame(message, frame.key, draft.binding, frame.extensions, draft.content,
                  parties_.random);
    return message;
  }

 private:
  Link& link_;
  const Parties& parties_;
};

Result<Sent> Link::send(const Parties& parties, const Draft& draft,
                        const sealing::Prekey* peer_prekey, Time now) && {
  TRY(sealing::check_one_shot_size(draft.content.size()));
  Sender sender(*this, parties);
  sender.drop_outdated_opening(peer_prekey);
  TRY(sender.initiate_if_needed(peer_prekey));
  Session* carrier = TRY(sender.choose_carrier(draft.content, now));
  Bytes message = TRY(sender.write(*carrier, draft));
  return Sent{.link = std::move(*this), .message = std::move(message)};
}

}  // namespace pqwrap::session
