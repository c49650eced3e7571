#include "device/core.hpp"
#include "device/directory.hpp"
#include "device/held.hpp"
#include "device/own_prekeys.hpp"
#include "device/strangers.hpp"
#include "device/wrapping.hpp"

namespace pqwrap::device {
namespace {

using session::Invitation;

// Finds the sender, lets the link open the message, checks trust, and only then writes.
class Unwrapping {
 public:
  Unwrapping(Transaction& transaction, const session::Message& message,
             const sealing::Binding& binding, const OpenOptions& options)
      : transaction_(transaction), message_(message), binding_(binding), options_(options) {}

  Result<Unwrapped> run(Mode mode) {
    TRY(find_sender());
    const Core& core = transaction_.core();
    const session::Parties parties{
        .self = core.self(), .peer = peer_.identity, .random = core.environment().random};
    session::Received received =
        TRY(std::move(conversation_.link)
                .receive(parties, message_, binding_, invitation_ ? &*invitation_ : nullptr));
    conversation_.link = std::move(received.link);
    if (!received.delivery) return without_key(std::move(received.delivery.error()));

    session::Delivery& delivery = *received.delivery;
    Unwrapped result = TRY(admit(delivery.confirmed));
    if (mode == Mode::spend) {
      conversation_.last_message = transaction_.now();
      TRY(conversation_.note_opened(transaction_, message_.bytes));
      TRY(save(std::move(delivery.prekey)));
      if (options_.hold) result.hold = TRY(hold(transaction_, message_.bytes, delivery));
    }
    result.content = std::move(delivery.content);
    return result;
  }

 private:
  Result<> find_sender() {
    const session::Rider* opening = message_.opening();
    if (const auto known = TRY(known_sender(transaction_, message_))) {
      TRY(load_sender(*known));
      if (opening != nullptr && !conversation_.link.knows(opening->session))
        TRY(read_invitation(*opening));
      return {};
    }
    if (opening == nullptr) return session::unknown_session();
    peer_ = TRY(read_invitation(*opening));
    return load_sender(peer_.fingerprint);
  }

  // Gives the sender that the opening claims.
  Result<Peer> read_invitation(const session::Rider& opening) {
    const sealing::OwnIdentity& self = transaction_.core().self();
    const session::Prekeys prekeys = TRY(load_prekeys(transaction_));
    Invitation invitation = TRY(Invitation::read(self, prekeys, opening));
    Peer claimed = Peer::of(invitation.initiator());
    if (claimed.fingerprint == self.fingerprint) return session::own_message();
    // An id that another peer's session has must not be taken over.
    if (TRY(Conversation::peer_of(transaction_, opening.session))) return sealing::not_authentic();
    // A replayed opening is passed over, since the other riders may still repair the session.
    if (!invitation.prekey() ||
        !TRY(is_replay(transaction_, *invitation.prekey(), opening.session))) {
      invitation_ = std::move(invitation);
    }
    return claimed;
  }

  Result<> load_sender(Fingerprint fingerprint) {
    conversation_ = TRY(Conversation::load(transaction_, fingerprint));
    std::optional<Peer> stored = TRY(find_pinned(transaction_, fingerprint));
    is_pinned_ = stored.has_value();
    if (!stored) stored = TRY(transaction_.find<Peer>(Table::strangers, fingerprint));
    if (stored) peer_ = std::move(*stored);
    if (!is_pinned_ && !TRY(contact_name_of(transaction_, peer_))) {
      peer_.contact = TRY(claimed_contact(transaction_, peer_.identity.name));
    }
    return {};
  }

  Result<Unwrapped> admit(bool confirmed) {
    Trust trust = TRY(trust_in(transaction_, peer_));
    if (!confirmed && (trust == Trust::pinned || trust == Trust::verified))
      trust = Trust::unconfirmed;
    if (options_.from) {
      const ContactRecord wanted = TRY(named_contact(transaction_, *options_.from));
      if (trust != Trust::pinned && trust != Trust::verified) return untrusted(trust);
      if (peer_.contact != wanted.id)
        return fail(Errc::untrusted_sender, "the message is from another contact");
    }
    if (options_.verified && trust != Trust::verified) return untrusted(trust);

    Unwrapped result{.origin = {.trust = trust, .device = peer_.describe()},
                     .sender = peer_.fingerprint,
                     .confirmed = confirmed};
    result.origin.sender = TRY(contact_name_of(transaction_, peer_));
    return result;
  }

  Result<Unwrapped> without_key(Error error) {
    if (!TRY(conversation_.has_opened(transaction_, message_.bytes))) {
      TRY(save(std::nullopt));
      transaction_.commit_despite_failure();
      return std::unexpected(std::move(error));
    }
    if (options_.hold) {
      if (const auto held = TRY(find_held(transaction_, message_.bytes))) return reopen(*held);
    }
    return fail(Errc::already_opened, "the message has already been opened, and its key is gone");
  }

  Result<Unwrapped> reopen(const HeldKey& held) {
    const auto payload = TRY(session::Payload::decrypt(message_, held.key, binding_));
    Unwrapped result = TRY(admit(held.confirmed));
    wire::Writer(result.content).bytes(payload.content());
    result.hold = held.ticket;
    result.reopened = true;
    return result;
  }

  Result<> save(std::optional<sealing::Prekey> new_prekey) {
    if (invitation_ && invitation_->prekey()) {
      TRY(record_opening(transaction_, *invitation_->prekey(), message_.opening()->session));
    }
    TRY(conversation_.save(transaction_));
    if (!is_pinned_) return save_stranger(transaction_, peer_);

    const bool newly_confirmed = !peer_.ever_confirmed && conversation_.link.is_confirmed();
    if (!newly_confirmed && !new_prekey) return {};
    peer_.ever_confirmed = true;
    if (new_prekey) peer_.prekey = std::move(new_prekey);
    return save_pinned(transaction_, peer_);
  }

  Transaction& transaction_;
  const session::Message& message_;
  const sealing::Binding& binding_;
  const OpenOptions& options_;

  Peer peer_;
  bool is_pinned_ = false;
  Conversation conversation_;
  std::optional<Invitation> invitation_;
};

}  // namespace

Result<Unwrapped> unwrap(Transaction& transaction, const session::Message& message,
                         const sealing::Binding& binding, const OpenOptions& options, Mode mode) {
  return Unwrapping(transaction, message, binding, options).run(mode);
}

Result<std::optional<Fingerprint>> known_sender(const Transaction& transaction,
                                                const session::Message& message) {
  if (auto peer = TRY(Conversation::peer_of(transaction, message.header.session))) return peer;
  for (const session::Rider& rider : message.riders) {
    if (auto peer = TRY(Conversation::peer_of(transaction, rider.session))) return peer;
  }
  return std::nullopt;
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
      return fail(code, "the message is from a new key that has not been accepted");
    default:
      return fail(code, "the message is from someone who is not a contact");
  }
}

}  // namespace pqwrap::device
