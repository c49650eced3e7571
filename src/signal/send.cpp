// One copy of a message, on its way to one device.
#include "device/core.hpp"
#include "device/own_prekeys.hpp"
#include "device/wrapping.hpp"
#include "seal/sealed.hpp"
#include "signal/ledger.hpp"
#include "signal/limits.hpp"
#include "signal/pinning.hpp"
#include "signal/rewrite.hpp"

namespace pqwrap::signal {
namespace {

std::uint64_t& count_of(Copies& copies, Outcome outcome) {
  if (outcome == Outcome::wrapped) return copies.wrapped;
  return outcome == Outcome::withheld ? copies.withheld : copies.stock;
}

bool is_own(const Route& route) { return route.local.account == route.remote.account; }

std::unexpected<Error> too_large() {
  return fail(Errc::too_large, "wrapped, the message would be more than Signal's server takes");
}

class Sender {
 public:
  Sender(Scope scope, Mode mode, const Route& route, const Unpadded& original,
         const Content& content)
      : scope_(std::move(scope)),
        mode_(mode),
        route_(route),
        original_(original),
        content_(content) {}

  Result<Report> run() {
    const Sending copy = TRY(gather());
    const Dispatch decision = dispatch(copy);
    if (decision == Dispatch::no_card) {
      return fail(Errc::no_card,
                  "the policy is require, and no device of that contact's has pqwrap",
                  "send the text /pqwrap to invite them, or accept a device that waits");
    }
    if (decision == Dispatch::identity_changed) {
      return fail(Errc::identity_changed, "a device's key has changed, so nothing is sent to it",
                  "compare safety numbers, then accept the new key or remove it");
    }
    TRY(check_attachments(scope_.transaction(), content_,
                          copy.required ? Side::inside : Side::outside));
    TRY(compose(decision, copy));
    TRY(record(copy.required));
    TRY(scope_.save());
    return std::move(report_);
  }

 private:
  Result<Sending> gather() {
    placed_ = TRY(key_at(scope_.transaction(), scope_.contact(), scope_.endpoint()));
    Sending copy{.kind = content_.kind,
                 .footing = placed_.footing,
                 .changed = placed_.peer && scope_.endpoint().waiting};
    // Sync messages that name no conversation are frequent, and finding its policy takes a search.
    if (!is_private(copy.kind) && scope_.place() == Place::unnamed) return copy;
    copy.required = TRY(scope_.required()) || TRY(was_sent_inside(scope_, content_));
    copy.invitation = is_invitation(content_);
    if (copy.required && !counts(copy.footing, true)) copy.unreachable = TRY(is_unreachable());
    return copy;
  }

  Result<bool> is_unreachable() {
    if (scope_.place() == Place::group || scope_.is_own()) return false;
    for (const Endpoint& endpoint : scope_.contact().signal.endpoints) {
      const Placed placed = TRY(key_at(scope_.transaction(), scope_.contact(), endpoint));
      if (counts(placed.footing, true)) return false;
    }
    return true;
  }

  Result<> compose(Dispatch decision, const Sending& copy) {
    Endpoint& endpoint = scope_.endpoint();
    const bool turn = !endpoint.has_our_card && endpoint.card_backoff.take_turn();
    report_ = {.kind = content_.kind, .card = turn || copy.invitation};
    if (decision == Dispatch::wrap) return wrap(copy);
    if (decision == Dispatch::stock) {
      // A card behind malformed Content could be read as part of it.
      report_.card = report_.card && content_.regular && original_.padding > 0;
      if (!report_.card) return {};
      TRY(assemble({original_.content.begin(), original_.content.end()}, {}));
      if (!report_.card) report_.content.reset();
      return {};
    }
    report_.outcome = Outcome::withheld;
    const std::string_view text =
        decision == Dispatch::invite ? texts::invitation : texts::withheld;
    return assemble(with_notice(content_, text, Keep::companions), {});
  }

  Result<> wrap(const Sending& copy) {
    if (original_.content.size() + original_.padding > limits::signal_content) return too_large();
    Transaction& transaction = scope_.transaction();
    std::uint64_t& stamp = scope_.endpoint().last_stamp;
    stamp = std::max(stamp + 1, first_stamp_at(transaction.now()));
    const crypto::SecretBytes plaintext = encode_payload(
        {.statement = {.stance = TRY(scope_.stance()), .stamp = stamp}, .original = original_});
    const auto binding =
        TRY(sealing::Binding::for_message(context_for(route_.local, route_.remote)));
    const Peer& peer = placed_.peer.value();

    Bytes handshake;
    Result<Bytes> frame = mode_ == Mode::session
                              ? device::wrap_for(transaction, peer, plaintext, binding)
                              : seal_for(peer, plaintext, binding);
    if (!frame && frame.error().code == Errc::card_expired) {
      if (copy.required && is_private(copy.kind) && !copy.invitation) {
        return fail(Errc::card_expired, "that contact's card has expired, and there is no session",
                    "send the text /pqwrap, and wait until it has been delivered");
      }
      handshake = TRY(device::wrap_for(transaction, peer, {}, binding));
      frame = seal_for(peer, plaintext, binding);
      report_.card = true;
    }
    if (!frame) return std::unexpected(std::move(frame).error());

    report_.outcome = Outcome::wrapped;
    report_.trust = placed_.trust;
    Bytes outside = content_.kind == Kind::authored
                        ? with_notice(content_, texts::notice, Keep::edit)
                        : null_content();
    TRY(assemble(std::move(outside), {.frame = *frame, .handshake = handshake}));
    return report_.content.value().size() > limits::signal_content ? too_large() : Result<>();
  }

  Result<Bytes> seal_for(const Peer& peer, ByteView plaintext, const sealing::Binding& binding) {
    const auto addressee = TRY(scope_.transaction().core().addressee(peer));
    return sealing::seal_message(*addressee, plaintext, binding);
  }

  // Our card stays behind rather than push a message over the server's limit.
  Result<> assemble(Bytes outside, const Additions& additions) {
    outside = with_additions(std::move(outside), additions);
    if (report_.card) {
      const Bytes card = TRY(device::own_card(scope_.transaction())).encode();
      report_.content = pad(with_additions(outside, {.card = card}));
      report_.card = report_.content->size() <= limits::signal_content;
      if (report_.card) return {};
      scope_.endpoint().card_backoff = {};
    }
    report_.content = pad(std::move(outside));
    return {};
  }

  Result<> record(bool required) {
    if (!is_private(content_.kind)) return {};
    Transaction& transaction = scope_.transaction();
    if (required) {
      TRY(note_sent_inside(scope_, content_));
      TRY(note_attachments(transaction, content_, Side::inside, Direction::sent));
    } else if (report_.outcome == Outcome::stock) {
      TRY(note_attachments(transaction, content_, Side::outside, Direction::sent));
    }
    ContactRecord& conversation = scope_.conversation();
    conversation.last_message = transaction.now();
    ++count_of(conversation.signal.copies, report_.outcome);
    if (conversation.is_group && !scope_.is_own()) {
      std::uint64_t& latest = conversation.signal.latest_sent;
      latest = std::max(latest, content_.timestamp);
      note_member(conversation, scope_.contact(), Direction::sent);
    }
    return {};
  }

  Scope scope_;
  Mode mode_;
  const Route& route_;
  const Unpadded& original_;
  const Content& content_;
  Placed placed_;
  Report report_;
};

}  // namespace

Result<Report> send(Device& device, Mode mode, const Route& route, ByteView padded) {
  device::Core& core = *device::Core::of(device);
  core.expire_keys_in_passing();
  Kind kind = Kind::control;
  // A refusal is an error inside the transaction, so that it undoes the wrapping too.
  Result<Report> report = core.write([&](Transaction& transaction) -> Result<Report> {
    const Unpadded original = unpad(padded);
    const Content content = read_content(original.content);
    kind = content.kind;
    // Outsiders can make a client send receipts, but not write to them.
    const Record record = is_private(kind) ? Record::always : Record::if_room;
    Scope scope = TRY(Scope::with(transaction, route.remote, is_own(route), record));
    TRY(scope.enter(content, record));
    return Sender(std::move(scope), mode, route, original, content).run();
  });
  return as_report(std::move(report), kind);
}

Result<> retract(Device& device, const Route& route, ByteView padded, Outcome outcome) {
  return device::Core::of(device)->write([&](Transaction& transaction) -> Result<> {
    const Content content = read_content(unpad(padded).content);
    Scope scope = TRY(Scope::with(transaction, route.remote, is_own(route), Record::never));
    TRY(scope.enter(content, Record::never));
    scope.endpoint().card_backoff = {};
    std::uint64_t& count = count_of(scope.conversation().signal.copies, outcome);
    if (is_private(content.kind) && count > 0) --count;
    return scope.save();
  });
}

}  // namespace pqwrap::signal
