#include "signal/evidence.hpp"

#include "contacts/address.hpp"
#include "contacts/limits.hpp"
#include "contacts/timeline.hpp"
#include "signal/content/rewrite.hpp"
#include "signal/signs.hpp"
#include "signal/view.hpp"

namespace pqwrap::signal {
namespace {

using contacts::account_tag;
using contacts::LayerPresence;
using contacts::Loss;
using contacts::RefusalEntry;
using contacts::SignLog;
using contacts::SignLogHead;
using contacts::Timestamp;

// Runs `change`, which returns a Result<>, on the head of the log at `address`.
template <class Edit>
Result<> edit_log(const Exchange& exchange, std::string_view address, const Edit& change,
                  Loss loss = Loss::harmless) {
  SignLog log = TRY(exchange.directory().sign_log(address));
  TRY(change(log.head()));
  return log.save(exchange.directory().instant(), loss);
}

void add_evidence(SignLogHead& log, std::string_view author, Timestamp message, Evidence evidence) {
  log.add({.author = account_tag(author),
           .timestamp = message,
           .evidence = std::to_underlying(evidence)});
}

// Whether the content is a message of one conversation that has a log. A story is not.
bool has_log(const Exchange& exchange) {
  return exchange.content().timestamp != 0 && exchange.has_one_conversation() &&
         exchange.conversation().is_recorded();
}

// Whether it goes to one of our own devices, about a conversation with others.
bool is_for_own_device(const Exchange& exchange) {
  return exchange.account().is_own && !exchange.conversation().is_own;
}

// Of a copy that we send. It then has no one recipient.
bool is_by_sender_key(const Exchange& exchange) { return exchange.account().address.empty(); }

Sign refusal_sign(const ContactRecord& recipient, Errc reason) {
  switch (reason) {
    case Errc::no_card:
      return Sign::no_reader;
    case Errc::identity_changed:
      return recipient.lineage.is_disputed() ? Sign::conflict : Sign::key_changed;
    case Errc::card_expired:
      return Sign::card_expired;
    case Errc::policy_refused:
      return Sign::attachment;
    case Errc::too_large:
      return Sign::too_large;
    default:
      return Sign::other_refusal;
  }
}

auto find_refusal(SignLogHead& log, const Exchange& exchange) {
  return std::ranges::find_if(log.refusals, [&](const RefusalEntry& refusal) {
    return refusal.timestamp == exchange.content().timestamp &&
           refusal.recipient == account_tag(exchange.account().address);
  });
}

// The copies for an account's devices leave together or not at all, so only a new attempt ends it.
void end_refusal_on_retry(SignLogHead& log, const Exchange& exchange) {
  if (is_by_sender_key(exchange)) {
    std::erase_if(log.refusals, [&](const RefusalEntry& refusal) {
      return refusal.timestamp == exchange.content().timestamp;
    });
  }
  const auto refusal = find_refusal(log, exchange);
  if (refusal == log.refusals.end()) return;
  const std::uint32_t device = exchange.device().number;
  if (std::ranges::contains(refusal->devices, device)) {
    log.refusals.erase(refusal);
  } else {
    refusal->devices.push_back(device);
  }
}

Result<std::vector<Evidence>> evidence_of_sent(const OutgoingMessage& message, Outcome outcome) {
  using enum Evidence;
  const Exchange& exchange = message.exchange;
  if (is_invitation(exchange.content())) return std::vector{invitation};
  // What our own devices get can speak against a message, but not for it.
  if (is_for_own_device(exchange)) {
    return message.required ? std::vector<Evidence>() : std::vector{stock_copy};
  }
  if (outcome == Outcome::withheld) {
    const bool is_left_out = exchange.conversation().is_group &&
                             !TRY(has_reader(exchange.directory(), exchange.account(), true));
    return is_left_out ? std::vector{notice, unread} : std::vector{notice};
  }
  if (message.required) return std::vector{inside};
  std::vector evidence{outcome == Outcome::wrapped ? wrapped : stock_copy};
  if (!is_by_sender_key(exchange) && exchange.device().layer != LayerPresence::present) {
    evidence.push_back(fallback);
  }
  return evidence;
}

Result<Evidence> evidence_of_received(const Exchange& exchange, const Arrival& arrival,
                                      const Report& report) {
  const Content& content = exchange.content();
  if (report.outcome == Outcome::unreadable) return Evidence::unreadable;
  if (report.outcome == Outcome::marked) {
    return arrival.frame() ? Evidence::unconfirmed : Evidence::unprotected;
  }
  if (content.changes.empty()) {
    if (!arrival.frame() && is_withheld_notice(content)) return Evidence::unreadable;
    if (says_only(content, texts::invite) || says_only(content, texts::invitation)) {
      return Evidence::invitation;
    }
  }
  if (!arrival.frame()) return Evidence::unprotected;
  if (report.trust != Trust::pinned && report.trust != Trust::verified) {
    return Evidence::unconfirmed;
  }
  if (arrival.header().kept_inside().value_or(false)) return Evidence::inside;
  // Our other Desktop wraps for us also what it has sent to its reader in stock.
  const bool went_stock = is_for_own_device(exchange) &&
                          !TRY(has_reader(exchange.directory(), exchange.conversation(), false));
  return went_stock ? Evidence::stock_copy : Evidence::wrapped;
}

// Whether a frame with the same timestamp could earn a better sign than this copy. Anyone can seal
// a frame, so among those there is none better.
bool could_be_outranked(Evidence evidence, const Report& report) {
  const bool is_sealed = report.trust == Trust::anonymous && report.outcome == Outcome::wrapped;
  return !is_sealed && evidence != Evidence::inside && evidence != Evidence::wrapped;
}

// Whether the conversation's log has a message with this one's author and timestamp, and does not
// yet call that unprotected.
Result<bool> could_borrow_sign(const Exchange& exchange) {
  const contacts::AccountTag author = contacts::account_tag(exchange.account().address);
  const contacts::SignLog log = TRY(exchange.directory().sign_log(exchange.conversation().address));
  unsigned known = 0;
  for (const contacts::SignEntry& entry : TRY(log.entries())) {
    if (entry.author == author && entry.timestamp == exchange.content().timestamp)
      known |= entry.evidence;
  }
  return known != 0 && (known & std::to_underlying(Evidence::unprotected)) == 0;
}

// A device that has the layer adds something to each receipt. This one has shown a key, and has
// not.
Result<> log_stock_receipt(const Exchange& exchange, const Arrival& arrival) {
  if (!arrival.is_pairwise() || arrival.has_additions() || !exchange.device().key) return {};
  std::vector<Timestamp> delivered = delivered_messages(exchange.content());
  delivered.resize(std::min(delivered.size(), limits::sign_page_entries));
  return edit_log(exchange, exchange.account().address, [&](SignLogHead& log) -> Result<> {
    for (const Timestamp each : delivered) add_evidence(log, our_author, each, Evidence::unread);
    return {};
  });
}

}  // namespace

Result<> log_sent_copy(const OutgoingMessage& message, Outcome outcome) {
  const Exchange& exchange = message.exchange;
  if (!has_log(exchange)) return {};
  return edit_log(exchange, exchange.conversation().address, [&](SignLogHead& log) -> Result<> {
    for (const Evidence evidence : TRY(evidence_of_sent(message, outcome))) {
      add_evidence(log, our_author, exchange.content().timestamp, evidence);
    }
    end_refusal_on_retry(log, exchange);
    return {};
  });
}

Result<> log_refusal(const Exchange& exchange, const Error& reason) {
  if (!has_log(exchange) || is_for_own_device(exchange)) return {};
  return edit_log(exchange, exchange.conversation().address, [&](SignLogHead& log) -> Result<> {
    if (const auto old = find_refusal(log, exchange); old != log.refusals.end()) {
      log.refusals.erase(old);
    }
    if (log.refusals.size() >= limits::sign_refusals) {
      // Other copies of that message may have been wrapped, and must not make it look sent.
      add_evidence(log, our_author, log.refusals.front().timestamp, Evidence::incomplete);
      log.refusals.erase(log.refusals.begin());
    }
    log.refusals.push_back(
        {.timestamp = exchange.content().timestamp,
         .recipient = account_tag(exchange.account().address),
         .reason = std::to_underlying(refusal_sign(exchange.account(), reason.code)),
         .devices = exchange.account().last_batch.devices});
    return {};
  });
}

Result<> log_arrival(const Exchange& exchange, const contacts::Timelines& timelines,
                     const Arrival& arrival, const Report& report) {
  const Content& content = exchange.content();
  if (content.is_receipt) return log_stock_receipt(exchange, arrival);
  if (!is_private(content.kind) || !content.data || report.outcome == Outcome::refused) return {};

  const ContactRecord& account = exchange.account();
  const bool is_placed = exchange.has_one_conversation() && exchange.conversation().is_recorded();
  const std::string_view address = is_placed ? exchange.conversation().address : any_conversation;
  const std::string_view author = account.is_own ? our_author : account.address;
  const Evidence evidence = TRY(evidence_of_received(exchange, arrival, report));
  // If this were lost, a later frame with the same timestamp would lend the message its sign.
  const bool speaks_against = could_be_outranked(evidence, report);
  const Loss loss = speaks_against && !account.keys.empty() ? Loss::harmful : Loss::harmless;

  // A stranger must not be able to push entries out of a log that is not its own. Yet the client
  // may show its message there, beside an earlier or a later one with the same timestamp.
  contacts::Timeline timeline = TRY(timelines.of(account));
  const bool has_twin = timeline.was_unplaced(content.timestamp);
  if (exchange.is_unplaced()) {
    if (!speaks_against) return {};
    timeline.note_unplaced(content.timestamp);
    TRY(timelines.save(account, timeline, loss));
    if (!is_placed || !TRY(could_borrow_sign(exchange))) return {};
  }
  const auto add = [&](SignLogHead& log) -> Result<> {
    if (has_twin || exchange.is_unplaced())
      add_evidence(log, author, content.timestamp, Evidence::unprotected);
    for (const Timestamp each : {content.timestamp, content.transcript_timestamp}) {
      if (each != 0) add_evidence(log, author, each, evidence);
    }
    return {};
  };
  // A client may merge a number's conversation into any other, unseen by us.
  if (speaks_against && account.is_own && contacts::is_phone_identity(address))
    TRY(edit_log(exchange, any_conversation, add, loss));
  return edit_log(exchange, address, add, loss);
}

}  // namespace pqwrap::signal
