#include "session/session.hpp"

namespace pqwrap::session {
namespace {

// P1: says whether the frame is to carry our prekey, and notes that it has.
bool announce(Announcements& state, const sealing::PrekeyId& id, std::uint32_t epoch) {
  if (state.peer_has == id || (state.last_sent == id && state.last_sent_epoch == epoch))
    return false;
  state.last_sent = id;
  state.last_sent_epoch = epoch;
  return true;
}

Result<sealing::Prekey> parse_prekey(ByteView value, Kem kem) {
  wire::Reader reader(value, "the message's prekey");
  sealing::Prekey prekey = TRY(sealing::Prekey::read(reader, kem));
  TRY(reader.finish());
  return prekey;
}

Result<sealing::PrekeyId> parse_prekey_id(ByteView value) {
  wire::Reader reader(value, "the message's prekey id");
  const sealing::PrekeyId id = TRY(reader.array<8>());
  TRY(reader.finish());
  return id;
}

}  // namespace

OutgoingFrame Session::next_frame(const Parties& parties, const Draft& draft) {
  Extensions extensions;
  Bytes beat;
  ratchet.add_beat(parties, draft.rekey_interval, beat, extensions);

  Bytes prekey;
  if (is<Confirmed>() &&
      announce(announcements, draft.our_prekey.id, ratchet.position().epoch.number)) {
    prekey = draft.our_prekey.public_half(parties.our_kem()).encode();
    extensions.prekey = prekey;
  }
  const auto acknowledged = std::exchange(announcements.to_acknowledge, std::nullopt);
  if (acknowledged) extensions.acknowledged = *acknowledged;

  const bool proves_sender = ratchet.position().epoch.number != 0;
  const Bytes statements = proves_sender && draft.statements ? draft.statements(id) : Bytes();
  if (!statements.empty()) extensions.statements = statements;

  OutgoingFrame frame{.extensions = extensions.encode()};
  frame.header = {.session = id,
                  .sender = role,
                  .has_extensions = !frame.extensions.empty(),
                  .position = ratchet.position(),
                  .previous = ratchet.previous()};
  frame.key = ratchet.take_key();
  return frame;
}

Result<VerifiedFrame> Session::verify(const Parties& parties, const Message& message,
                                      const sealing::Binding& binding) const {
  std::optional<Inbox::Lookup> lookup = inbox.find(message.header.position);
  if (!lookup) return no_key(message.header);
  Payload payload = TRY(Payload::decrypt(message, lookup->key, binding));
  VerifiedFrame frame(std::move(payload), std::move(*lookup));

  const std::uint32_t epoch = message.header.position.epoch.number;
  if (epoch == 0) {
    if (!first_content_allowed && !frame.content().empty()) {
      return fail(Errc::malformed, "a first message that names no prekey carries content");
    }
    return frame;
  }
  const Extensions& extensions = frame.payload_.extensions();
  frame.next_ = TRY(ratchet.plan(parties, role, epoch, extensions));
  frame.statements_ = extensions.statements;
  // A late frame may tell of a prekey that a later one has replaced.
  if (frame.lookup_.chain_after) {
    if (extensions.prekey) frame.prekey_ = TRY(parse_prekey(*extensions.prekey, parties.peer.kem));
    if (extensions.acknowledged)
      frame.acknowledged_ = TRY(parse_prekey_id(*extensions.acknowledged));
  }
  return frame;
}

void Session::commit(const Header& header, VerifiedFrame frame) {
  inbox.spend(header, std::move(frame.lookup_));
  const EpochId epoch = ratchet.position().epoch;
  if (auto upcoming = ratchet.commit(header.position.epoch.number, std::move(frame.next_))) {
    inbox.expect(std::move(*upcoming));
  }
  if (ratchet.position().epoch != epoch) ages.epoch_since = undated;
  if (frame.acknowledged_) announcements.peer_has = frame.acknowledged_;
}

std::unexpected<Error> Session::no_key(const Header& header) const {
  if (is<Responding>() && header.position.epoch.number == 0 && !inbox.has_current()) {
    return fail(Errc::unknown_prekey,
                "the message was made from a card whose prekey this device no longer has",
                "write to the sender, which repairs the session, and ask for it again");
  }
  return fail(Errc::out_of_step,
              "the message's key is spent or out of reach: it is very old, or one side's state was "
              "rolled back",
              "write to the sender, which repairs the session, and ask for it again");
}

}  // namespace pqwrap::session
