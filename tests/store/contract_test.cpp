// What store.hpp promises, of both kinds of store.
#include <random>
#include <thread>

#include "store/fixture.hpp"

namespace pqwrap::testing {
namespace {

using store::Access;

class Contract : public HomeTest, public ::testing::WithParamInterface<bool> {
 protected:
  std::unique_ptr<store::Store> store =
      GetParam() ? create() : store::create_in_memory(records_of({{"apple", "red"}}));
};

INSTANTIATE_TEST_SUITE_P(Store, Contract, ::testing::Bool(),
                         [](const auto& which) { return which.param ? "Durable" : "InMemory"; });

TEST_P(Contract, StartsWithItsRecords) {
  EXPECT_EQ(must(get(*store, "apple")), "red");
  EXPECT_EQ(must(get(*store, "pear")), std::nullopt);
  EXPECT_EQ(must(list(*store)), (Texts{{"apple", "red"}}));
}

TEST_P(Contract, TablesAreApart) {
  const auto transaction = must(store->begin(Access::write));
  for (const auto table : {store::Table{0}, trees, store::Table{255}}) {
    EXPECT_EQ(must(transaction->get(table, bytes_of("apple"))), std::nullopt);
    must(transaction->put(table, bytes_of("apple"), bytes_of("tall")));
  }
  must(transaction->commit());
  EXPECT_EQ(must(list(*store)), (Texts{{"apple", "red"}}));
  for (const auto table : {store::Table{0}, trees, store::Table{255}}) {
    EXPECT_EQ(must(list(*store, table)), (Texts{{"apple", "tall"}}));
  }
}

TEST_P(Contract, KeysAndValuesMayBeEmptyOrLarge) {
  const std::string large(std::size_t{1} << 20U, 'x');
  must(put(*store, "", ""));
  must(put(*store, large, large));
  EXPECT_EQ(must(get(*store, "")), "");
  EXPECT_TRUE(must(get(*store, large)) == large);
}

TEST_P(Contract, SeesItsOwnChangesAndUndoesThem) {
  {
    const auto transaction = must(store->begin(Access::write));
    must(transaction->put(fruit, bytes_of("pear"), bytes_of("green")));
    must(transaction->put(fruit, bytes_of("apple"), bytes_of("brown")));
    must(transaction->erase(fruit, bytes_of("apple")));
    EXPECT_EQ(must(transaction->get(fruit, bytes_of("apple"))), std::nullopt);
    EXPECT_NE(must(transaction->get(fruit, bytes_of("pear"))), std::nullopt);
  }
  EXPECT_EQ(must(list(*store)), (Texts{{"apple", "red"}}));
}

TEST_P(Contract, RefusesWritesWhenReadingOrAfterCommit) {
  EXPECT_EQ(outcome(must(store->begin(Access::read))->put(fruit, {}, {})), "internal");
  EXPECT_EQ(outcome(must(store->begin(Access::read))->erase(fruit, bytes_of("apple"))), "internal");
  const auto transaction = must(store->begin(Access::write));
  must(transaction->commit());
  EXPECT_EQ(outcome(transaction->put(fruit, {}, {})), "internal");
  EXPECT_EQ(outcome(transaction->commit()), "internal");
  EXPECT_EQ(must(list(*store)), (Texts{{"apple", "red"}}));
}

void change_at_random(store::Transaction& transaction, Texts& model, std::mt19937& random) {
  const std::string key = std::to_string(random() % 40);
  if (random() % 3 == 0) {
    must(transaction.erase(fruit, bytes_of(key)));
    model.erase(key);
  } else {
    model[key] = std::string(random() % 6000, static_cast<char>(random()));
    must(transaction.put(fruit, bytes_of(key), bytes_of(model[key])));
  }
}

TEST_P(Contract, AgreesWithAMap) {
  std::mt19937 random(std::random_device{}());
  Texts committed{{"apple", "red"}};
  for (int round = 0; round < 100; ++round) {
    Texts changed = committed;
    auto transaction = must(store->begin(Access::write));
    for (int step = 0; step < 8; ++step) change_at_random(*transaction, changed, random);
    if (round % 4 != 0) {
      must(transaction->commit());
      committed = changed;
    }
    transaction.reset();
    ASSERT_TRUE(must(list(*store)) == committed) << "round " << round;
  }
}

TEST_P(Contract, ThreadsLoseNoUpdate) {
  const auto append_twenty = [&] {
    for (int step = 0; step < 20; ++step) {
      const auto transaction = must(store->begin(Access::write));
      Bytes value = copy_of(must(transaction->get(fruit, {})).value_or(ByteView()));
      value.push_back('x');
      must(transaction->put(fruit, {}, value));
      must(transaction->commit());
    }
  };
  std::vector<std::jthread> threads(8);
  for (std::jthread& thread : threads) thread = std::jthread(append_twenty);
  threads.clear();
  EXPECT_EQ(must(get(*store, "")), std::string(160, 'x'));
}

}  // namespace
}  // namespace pqwrap::testing
