// Cards, and the names on them.
#include "crypto/label.hpp"
#include "fuzz/support/target.hpp"
#include "wire/name.hpp"

namespace pqwrap::fuzz {
namespace {

class Cards final : public Target {
 public:
  Cards() {
    for (const Kem kem : testing::all_kems) {
      cards_.push_back(must(dearmor(must(Party("Alice", clocks, kem)->card())).at(0)));
    }
    must(bob_->card());
    start_ = bob_.snapshot();
  }

  [[nodiscard]] std::vector<Bytes> seeds() const override {
    std::vector<Bytes> all;
    for (std::size_t index = 0; index < cards_.size(); ++index) {
      const auto which = static_cast<std::uint8_t>(index);
      add_variant_seeds(all, {any_bytes, which}, cards_[index]);
      add_variant_seeds(all, {right_checksum, which}, before_checksum(cards_[index]));
    }
    for (const auto* name : {" Zoe\u0308 ", "\u1E9E\uFDFA\u0345\u0301", "\u1112\u1161\u11AB\u202E",
                             "AAAAAAAA-0000-4000-8000-000000000001"}) {
      all.push_back(seed({any_name, 0}, bytes_of(name)));
    }
    return all;
  }

 private:
  enum Mode : std::uint8_t { any_bytes, right_checksum, any_name, modes };

  static ByteView before_checksum(ByteView card) { return card.first(card.size() - 8); }

  void test(Input& input) override {
    const std::size_t mode = input.below(modes);
    const Bytes& genuine = input.pick(cards_);
    if (mode == any_name) {
      try_name(genuine, text_of(input.rest()));
    } else if (mode == any_bytes) {
      try_card(input.variant_of(genuine));
    } else {
      const Bytes card = input.variant_of(before_checksum(genuine));
      try_card(seed(card, crypto::prefix<8>(crypto::sha256({crypto::label("checksum"), card}))));
    }
  }

  void try_card(const Bytes& bytes) {
    const Result<sealing::Card> card = sealing::Card::parse(bytes);
    if (!card) {
      check_refusal(card.error());
      return;
    }
    check(same(card->encode(), bytes), "a card has one encoding");
    const auto is_control = [](std::uint8_t byte) { return byte < ' ' || byte == 0x7f; };
    check(std::ranges::none_of(bytes_of(card->identity.name), is_control), "a name is plain text");

    bob_.restart(start_);
    const Identity pinned = must(bob_->add_contact("alice", must(armor(bytes))));
    check(must(inspect(bytes)).identity->fingerprint == pinned.fingerprint,
          "inspect shows the key that is pinned");
    must(bob_->seal("alice", bytes_of("text")));
    const Result<Bytes> wrapped = bob_->wrap("alice", bytes_of("text"));
    check(testing::outcome(wrapped) == (card->prekey.usable(clocks->now) ? "ok" : "card_expired"),
          "a card starts a session until it expires");
    must(bob_->remove("alice"));
    check(same(bob_.snapshot(), start_), "a contact that is removed leaves nothing behind");
  }

  // As a card's own name, and as the name that the user gives it.
  void try_name(const Bytes& genuine, std::string_view name) {
    sealing::Card card = must(sealing::Card::parse(genuine));
    card.identity.name = name;
    try_card(card.encode());

    bob_.restart(start_);
    const Result<Identity> added = bob_->add_contact(name, text_of(genuine));
    if (!added) {
      check_unopened(added.error(), bob_, start_);
      return;
    }
    const std::string tidy = must(wire::tidy_name(name));
    check(must(wire::tidy_name(tidy)) == tidy, "a tidy name stays as it is");
    check(must(bob_->contact(name)).name == must(bob_->contact(tidy)).name,
          "a contact answers to its name, as typed and as shown");
    must(bob_->remove(must(bob_->contacts()).at(0).name));
    check(must(bob_->contacts()).empty(), "a contact can be removed by the name that is shown");
  }

  Party bob_{"bob", clocks};
  Snapshot start_;
  std::vector<Bytes> cards_;
};

}  // namespace

std::unique_ptr<Target> make_cards() { return std::make_unique<Cards>(); }

}  // namespace pqwrap::fuzz
