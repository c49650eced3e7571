// kill -9 at random moments of each command that writes to the home.
#include "crash/command.hpp"
#include "store/pair.hpp"

namespace pqwrap::testing {
namespace {

class Killed : public PairTest {
 protected:
  // Repeats `round`, which runs the command once, until it has had its share of the kills. A round
  // says whether the command had taken effect.
  void repeat(int percent, const std::function<bool()>& round) {
    const int kills = count_from("PQWRAP_KILLS", 100) * percent / 100;
    int too_late = 0;
    while (killer.kills() < kills && !HasFailure()) {
      text = "message " + std::to_string(++rounds);
      // Every fifth is long enough to be a stream.
      if (rounds % 5 == 0) text.resize(200'000, '.');
      const int before = killer.kills();
      if (round() && killer.kills() > before) ++too_late;
    }
    RecordProperty("kills", killer.kills());
    RecordProperty("kills_after_effect", too_late);
  }

  Killer killer{home.parent_path()};
  int rounds = 0;
  std::string text;
  fs::path input = scratch / "input";
  fs::path output = scratch / "output";
};

TEST_F(Killed, WrapWritesOnlyWhatOpens) {
  meet_and_talk();
  repeat(35, [&] {
    write_file(input, text);
    fs::remove(output);
    const bool to_file = rounds % 2 == 0;
    const bool killed = killer.run({"wrap", "-r", "bob", "-o", to_file ? "output" : "-", "input"});
    const fs::path written = to_file ? output : scratch / "stdout";
    const std::string message = fs::exists(written) ? read_file(written) : "";
    const std::string opened = opened_by(bob, bytes_of(message));
    // Only standard output can be left with part of a message.
    const bool cut_off = !to_file && (opened == "truncated" || opened == "authentication_failed");
    EXPECT_TRUE(opened == text || (killed && (message.empty() || cut_off))) << opened.substr(0, 30);
    // Now and then the next command meets the home just as this one left it.
    if (rounds % 3 != 0) {
      Device alice = load_alice();
      converse(alice, bob);
    }
    return opened == text;
  });
}

TEST_F(Killed, OpenLeavesTheTextOrTheKey) {
  meet_and_talk();
  repeat(35, [&] {
    const Bytes message = must(bob.wrap("alice", bytes_of(text)));
    write_file(input, text_of(message));
    fs::remove(output);
    const bool killed = killer.run({"open", "-o", "output", "input"});
    const bool saved = fs::exists(output);
    EXPECT_TRUE(saved ? read_file(output) == text : killed);
    Device alice = load_alice();
    const std::string again = opened_by(alice, message);
    EXPECT_TRUE(again == "already_opened" ? saved : killed && again == text) << again.substr(0, 30);
    EXPECT_EQ(tell(alice, "bob", bob, "got it"), "got it");
    return saved;
  });
}

TEST_F(Killed, InitLeavesAWholeHomeOrNone) {
  repeat(20, [&] {
    fs::remove_all(home);
    const bool killed = killer.run({"init", "--name", "Alice", "--no-passphrase"});
    Result<Device> alice = Device::load({.home = home});
    const bool created = alice.has_value();
    EXPECT_TRUE(created || (killed && outcome(alice) == "no_home")) << outcome(alice);
    if (!created) alice = must(Device::create({.name = "Alice", .home = home}));
    bob = must(Device::create());
    introduce(*alice, bob);
    converse(*alice, bob);
    return created;
  });
}

TEST_F(Killed, PassphraseLeavesTheOldOneOrTheNew) {
  meet_and_talk();
  std::optional<std::string> current;
  repeat(5, [&] {
    // Sets one, changes it, removes it, and so on.
    std::optional<std::string> next;
    if (current != "second") next = current ? "second" : "first";
    write_file(scratch / "old", current.value_or(""));
    write_file(scratch / "new", next.value_or(""));
    std::vector<std::string> arguments{"passphrase",
                                       next ? "--new-passphrase-file=new" : "--no-passphrase"};
    if (current) arguments.insert(arguments.begin(), "--passphrase-file=old");
    const bool killed = killer.run(arguments);

    Result<Device> alice = Device::load({.home = home, .passphrase = next});
    const bool changed = alice.has_value();
    EXPECT_TRUE(changed || killed);
    if (changed) current = next;
    if (!changed) alice = must(Device::load({.home = home, .passphrase = current}));
    converse(*alice, bob);
    return changed;
  });
}

TEST_F(Killed, RestoreLeavesTheOldHomeOrTheNew) {
  Device other = must(Device::create({.name = "Restored"}));
  must(other.add_contact("carol", must(must(Device::create()).card())));
  write_file(input, text_of(must(other.backup("secret"))));
  write_file(scratch / "secret", "secret");
  repeat(5, [&] {
    meet_and_talk();
    const bool had_home = rounds % 3 != 0;
    if (!had_home) fs::remove_all(home);
    const bool killed = killer.run(
        {"restore", "--replace", "--no-passphrase", "--backup-passphrase-file=secret", "input"});

    Result<Device> alice = Device::load({.home = home});
    if (alice && alice->identity().fingerprint == other.identity().fingerprint) {
      EXPECT_EQ(must(alice->contacts()).size(), 1);
      EXPECT_EQ(outcome(alice->wrap("carol", bytes_of("hello"))), "ok");
      return true;
    }
    EXPECT_TRUE(killed);
    EXPECT_EQ(outcome(alice), had_home ? "ok" : "no_home");
    if (alice) converse(*alice, bob);
    return false;
  });
}

}  // namespace
}  // namespace pqwrap::testing
