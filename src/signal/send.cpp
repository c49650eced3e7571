// One copy of a message, on its way to one device.
#include "contacts/pinning.hpp"
#include "contacts/vouching.hpp"
#include "signal/content/rewrite.hpp"
#include "signal/counts.hpp"
#include "signal/evidence.hpp"
#include "signal/limits.hpp"
#include "signal/outgoing.hpp"
#include "signal/policy.hpp"
#include "signal/secrecy.hpp"

namespace pqwrap::signal {
namespace {

using contacts::KeyAtDevice;
using contacts::LayerPresence;

std::unexpected<Error> too_large() {
  return fail(Errc::too_large, "wrapped, the message would be more than Signal's server takes");
}

// A lost computer stays linked to Signal until its owner sees to that too.
bool is_revoked(const ContactRecord& account, const SignalDevice& device) {
  if (!device.key || device.layer == LayerPresence::gone) return false;
  const contacts::KeyTrust trust = account.trust_of(*device.key);
  return trust == contacts::KeyTrust::retired || trust == contacts::KeyTrust::ousted;
}

// A new registration at an old address may be any device, with or without the layer.
void note_registration(SignalDevice& device, std::uint32_t registration) {
  if (registration == 0) return;
  const std::uint32_t before = std::exchange(device.registration, registration);
  if (before == 0 || before == registration) return;
  if (device.key && device.layer == LayerPresence::present) device.layer = LayerPresence::doubted;
  device.has_our_card = false;
  device.card_backoff = {};
}

// Gathers the facts, lets dispatch() decide, and builds the copy.
class Sender {
 public:
  Sender(messaging::Messenger& messenger, const OutgoingMessage& message, Mode mode,
         const Route& route)
      : messenger_(messenger),
        message_(message),
        exchange_(message.exchange),
        content_(message.exchange.content()),
        device_(message.exchange.device()),
        mode_(mode),
        route_(route) {}

  Result<Report> run() {
    note_registration(device_, route_.registration);
    TRY(gather());
    const Dispatch decision = dispatch(copy_);
    // A device that has shown a key takes stock without a card to mean that we have lost the layer.
    const bool is_framed = decision == Dispatch::wrap || decision == Dispatch::wrap_beside_stock;
    const bool turn = !device_.has_our_card && device_.card_backoff.take_turn();
    const bool has_layer = device_.waiting || (device_.key && device_.layer != LayerPresence::gone);
    report_ = {.kind = content_.kind,
               .card = turn || copy_.invitation || (has_layer && !is_framed)};
    TRY(compose(decision));
    return std::move(report_);
  }

 private:
  Result<> gather() {
    Directory& directory = exchange_.directory();
    const ContactRecord& account = exchange_.account();
    key_ = TRY(key_at(directory, account, device_));
    const bool is_text = is_private(content_.kind);
    if (is_text && account.lineage.is_disputed()) return contacts::disputed();
    copy_ = {.kind = content_.kind,
             .device = trust_of(device_, key_, mode()),
             // Only a key that the user can accept or remove may stop what they write.
             .key_changed = key_ && device_.waiting &&
                            (!is_text || TRY(awaits_user(directory, account, device_))),
             .key_revoked = is_revoked(account, device_),
             .layer_doubted = device_.layer == LayerPresence::doubted && can_carry_additions(),
             .required = message_.required,
             .invitation = is_invitation(content_)};
    if (!is_text || !copy_.required || may_read(copy_.device, true)) return {};
    copy_.nobody_reads = !exchange_.conversation().is_group && !account.is_own;
    for (const SignalDevice& other : account.devices) {
      if (!copy_.nobody_reads) break;
      copy_.nobody_reads =
          !may_read(trust_of(other, TRY(key_at(directory, account, other)), mode_), true);
    }
    return {};
  }

  [[nodiscard]] DeviceTrust trust_of(const SignalDevice& device,
                                     const std::optional<KeyAtDevice>& key, Mode mode) const {
    const DeviceTrust trust = trust_in(device, key, mode);
    const bool falls_short = message_.needs_approved_key && key &&
                             !is_approved(exchange_.account().trust_of(key->peer.fingerprint));
    return falls_short ? std::min(trust, DeviceTrust::unvetted) : trust;
  }

  // Signal drops a typing indicator for a device that is offline. In a session, each would leave a
  // skipped key there. A stock one would look as if we had lost the layer.
  [[nodiscard]] Mode mode() const { return is_typing_indicator(content_) ? Mode::seal : mode_; }

  // Behind malformed Content, a field of ours could be read as part of it.
  [[nodiscard]] bool can_carry_additions() const {
    return content_.regular && message_.original.padding > 0;
  }
  [[nodiscard]] Bytes stock_content() const {
    return {content_.encoded.begin(), content_.encoded.end()};
  }

  Result<> compose(Dispatch decision) {
    switch (decision) {
      case Dispatch::wrap:
        report_.outcome = Outcome::wrapped;
        return wrap(with_notice(content_, texts::notice, Keep::edit));
      case Dispatch::wrap_beside_stock:
        return content_.encoded.size() < limits::signal_content / 3 ? wrap(stock_content())
                                                                    : send_stock();
      case Dispatch::stock:
        return send_stock();
      case Dispatch::withhold:
        return withhold(texts::withheld);
      case Dispatch::invite:
        return withhold(texts::invitation);
      case Dispatch::refuse_no_card:
        return no_reader();
      case Dispatch::refuse_changed_key:
        break;
    }
    return fail(Errc::identity_changed, "a device's key has changed, so nothing is sent to it",
                "compare safety numbers, then accept the new key or remove it");
  }

  [[nodiscard]] std::unexpected<Error> no_reader() const {
    if (std::ranges::contains(exchange_.account().devices, LayerPresence::gone,
                              &SignalDevice::layer)) {
      return fail(Errc::no_card,
                  "the policy is require, and that contact's device no longer seems to have pqwrap",
                  "ask them to put it back, then send the text /pqwrap");
    }
    return fail(Errc::no_card, "the policy is require, and no device of that contact's has pqwrap",
                "send the text /pqwrap to invite them, or accept a device that waits");
  }

  Result<> send_stock() {
    report_.card = report_.card && can_carry_additions();
    if (report_.card) TRY(assemble(stock_content(), {.handshake = TRY(ask_for_proof())}));
    if (report_.card) return {};
    report_.content = message_.rewritten ? std::optional(pad(message_.original)) : std::nullopt;
    return {};
  }

  Result<> withhold(std::string_view text) {
    report_.outcome = Outcome::withheld;
    return assemble(with_notice(content_, text, Keep::companions),
                    {.handshake = TRY(ask_for_proof())});
  }

  [[nodiscard]] Result<sealing::Binding> binding() const {
    return sealing::Binding::for_message(context_for(route_.local, route_.remote));
  }

  // An empty wrapped message, whose answer proves the key at this address. It shows that we know
  // the key from elsewhere, so it goes only with what the user has written.
  Result<Bytes> ask_for_proof() {
    if (copy_.device != DeviceTrust::unproved || !key_ || !is_private(copy_.kind)) return Bytes();
    Result<Bytes> handshake = messenger_.wrap(key_->peer, {}, TRY(binding()));
    return !handshake && handshake.error().code == Errc::card_expired ? Bytes()
                                                                      : std::move(handshake);
  }

  Result<FrameHeader> next_header() {
    const bool kept_inside = copy_.required && is_private(copy_.kind);
    // A peer that uses sessions would not take a sealed frame's word for it.
    StatedPolicy policy = mode() == mode_ ? TRY(exchange_.stated_policy()) : StatedPolicy::unstated;
    // The reader must not quote an old message outside, just because our policy has changed since.
    if (kept_inside && policy == StatedPolicy::automatic &&
        !exchange_.conversation().policy.is_bound()) {
      policy = StatedPolicy::require;
    }
    const contacts::Timestamp now = contacts::timestamp_of(exchange_.directory().instant());
    device_.last_stamp = next_stamp(device_.last_stamp, now, kept_inside);
    return FrameHeader{.policy = policy, .stamp = device_.last_stamp};
  }

  // A peer that uses sessions lifts our `require` only on a frame that proves us.
  Result<bool> needs_session(const contacts::Peer& peer, StatedPolicy policy) {
    if (mode() == Mode::session) return true;
    const bool was_required = !exchange_.conversation().policy.times.past.empty() ||
                              !TRY(exchange_.directory().settings())->default_times.past.empty();
    if (policy != StatedPolicy::automatic || !was_required) return false;
    // A session that began before this address had a claim is kept under the key itself.
    const bool is_held = exchange_.account().key(peer.fingerprint).held;
    return TRY(messenger_.has_sessions(peer.id())) ||
           (is_held && TRY(messenger_.has_sessions(peer.fingerprint)));
  }

  Result<> wrap(Bytes outside) {
    const Unpadded& original = message_.original;
    if (original.content.size() + original.padding > limits::signal_content) return too_large();
    const FrameHeader header = TRY(next_header());
    const crypto::SecretBytes plaintext = encode_payload({.header = header, .original = original});
    const sealing::Binding bound = TRY(binding());
    const contacts::Peer& peer = key_.value().peer;

    Bytes handshake;
    Result<Bytes> frame = TRY(needs_session(peer, header.policy))
                              ? messenger_.wrap(peer, plaintext, bound)
                              : messenger_.seal(peer, plaintext, bound);
    if (!frame && frame.error().code == Errc::card_expired) {
      if (copy_.required && is_private(copy_.kind) && !copy_.invitation) {
        return fail(Errc::card_expired,
                    "that contact's card has expired, and there is no session" +
                        messaging::card_dates(peer, exchange_.directory().now()),
                    "send the text /pqwrap, and wait until it has been delivered");
      }
      handshake = TRY(messenger_.wrap(peer, {}, bound));
      frame = messenger_.seal(peer, plaintext, bound);
      report_.card = true;
    }
    if (!frame) return std::unexpected(std::move(frame).error());

    report_.trust = key_.value().trust;
    TRY(assemble(std::move(outside), {.frame = *frame, .handshake = handshake}));
    return report_.content.value().size() > limits::signal_content ? too_large() : Result<>();
  }

  // Our card stays behind rather than push a message over the server's limit.
  Result<> assemble(Bytes outside, const Additions& additions) {
    outside = with_additions(std::move(outside), additions);
    if (report_.card) {
      const Bytes card = TRY(messenger_.prekeys().card()).encode();
      report_.content = pad(with_additions(outside, {.card = card}));
      report_.card = report_.content->size() <= limits::signal_content;
      if (report_.card) return {};
      device_.card_backoff = {};
    }
    report_.content = pad(std::move(outside));
    return {};
  }

  messaging::Messenger& messenger_;
  const OutgoingMessage& message_;
  Exchange& exchange_;
  const Content& content_;
  SignalDevice& device_;
  Mode mode_;
  const Route& route_;

  std::optional<KeyAtDevice> key_;
  OutgoingCopy copy_;
  Report report_;
};

// Notes a copy of something that the user wrote.
Result<> note_sent(const OutgoingMessage& message, const Report& report, Ledger& ledger) {
  Exchange& exchange = message.exchange;
  const Content& content = exchange.content();
  if (message.required || report.outcome == Outcome::stock) {
    TRY(note_attachments(ledger, content, message.required ? Side::inside : Side::outside,
                         contacts::EntrySource::ourselves));
  }
  exchange.statistics().last_message = exchange.directory().now();
  count_copy(exchange, report.outcome);

  ContactRecord& account = exchange.account();
  ContactRecord& conversation = exchange.conversation();
  if (account.is_own) return {};
  account.invited = account.invited || is_invitation(content);
  if (conversation.is_group) {
    conversation.group.latest_sent = std::max(conversation.group.latest_sent, content.timestamp);
    if (!message.required) conversation.must_announce_end_of_require = false;
    if (report.trust)
      conversation.latest_wrapped = std::max(conversation.latest_wrapped, content.timestamp);
    TRY(exchange.directory().note_member(conversation, account, Direction::sent));
  }
  return {};
}

}  // namespace

// Sealing needs no proof: it spends no session's keys, and only the key's owner can open it.
DeviceTrust trust_in(const SignalDevice& device, const std::optional<KeyAtDevice>& key, Mode mode) {
  if (!key || device.layer == LayerPresence::gone) return DeviceTrust::none;
  if (key->needs_proof && mode == Mode::session) return DeviceTrust::unproved;
  return key->trust == Trust::changed ? DeviceTrust::unvetted : DeviceTrust::trusted;
}

Result<Report> send(Device& device, Mode mode, const Route& route, ByteView padded,
                    const Host& host) {
  const auto work = [&](device::Transaction& transaction,
                        const OutgoingMessage& message) -> Result<Report> {
    const Content& content = message.exchange.content();
    ContactRecord& conversation = message.exchange.conversation();
    if (conversation.is_group && message.required) conversation.must_announce_end_of_require = true;
    if (!is_private(content.kind)) return Sender(transaction.messenger, message, mode, route).run();
    TRY(note_written(message, transaction.ledger, transaction.timelines));
    Report report = TRY(Sender(transaction.messenger, message, mode, route).run());
    TRY(check_attachments(transaction.ledger, content,
                          message.required ? Side::inside : Side::outside));
    TRY(note_sent(message, report, transaction.ledger));
    TRY(log_sent_copy(message, report.outcome));
    return report;
  };
  return send_or_refuse(device, host, &route, padded, work);
}

Result<> retract(Device& device, const Route& route, ByteView padded, Outcome outcome) {
  return device::Core::of(device)->write_later([&](device::Transaction& transaction) -> Result<> {
    if (TRY(transaction.directory.find_at(route.remote.account)) == nullptr) return {};
    const Content content = read_content(unpad(padded).content);
    const Host no_facts;
    Exchange exchange =
        TRY(Exchange::of(transaction.directory, no_facts, Direction::sent, &route.remote, content));
    exchange.device().card_backoff = {};
    if (is_private(content.kind)) uncount_copy(exchange, outcome);
    return {};
  });
}

}  // namespace pqwrap::signal
