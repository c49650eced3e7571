// Creating, opening and replacing a home, and each way in which that is refused.
#include <sys/stat.h>
#include <unistd.h>

#include "store/fixture.hpp"

namespace pqwrap::testing {
namespace {

using Home = HomeTest;
using store::IfExists;

constexpr fs::perms owner_read_write = fs::perms::owner_read | fs::perms::owner_write;

TEST_F(Home, KeepsWhatWasCommitted) {
  must(put(*create(), "pear", "green"));
  EXPECT_EQ(must(list(*open())), (Texts{{"apple", "red"}, {"pear", "green"}}));
}

TEST_F(Home, IsPrivateWhateverTheUmask) {
  const mode_t before = ::umask(0);
  home = scratch / "new/folders/home";
  const auto store = create();
  must(put(*store, "pear", "green"));
  ::umask(before);
  EXPECT_EQ(fs::status(home).permissions(), fs::perms::owner_all);
  EXPECT_EQ(fs::status(home.parent_path()).permissions(), fs::perms::owner_all);
  EXPECT_EQ(read_folder(home).size(), 4);
  for (const fs::directory_entry& file : fs::directory_iterator(home)) {
    EXPECT_EQ(file.status().permissions(), owner_read_write) << file;
  }
}

TEST_F(Home, IsTwoFilesWhenClosed) {
  must(put(*create(), "pear", "green"));
  EXPECT_EQ(read_folder(home).size(), 2);
  EXPECT_TRUE(fs::exists(home / "pqwrap.lock"));
}

TEST_F(Home, OpeningNothingCreatesNothing) {
  EXPECT_EQ(outcome(store::open(home, no_passphrase)), "no_home");
  EXPECT_FALSE(fs::exists(home));
  fs::create_directory(home);
  EXPECT_EQ(outcome(store::open(home, no_passphrase)), "no_home");
  EXPECT_TRUE(fs::is_empty(home));
}

TEST_F(Home, RefusesPathsThatCannotBeOne) {
  write_file(home, "a file");
  EXPECT_EQ(outcome(store::create(home, no_passphrase, {}, IfExists::replace)), "io");
  EXPECT_EQ(read_file(home), "a file");
  const std::string cut = (scratch / "a").string() + std::string("\0b", 2);
  EXPECT_EQ(outcome(store::create(cut, no_passphrase, {}, IfExists::refuse)), "invalid_argument");
  EXPECT_EQ(outcome(store::open("", no_passphrase)), "invalid_argument");
}

TEST_F(Home, IsNotCreatedOverAnother) {
  create();
  const Texts before = read_folder(home);
  EXPECT_EQ(outcome(store::create(home, no_passphrase, {}, IfExists::refuse)), "home_exists");
  EXPECT_TRUE(read_folder(home) == before);
}

TEST_F(Home, IsCreatedOverWhatAnInterruptedCreationLeft) {
  create();
  fs::rename(database, home / "pqwrap.new");
  EXPECT_EQ(outcome(store::open(home, no_passphrase)), "no_home");
  EXPECT_EQ(must(get(*create(), "apple")), "red");
  EXPECT_FALSE(fs::exists(home / "pqwrap.new"));
}

TEST_F(Home, TakesOverAnEmptyFolderButNoOther) {
  fs::create_directory(home);
  fs::permissions(home, fs::perms::others_read, fs::perm_options::add);
  write_file(home / "notes", "mine");
  EXPECT_EQ(outcome(store::create(home, no_passphrase, {}, IfExists::refuse)), "home_exposed");
  EXPECT_EQ(read_folder(home).size(), 1);
  fs::remove(home / "notes");
  create();
  EXPECT_EQ(fs::status(home).permissions(), fs::perms::owner_all);
}

TEST_F(Home, IsRefusedWhileOthersHaveAccess) {
  create();
  for (const fs::path& path : {home, database}) {
    for (const fs::perms bit : {fs::perms::group_read, fs::perms::others_write}) {
      fs::permissions(path, bit, fs::perm_options::add);
      EXPECT_EQ(outcome(store::open(home, no_passphrase)), "home_exposed");
      EXPECT_EQ(outcome(replace()), "home_exposed");
      fs::permissions(path, bit, fs::perm_options::remove);
    }
  }
  EXPECT_EQ(must(get(*open(), "apple")), "red");
}

TEST_F(Home, MayBeALinkButItsDatabaseMayNot) {
  create();
  fs::create_directory_symlink(home, scratch / "link");
  EXPECT_EQ(outcome(store::open(scratch / "link", no_passphrase)), "ok");
  fs::rename(database, scratch / "elsewhere.db");
  fs::create_symlink(scratch / "elsewhere.db", database);
  EXPECT_EQ(outcome(store::open(home, no_passphrase)), "home_exposed");
}

TEST_F(Home, IsRefusedIfAnotherUserOwnsIt) {
  create();
  if (::chown(home.c_str(), ::geteuid() + 1, ::getegid()) != 0) GTEST_SKIP() << "needs root";
  EXPECT_EQ(outcome(store::open(home, no_passphrase)), "home_exposed");
}

// Root may write anywhere, so a test of permissions gives that up for a while.
class OrdinaryUser {
 public:
  explicit OrdinaryUser(const fs::path& folder) {
    constexpr uid_t nobody = 65534;
    if (before_ != 0 || ::chown(folder.c_str(), nobody, ::getegid()) != 0) return;
    EXPECT_EQ(::seteuid(nobody), 0);
  }
  ~OrdinaryUser() { EXPECT_EQ(::seteuid(before_), 0); }

 private:
  uid_t before_ = ::geteuid();
};

TEST_F(Home, SaysThatItIsReadOnly) {
  const OrdinaryUser user(home.parent_path());
  if (::geteuid() == 0) GTEST_SKIP() << "needs a user other than root";
  create();
  for (const fs::path& path : {home, database, home / "pqwrap.lock"}) {
    fs::permissions(path, fs::perms::owner_write, fs::perm_options::remove);
    EXPECT_EQ(outcome(store::open(home, no_passphrase)), "store_read_only") << path;
    fs::permissions(path, fs::perms::owner_write, fs::perm_options::add);
  }
  EXPECT_EQ(must(get(*open(), "apple")), "red");
}

TEST_F(Home, OfANewerVersionIsRefusedUntouched) {
  create();
  run_sql(database, "PRAGMA user_version = 3");
  const Texts before = read_folder(home);
  EXPECT_EQ(outcome(store::open(home, no_passphrase)), "store_too_new");
  EXPECT_EQ(outcome(replace()), "store_too_new");
  EXPECT_TRUE(read_folder(home) == before);
}

TEST_F(Home, ThatIsUpgradedWhileOpenIsLeftAlone) {
  auto store = create();
  must(get(*store, "apple"));
  run_sql(database, "PRAGMA user_version = 3");
  EXPECT_EQ(outcome(put(*store, "pear", "green")), "store_too_new");
  const std::string database_before = read_file(database);
  const std::string log_before = read_file(log);
  ASSERT_FALSE(log_before.empty());
  EXPECT_EQ(outcome(store::open(home, no_passphrase)), "store_too_new");
  EXPECT_TRUE(read_file(database) == database_before && read_file(log) == log_before);
}

TEST_F(Home, IsReplacedWholeWithoutItsPassphrase) {
  create("forgotten");
  must(replace());
  EXPECT_EQ(must(list(*open())), (Texts{{"plum", "blue"}}));
}

TEST_F(Home, IsReplacedEvenIfDamaged) {
  create();
  const std::string whole = read_file(database);
  const std::string bad_page = whole.substr(0, whole.size() - 4096) + std::string(4096, 'x');
  for (const std::string& bytes : {std::string(), std::string(8192, 'x'), bad_page}) {
    write_file(database, bytes);
    EXPECT_EQ(outcome(store::create(home, no_passphrase, {}, IfExists::refuse)), "home_exists");
    must(replace());
    EXPECT_EQ(must(list(*open())), (Texts{{"plum", "blue"}}));
  }
}

TEST_F(Home, IsNotHauntedByTheLogOfAnEarlierOne) {
  auto store = create(no_passphrase, no_sweeps);
  must(put(*store, "apple", "brown"));
  const std::string old_log = read_file(log);
  store.reset();
  fs::remove(database);
  write_file(log, old_log);
  EXPECT_EQ(must(get(*create(), "apple")), "red");
}

}  // namespace
}  // namespace pqwrap::testing
