// Deleted records are gone from the database, its free pages and its log.
#include <random>
#include <thread>

#include "store/salts.hpp"
#include "support/heap.hpp"

namespace pqwrap::testing {
namespace {

using namespace std::chrono_literals;

class Deletion : public HomeTest {
 protected:
  void spend_some(store::Store& store) {
    salts.note();
    for (const char* colour : {"green", "yellow", "brown"}) {
      must(put(store, "apple", colour));
      salts.note();
    }
  }

  Salts salts{home};
};

TEST_F(Deletion, IsCompleteOnClosing) {
  const auto bystander = create(no_passphrase, no_sweeps);
  auto store = open(no_passphrase, no_sweeps);
  spend_some(*store);
  EXPECT_GT(salts.remnants(), 0);
  store.reset();
  EXPECT_EQ(salts.remnants(), 0);
}

TEST_F(Deletion, IsCompletedByAnIdleHostForAllWhoWrite) {
  const auto writer = create(no_passphrase, no_sweeps);
  const auto idle = open(no_passphrase, {.sweep_period = 50ms});
  must(put(*idle, "apple", "blue"));
  // A transaction of its own keeps the host from sweeping until we have seen the remnants.
  auto reading = must(idle->begin(store::Access::read));
  spend_some(*writer);
  ASSERT_GT(salts.remnants(), 0);
  reading.reset();
  salts.wait_for_a_sweep();
  EXPECT_EQ(salts.spent(), 3);
  EXPECT_EQ(salts.remnants(), 0);
}

TEST_F(Deletion, IsCompletedByAReaderThatWasInTheWritersWay) {
  auto reader = create(no_passphrase, no_sweeps);
  auto writer = open(no_passphrase, no_sweeps);
  auto reading = must(reader->begin(store::Access::read));
  spend_some(*writer);
  writer.reset();
  EXPECT_GT(salts.remnants(), 0);
  reading.reset();
  reader.reset();
  EXPECT_EQ(salts.remnants(), 0);
}

TEST_F(Deletion, ReachesWhatAnIdleHostRemembers) {
  if (!heap_can_be_searched()) GTEST_SKIP() << "needs a build without sanitizers";
  const auto key = crypto::random_bytes<32>();
  const auto idle = create(no_passphrase, {.sweep_period = 50ms});
  must(put(*idle, "apple", text_of(key)));
  ASSERT_TRUE(heap_holds(key));
  must(erase(*open(no_passphrase, no_sweeps), "apple"));
  for (int tries = 0; tries < 600 && heap_holds(key); ++tries) std::this_thread::sleep_for(50ms);
  EXPECT_FALSE(heap_holds(key));
}

TEST_F(Deletion, IsCompletedAfterACrashByTheNextToOpen) {
  auto store = create(no_passphrase, no_sweeps);
  spend_some(*store);
  const Texts at_the_crash = read_folder(home);
  store.reset();
  for (const auto& [name, bytes] : at_the_crash) write_file(home / name, bytes);
  EXPECT_GT(salts.remnants(), 0);
  store = open(no_passphrase, no_sweeps);
  EXPECT_EQ(salts.remnants(), 0);
  EXPECT_EQ(must(get(*store, "apple")), "brown");
}

TEST_F(Deletion, IsCompleteAtOnceAfterANewPassphraseOrAReplacement) {
  const auto store = create(no_passphrase, no_sweeps);
  must(put(*store, "pear", std::string(20'000, 'x')));
  spend_some(*store);
  ASSERT_GT(salts.remnants(), 0);
  must(store->set_passphrase(no_passphrase));
  salts.note();
  EXPECT_EQ(salts.remnants(), 0);
  spend_some(*store);
  ASSERT_GT(salts.remnants(), 0);
  const auto replaced = must(replace());
  salts.note();
  EXPECT_EQ(salts.remnants(), 0);
}

// Records that grow, shrink, come and go are what makes SQLite move rows between pages.
TEST_F(Deletion, LeavesNothingInUnusedPartsOfPages) {
  auto store = create(no_passphrase, no_sweeps);
  std::mt19937 random(std::random_device{}());
  for (int round = 0; round < 40; ++round) {
    const auto transaction = must(store->begin(store::Access::write));
    for (int key = 0; key < 300; ++key) {
      const std::string name = std::to_string(key);
      const Bytes value(random() % (random() % 20 == 0 ? 6000 : 600));
      must(random() % 4 == 0 ? transaction->erase(fruit, bytes_of(name))
                             : transaction->put(fruit, bytes_of(name), value));
    }
    must(transaction->commit());
    salts.note();
  }
  ASSERT_GT(salts.remnants(), 0);
  store.reset();
  EXPECT_GT(salts.spent(), 5000);
  EXPECT_EQ(salts.remnants(), 0);
}

}  // namespace
}  // namespace pqwrap::testing
