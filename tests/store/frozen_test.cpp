// What a release has stored must open in every later one. The keys in these fixtures are
// throw-away. Never make a released folder again: raise the version, run Frozen.DISABLED_Make, and
// list the new folder below.
#include <fstream>

#include "signal/content/framing.hpp"
#include "signal/signs.hpp"
#include "store/disk.hpp"
#include "store/fixture.hpp"
#include "support/devices.hpp"

namespace pqwrap::testing {
namespace {

class Frozen : public ::testing::Test {
 protected:
  static constexpr std::string_view passphrase = "throw-away";
  static constexpr std::string_view raw_key =
      "raw:000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f";
  static constexpr std::size_t long_size = 40000;

  void use_release(std::string_view release) {
    folder = fs::path(PQWRAP_SOURCE_DIR "/tests/fixtures") / release;
  }

  static device::Environment at_the_time() {
    return {.clock = [] { return Time(std::chrono::sys_days(std::chrono::year(2027) / 1 / 1)); }};
  }

  static Device load(const fs::path& home, store::Passphrase given) {
    return must(device::Core::start(must(store::open(home, given)), at_the_time()));
  }

  [[nodiscard]] Bytes file(const std::string& name) const {
    std::ifstream in(folder / name, std::ios::binary);
    return {std::istreambuf_iterator<char>(in), {}};
  }

  void save(const std::string& name, ByteView bytes) const {
    std::ofstream(folder / name, std::ios::binary) << text_of(bytes);
  }

  // Works on a copy, with the modes that git does not keep.
  fs::path copy_home(const std::string& name) {
    fs::remove_all(scratch / name);
    fs::create_directory(scratch / name);
    fs::permissions(scratch / name, fs::perms::owner_all);
    fs::copy_file(folder / (name + ".db"), scratch / name / "pqwrap.db");
    fs::permissions(scratch / name / "pqwrap.db", fs::perms::owner_read | fs::perms::owner_write);
    return scratch / name;
  }

  Device home_of(const std::string& name, store::Passphrase given = no_passphrase) {
    return load(copy_home(name), given);
  }

  static std::string text(Device& device, ByteView message, const OpenOptions& options = {}) {
    const Result<Opened> opened = device.open(message, options);
    return std::string(opened ? text_of(opened->plaintext) : outcome(opened));
  }

  static void talk(Device& alice, Device& bob, int round_trips) {
    for (int trip = 0; trip < round_trips; ++trip) {
      EXPECT_EQ(text(bob, must(alice.wrap("bob", bytes_of("ping")))), "ping");
      EXPECT_EQ(text(alice, must(bob.wrap("alice", bytes_of("pong")))), "pong");
    }
  }

  // A data message with the body "hi" and a timestamp.
  static Bytes signal_text(std::uint8_t timestamp) {
    return signal::pad(Bytes{0x0a, 6, 0x0a, 2, 'h', 'i', 0x38, timestamp});
  }

  Bytes to_bob_by_signal(Device& alice, std::uint8_t timestamp) const {
    const Bytes padded = signal_text(timestamp);
    return must(signal::send(alice, signal::Mode::session,
                             {.local = alice_address, .remote = bob_address}, padded))
        .content.value_or(padded);
  }

  void make_sealed(Device& alice) {
    for (const Kem kem : all_kems) {
      const std::string name(to_string(kem));
      Device owner = must(Device::create({.name = name, .kem = kem}));
      const std::string card = must(owner.card());
      save(name + ".card", bytes_of(card));
      save(name + ".sealed", must(seal(std::array{card}, bytes_of("sealed"), bytes_of("context"))));
      save(name + ".backup", must(owner.backup(passphrase)));
      must(alice.add_contact("everyone", card));
    }
    save("stream.sealed", must(alice.seal("everyone", pattern(long_size))));
  }

  void make_signal_state(Device& alice, Device& bob) const {
    for (std::uint8_t timestamp = 1; timestamp <= 2; ++timestamp) {
      const signal::Route hers{.local = alice_address, .remote = bob_address};
      const signal::Route his{.local = bob_address, .remote = alice_address};
      must(signal::receive(bob, {.hold = false}, his, to_bob_by_signal(alice, timestamp)));
      const auto reply =
          must(signal::send(bob, signal::Mode::session, his, signal_text(timestamp)));
      must(signal::receive(alice, {.hold = false}, hers, reply.content.value()));
    }
    must(alice.set_policy("bob", Policy::require));
    must(signal::receive(bob, {.hold = false}, {.local = bob_address, .remote = alice_address},
                         to_bob_by_signal(alice, 100)));
  }

  // Erin links a laptop, and later retires it. Neither it nor Frank has heard of that yet.
  void make_linking() {
    Device erin = new_home("erin");
    Device laptop = new_home("laptop", raw_key);
    Device frank = new_home("frank");
    must(erin.add_contact("frank", must(frank.card())));
    must(frank.add_contact("erin", must(erin.card())));
    must(erin.verify("frank", frank.identity().fingerprint));
    must(frank.verify("erin", erin.identity().fingerprint));
    for (int trip = 0; trip < 2; ++trip) {
      must(frank.open(must(erin.wrap("frank", {}))));
      must(erin.open(must(frank.wrap("erin", {}))));
    }
    const std::string card = must(laptop.card());
    save("link.bundle", must(erin.prepare_link(bytes_of(card))).bundle);
    must(erin.link(bytes_of(card)));
    save("vouching.wrapped", must(erin.wrap("frank", bytes_of("vouching"))));
    must(erin.retire(laptop.identity().fingerprint));
    save("retiring.wrapped", must(erin.wrap("frank", bytes_of("retiring"))));

    std::string text;
    for (const auto& part : must(armor_in_parts(must(erin.seal("frank", pattern(1000))), 1000)))
      text += part + "\n";
    save("parts.txt", bytes_of(text));
  }

  Device new_home(const std::string& name, store::Passphrase given = no_passphrase,
                  Kem kem = Kem::ml_kem_768) {
    must(Device::create({.name = name, .kem = kem, .home = scratch / name, .passphrase = given}));
    return load(scratch / name, given);
  }

  fs::path folder;
  const signal::Address alice_address{.account = "aaaaaaaa-0000-4000-8000-000000000001",
                                      .device = 2};
  const signal::Address bob_address{.account = "bbbbbbbb-0000-4000-8000-000000000002", .device = 2};
  Scratch scratch;
};

class Released : public Frozen, public ::testing::WithParamInterface<std::string_view> {
 protected:
  Released() { use_release(GetParam()); }
};
INSTANTIATE_TEST_SUITE_P(Frozen, Released, ::testing::Values("1.0.0", "1.1.0"));

// For the formats that release 1.0 lacks.
class ReleasedWithLinking : public Released {};
INSTANTIATE_TEST_SUITE_P(Frozen, ReleasedWithLinking, ::testing::Values("1.1.0"));

TEST_P(Released, CardsBackupsAndSealedMessagesOpen) {
  for (const Kem kem : all_kems) {
    const std::string name(to_string(kem));
    Device owner = must(Device::restore(file(name + ".backup"), {.backup_passphrase = passphrase}));
    EXPECT_EQ(must(inspect(file(name + ".card"))).identity->fingerprint,
              owner.identity().fingerprint);
    EXPECT_EQ(text(owner, file(name + ".sealed"), {.context = bytes_of("context")}), "sealed");
    EXPECT_EQ(must(owner.open(file("stream.sealed"))).plaintext, pattern(long_size));
    const std::string card(text_of(file(name + ".card")));
    EXPECT_EQ(text(owner, must(seal(std::array{card}, bytes_of("new")))), "new");
  }
}

TEST_P(Released, ABackupKeepsContactsTrustAndPolicy) {
  const Device alice =
      must(Device::restore(file("alice.backup"), {.backup_passphrase = passphrase}));
  const Contact bob = must(alice.contact(bob_address.account));
  EXPECT_EQ(bob.name, "bob");
  EXPECT_EQ(bob.policy, Policy::require);
  EXPECT_EQ(bob.devices.at(0).trust, Trust::verified);
  EXPECT_EQ(must(alice.contact("everyone")).devices.size(), 3U);
  EXPECT_EQ(must(alice.settings()).rekey_interval, 1U);
}

TEST_P(Released, TwoHomesCarryTheirConversationOn) {
  Device alice = home_of("alice", passphrase);
  Device bob = home_of("bob");
  EXPECT_EQ(text(bob, file("opened.wrapped")), "already_opened");
  EXPECT_EQ(text(bob, file("opened.wrapped"), {.hold = true}), "opened");
  EXPECT_EQ(text(bob, file("late.wrapped")), "late");
  EXPECT_EQ(must(bob.open(file("stream.wrapped"))).plaintext, pattern(long_size));
  EXPECT_EQ(text(alice, file("reply.wrapped"), {.from = "bob", .verified = true}), "reply");

  const auto report = must(signal::receive(bob, {}, {.local = bob_address, .remote = alice_address},
                                           file("content.signal")));
  EXPECT_EQ(report.outcome, signal::Outcome::wrapped);
  EXPECT_EQ(report.content, signal_text(3));
  EXPECT_TRUE(must(bob.contact("alice")).peer_requires);

  const std::string session = must(inspect(file("late.wrapped"))).recipients.at(0).session;
  talk(alice, bob, 8);
  EXPECT_EQ(must(inspect(must(alice.wrap("bob", {})))).recipients.at(0).session, session);
}

TEST_P(Released, AStrangersSessionAndAnUnusedPrekeySurvive) {
  Device bob = home_of("bob");
  const Stranger stranger = must(bob.strangers()).at(0);
  must(bob.accept(stranger.identity.fingerprint, "carol"));
  EXPECT_EQ(text(bob, file("stranger.wrapped")), "again");
  EXPECT_EQ(text(bob, file("first.wrapped")), "first");
}

TEST_P(ReleasedWithLinking, ABundleOpensInAHomeWithARawKey) {
  Device laptop = home_of("laptop", raw_key);
  EXPECT_EQ(must(laptop.link(file("link.bundle"))).name, "erin");
  EXPECT_EQ(must(laptop.contact("frank")).devices.at(0).trust, Trust::verified);
}

TEST_P(ReleasedWithLinking, StatementsAboutDevicesCount) {
  const OwnDevices own = must(home_of("erin").own_devices());
  EXPECT_EQ(own.unheard.size(), 1U);
  Device frank = home_of("frank");
  for (const auto& [name, change] :
       {std::pair("vouching", Change::vouched), {"retiring", Change::retired}}) {
    EXPECT_EQ(text(frank, file(name + std::string(".wrapped"))), name);
    const News news = must(frank.take_news()).at(0);
    EXPECT_EQ(news.change, change);
    EXPECT_EQ(news.device.fingerprint, own.retired.at(0));
  }
}

TEST_P(ReleasedWithLinking, ArmorInPartsOpens) {
  EXPECT_EQ(must(home_of("frank").open(file("parts.txt"))).plaintext, pattern(1000));
}

TEST_P(ReleasedWithLinking, AHomeRemembersHowEachMessageTravelled) {
  Device bob = home_of("bob");
  const auto signs = must(signal::Signs::load(bob, alice_address.account));
  EXPECT_EQ(signs.of(alice_address.account, std::array<std::uint64_t, 1>{100}),
            signal::Sign::inside);
  // A data message that deletes the one with the timestamp 100.
  const Bytes deletion = signal::pad(Bytes{0x0a, 5, 0x8a, 0x01, 2, 0x08, 100});
  const signal::Route from_phone{.local = bob_address, .remote = {alice_address.account, 1}};
  EXPECT_EQ(must(signal::receive(bob, {}, from_phone, deletion)).outcome, signal::Outcome::refused);
}

// A disk that takes nothing more, or half a write, leaves the files as a crash at that step does.
TEST_F(Frozen, AMigrationThatIsCutShortAtAnyStepLosesNothing) {
  use_release("1.0.0");
  const Disk disk;
  const auto contents = [](const fs::path& home) {
    const auto store = must(store::open(home, no_passphrase));
    const auto transaction = must(store->begin(store::Access::read));
    std::vector<std::pair<Bytes, Bytes>> records;
    for (std::uint8_t table = 0; table < store::first_live_table; ++table) {
      for (const store::Record& record : must(transaction->list(store::Table{table})))
        records.emplace_back(copy_of(record.key), copy_of(record.value));
    }
    return std::pair(must(transaction->version()), records);
  };
  const auto as_released = contents(copy_home("bob"));
  int undone = 0;
  Disk::fail_each_step([&](const Disk::Arm& arm) {
    const fs::path home = copy_home("bob");
    arm();
    std::ignore = store::open(home, no_passphrase).and_then([](auto store) {
      return device::Core::start(std::move(store), at_the_time());
    });
    const bool failed = Disk::mend();
    if (const auto found = contents(home); found.first != store::schema_version) {
      EXPECT_TRUE(found == as_released);
      ++undone;
    }

    Device bob = load(home, no_passphrase);
    EXPECT_EQ(must(bob.contact("alice")).address, alice_address.account);
    EXPECT_EQ(must(bob.strangers()).size(), 1U);
    EXPECT_EQ(text(bob, file("late.wrapped")), "late");
    return failed;
  });
  EXPECT_GT(undone, 10);
}

TEST_F(Frozen, DISABLED_Make) {
  use_release(version());
  ASSERT_TRUE(fs::create_directory(folder)) << "a released folder is never made again";
  make_linking();
  {
    Device alice = new_home("alice", passphrase);
    Device bob = new_home("bob", no_passphrase, Kem::x_wing);
    must(alice.add_contact("bob", must(bob.card())));
    must(bob.add_contact("alice", must(alice.card())));
    must(alice.verify("bob", bob.identity().fingerprint));
    must(alice.set_rekey_interval(1));
    make_sealed(alice);
    talk(alice, bob, 35);
    make_signal_state(alice, bob);

    const auto clocks =
        std::make_shared<Clocks>(std::chrono::floor<std::chrono::seconds>(at_the_time().clock()));
    Party carol("carol", clocks);
    Party dave("dave", clocks, Kem::ml_kem_1024);
    for (Party* stranger : {&carol, &dave}) must((*stranger)->add_contact("bob", must(bob.card())));
    must(bob.open(must(carol->wrap("bob", bytes_of("hello")))));
    save("stranger.wrapped", must(carol->wrap("bob", bytes_of("again"))));
    save("first.wrapped", must(dave->wrap("bob", bytes_of("first"))));

    save("late.wrapped", must(alice.wrap("bob", bytes_of("late"))));
    save("opened.wrapped", bytes_of(must(armor(must(alice.wrap("bob", bytes_of("opened")))))));
    must(bob.open(file("opened.wrapped"), {.hold = true}));
    must(alice.add_contact("dave", must(dave->card())));
    save("stream.wrapped",
         must(alice.wrap(std::vector<std::string>{"dave", "bob"}, pattern(long_size))));
    save("content.signal", to_bob_by_signal(alice, 3));
    save("reply.wrapped", must(bob.wrap("alice", bytes_of("reply"))));
    save("alice.backup", must(alice.backup(passphrase)));
  }
  for (const std::string name : {"alice", "bob", "erin", "laptop", "frank"})
    fs::copy_file(scratch / name / "pqwrap.db", folder / (name + ".db"));
}

}  // namespace
}  // namespace pqwrap::testing
