#include <cstdlib>
#include <ctime>
#include <filesystem>

#include "c/fixture.hpp"
#include "pqwrap/pqwrap.hpp"

extern "C" int round_trip_in_plain_c();

namespace pqwrap::testing {
namespace {

TEST(PlainC, SealsAndOpens) { EXPECT_EQ(round_trip_in_plain_c(), 0); }

TEST(CNames, MatchTheLibrary) {
  EXPECT_EQ(pqwrap_version(), version());
  EXPECT_STREQ(pqwrap_trust_name(PQWRAP_TRUST_ANONYMOUS), "anonymous");
  EXPECT_STREQ(pqwrap_trust_name(PQWRAP_TRUST_UNKNOWN), "unknown");
  EXPECT_STREQ(pqwrap_trust_name(PQWRAP_TRUST_UNCONFIRMED), "unconfirmed");
  EXPECT_STREQ(pqwrap_trust_name(PQWRAP_TRUST_PINNED), "pinned");
  EXPECT_STREQ(pqwrap_trust_name(PQWRAP_TRUST_VERIFIED), "verified");
  EXPECT_STREQ(pqwrap_trust_name(PQWRAP_TRUST_CHANGED), "changed");
}

TEST_F(CInterface, AnErrorCarriesWhatCppGives) {
  const Error expected = Device::create()->contact("carol").error();
  OwnedDevice carol;
  ok(pqwrap_create(nullptr, nullptr, nullptr, nullptr, carol.out()));
  Owned<const pqwrap_contact> contact;
  const pqwrap_error* error = pqwrap_get_contact(carol, "carol", contact.out());
  ASSERT_NE(error, nullptr);
  EXPECT_EQ(error->code, PQWRAP_UNKNOWN_CONTACT);
  EXPECT_EQ(error->message, expected.message);
  EXPECT_EQ(error->hint, expected.hint);
  EXPECT_EQ(name_of(error), "unknown_contact");
}

TEST_F(CInterface, ListsContacts) {
  confirm();
  ok(pqwrap_set_policy(alice, "BOB", "require"));
  Owned<const pqwrap_contact* const> list;
  ok(pqwrap_get_contacts(alice, list.out()));
  EXPECT_EQ(list[1], nullptr);
  const pqwrap_contact& contact = *list[0];
  EXPECT_STREQ(contact.name, "bob");
  EXPECT_STREQ(contact.policy, "require");
  EXPECT_EQ(contact.address, nullptr);
  EXPECT_EQ(contact.members[0], nullptr);
  EXPECT_EQ(contact.devices[1], nullptr);
  const pqwrap_contact_device& device = *contact.devices[0];
  EXPECT_STREQ(device.identity->name, "Bob");
  EXPECT_STREQ(device.identity->kem, "x-wing");
  EXPECT_EQ(device.identity->fingerprint, fingerprint_of(bob));
  EXPECT_EQ(device.trust, PQWRAP_TRUST_PINNED);
  EXPECT_TRUE(device.confirmed);
  EXPECT_GT(device.prekey_expires, std::time(nullptr));
}

TEST_F(CInterface, RenamesResetsAndRemoves) {
  confirm();
  ok(pqwrap_rename(alice, "bob", "robert"));
  const std::string late = wrap(bob, "alice", "late");
  ok(pqwrap_reset(alice, "robert"));
  EXPECT_EQ(open(alice, late), "unknown_session");
  EXPECT_NE(name_of(pqwrap_remove(alice, "robert", fingerprint_of(alice).c_str())), "ok");
  ok(pqwrap_remove(alice, "robert", nullptr));
  Owned<const pqwrap_contact* const> list;
  ok(pqwrap_get_contacts(alice, list.out()));
  EXPECT_EQ(list[0], nullptr);
}

TEST_F(CInterface, VerifiesBySafetyNumber) {
  confirm();
  Owned<const pqwrap_safety_number* const> ours;
  Owned<const pqwrap_safety_number* const> theirs;
  ok(pqwrap_get_safety_numbers(alice, "bob", ours.out()));
  ok(pqwrap_get_safety_numbers(bob, "alice", theirs.out()));
  EXPECT_STREQ(ours[0]->first_digits, theirs[0]->first_digits);
  EXPECT_STREQ(ours[0]->second_digits, theirs[0]->second_digits);
  EXPECT_STRNE(ours[0]->first_digits, ours[0]->second_digits);
  EXPECT_STRNE(ours[0]->first->name, ours[0]->second->name);

  const std::string message = wrap(bob, "alice", "hi");
  EXPECT_EQ(open(alice, message, none, nullptr, PQWRAP_ONLY_VERIFIED), "untrusted_sender");
  ok(pqwrap_verify(alice, "bob", ours[0]->fingerprint));
  EXPECT_EQ(open(alice, message, none, nullptr, PQWRAP_ONLY_VERIFIED), "hi");
}

TEST_F(CInterface, AChangedKeyWaitsForAcceptUnlessItIsAnotherDevice) {
  OwnedDevice other;
  ok(pqwrap_create("Bob", nullptr, nullptr, nullptr, other.out()));
  Owned<const pqwrap_identity> pinned;
  EXPECT_EQ(name_of(pqwrap_add_contact(alice, "bob", bytes(card_of(other)), 0, pinned.out())),
            "identity_changed");
  Owned<const pqwrap_stranger* const> strangers;
  ok(pqwrap_get_strangers(alice, strangers.out()));
  ASSERT_NE(strangers[0], nullptr);
  EXPECT_STREQ(strangers[0]->claims, "bob");
  EXPECT_GT(strangers[0]->seen, 0);

  ok(pqwrap_accept(alice, strangers[0]->identity->fingerprint, "bob", PQWRAP_ANOTHER_DEVICE,
                   pinned.out()));
  EXPECT_EQ(pinned->fingerprint, fingerprint_of(other));
  Owned<const pqwrap_contact> contact;
  ok(pqwrap_get_contact(alice, "bob", contact.out()));
  EXPECT_NE(contact->devices[1], nullptr);
}

TEST_F(CInterface, KeepsSettings) {
  ok(pqwrap_set_default_policy(alice, "require"));
  ok(pqwrap_set_rekey_interval(alice, 50));
  ok(pqwrap_expire_keys(alice));
  Owned<const pqwrap_settings> settings;
  ok(pqwrap_get_settings(alice, settings.out()));
  EXPECT_STREQ(settings->default_policy, "require");
  EXPECT_EQ(settings->rekey_interval, 50);
}

class CHome : public CInterface {
 protected:
  CHome() { EXPECT_NE(mkdtemp(folder.data()), nullptr); }
  ~CHome() override { std::filesystem::remove_all(folder); }

  std::string folder = ::testing::TempDir() + "pqwrap-XXXXXX";
};

TEST_F(CHome, LoadsWithItsPassphrase) {
  const std::string home = folder + "/home";
  OwnedDevice device;
  ok(pqwrap_create("Carol", nullptr, home.c_str(), "secret", device.out()));
  const std::string fingerprint = fingerprint_of(device);
  EXPECT_EQ(name_of(pqwrap_load(home.c_str(), nullptr, device.out())), "passphrase_required");
  ok(pqwrap_load(home.c_str(), "secret", device.out()));
  ok(pqwrap_set_passphrase(device, nullptr));
  ok(pqwrap_load(home.c_str(), nullptr, device.out()));
  EXPECT_EQ(fingerprint_of(device), fingerprint);
}

TEST_F(CHome, RestoresOverAHomeOnlyWhenTold) {
  const std::string home = folder + "/home";
  OwnedDevice device;
  ok(pqwrap_create("Carol", nullptr, home.c_str(), nullptr, device.out()));
  OwnedBytes backup;
  ok(pqwrap_backup(alice, "secret", backup.out()));
  EXPECT_EQ(name_of(pqwrap_restore(*backup, "secret", home.c_str(), nullptr, 0, device.out())),
            "home_exists");
  ok(pqwrap_restore(*backup, "secret", home.c_str(), nullptr, PQWRAP_REPLACE, device.out()));
  EXPECT_EQ(fingerprint_of(device), fingerprint_of(alice));
}

TEST_F(CInterface, RefusesBadArguments) {
  OwnedDevice device;
  OwnedBytes out;
  const char* const no_name = nullptr;
  const std::string card = card_of(bob);
  for (const pqwrap_error* error : {
           pqwrap_create(nullptr, nullptr, nullptr, nullptr, nullptr),
           pqwrap_create(nullptr, "rsa", nullptr, nullptr, device.out()),
           pqwrap_create(nullptr, nullptr, "", nullptr, device.out()),
           pqwrap_load(nullptr, nullptr, device.out()),
           pqwrap_restore(none, nullptr, nullptr, nullptr, 0, device.out()),
           pqwrap_restore(none, "secret", nullptr, nullptr, PQWRAP_HOLD, device.out()),
           pqwrap_backup(alice, nullptr, out.out()),
           pqwrap_get_card(nullptr, 0, out.out()),
           pqwrap_get_card(alice, UINT32_MAX, out.out()),
           pqwrap_add_contact(alice, nullptr, bytes(card), 0, nullptr),
           pqwrap_add_contact(alice, "bob", bytes(card), PQWRAP_REPLACE, nullptr),
           pqwrap_set_policy(alice, "bob", "never"),
           pqwrap_wrap(alice, nullptr, 1, none, none, out.out()),
           pqwrap_wrap(alice, &no_name, 1, none, none, out.out()),
           pqwrap_wrap(alice, &to_bob, 0, none, none, out.out()),
           pqwrap_seal(alice, &to_bob, 1, {nullptr, 1}, none, out.out()),
           pqwrap_release(alice, nullptr, 1),
           pqwrap_stream_update(nullptr, none, out.out()),
       }) {
    ASSERT_NE(error, nullptr);
    EXPECT_EQ(error->code, PQWRAP_INVALID_ARGUMENT) << error->message;
    pqwrap_free(error);
  }
}

}  // namespace
}  // namespace pqwrap::testing
