// One copy of a message, on its way from libsignal to the user.
#include "device/conversation.hpp"
#include "device/core.hpp"
#include "signal/arrival.hpp"
#include "signal/ledger.hpp"
#include "signal/limits.hpp"
#include "signal/pinning.hpp"
#include "signal/rewrite.hpp"

namespace pqwrap::signal {
namespace {

enum class Path : std::uint8_t { pairwise, sender_key };

class Receiver {
 public:
  Receiver(Scope scope, Mode mode, Path path, const Arrival& arrival, const Content& content)
      : scope_(std::move(scope)), mode_(mode), path_(path), arrival_(arrival), content_(content) {}

  Result<Report> run() {
    report_ = {.kind = content_.kind, .card = !arrival_.card().empty()};
    if (scope_.place() == Place::group && !scope_.is_own()) {
      note_member(scope_.conversation(), scope_.contact(), Direction::received);
    }
    const bool was_pinned = scope_.endpoint().key.has_value();
    end_announcements();
    TRY(meet_sender());
    if (arrival_.frame()) TRY(weigh(*arrival_.frame()));
    if (arrival_.problem()) {
      give_up(*arrival_.problem());
      if (arrival_.problem()->code == Errc::unknown_session) TRY(ask_for_handshake());
    } else if (!TRY(can_keep_promise())) {
      give_up(fail(Errc::policy_refused, "the sender's require could not be recorded").error());
    } else {
      TRY(judge(was_pinned));
    }
    if (is_private(content_.kind)) scope_.conversation().last_message = scope_.transaction().now();
    TRY(scope_.save());
    return std::move(report_);
  }

 private:
  // A frame that names its sender outweighs the card beside it, which anyone could have swapped.
  Result<> meet_sender() {
    if (path_ == Path::sender_key) return {};
    const std::optional<Frame>& frame = arrival_.frame();
    const std::optional<Fingerprint> sender = frame ? frame->sender : std::nullopt;
    std::optional<Peer> shown;
    if (report_.card) {
      if (const auto card = sealing::Card::parse(arrival_.card())) shown = Peer::of(*card);
    }
    if (sender && (!shown || shown->fingerprint != *sender)) {
      shown.reset();
      if (scope_.endpoint().key != sender) shown = TRY(find_peer(scope_.transaction(), *sender));
    }
    if (shown) TRY(show_key(scope_, *shown));

    // A device with the layer that sends no frame that we can open may lack our card.
    Endpoint& endpoint = scope_.endpoint();
    endpoint.has_our_card = frame.has_value();
    if (!frame && (endpoint.key || shown || arrival_.problem())) endpoint.card_backoff = {};
    return {};
  }

  Result<> weigh(const Frame& frame) {
    const Endpoint endpoint = scope_.endpoint();
    const bool from_key =
        endpoint.key && (frame.sender ? frame.sender == endpoint.key : !endpoint.waiting);
    const bool reliable = frame.confirmed || mode_ == Mode::seal;
    if (from_key && frame.confirmed) TRY(prove_key(scope_));
    const Placed placed = TRY(key_at(scope_.transaction(), scope_.contact(), endpoint));
    if (from_key && reliable) footing_ = placed.footing;

    const bool from_waiting =
        endpoint.waiting && (!frame.sender || frame.sender == endpoint.waiting);
    if (from_key || from_waiting) {
      scope_.hear((from_key ? endpoint.key : endpoint.waiting).value(), arrival_.statement(),
                  reliable);
    }
    report_.hold = frame.hold;
    if (!frame.sender) {
      report_.trust = Trust::anonymous;
    } else if (from_key) {
      report_.trust = frame.confirmed ? placed.trust : Trust::unconfirmed;
    } else {
      report_.trust = from_waiting ? Trust::changed : Trust::unknown;
    }
    return {};
  }

  // If both ends have lost state, the frame cannot say whose it is. Signal's address does.
  Result<> ask_for_handshake() {
    Transaction& transaction = scope_.transaction();
    const Placed placed = TRY(key_at(transaction, scope_.contact(), scope_.endpoint()));
    if (!placed.peer) return {};
    auto sessions = TRY(device::Conversation::load(transaction, placed.peer->fingerprint));
    sessions.link.repair();
    return sessions.save(transaction);
  }

  // Text that we showed without recording its sender's `require` could be quoted in a stock reply.
  Result<bool> can_keep_promise() {
    const bool asked =
        arrival_.statement().stance == Stance::require && scope_.place() != Place::unnamed;
    if (!asked || !is_private(content_.kind)) return true;
    return is_recorded(scope_.conversation()) && TRY(scope_.required());
  }

  // As a new message: an edit would wipe out the text of one that did open.
  void give_up(const Error& problem) {
    report_.outcome = Outcome::unreadable;
    report_.problem = problem;
    report_.content =
        pad(content_.kind == Kind::authored ? with_notice(content_, texts::unreadable, Keep::place)
                                            : null_content());
  }

  Result<> judge(bool was_pinned) {
    Arriving copy{.kind = content_.kind};
    if (copy.kind != Kind::control) {
      copy.required = TRY(scope_.required());
      copy.is_protected = footing_ == Footing::pinned;
      copy.new_key = announces() && scope_.endpoint().is_new;
      copy.expected = !copy.is_protected && TRY(expects_protection(was_pinned));
      copy.markable = (!copy.is_protected || announces()) && can_be_marked(content_);
      TRY(note_keys(copy.required));
    }
    const Admission admission = admit(copy);
    if (admission == Admission::refuse) {
      report_.outcome = Outcome::refused;
      report_.content = pad(emptied(content_));
      ++scope_.conversation().signal.refused;
    } else if (admission == Admission::mark || (copy.markable && announces())) {
      mark(copy.is_protected);
    } else {
      report_.outcome = arrival_.frame() ? Outcome::wrapped : Outcome::stock;
      report_.content = arrival_.restored();
    }
    return {};
  }

  Result<bool> expects_protection(bool was_pinned) {
    // A sender key serves groups and stories. Anything else on it is dodging the pairwise rules.
    const bool to_many = content_.is_story || (content_.place == Place::group && !content_.is_sync);
    if (path_ == Path::sender_key && to_many) return false;
    // The stock message that brings a contact's first card could not have been anything else.
    if (was_pinned || arrival_.frame()) return true;
    if (scope_.is_own()) return false;
    return is_verified(scope_.transaction(), scope_.contact());
  }

  // Each of the contact's devices announces a new key, since an eavesdropper's would never write.
  bool announces() {
    const auto has_new_key = [](const Endpoint& other) { return other.key && other.is_new; };
    return path_ == Path::pairwise && scope_.endpoint().key &&
           std::ranges::any_of(scope_.contact().signal.endpoints, has_new_key);
  }

  void end_announcements() {
    const Time now = scope_.transaction().now();
    for (Endpoint& endpoint : scope_.contact().signal.endpoints) {
      if (endpoint.announced && now >= *endpoint.announced + limits::announcement) {
        endpoint.is_new = false;
      }
    }
  }

  void mark(bool is_protected) {
    std::string marks;
    if (!is_protected) marks = arrival_.frame() ? texts::unconfirmed : texts::unprotected;
    if (announces()) {
      marks.append(marks.empty() ? "" : " ").append(texts::new_key);
      for (Endpoint& endpoint : scope_.contact().signal.endpoints) {
        if (endpoint.is_new && !endpoint.announced) endpoint.announced = scope_.transaction().now();
      }
    }
    report_.outcome = Outcome::marked;
    report_.content = pad(with_mark(content_, marks));
    ++scope_.conversation().signal.marked;
  }

  // Outside `require`, the sender's phone has had a stock copy.
  Result<> note_keys(bool required) {
    const Side side = arrival_.frame() && required ? Side::inside : Side::outside;
    return note_attachments(scope_.transaction(), content_, side, Direction::received);
  }

  Scope scope_;
  Mode mode_;
  Path path_;
  const Arrival& arrival_;
  const Content& content_;
  Footing footing_ = Footing::none;  // Of the device that a frame proves as the sender.
  Report report_;
};

Result<Report> deliver(Transaction& transaction, Mode mode, Path path, const Route& route,
                       const Arrival& arrival) {
  const Content content = read_content(arrival.content());
  const bool tells = content.kind != Kind::control || arrival.frame() || !arrival.card().empty();
  const Record record = tells ? Record::if_room : Record::never;
  const bool is_own = route.local.account == route.remote.account;
  Scope scope = TRY(Scope::with(transaction, route.remote, is_own, record));
  TRY(scope.enter(content, record));
  return Receiver(std::move(scope), mode, path, arrival, content).run();
}

}  // namespace

Result<Report> receive(Device& device, const ReceiveOptions& options, const Route& route,
                       ByteView padded) {
  device::Core& core = *device::Core::of(device);
  core.expire_keys_in_passing();
  return core.write([&](Transaction& transaction) -> Result<Report> {
    const Bytes context = context_for(route.remote, route.local);
    const Arrival arrival = TRY(Arrival::open(transaction, padded, context, options.hold));
    return deliver(transaction, options.mode, Path::pairwise, route, arrival);
  });
}

Result<Report> receive_by_sender_key(Device& device, const Address& sender, ByteView padded) {
  return device::Core::of(device)->write([&](Transaction& transaction) {
    return deliver(transaction, Mode::session, Path::sender_key, {.remote = sender},
                   Arrival(padded));
  });
}

}  // namespace pqwrap::signal
