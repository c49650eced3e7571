// A thief with a copy of a whole home and a recording of the conversation.
#include <set>

#include "crypto/label.hpp"
#include "support/devices.hpp"

namespace pqwrap::testing {
namespace {

using crypto::derive;
using crypto::label;
using session::Message;
using Theft = TwoParties;

// It knows the specification and not our records' layout, so no key can hide from it: it tries
// every run of bytes in the home as a key of each kind, in both directions, and follows every
// handshake and rekey that those lead into.
class Thief {
 public:
  explicit Thief(const Snapshot& home) {
    for (const store::Record& record : home) {
      if (record.table == store::Table::identity) {
        const auto stored = must(wire::decode_record<device::StoredIdentity>(record.value));
        self_.emplace(stored.kem, stored.seed, stored.name);
      } else if (record.table == store::Table::prekeys) {
        prekeys_ = must(wire::decode_record<session::Prekeys>(record.value));
      } else if (record.table >= store::Table::links) {
        wire::Writer(loot_).bytes(record.value);
      }
    }
  }

  // It is told the offered public keys, which spares it pairing every seed with every root.
  std::set<std::size_t> reads(const std::vector<Bytes>& recorded,
                              const std::map<std::uint32_t, Bytes>& offers) {
    offers_ = offers;
    for (const Bytes& bytes : recorded) messages_.push_back(must(Message::parse(bytes)));
    open_first_step();
    follow_reply();
    for (const ByteView key : runs(32)) {
      try_message_key(session::MessageKey(key.first<32>()));
      try_chain(session::ChainKey(key.first<32>()));
      roots_.push_back(copy_of(key));
    }
    // Each pass can lead one epoch further.
    for (int pass = 0; pass < 3; ++pass) follow_answers();
    return read_;
  }

 private:
  // Stored KEM keys and ciphertexts are public, and are left out to save time.
  [[nodiscard]] std::vector<ByteView> runs(std::size_t size) const {
    std::vector<ByteView> all;
    for (std::size_t start = 0; start + size <= loot_.size(); ++start) {
      if (start > 300 && start + 500 < loot_.size()) continue;
      all.push_back(ByteView(loot_).subspan(start, size));
    }
    return all;
  }

  bool try_message_key(const session::MessageKey& key) {
    for (std::size_t index = 0; index < messages_.size(); ++index) {
      const auto payload = session::Payload::decrypt(messages_[index], key, binding_);
      if (!payload) continue;
      read_.insert(index);
      const std::uint32_t epoch = messages_[index].header.position.epoch.number;

      if (payload->extensions().answer) answers_[epoch] = copy_of(*payload->extensions().answer);
      return true;
    }
    return false;
  }

  void try_chain(session::ChainKey key) {
    for (session::Chain chain{.key = std::move(key)}; try_message_key(chain.take_key());) {
    }
  }

  void try_epoch(const session::EpochSecret& secret) {
    session::Epoch epoch(secret, 0, session::Role::initiator);
    const std::size_t before = read_.size();
    try_chain(std::move(epoch.ours.key));
    try_chain(std::move(epoch.theirs.key));
    if (read_.size() > before) roots_.push_back(copy_of(epoch.root.expose()));
  }

  void open_first_step() {
    const auto invitation = session::Invitation::read(*self_, prekeys_, *messages_[0].opening());
    if (!invitation) return;
    const crypto::Random random = crypto::fill_random;
    const session::Parties parties{
        .self = *self_, .peer = invitation->initiator(), .random = random};
    const auto lookup =
        must(invitation->respond(parties, 0)).inbox.find(messages_[0].header.position);
    if (lookup) try_message_key(lookup->key);
  }

  // An initiator stores T1, K1 and the ratchet seed side by side.
  void follow_reply() {
    const ByteView body = messages_[1].riders.at(0).body;
    for (const ByteView run : runs(128)) {
      if (!std::ranges::equal(run.first(8), messages_[1].header.session)) continue;
      const crypto::PrivateKey ratchet(Kem::ml_kem_768, crypto::KemSeed(run.last<64>()));
      try_epoch(derive<session::EpochSecret>(
          crypto::sha256({label("step 2"), run.first(32), body}),
          {run.subspan(32, 32), must(ratchet.decapsulate(body.subspan(4, 1088))).expose(),
           must(self_->key.decapsulate(body.last(1088))).expose()}));
    }
  }

  void follow_answers() {
    if (keys_.empty()) {
      for (const ByteView seed : runs(64))
        keys_.emplace_back(Kem::ml_kem_768, crypto::KemSeed(seed.first<64>()));
    }
    for (const auto& [epoch, answer] : std::exchange(answers_, {})) {
      for (const crypto::PrivateKey& key : keys_) {
        if (offers_.at(epoch) != key.public_bytes()) continue;
        const auto secret = must(key.decapsulate(answer));
        for (std::size_t root = 0; root < roots_.size(); ++root) {
          const auto next = derive<session::EpochSecret>(
              roots_[root], {label("rekey"), wire::big_endian(epoch + 1), secret.expose(),
                             key.public_bytes(), answer});
          if (is_epoch(next, epoch + 1)) try_epoch(next);
        }
      }
    }
  }

  [[nodiscard]] bool is_epoch(const session::EpochSecret& secret, std::uint32_t number) const {
    const session::EpochId id{.number = number,
                              .check = crypto::mac<3>(secret.expose(), {label("check")})};
    return std::ranges::any_of(
        messages_, [&](const Message& message) { return message.header.position.epoch == id; });
  }

  const sealing::Binding binding_ = must(sealing::Binding::for_message({}));
  std::optional<sealing::OwnIdentity> self_;
  session::Prekeys prekeys_;
  Bytes loot_;
  std::vector<Message> messages_;
  std::vector<crypto::PrivateKey> keys_;
  std::vector<Bytes> roots_;
  std::map<std::uint32_t, Bytes> offers_;
  std::map<std::uint32_t, Bytes> answers_;
  std::set<std::size_t> read_;
};

void note_offer(const Party& receiver, const Bytes& bytes, std::map<std::uint32_t, Bytes>& offers) {
  Party copy = receiver.copy(receiver.snapshot());
  must(copy->open(bytes, {.hold = true}));
  const auto held = must(copy.core().write(
      [&](auto& transaction) { return transaction.messenger.held_keys().find(bytes); }));
  const auto message = must(Message::parse(bytes));
  const auto payload =
      must(session::Payload::decrypt(message, held->key, must(sealing::Binding::for_message({}))));
  if (payload.extensions().offer)
    offers[message.header.position.epoch.number] = copy_of(*payload.extensions().offer);
}

TEST_F(Theft, APassiveThiefOfAHomeReadsAtMostFourLaterMessagesAndNoEarlierOne) {
  std::vector<Bytes> recorded;
  std::map<std::uint32_t, Bytes> offers;
  std::vector<std::array<Snapshot, 2>> stolen;
  for (int index = 0; index < 18; ++index) {
    auto [from, to] = index % 2 == 0 ? std::pair(&alice, &bob) : std::pair(&bob, &alice);
    recorded.push_back(from->wrap(*to, "secret"));
    note_offer(*to, recorded.back(), offers);
    must((*to)->open(recorded.back()));
    stolen.push_back({alice.snapshot(), bob.snapshot()});
  }

  std::size_t most = 0;
  for (std::size_t moment = 0; moment < 10; ++moment) {
    for (const Snapshot& home : stolen[moment]) {
      const std::set<std::size_t> read = Thief(home).reads(recorded, offers);
      const auto later = static_cast<std::size_t>(
          std::ranges::count_if(read, [&](std::size_t index) { return index > moment; }));
      const bool is_bobs = &home == &stolen[moment][1];
      // Bob's prekey still opens the first message.
      EXPECT_EQ(read.size() - later, is_bobs ? 1U : 0U) << moment;
      EXPECT_EQ(read.contains(0), is_bobs);
      EXPECT_GE(later, 1U) << moment;
      most = std::max(most, later);
    }
  }
  EXPECT_EQ(most, 4U);

  clocks->pass(std::chrono::days(92));
  must(bob->expire_keys());
  EXPECT_TRUE(Thief(bob.snapshot()).reads(recorded, offers).empty());
}

}  // namespace
}  // namespace pqwrap::testing
