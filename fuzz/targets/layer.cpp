// The Signal layer on three devices, any of which may turn up at any address.
#include "signal/layer.hpp"
#include "fuzz/support/shown.hpp"
#include "seal/sealed.hpp"
#include "signal/content/framing.hpp"
#include "signal/samples.hpp"

namespace pqwrap::fuzz {
namespace {

using signal::Outcome;
using signal::Report;

class Layer final : public Target {
 public:
  Layer() {
    for (std::size_t index = 0; index < accounts.size(); ++index) {
      const signal::Address home{.account = std::string(accounts.at(index)), .device = 1};
      // Carol's card has Alice's name on it.
      clients_.emplace_back(Party(index == 1 ? "Bob" : "Alice", clocks), home, home);
    }
    for (Client& client : clients_) client.starts[0] = client.party.snapshot();
    swap_receipts(clients_[0], clients_[1]);
    for (Client& client : clients_) client.starts[1] = client.party.snapshot();
  }

  [[nodiscard]] std::vector<Bytes> seeds() const override {
    std::vector<Bytes> all;
    for (std::uint8_t step = 0; step < steps; ++step) {
      const Bytes chat{send, 2, 0, 0, 0, 0, send, 1, 1, 0, 0, 0, send, 2, 0, 0, 0, 0};
      all.push_back(seed({1, step, 0, 0, 0, 0, 0}, chat));
      all.push_back(seed({0, step, 1, 1, 0, 1, 0}, chat));
    }
    // Alice adds Bob by hand, and they meet. Or Bob's key is first seen at Carol's address.
    all.push_back({0, trust, 0, 0, 1, 2, meet, 0, 0});
    all.push_back({0, move, 1, 0, 2, 0, send, 1, 1, 0, 0, 0, move, 1, 0, 1, 0, meet, 0, 0});
    // Alice verifies Bob, and Carol takes his address.
    all.push_back({1, trust, 0, 0, 0, 1, 1, move, 2, 0, 1, 0, meet, 2, 0});
    return all;
  }

 private:
  enum Step : std::uint8_t {
    send,
    meet,
    stock,
    forge,
    broadcast,
    move,
    settle,
    trust,
    lapse,
    steps
  };
  static constexpr std::array accounts{signal::alice_id, signal::bob_id, signal::carol_id};
  static constexpr int most_steps = 16;

  struct Client {
    Party party;
    signal::Address home;
    signal::Address address;
    std::array<Snapshot, 2> starts;  // As strangers, and once Alice and Bob have a session.
    signal::Mode mode = signal::Mode::session;
    bool strict = false;  // Every conversation is under `require`.
    bool has_invited = false;

    Device& device() { return *party.operator->(); }
  };

  void test(Input& input) override {
    const std::size_t start = input.below(2);
    for (Client& client : clients_) {
      client.party.restart(client.starts.at(start));
      client.address = client.home;
      client.mode = signal::Mode::session;
      client.strict = client.has_invited = false;
    }
    for (int count = 0; count < most_steps && !input.empty(); ++count) take_step(input);
    for (Client& client : clients_) check_contacts(client);
  }

  void take_step(Input& input) {
    const std::size_t step = input.below(steps);
    const std::size_t first = input.below(3);
    Client& from = clients_[first];
    Client& to = clients_[(first + 1 + input.below(2)) % 3];
    if (step == send) tell(from, to, pick_content(input), input);
    if (step == meet) swap_receipts(from, to);
    if (step == stock) receive_unprotected(from, to, pick_content(input));
    if (step == forge) forge_frame(from, to, input);
    if (step == broadcast) use_sender_key(from, to, signal::pad(pick_content(input)));
    if (step == move) {
      from.address.account = input.pick(accounts);
      from.address.device = static_cast<std::uint32_t>(1 + input.below(3));
    }
    if (step == settle) change_settings(from, to, input);
    if (step == trust) change_trust(from, to, input);
    if (step == lapse) clocks->now += std::chrono::days(input.below(100));
  }

  Bytes pick_content(Input& input) {
    const std::size_t way = input.below(3);
    if (way == 0) return input.pick(samples_);
    return way == 1 ? grow_content(input) : copy_of(input.chunk());
  }

  static void tell(Client& from, Client& to, const Bytes& content, Input& input) {
    const Bytes padded = signal::pad(content);
    const signal::Route route{.local = from.address, .remote = to.address};
    const Report sent = must(signal::send(from.device(), from.mode, route, padded));
    if (sent.outcome == Outcome::refused) return;
    from.has_invited = from.has_invited || signal::is_invitation(signal::read_content(content));
    Bytes wire = sent.content.value_or(padded);
    if (sent.outcome == Outcome::stock) {
      check(!from.strict || !signal::is_private(sent.kind), "require lets no text out bare");
    } else {
      const ByteView outside = signal::unpad(wire).content;
      check(says_nothing(signal::split_additions(outside).rest.value_or(copy_of(outside))),
            "no text stands outside the frame");
    }
    const std::uint8_t fate = input.byte();
    if (fate == 1) {
      must(signal::retract(from.device(), route, padded, sent.outcome));
      return;
    }
    if (fate == 2) wire = Input(input.chunk()).variant_of(wire);
    if (fate == 3) receive(from, to, wire);
    const Report got = receive(from, to, wire);
    check(got.outcome != Outcome::wrapped || same(got.content.value(), padded),
          "a frame gives just what was sent");
  }

  // Enough to swap cards and confirm a session.
  static void swap_receipts(Client& one, Client& other) {
    Input unharmed({});
    for (int trip = 0; trip < 2; ++trip) {
      tell(one, other, signal::receipt(), unharmed);
      tell(other, one, signal::receipt(), unharmed);
    }
  }

  static Report receive(const Client& from, Client& to, const Bytes& padded) {
    const signal::Route route{.local = to.address, .remote = from.address};
    Report report = must(signal::receive(to.device(), {.mode = to.mode}, route, padded));
    check_shown(to, report, padded);
    return report;
  }

  static void check_shown(const Client& to, const Report& report, const Bytes& padded) {
    const ByteView shown = signal::unpad(report.content ? *report.content : padded).content;
    if (report.problem) check_refusal(*report.problem);
    if (report.outcome == Outcome::marked) {
      check_marked(shown, "[pqwrap: ");
    } else if (report.outcome == Outcome::refused || report.outcome == Outcome::unreadable) {
      check(says_nothing(shown), "nothing is shown of what is refused");
    } else if (to.strict && !needs_no_mark(signal::read_content(shown))) {
      const bool proven = report.trust == Trust::pinned || report.trust == Trust::verified;
      const bool is_answer = to.has_invited && report.trust == Trust::unconfirmed;
      check(report.outcome == Outcome::wrapped &&
                (proven || is_answer || to.mode == signal::Mode::seal),
            "under require, only a proven frame goes without a mark");
    }
  }

  // As docs/signal.md lists them under Receiving.
  static bool needs_no_mark(const signal::Content& content) {
    namespace texts = signal::texts;
    const auto is_all = [&](std::string_view text) { return signal::says_only(content, text); };
    return content.kind == signal::Kind::control || signal::is_backfill(content) ||
           std::ranges::any_of(std::array{texts::invite, texts::invitation, texts::withheld},
                               is_all);
  }

  static void receive_unprotected(const Client& from, Client& to, const Bytes& content) {
    check(receive(from, to, signal::pad(content)).outcome != Outcome::wrapped,
          "stock content is not taken for a frame");
  }

  // Anyone can seal any payload.
  void forge_frame(const Client& from, Client& to, Input& input) {
    const signal::FrameHeader header{.policy = static_cast<signal::StatedPolicy>(input.below(3)),
                                     .stamp = input.byte()};
    const Bytes content = pick_content(input);
    const auto payload = signal::encode_payload({header, {content, input.byte()}});
    const Bytes frame = must(sealing::seal_message(
        must(sealing::Addressee::of(to.party.core().self().identity)),
        Input(input.chunk()).variant_of(payload),
        must(sealing::Binding::for_message(signal::context_for(from.address, to.address)))));
    const Report got = receive(from, to, signal::pad(signal::with_additions({}, {.frame = frame})));
    check(got.trust.value_or(Trust::anonymous) == Trust::anonymous, "a sealed frame names nobody");
  }

  static void use_sender_key(Client& from, Client& to, const Bytes& padded) {
    const Report sent = must(signal::send_by_sender_key(from.device(), padded));
    check(!from.strict || sent.outcome == Outcome::refused, "require allows no sender key");
    check_shown(to, must(signal::receive_by_sender_key(to.device(), from.address, padded)), padded);
  }

  static void change_settings(Client& client, const Client& other, Input& input) {
    const std::size_t setting = input.below(4);
    if (setting == 0) {
      client.strict = !client.strict;
      must(client.party->set_default_policy(client.strict ? Policy::require : Policy::automatic));
    }
    if (setting == 1) must(client.party->set_policy(other.address.account, Policy::require));
    if (setting == 2) client.mode = input.flag() ? signal::Mode::seal : signal::Mode::session;
    if (setting == 3) client.party.lose_sessions();
  }

  static void change_trust(Client& client, Client& other, Input& input) {
    const std::string key = other.party.fingerprint();
    const std::string_view name = input.flag() ? "by hand" : input.pick(accounts);
    const auto allow_refusal = [](const auto& result) {
      if (!result) check_refusal(result.error());
    };
    const std::size_t change = input.below(5);
    if (change == 0) allow_refusal(client.party->accept(key, name, {input.flag()}));
    if (change == 1) allow_refusal(client.party->verify(name, key));
    if (change == 2) allow_refusal(client.party->add_contact(name, must(other.party->card())));
    if (change == 3) allow_refusal(client.party->remove(name, key));
    if (change == 4) allow_refusal(client.party->remove(name));
  }

  static void check_contacts(Client& client) {
    std::vector<std::string> keys;
    for (const Contact& contact : must(client.party->contacts())) {
      check(must(client.party->contact(contact.name)).address == contact.address,
            "a name leads to its own contact");
      for (const ContactDevice& known : contact.devices) {
        check(!std::ranges::contains(keys, known.identity.fingerprint), "a key has one contact");
        keys.push_back(known.identity.fingerprint);
      }
    }
    check(keys.size() == client.party.count(store::Table::peers), "every pin has a contact");
  }

  std::vector<Client> clients_;
  std::vector<Bytes> samples_ = sample_contents();
};

}  // namespace

std::unique_ptr<Target> make_layer() { return std::make_unique<Layer>(); }

}  // namespace pqwrap::fuzz
