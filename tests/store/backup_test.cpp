#include "device/backup.hpp"

#include "device/core.hpp"
#include "pqwrap/armor.hpp"
#include "seal/body.hpp"
#include "store/pair.hpp"

namespace pqwrap::testing {
namespace {

using store::Table;

constexpr std::string_view secret = "correct horse";

// The device that a backup of `original` gives, without the wait for Argon2id.
Device as_if_restored(const Device& original, device::Environment environment = {}) {
  const auto transaction = must(device::Core::of(original)->store().begin(store::Access::read));
  std::vector<store::Record> records;
  for (std::uint8_t number = 0; number < store::first_live_table; ++number) {
    std::ranges::move(must(transaction->list(Table{number})), std::back_inserter(records));
  }
  return must(device::Core::start(store::create_in_memory(records), std::move(environment)));
}

Result<Device> restore(ByteView backup) {
  return Device::restore(backup, {.backup_passphrase = secret});
}

using Backup = PairTest;

TEST_F(Backup, BringsBackIdentityContactsTrustAndPolicy) {
  Device alice = meet_and_talk();
  must(alice.verify("bob", bob.identity().fingerprint));
  must(alice.set_policy("bob", Policy::require));
  must(alice.set_rekey_interval(7));
  const std::string armored = must(armor(must(alice.backup(secret))));

  const fs::path elsewhere = scratch / "elsewhere";
  must(Device::restore(bytes_of(armored),
                       {.backup_passphrase = secret, .home = elsewhere, .passphrase = "new"}));
  Device restored = must(Device::load({.home = elsewhere, .passphrase = "new"}));
  EXPECT_EQ(restored.identity().fingerprint, alice.identity().fingerprint);
  const Contact contact = must(restored.contact("BOB"));
  EXPECT_EQ(contact.policy, Policy::require);
  EXPECT_EQ(contact.devices.at(0).trust, Trust::verified);
  EXPECT_EQ(must(restored.settings()).rekey_interval, 7);
  EXPECT_EQ(opened_by(restored, must(bob.seal("alice", bytes_of("sealed")))), "sealed");
}

TEST_F(Backup, OpensNoWrappedMessage) {
  Device alice = meet();
  const Bytes first = must(bob.wrap("alice", bytes_of("under the prekey")));
  converse(alice, bob);
  const Bytes later = must(bob.wrap("alice", bytes_of("in the session")));
  must(alice.open(later, {.hold = true}));
  Device thief = must(restore(must(alice.backup(secret))));
  EXPECT_EQ(outcome(thief.open(later, {.hold = true})), "unknown_session");
  EXPECT_EQ(outcome(thief.open(first)), "unknown_prekey");
}

TEST_F(Backup, ReplacesAHomeOnlyIfAskedTo) {
  Device alice = meet_and_talk();
  const Bytes backup = must(bob.backup(secret));
  EXPECT_EQ(outcome(Device::restore(backup, {.backup_passphrase = secret, .home = home})),
            "home_exists");
  converse(alice, bob);
  must(Device::restore(backup, {.backup_passphrase = secret, .home = home, .replace = true}));
  EXPECT_EQ(load_alice().identity().name, "Bob");
  EXPECT_EQ(outcome(alice.wrap("bob", bytes_of("hello"))), "home_changed");
}

TEST_F(Backup, ThatIsUnfitLeavesTheHomeAlone) {
  meet_and_talk();
  const Texts before = read_folder(home);
  const auto replace_with = [&](ByteView backup, std::string_view passphrase = secret) {
    return outcome(
        Device::restore(backup, {.backup_passphrase = passphrase, .home = home, .replace = true}));
  };
  Bytes backup = must(bob.backup(secret));
  EXPECT_EQ(replace_with(backup, "wrong"), "wrong_passphrase");
  EXPECT_EQ(replace_with(std::span(backup).first(50)), "truncated");
  EXPECT_EQ(replace_with(std::span(backup).first(backup.size() - 1)), "authentication_failed");
  backup.back() ^= 1U;
  EXPECT_EQ(replace_with(backup), "authentication_failed");
  EXPECT_EQ(replace_with(bytes_of(must(bob.card()))), "wrong_kind");
  EXPECT_EQ(replace_with(bytes_of("a shopping list")), "malformed");
  EXPECT_EQ(replace_with(must(device::seal_backup(Bytes{1}, secret))), "malformed");
  EXPECT_TRUE(read_folder(home) == before);
}

TEST_F(Backup, NeedsAPassphrase) { EXPECT_EQ(outcome(bob.backup("")), "invalid_argument"); }

TEST_F(Backup, IsAsDocumented) {
  const Bytes backup = must(must(Device::create({.name = "Al"})).backup(secret));
  const ByteView header = std::span(backup).first(29);
  EXPECT_EQ(wire::hex(header.first(13)), "86000100000000000300000004");
  sealing::StreamKey key;
  crypto::argon2id(bytes_of(secret), header.last(16),
                   {.memory_kib = 65536, .passes = 3, .lanes = 4}, key.writable());
  sealing::BodyReader reader(std::move(key), header);
  Bytes plaintext;
  must(reader.update(std::span(backup).subspan(29), plaintext));
  must(reader.finish(plaintext));
  // The schema, the identity's table, an empty key, then 68 bytes: the KEM, the seed and the name.
  // The calendar follows, in 20.
  EXPECT_EQ(plaintext.size(), 92);
  EXPECT_EQ(wire::hex(std::span(plaintext).first(5)), "0201004401");
  EXPECT_TRUE(text_of(plaintext).substr(0, 72).ends_with("\2Al"));
}

TEST(BackupHeader, IsCheckedBeforeAnyWork) {
  Bytes backup{0x86, 0, 1, 0, 0, 0, 0, 0, 3, 0, 0, 0, 4};
  backup.resize(29 + 56 + 16);
  EXPECT_EQ(outcome(device::Backup::parse(backup)), "ok");
  for (std::size_t size = 0; size < backup.size(); ++size) {
    EXPECT_EQ(outcome(device::Backup::parse(std::span(backup).first(size))), "truncated") << size;
  }
  backup[1] = 0xff;
  EXPECT_EQ(outcome(restore(backup)), "malformed");
  backup[0] = 0x96;
  EXPECT_EQ(outcome(restore(backup)), "unsupported_version");
}

TEST(BackupRecords, HaveOneEncodingAndNoSessions) {
  const auto unpack = [](Bytes bytes, std::uint8_t schema = 1) {
    bytes.insert(bytes.begin(), schema);
    return outcome(device::unpack_records(bytes));
  };
  EXPECT_EQ(unpack({1, 0, 0}, store::schema_version + 1), "unsupported_version");
  EXPECT_EQ(unpack({1, 0, 0, 1, 1, 'a', 1, 'b', 63, 0, 0}), "ok");
  EXPECT_EQ(unpack({64, 0, 0}), "malformed");
  EXPECT_EQ(unpack({2, 0, 0, 1, 0, 0}), "malformed");
  EXPECT_EQ(unpack({1, 0, 0, 1, 0, 0}), "malformed");
  EXPECT_EQ(unpack({1, 0, 2, 'a'}), "truncated");
}

class AfterRestore : public PairTest {
 protected:
  // What becomes of messages sent in that order: 'a' from Alice, 'b' from Bob.
  std::string exchange(std::string_view senders) {
    std::string results;
    for (const char sender : senders) {
      results += results.empty() ? "" : " ";
      results += sender == 'a' ? tell(alice, "bob", bob, "ok") : tell(bob, "alice", alice, "ok");
    }
    return results;
  }

  void expect_full_trust() {
    EXPECT_EQ(must(bob.open(must(alice.wrap("bob", bytes_of("hi"))))).trust, Trust::pinned);
    EXPECT_EQ(must(alice.open(must(bob.wrap("alice", bytes_of("hi"))))).trust, Trust::pinned);
  }

  Device alice = meet_and_talk();
};

// Anyone can forge a first message, so Bob's text stays in his old session until Alice's second.
TEST_F(AfterRestore, ThreeMessagesRepairTheConversation) {
  alice = must(restore(must(alice.backup(secret))));
  EXPECT_EQ(exchange("abab"), "ok unknown_session ok ok");
  expect_full_trust();
}

TEST_F(AfterRestore, WhatThePeerWritesFirstIsAnError) {
  alice = as_if_restored(alice);
  EXPECT_EQ(exchange("babab"), "unknown_session ok unknown_session ok ok");
  expect_full_trust();
}

TEST_F(AfterRestore, OnBothSidesTheFirstMessageIsAnError) {
  alice = as_if_restored(alice);
  bob = as_if_restored(bob);
  EXPECT_EQ(exchange("abab"), "unknown_prekey ok ok ok");
  expect_full_trust();
}

TEST_F(AfterRestore, TheSameBackupWorksAgainAndAgain) {
  const Device backup = as_if_restored(alice);
  for (int time = 0; time < 10; ++time) {
    alice = as_if_restored(backup);
    EXPECT_EQ(exchange("abab"), "ok unknown_session ok ok");
  }
  expect_full_trust();
}

TEST_F(AfterRestore, AYearLaterAnEmptyMessageStartsTheConversation) {
  device::Environment next_year;
  next_year.clock = [now = next_year.clock()] { return now + std::chrono::days(365); };
  alice = as_if_restored(alice, next_year);
  bob = as_if_restored(bob, next_year);
  EXPECT_EQ(outcome(alice.wrap("bob", bytes_of("hi"))), "card_expired");
  EXPECT_EQ(tell(alice, "bob", bob, ""), "");
  EXPECT_EQ(exchange("bab"), "ok ok ok");
  expect_full_trust();
}

}  // namespace
}  // namespace pqwrap::testing
