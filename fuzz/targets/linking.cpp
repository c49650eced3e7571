// Link bundles, as anyone can change or fill them, and statements, as a contact can make them.
#include "contacts/bundle_contents.hpp"
#include "fuzz/support/target.hpp"
#include "linking/family.hpp"
#include "siblings/bundle.hpp"
#include "siblings/statements.hpp"

namespace pqwrap::fuzz {
namespace {

class Linking final : public Target {
 public:
  Linking() {
    // The bundle has a sibling, a retirement, and a contact with a device that was vouched for.
    Party desktop("desktop", clocks);
    Party bob("bob", clocks, Kem::x_wing);
    desktop.add(bob);
    bob.add(desktop);
    must(bob->link(bytes_of(must(Party("bob's second", clocks)->card()))));
    testing::say(desktop, bob);
    testing::say(bob, desktop);
    must(desktop->link(bytes_of(must(Party("tablet", clocks)->card()))));
    Party lost("lost", clocks);
    must(desktop->link(bytes_of(must(lost->card()))));
    must(desktop->retire(lost.fingerprint()));

    bundle_ = must(desktop->prepare_link(bytes_of(must(laptop_->card())))).bundle;
    plaintext_ = copy_of(must(siblings::open_bundle(laptop_.core().self(), bundle_)));
    const auto contents = must(contacts::BundleContents::parse(plaintext_));
    const siblings::Sibling& tablet = contents.siblings.at(0);
    statements_ = siblings::Statements{.roster = {.vouched = {tablet.fingerprint},
                                                  .retired = contents.retired},
                                       .siblings = {tablet},
                                       .acknowledgements = {tablet.id()}}
                      .encode();
    start_ = laptop_.snapshot();
  }

  [[nodiscard]] std::vector<Bytes> seeds() const override {
    std::vector<Bytes> all;
    add_variant_seeds(all, {outside}, bundle_);
    add_variant_seeds(all, {plaintext}, plaintext_);
    add_variant_seeds(all, {statements}, statements_);
    all.push_back({steps, 0, 0, 1, 1, 0, 0, 0, 1, 2, 0, 1, 0, 0, 0, 0, 2, 0, 0, 2, 1, 1, 3, 2});
    return all;
  }

 private:
  enum Mode : std::uint8_t { outside, plaintext, statements, steps, modes };

  void test(Input& input) override {
    const std::size_t mode = input.below(modes);
    if (mode == outside) {
      const Bytes bundle = input.variant_of(bundle_);
      const bool may_be_another = !is_binary(bundle) || bundle.at(0) != bundle_.at(0);
      check(take(bundle) == same(bundle, bundle_) || may_be_another,
            "just the genuine bundle opens");
    }
    if (mode == plaintext) fill(input.variant_of(plaintext_));
    if (mode == statements) read_statements(input.variant_of(statements_));
    if (mode == steps) hear_steps(input);
  }

  bool take(const Bytes& bundle) {
    laptop_.restart(start_);
    const Result<Identity> maker = laptop_->link(bundle);
    if (!maker) {
      check_unopened(maker.error(), laptop_, start_);
      return false;
    }
    must(laptop_->own_devices());
    must(laptop_->vouches());
    for (const Contact& contact : must(laptop_->contacts())) {
      const Result<Bytes> message = laptop_->wrap(contact.name, {});
      if (!message) check_refusal(message.error());
      must(laptop_->remove(contact.name));
    }
    return true;
  }

  void fill(const Bytes& bytes) {
    if (const auto contents = contacts::BundleContents::parse(bytes)) {
      check(same(must(contents->encode()), bytes), "a bundle's contents have one encoding");
    }
    const auto addressee = must(sealing::Addressee::of(laptop_.core().self().identity));
    take(must(siblings::seal_bundle(addressee, bytes, crypto::fill_random)));
  }

  static void read_statements(const Bytes& bytes) {
    const auto parsed = siblings::Statements::parse(bytes);
    if (!parsed) {
      check_refusal(parsed.error());
      return;
    }
    // A sibling of an unknown KEM is skipped, and three zeros are never sent.
    const Bytes encoded = parsed->encode();
    check(encoded.size() < bytes.size() || same(encoded, bytes), "statements have one encoding");
  }

  // Key 0 is the owner's, and 1 is stolen. The thief speaks with every key but the owner's.
  static void hear_steps(Input& input) {
    constexpr std::uint8_t keys = 6;
    const sealing::Fingerprint owners{0};
    const sealing::Fingerprint stolen{1};
    contacts::Lineage lineage(
        {{.fingerprint = stolen, .has_identity = true, .own = contacts::Level::verified}}, false);
    lineage.apply_roster(stolen, {.vouched = {owners}}, {owners});
    bool owner_was_heard = false;
    while (!input.empty()) {
      const sealing::Fingerprint speaker{static_cast<std::uint8_t>(input.below(keys))};
      siblings::Roster roster;
      if (speaker == owners) roster.retired = {stolen};
      for (std::uint8_t key = 0; speaker != owners && key < keys; ++key) {
        const std::size_t kind = input.below(3);
        if (kind != 0) (kind == 1 ? roster.vouched : roster.retired).push_back({key});
      }
      lineage.apply_roster(speaker, roster, roster.vouched);
      owner_was_heard |= speaker == owners;
      for (const contacts::KeyFacts& key : lineage.keys()) {
        check(!owner_was_heard || key.fingerprint == owners || !lineage.is_trusted(key),
              "the thief is out once the owner is heard");
      }
    }
  }

  Party laptop_{"laptop", clocks};
  Snapshot start_;
  Bytes bundle_;
  Bytes plaintext_;
  Bytes statements_;
};

}  // namespace

std::unique_ptr<Target> make_linking() { return std::make_unique<Linking>(); }

}  // namespace pqwrap::fuzz
