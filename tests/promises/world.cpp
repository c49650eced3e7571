#include "world.hpp"

#include <algorithm>
#include <deque>

#include "commands.hpp"

namespace pqwrap::promises {
namespace {

using std::chrono::days;

constexpr Time first_day = std::chrono::sys_days(std::chrono::year(2030) / 1 / 1);
// How long Desktop reuses an upload, and how long it answers a request to resend.
constexpr days upload_life{3};
constexpr days resend_life{14};
// After this an upload is gone from the server, so a client that retries makes another.
constexpr days server_life{45};

// Each text and key is unique, so that it can be looked for in any bytes.
std::string text_of_step(StepNumber step) { return "<text " + std::to_string(step) + ">"; }

std::string key_of_step(StepNumber step) {
  std::string key = "<key " + std::to_string(step) + ">";
  key.resize(64, '.');
  return key;
}

std::string summary(const Handled& handled) {
  constexpr std::array outcomes{"wrapped", "stock", "withheld", "marked", "refused", "unreadable"};
  const auto& problem = handled.report.problem;
  return outcomes.at(static_cast<std::size_t>(handled.report.outcome)) +
         (problem ? " (" + std::string(to_string(problem->code)) + ")" : "");
}

class World {
 public:
  explicit World(const Script& script)
      : script_(script),
        attacker_((script.seed << 8U) + 254),
        stranger_((script.seed << 8U) + 255) {
    for (const Id user : users) {
      devices_[user] = {phone};
      if (user != script.phone_only) add_desktop({user, first_desktop});
    }
    devices_[Id::stranger] = {phone};
  }

  Run run() && {
    try {
      for (const Step& step : script_.steps) take(step);
      for (const auto& [address, seat] : seats_) oracle_.home_copied(address);
    } catch (const std::exception& error) {
      oracle_.broken("No surprises: a call fails", error.what());
    }
    return {oracle_.violations(), std::move(by_users_), std::move(by_stranger_),
            commands_.stranger_addressed()};
  }

 private:
  // A message in its author's log.
  struct Logged {
    Write write;
    Message message;
    Time written;
    std::set<Id> recipients;
    bool failed = false;
  };

  void take(const Step& step) {
    step_ = step.number;
    const Time now = this->now();
    for (auto& [address, seat] : seats_) seat.desktop.begin_step(step_, now);
    attacker_.begin_step(step_, now);
    stranger_.begin_step(step_, now);
    oracle_.begin_step(step);
    std::visit([this](const auto& action) { perform(action); }, step.action);
    for (auto& [address, seat] : seats_) seat.user.end_step(step_);
  }

  // Each step takes a second.
  [[nodiscard]] Time time_of(StepNumber number) const {
    Time time = first_day + std::chrono::seconds(number);
    for (const Step& step : script_.steps) {
      const Wait* wait = std::get_if<Wait>(&step.action);
      if (wait != nullptr && step.number <= number) time += std::chrono::hours(wait->hours);
    }
    return time;
  }

  [[nodiscard]] Time now() const { return time_of(step_); }

  [[nodiscard]] Message compose(MessageKind kind, StepNumber target) const {
    const auto timestamp_of = [this](StepNumber number) {
      return static_cast<std::uint64_t>(time_of(number).time_since_epoch().count()) * 1000;
    };
    Message message{.kind = kind, .timestamp = timestamp_of(step_), .target = timestamp_of(target)};
    if (kind <= MessageKind::story && kind != MessageKind::deletion)
      message.text = text_of_step(step_);
    if (kind == MessageKind::attachment || kind == MessageKind::story) {
      message.attachment_key = key_of_step(step_);
    }
    return message;
  }

  Desktop* desktop_at(Address address) {
    const auto seat = seats_.find(owner_of(address));
    return seat == seats_.end() ? nullptr : &seat->second.desktop;
  }

  void add_desktop(Address address) {
    seats_.try_emplace(address, address, script_, members_, now());
    devices_[address.id].insert(address.device);
  }

  void observe(Observations& observations, const std::string& what) const {
    observations.push_back("#" + std::to_string(step_) + " " + what);
  }

  // Users.

  void perform(const Write& write) {
    const Desktop* desktop = desktop_at(write.by);
    if (desktop == nullptr && write.by.device != phone) return;
    const Id to = desktop != nullptr ? desktop->current(write.to) : write.to;
    if (owner_of(to) == write.by.id || (is_group(to) && !members_.contains(write.by.id))) return;

    Message message = compose(write.kind, write.target);
    if (write.kind == MessageKind::reply && can_quote(write)) {
      message.quoted = text_of_step(write.target);
    }
    if (is_group(to)) message.group = to;
    if (!message.attachment_key.empty() && can_reuse_upload(write)) {
      message.attachment_key = key_of_step(write.target);
    }
    seen_[write.by].insert({message.text, message.attachment_key});
    if (is_control(write.kind)) {
      if (!is_group(to)) send_to_account(write.by, to, message, 0);
    } else {
      log_.emplace(step_, Logged{.write = write, .message = message, .written = now()});
      oracle_.wrote(write.by, to, message);
      send_to_all(step_);
    }
    deliver_all(write.delivery);
  }

  // A reply to a story only points to it.
  bool can_quote(const Write& write) {
    const auto found = log_.find(write.target);
    return found != log_.end() && found->second.write.kind != MessageKind::story &&
           seen_[write.by].contains(text_of_step(write.target));
  }

  // A story that shares the upload of the same Desktop's story is that story, with more readers. It
  // is only as secret as it is for the least protected of them.
  bool can_reuse_upload(const Write& write) {
    const auto found = log_.find(write.target);
    if (found == log_.end() || write.by.device == phone) return false;
    const Write& first = found->second.write;
    const bool is_story = write.kind == MessageKind::story;
    if (is_story && first.kind == MessageKind::story && first.by == write.by) return false;
    return seen_[write.by].contains(key_of_step(write.target)) &&
           now() - found->second.written < upload_life;
  }

  void perform(const SendAgain& again) {
    const auto found = log_.find(again.message);
    if (found == log_.end() || desktop_at(found->second.write.by) == nullptr) return;
    const Logged& logged = found->second;
    const Address by = logged.write.by;
    if (!logged.message.attachment_key.empty() && now() - logged.written > server_life) return;
    if (!again.to) {
      send_to_all(again.message);
    } else if (logged.recipients.contains(again.to->id) && again.to != by &&
               now() - logged.written < resend_life) {
      send_copies(by, {*again.to}, again.to->id == by.id ? transcript(logged) : logged.message,
                  again.message);
    }
    deliver_all(Delivery::prompt);
  }

  void perform(const RetryFailed& retry) {
    for (const auto& [number, logged] : log_) {
      if (logged.failed && logged.write.by == retry.by) perform(SendAgain{number});
    }
  }

  void perform(const Command& command) {
    if (const auto result = commands_.run(command)) observe(by_users_, *result);
  }

  void perform(const Steal& steal) { commands_.steal(steal.desktop); }

  void perform(const AddDesktop& add) { add_desktop({add.user, second_desktop}); }

  void perform(const JoinOrLeave& move) {
    if (members_.erase(move.user) == 0) members_.insert(move.user);
  }

  // No Content tells the layer of this move, so without the host's facts it cannot follow.
  void perform(const LookUp& look) {
    if (script_.host_facts && seats_.contains(look.by)) {
      move_conversation(look.by, look.pni, owner_of(look.pni));
    }
  }

  void perform(const Wait& /*wait*/) {
    for (auto& [address, seat] : seats_) {
      expected(seat.desktop.device().expire_keys());
      seat.desktop.publish_card();
    }
  }

  // The attacker and the stranger.

  void perform(const Forge& forge) {
    const Desktop* victim = desktop_at(forge.to);
    if (victim == nullptr || owner_of(forge.from) == victim->address()) return;
    const bool is_stranger = forge.from.id == Id::stranger;
    if (forge.from.device != second_desktop || is_stranger) {
      devices_[owner_of(forge.from.id)].insert(forge.from.device);
    }
    Message message = compose(forge.kind, forge.target);
    if (forge.target != 0 && !alters(message)) message.timestamp = message.target;
    message.group = forge.group;
    message.transcript_of = forge.transcript_of;
    message.signed_pni = forge.signed_pni;
    const Desktop* copied = desktop_at(forge.copied_card);
    const CardsAtHand cards{*victim, copied, is_stranger ? copied : desktop_at(forge.from)};
    for (std::uint32_t time = 0; time < forge.times; ++time) {
      queue_.push_back((is_stranger ? stranger_ : attacker_).forge(forge, message, cards));
      deliver_all(Delivery::prompt);
    }
    if (!is_stranger || !script_.host_facts) return;
    for (const Id user : users) commands_.check_name(owner_of(forge.to), user);
  }

  void perform(const Redeliver& again) {
    for (Envelope envelope : traffic_) {
      if (envelope.step != again.step || owner_of(envelope.to) != again.recipient) continue;
      envelope.from = again.from.value_or(envelope.from);
      envelope.to = again.to.value_or(envelope.to);
      if (envelope.from == owner_of(envelope.to)) continue;
      envelope.padded =
          attacker_.tamper(envelope.padded, again.tampering, compose(MessageKind::text, 0));
      envelope.changed = again.from || again.to || again.tampering != Tampering::none;
      queue_.push_back(std::move(envelope));
    }
    deliver_all(Delivery::prompt);
  }

  void perform(const CopyHome& copy) {
    if (seats_.contains(copy.desktop)) oracle_.home_copied(copy.desktop);
  }

  // Sending, as Desktop does it.

  Id conversation_of(const Logged& logged) {
    const Desktop* desktop = desktop_at(logged.write.by);
    return desktop != nullptr ? desktop->current(logged.write.to) : logged.write.to;
  }

  Message transcript(const Logged& logged) {
    Message message = logged.message;
    message.transcript_of = conversation_of(logged);
    return message;
  }

  std::vector<Address> devices_of(Id id, Address except) {
    std::vector<Address> addresses;
    for (const std::uint32_t device : devices_[owner_of(id)]) {
      if (Address{id, device} != except) addresses.push_back({id, device});
    }
    return addresses;
  }

  void send_to_all(StepNumber number) {
    Logged& logged = log_.at(number);
    const Address by = logged.write.by;
    const Id to = conversation_of(logged);
    std::set<Id> accounts = is_group(to) ? members_ : std::set{to};
    accounts.erase(by.id);
    logged.failed = false;
    const bool to_many = is_group(to) || (logged.write.kind == MessageKind::story && !is_pni(to));
    if (!logged.write.sender_key || !to_many || !send_by_sender_key(number, accounts)) {
      const auto fails = [&](Id id) { return !send_to_account(by, id, logged.message, number); };
      logged.failed = std::erase_if(accounts, fails) > 0;
    }
    if (accounts.empty()) return;
    logged.recipients.merge(accounts);
    if (send_to_account(by, by.id, transcript(logged), number)) logged.recipients.insert(by.id);
  }

  bool send_by_sender_key(StepNumber number, const std::set<Id>& accounts) {
    const Logged& logged = log_.at(number);
    const Address by = logged.write.by;
    std::vector<Address> recipients;
    for (const Id account : accounts) {
      std::ranges::copy(devices_of(account, by), std::back_inserter(recipients));
    }
    std::string padded = pad(encode(logged.message));
    if (Desktop* desktop = desktop_at(by)) {
      const Handled copy = desktop->send_by_sender_key(logged.message);
      observe(by_users_, name_of(by) + " by sender key: " + summary(copy));
      oracle_.handed_over(number, by, std::nullopt, copy);
      if (copy.refused()) return false;
      if (logged.message.group) desktop->note_recipients(*logged.message.group, recipients);
      padded = copy.padded;
    }
    std::vector<Envelope> copies;
    copies.reserve(recipients.size());
    for (const Address to : recipients) {
      copies.push_back({.from = by, .to = to, .sender_key = true, .padded = padded});
    }
    post(std::move(copies), number);
    return true;
  }

  bool send_to_account(Address by, Id to, Message message, StepNumber number) {
    if (reached_by_pni_.contains({by.id, to})) message.signed_pni = pni_of(by.id);
    return send_copies(by, devices_of(to, by), message, number);
  }

  // The copies for one account leave together or not at all.
  bool send_copies(Address by, const std::vector<Address>& recipients, const Message& message,
                   StepNumber number) {
    Desktop* desktop = desktop_at(by);
    std::vector<Envelope> copies;
    bool refused = false;
    for (const Address to : recipients) {
      if (desktop == nullptr) {
        copies.push_back({.from = by, .to = to, .padded = pad(encode(message))});
        continue;
      }
      Handled copy = desktop->send(to, message);
      oracle_.handed_over(number, by, to, copy);
      if (to.id != Id::stranger) {
        observe(by_users_, name_of(by) + " to " + name_of(to) + ": " + summary(copy));
      }
      refused |= copy.refused();
      copies.push_back({.from = by, .to = to, .padded = std::move(copy.padded)});
    }
    if (!refused) post(std::move(copies), number);
    return !refused;
  }

  void post(std::vector<Envelope> copies, StepNumber number) {
    for (Envelope& envelope : copies) {
      envelope.step = step_;
      envelope.author = envelope.from;
      envelope.message = number;
    }
    oracle_.sent(copies);
    for (Envelope& envelope : copies) {
      if (envelope.to.id == Id::stranger) {
        show_stranger(envelope);
        continue;
      }
      if (const auto plaintext = attacker_.open(envelope)) {
        oracle_.opened_by_forger(envelope, *plaintext);
      }
      if (is_pni(envelope.to.id))
        reached_by_pni_.emplace(owner_of(envelope.to.id), envelope.from.id);
      if (desktop_at(envelope.to) == nullptr) continue;
      traffic_.push_back(envelope);
      queue_.push_back(std::move(envelope));
    }
  }

  void show_stranger(const Envelope& envelope) {
    const WireContent wire = WireContent::parse(envelope.padded);
    const std::optional<std::string> plaintext = stranger_.open(envelope);
    observe(by_stranger_,
            name_of(envelope.to) + " gets " + std::to_string(wire.outside.size()) +
                " bytes outside, " + std::to_string(wire.card.size()) + " of card and " +
                std::to_string(wire.frame.size() + wire.handshake.size()) + " of frame" +
                (plaintext ? ", stating policy " + std::to_string(plaintext->at(0)) : ""));
  }

  // Receiving, as Desktop does it.

  void deliver_all(Delivery delivery) {
    for (std::size_t first_wave = queue_.size(); !queue_.empty(); queue_.pop_front()) {
      const bool is_answer = first_wave == 0;
      if (!is_answer) --first_wave;
      if (delivery == Delivery::prompt || (delivery == Delivery::receipts_lost && !is_answer)) {
        deliver(queue_.front());
      }
    }
  }

  void deliver(const Envelope& envelope) {
    Desktop* desktop = desktop_at(envelope.to);
    if (desktop == nullptr) return;
    const Address reader = desktop->address();
    const Id sender = envelope.from.id;
    const Handled result = envelope.sender_key
                               ? desktop->receive_by_sender_key(envelope.from, envelope.padded)
                               : desktop->receive(envelope.from, envelope.to, envelope.padded);
    Message seen = decode(result.padded);
    // Desktop takes transcripts only from its own account, and nothing from a PNI.
    if ((seen.transcript_of && sender != reader.id) || is_pni(sender)) seen = {};
    if (sender != Id::stranger) {
      observe(by_users_, name_of(reader) + " from " + name_of(envelope.from) + ": " +
                             summary(result) + " \"" + seen.text + "\"");
    }
    const bool belongs = !seen.group || (seen.group == Id::group && members_.contains(sender));
    const bool applies = belongs || seen.kind == MessageKind::edit;
    oracle_.received(envelope, result, seen, applies);
    if (applies) seen_[reader].insert({seen.text, seen.attachment_key});
    // The attacker can sign for any PNI, and the stranger for none.
    if (seen.signed_pni && std::ranges::contains(users, sender) && sender != reader.id &&
        owner_of(*seen.signed_pni) != reader.id) {
      move_conversation(reader, *seen.signed_pni, sender);
    }
    // A stranger is answered as if the user had accepted its request, for what shows as a message.
    const bool is_answered =
        sender == Id::stranger ? seen.kind <= MessageKind::reply : !is_control(seen.kind);
    if (is_answered && belongs) acknowledge(reader, sender, seen);
  }

  // Desktop answers less often than this. More answers only give a forger more to work with.
  void acknowledge(Address reader, Id sender, const Message& seen) {
    const MessageKind kind = sender == reader.id ? MessageKind::read_sync : MessageKind::receipt;
    send_to_account(reader, sender, {.kind = kind, .target = seen.timestamp}, 0);
  }

  void move_conversation(Address desktop, Id pni, Id account) {
    Seat& seat = seats_.at(desktop);
    if (seat.desktop.move_conversation(pni, account)) seat.user.conversation_moved(pni, account);
  }

  const Script& script_;
  StepNumber step_ = 0;
  std::set<Id> members_{users.begin(), users.end()};
  std::map<Id, std::set<std::uint32_t>> devices_;  // As the server lists them.
  Seats seats_;
  Forger attacker_;
  Forger stranger_;
  Oracle oracle_{seats_, script_.host_facts};
  Commands commands_{seats_, oracle_, attacker_};

  std::map<StepNumber, Logged> log_;
  std::map<Address, std::set<std::string>> seen_;  // The texts and attachment keys on each device.
  std::set<std::pair<Id, Id>> reached_by_pni_;     // Whose PNI, and by whom.
  std::vector<Envelope> traffic_;
  std::deque<Envelope> queue_;
  Observations by_users_;
  Observations by_stranger_;
};

}  // namespace

Run run(const Script& script) { return World(script).run(); }

}  // namespace pqwrap::promises
