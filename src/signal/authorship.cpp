#include "signal/authorship.hpp"

#include "contacts/names.hpp"
#include "contacts/pinning.hpp"
#include "contacts/vouching.hpp"
#include "signal/content/rewrite.hpp"

namespace pqwrap::signal {
namespace {

using contacts::LayerPresence;
using contacts::Membership;
using contacts::Peer;

// A frame that names its sender outweighs the card beside it, which anyone could have swapped.
std::optional<Peer> key_shown(const Arrival& arrival, const SignalDevice& device) {
  std::optional<Peer> shown;
  if (!arrival.card().empty()) {
    if (const auto card = sealing::Card::parse(arrival.card())) shown = Peer::of(*card);
  }
  const std::optional<NamedSender>& named = arrival.named_sender();
  if (!named || (shown && shown->fingerprint == named->peer.fingerprint)) return shown;
  return device.key == named->peer.fingerprint ? std::nullopt : std::optional(named->peer);
}

void note_layer(SignalDevice& device, const Arrival& arrival, const Content& content) {
  // A device with the layer that sends no frame that we can open may lack our card.
  device.has_our_card = arrival.frame().has_value();
  if (!arrival.frame() && (device.key || arrival.has_additions()) &&
      (device.layer != LayerPresence::gone || arrival.has_additions())) {
    device.card_backoff = {};
  }
  if (arrival.has_additions() || !device.key) {
    device.layer = LayerPresence::present;
  } else if (device.layer == LayerPresence::present) {
    device.layer = LayerPresence::doubted;
  } else if (content.is_receipt) {
    device.layer = LayerPresence::gone;
  }
}

// Whether a later card must wait as it does under `require`. Its sender can tell, so for a stranger
// that must not depend on the policy of a group or a number that it merely names.
Result<bool> new_card_must_wait(const Exchange& exchange) {
  const ContactRecord& account = exchange.account();
  if (!account.acquainted && !account.phone_identities.empty()) return true;
  return exchange.membership() != Membership::outsider && TRY(exchange.is_required());
}

// Who else has shown that key must not count, or a stranger could both tell and change the answer.
bool has_only_unproved_key(const ContactRecord& account) {
  if (account.keys.size() != 1 || account.ever_verified || account.inherits_verification)
    return false;
  const contacts::ContactKey& key = account.keys.front();
  return key.trust == contacts::KeyTrust::first_use && !key.proved_at;
}

Result<Authorship> judge_frame(const Exchange& exchange, const Frame& frame, Mode mode) {
  const ContactRecord& account = exchange.account();
  const SignalDevice& device = exchange.device();
  const bool confirmed = frame.sender && frame.sender->confirmed;
  Authorship author{.trust = frame.sender ? Trust::unknown : Trust::anonymous};
  if (!frame.sender) {
    author.key = device.waiting ? device.waiting : device.key;
  } else if (const auto& named = frame.sender->peer.fingerprint;
             device.key == named || device.waiting == named) {
    author.key = named;
    author.trust = Trust::changed;
  }
  author.is_authentic = author.key && (confirmed || mode == Mode::seal);
  if (!author.key || author.key != device.key || !is_pinned(account.trust_of(*author.key)))
    return author;

  const Trust trust = contacts::trust_in_signal(account, *author.key);
  if (frame.sender) author.trust = confirmed ? trust : Trust::unconfirmed;
  // Before Signal has shown which account is ours, one of its devices could pass for a contact.
  const bool may_speak = account.is_own || !exchange.content().is_sync;
  author.is_protected = author.is_authentic && trust != Trust::changed && may_speak;
  author.is_first_contact = frame.sender && may_speak && has_only_unproved_key(account);
  return author;
}

}  // namespace

Result<Authorship> identify_author(const Exchange& exchange, const Arrival& arrival,
                                   messaging::Messenger& messenger, Mode mode) {
  Directory& directory = exchange.directory();
  ContactRecord& account = exchange.account();
  SignalDevice& device = exchange.device();
  const std::optional<NamedSender>& named = arrival.named_sender();
  const bool proves = named && named->confirmed;
  const bool is_elsewhere = proves && TRY(belongs_elsewhere(directory, account, named->peer));
  if (!is_elsewhere) {
    const std::optional<Peer> shown = key_shown(arrival, device);
    if (shown && shown->fingerprint != messenger.self().fingerprint) {
      TRY(see_key(directory, account, device, *shown, TRY(new_card_must_wait(exchange))));
      if (account.is_own) TRY(follow_own_roster(directory, account));
    }
    if (proves) TRY(prove_key(directory, account, device, named->peer));
  }
  if (proves) TRY(messenger.apply_statements(named->peer.fingerprint, named->statements));
  note_layer(device, arrival, exchange.content());
  if (!arrival.frame()) return Authorship{};
  return is_elsewhere ? Authorship{.trust = Trust::unknown}
                      : judge_frame(exchange, *arrival.frame(), mode);
}

Result<bool> record_demand(const Exchange& exchange, const Arrival& arrival,
                           const Authorship& author) {
  if (!exchange.has_one_conversation()) return true;
  const ContactRecord& account = exchange.account();
  ContactRecord& conversation = exchange.conversation();
  contacts::Demand demand{
      .account = account.address,
      .device = exchange.device().number,
      .key = author.key,
      .stamp = arrival.header().stamp,
      .membership = account.is_own ? Membership::member : exchange.membership()};
  if (arrival.header().policy == StatedPolicy::automatic) {
    if (author.is_authentic) conversation.policy.lift_demand(demand, author.is_protected);
    return true;
  }

  // A device that nobody has accepted yet gets notices in place of frames.
  const contacts::Timestamp now = contacts::timestamp_of(exchange.directory().instant());
  if (!arrival.frame() && is_withheld_notice(exchange.content())) {
    demand.stamp = next_stamp(0, std::min(exchange.content().timestamp, now), false);
  } else if (arrival.header().policy != StatedPolicy::require) {
    return true;
  } else if (!author.is_authentic) {
    // A forger must not be able to date a demand so that it can never be lifted.
    demand.stamp = std::min(demand.stamp, next_stamp(0, now + 1, false) - 1);
  }
  if (!conversation.is_recorded() || !conversation.policy.add_demand(demand)) return false;
  // A contact's demand also binds content that names no conversation, and a stranger's does not.
  if (account.acquainted && demand.membership != Membership::outsider) {
    TRY(acquaint(exchange.directory(), conversation));
  } else if (&conversation == &account && exchange.is_accepted()) {
    conversation.policy.accepted_by_user = true;
  }
  return true;
}

}  // namespace pqwrap::signal
