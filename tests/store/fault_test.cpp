// Each write, sync and truncation of each operation fails in turn.
#include "store/disk.hpp"
#include "store/fixture.hpp"

namespace pqwrap::testing {
namespace {

const Texts original{{"apple", "red"}};

class Fault : public HomeTest {
 protected:
  // `change` must leave the home with `changed` if it succeeds, and as it was if it fails.
  void expect_all_or_nothing(const std::function<Result<>()>& change, const Texts& changed) {
    const int faults = Disk::fail_each_step([&](const Disk::Arm& arm) {
      fs::remove_all(home);
      create();
      arm();
      const Result<> result = change();
      const bool failed = Disk::mend();
      EXPECT_TRUE(result || outcome(result) == "io" || outcome(result) == "store_full")
          << result.error().message;
      const Texts found = must(list(*open()));
      EXPECT_TRUE(found == (result ? changed : original) ||
                  (Disk::leaves_doubt() && found == changed));
      EXPECT_EQ(run_sql(database, "PRAGMA integrity_check").at(0), "ok");
      return failed;
    });
    EXPECT_GT(faults, 20);
  }

  Disk disk;
};

TEST_F(Fault, InACommit) {
  const std::string large(9000, 'x');
  expect_all_or_nothing(
      [&]() -> Result<> {
        const auto store = TRY(store::open(home, no_passphrase));
        const auto transaction = TRY(store->begin(store::Access::write));
        TRY(transaction->put(fruit, bytes_of("pear"), bytes_of(large)));
        TRY(transaction->erase(fruit, bytes_of("apple")));
        return transaction->commit();
      },
      {{"pear", large}});
}

TEST_F(Fault, InAChangeOfKey) {
  expect_all_or_nothing(
      [&]() -> Result<> {
        return TRY(store::open(home, no_passphrase))->set_passphrase(no_passphrase);
      },
      original);
}

TEST_F(Fault, InAReplacement) {
  expect_all_or_nothing([&] { return replace().transform([](auto&&) {}); }, {{"plum", "blue"}});
}

TEST_F(Fault, InACreationLeavesAWholeHomeOrNone) {
  const int faults = Disk::fail_each_step([&](const Disk::Arm& arm) {
    fs::remove_all(home);
    arm();
    const bool created =
        store::create(home, no_passphrase, records_of(original), store::IfExists::refuse)
            .has_value();
    const bool failed = Disk::mend();
    EXPECT_EQ(read_folder(home).size(), created ? 2 : 1);
    EXPECT_EQ(must(list(*(created ? open() : create()))), original);
    EXPECT_EQ(run_sql(database, "PRAGMA journal_mode").at(0), "wal");
    return failed;
  });
  EXPECT_GT(faults, 20);
}

TEST_F(Fault, LeavesTheStoreUsable) {
  const auto store = create(no_passphrase, no_sweeps);
  std::string value = "red";
  Disk::fail_each_step([&](const Disk::Arm& arm) {
    arm();
    std::ignore = store->set_passphrase(no_passphrase);
    if (put(*store, "apple", value + "der")) value += "der";
    const bool failed = Disk::mend();
    EXPECT_EQ(must(get(*store, "apple")), value);
    EXPECT_EQ(must(get(*open(), "apple")), value);
    return failed;
  });
}

TEST_F(Fault, AFullDiskSaysSoAndLosesNothing) {
  create();
  Disk::fail_after(0, Disk::Fault::full);
  const auto store = open();
  EXPECT_EQ(outcome(put(*store, "pear", "green")), "store_full");
  EXPECT_EQ(must(list(*store)), original);
}

TEST_F(Fault, AReadOnlyDiskSaysSo) {
  create();
  const Texts before = read_folder(home);
  Disk::make_read_only();
  EXPECT_EQ(outcome(store::open(home, no_passphrase)), "store_read_only");
  EXPECT_EQ(outcome(replace()), "store_read_only");
  EXPECT_TRUE(read_folder(home) == before);
}

TEST_F(Fault, ACommitIsOnePageAndOneSync) {
  const auto store = create(no_passphrase, no_sweeps);
  must(put(*store, "apple", std::string(2000, 'x')));
  Disk::take_counts();
  must(put(*store, "apple", std::string(500, 'y')));
  const Disk::Counts counts = Disk::take_counts();
  EXPECT_EQ(counts.writes, 2);  // The page's header in the log, and the page.
  EXPECT_EQ(counts.syncs, 1);
  EXPECT_EQ(counts.unsynced, 0);
}

TEST_F(Fault, ACommitOfNothingWritesNothing) {
  const auto store = create(no_passphrase, no_sweeps);
  Disk::fail_after(0, Disk::Fault::for_good);
  must(erase(*store, "pear"));
  EXPECT_FALSE(Disk::mend());
}

}  // namespace
}  // namespace pqwrap::testing
