// One copy of a message, on its way from libsignal to the user.
#include "contacts/address.hpp"
#include "contacts/names.hpp"
#include "contacts/pinning.hpp"
#include "signal/authorship.hpp"
#include "signal/content/rewrite.hpp"
#include "signal/evidence.hpp"
#include "signal/integrity.hpp"
#include "signal/policy.hpp"
#include "signal/saving.hpp"
#include "signal/secrecy.hpp"

namespace pqwrap::signal {
namespace {

using contacts::KeyTrust;
using device::Transaction;

// Learns what the message shows of its sender, lets admit() decide, and notes what was shown.
class Receiver {
 public:
  Receiver(Exchange& exchange, const Arrival& arrival, Ledger& ledger, const Timelines& timelines)
      : exchange_(exchange),
        content_(exchange.content()),
        account_(exchange.account()),
        arrival_(arrival),
        ledger_(ledger),
        timelines_(timelines) {}

  Result<Report> run(messaging::Messenger& messenger, Mode mode) {
    Directory& directory = exchange_.directory();
    const SignalDevice& device = exchange_.device();
    had_layer_ = device.key && device.layer != contacts::LayerPresence::gone;
    end_announcements(account_, directory.dates());
    if (!content_.phone_identity.empty()) {
      TRY(tie_phone_identity(directory, account_, content_.phone_identity, false));
    }
    bool demand_recorded = true;
    if (arrival_.is_pairwise()) {
      author_ = TRY(identify_author(exchange_, arrival_, messenger, mode));
      demand_recorded = TRY(record_demand(exchange_, arrival_, author_));
    }
    report_ = {.kind = content_.kind, .trust = author_.trust, .card = !arrival_.card().empty()};
    if (arrival_.frame()) report_.hold = arrival_.frame()->hold;

    required_ = TRY(exchange_.is_required());
    if (arrival_.problem()) {
      TRY(give_up(*arrival_.problem()));
    } else if (arrival_.frame() && is_private(content_.kind) && !demand_recorded && !required_) {
      // If we showed it, a stock reply could quote it.
      TRY(give_up(
          fail(Errc::policy_refused, "the sender's require could not be recorded").error()));
    } else {
      TRY(judge());
    }
    TRY(drop_phone_number());
    if (is_private(content_.kind)) TRY(note_activity());
    TRY(exchange_.learn_names());
    return std::move(report_);
  }

 private:
  // The notice is a new message, since an edit would wipe out the text of one that did open.
  Result<> give_up(const Error& problem) {
    report_.outcome = Outcome::unreadable;
    report_.problem = problem;
    const bool shows_notice = !TRY(is_awaited_by_change(exchange_, timelines_));
    report_.content =
        pad(shows_notice ? with_notice(content_, texts::unreadable, Keep::place) : null_content());
    return note_shown(exchange_, timelines_, account_, Shown::marked);
  }

  Result<> judge() {
    const IncomingCopy copy = TRY(gather());
    Admission admission = admit(copy);
    // Each of the contact's devices announces a new key, since an eavesdropper's would never write.
    if (admission == Admission::pass && copy.markable && announces_new_key())
      admission = Admission::mark;
    if (admission == Admission::pass && keeps_mark_) admission = Admission::mark;
    if (copy.kind != Kind::control) TRY(note_keys());

    if (admission == Admission::refuse) {
      report_.outcome = Outcome::refused;
      report_.content = pad(emptied(content_));
      ++exchange_.statistics().refused;
      return {};
    }
    if (admission == Admission::mark) {
      mark();
    } else {
      TRY(pass(copy));
    }
    if (!copy.is_protected) TRY(note_changes(exchange_, timelines_));
    // Its sender may be under `require` by a demand that we have not heard of, or have lifted.
    if (arrival_.frame() && is_private(copy.kind) &&
        (required_ || arrival_.header().kept_inside() == true)) {
      TRY(note_received_inside(exchange_, timelines_, copy.is_protected));
    }
    if (keeps_mark_) TRY(note_shown(exchange_, timelines_, account_, Shown::marked));
    return note_shown(exchange_, timelines_, account_, shown_as(copy));
  }

  Result<IncomingCopy> gather() {
    IncomingCopy copy{.kind = content_.kind, .is_protected = author_.is_protected};
    copy.may_tamper = !copy.is_protected && TRY(changes_guarded_message(exchange_, timelines_));
    // Our phone's answer to a backfill shows nothing new. It only fills in a message that we have.
    if (copy.kind == Kind::control || is_backfill(content_)) {
      copy.kind = Kind::control;
      return copy;
    }
    const SignalDevice& device = exchange_.device();
    copy.markable = can_be_marked(content_);
    copy.is_greeting = is_greeting();
    copy.new_key = arrival_.is_pairwise() && device.key &&
                   account_.trust_of(*device.key) == KeyTrust::announced;
    copy.required = required_;
    copy.protection_expected = expects_protection();
    // Content that we cannot read may move a conversation to another address, unseen by us.
    if (!content_.regular && required_ &&
        !(author_.key && is_approved(account_.trust_of(*author_.key)))) {
      copy.may_tamper = true;
    }
    if (shown_as(copy) != Shown::plain && TRY(is_awaited_by_change(exchange_, timelines_)))
      copy.may_tamper = true;
    keeps_mark_ = copy.is_protected && TRY(edits_marked_message(exchange_, timelines_));
    if ((!copy.is_protected || keeps_mark_) &&
        TRY(is_awaited_by_protected_edit(exchange_, timelines_)))
      copy.may_tamper = true;
    return copy;
  }

  [[nodiscard]] Shown shown_as(const IncomingCopy& copy) const {
    if (copy.is_protected || (copy.is_greeting && author_.is_first_contact))
      return Shown::protected_message;
    return lacks_expected_protection(copy) || announces_new_key() ? Shown::marked : Shown::plain;
  }

  // What the ordinary course of an invitation brings before any key can have been proved.
  [[nodiscard]] bool is_greeting() const {
    if (!arrival_.is_pairwise() || !content_.changes.empty()) return false;
    if (!arrival_.frame() && is_withheld_notice(content_)) return true;
    const auto is_proved = [](const contacts::ContactKey& key) {
      return key.proved_at.has_value();
    };
    if (account_.ever_verified || std::ranges::any_of(account_.keys, is_proved)) return false;
    if (says_only(content_, texts::invite) || says_only(content_, texts::invitation)) return true;
    return author_.is_first_contact && (account_.invited || !required_);
  }

  [[nodiscard]] bool expects_protection() const {
    // A sender key serves groups and stories. Anything else on it is dodging the pairwise rules.
    const bool to_many = content_.story || exchange_.conversation().is_group;
    if (!arrival_.is_pairwise() && to_many && !content_.is_sync) return false;
    // The stock message that brings a contact's first card could not have been anything else.
    if (had_layer_ || arrival_.frame()) return true;
    return !account_.is_own && (account_.ever_verified || account_.inherits_verification);
  }

  [[nodiscard]] bool announces_new_key() const {
    const auto has_new_key = [&](const SignalDevice& device) {
      return device.key && account_.trust_of(*device.key) == KeyTrust::announced;
    };
    return arrival_.is_pairwise() && exchange_.device().key &&
           std::ranges::any_of(account_.devices, has_new_key);
  }

  Result<> pass(const IncomingCopy& copy) {
    report_.outcome = arrival_.frame() ? Outcome::wrapped : Outcome::stock;
    if (lacks_expected_protection(copy) && copy.is_greeting && !author_.is_first_contact) {
      // Only the fixed words of a stock greeting are excused, so nothing may ride beside them.
      report_.content = pad(with_mark(content_, ""));
    } else if (!copy.is_protected && is_backfill(content_) &&
               (required_ || TRY(fills_in_guarded_message(exchange_, timelines_)))) {
      report_.content = pad(with_plain_backfill(content_));
    } else {
      report_.content = arrival_.restored();
    }
    return {};
  }

  // By a phone number, a transcript could reach a conversation that it was not judged for.
  Result<> drop_phone_number() {
    if (!content_.transcript || author_.is_protected || !TRY(exchange_.is_anything_required()))
      return {};
    const Content shown =
        report_.content ? read_content(unpad(*report_.content).content) : content_;
    if (auto rewritten = without_phone_number(shown)) report_.content = pad(*std::move(rewritten));
    return {};
  }

  void mark() {
    std::string marks;
    if (!author_.is_protected) marks = arrival_.frame() ? texts::unconfirmed : texts::unprotected;
    if (keeps_mark_) marks = texts::unprotected;
    if (announces_new_key()) {
      marks.append(marks.empty() ? "" : " ").append(texts::new_key);
      start_announcements(account_, exchange_.directory().dates());
    }
    report_.outcome = Outcome::marked;
    report_.content = pad(with_mark(content_, marks));
    ++exchange_.statistics().marked;
  }

  // Unless it was under `require` for its sender, phones have had a stock copy.
  Result<> note_keys() {
    using contacts::EntrySource;
    const bool inside = arrival_.frame() && arrival_.header().kept_inside().value_or(required_);
    return note_attachments(ledger_, content_, inside ? Side::inside : Side::outside,
                            account_.is_stranger() ? EntrySource::stranger : EntrySource::contact);
  }

  // What the user writes on another device makes its reader no stranger.
  Result<> note_activity() {
    exchange_.statistics().last_message = exchange_.directory().now();
    ContactRecord& conversation = exchange_.conversation();
    const bool is_vouched =
        author_.is_protected || !contacts::is_phone_identity(conversation.address);
    if (!account_.is_own || !content_.transcript || !conversation.is_recorded() || !is_vouched)
      return {};
    return acquaint(exchange_.directory(), conversation);
  }

  Exchange& exchange_;
  const Content& content_;
  ContactRecord& account_;
  const Arrival& arrival_;
  Ledger& ledger_;
  const Timelines& timelines_;

  bool had_layer_ = false;
  bool required_ = false;
  bool keeps_mark_ = false;  // It is a genuine edit of a message that has one.
  Authorship author_;
  Report report_;
};

// If both ends have lost state, the frame cannot say whose it is. Signal's address does.
Result<> ask_for_handshake(messaging::Messenger& messenger, const Exchange& exchange) {
  const auto key = TRY(key_at(exchange.directory(), exchange.account(), exchange.device()));
  return key ? messenger.repair(key->peer) : Result<>();
}

Result<Report> deliver(Transaction& transaction, const Host& host, Mode mode, const Address& sender,
                       const Arrival& arrival) {
  const Content content = read_content(arrival.content());
  Exchange exchange =
      TRY(Exchange::of(transaction.directory, host, Direction::received, &sender, content));
  Report report = TRY(Receiver(exchange, arrival, transaction.ledger, transaction.timelines)
                          .run(transaction.messenger, mode));
  TRY(log_arrival(exchange, transaction.timelines, arrival, report));
  if (report.problem && report.problem->code == Errc::unknown_session) {
    TRY(ask_for_handshake(transaction.messenger, exchange));
  }
  return report;
}

}  // namespace

Result<Report> receive(Device& device, const ReceiveOptions& options, const Route& route,
                       ByteView padded, const Host& host) {
  return commit_later(device, [&](Transaction& transaction) -> Result<Report> {
    TRY(check_address(route.remote));
    TRY(learn_own_account(transaction.directory, host, route.local.account));
    Arrival arrival = Arrival::pairwise(padded);
    if (arrival.has_additions()) {
      const ContactRecord* account =
          TRY(transaction.directory.at_address(route.remote.account, Recording::if_room));
      TRY(arrival.open(transaction.messenger, {.account = *account, .device = route.remote.device},
                       context_for(route.remote, route.local), options.hold));
    }
    return deliver(transaction, host, options.mode, route.remote, arrival);
  });
}

Result<Report> receive_by_sender_key(Device& device, const Address& sender, ByteView padded,
                                     const Host& host) {
  return commit_later(device, [&](Transaction& transaction) -> Result<Report> {
    TRY(learn_own_account(transaction.directory, host, ""));
    return deliver(transaction, host, Mode::session, sender, Arrival::by_sender_key(padded));
  });
}

}  // namespace pqwrap::signal
