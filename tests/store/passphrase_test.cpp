#include "store/passphrase.hpp"

#include "store/fixture.hpp"
#include "store/keybox.hpp"
#include "wire/writer.hpp"

namespace pqwrap::testing {
namespace {

using Passphrase = HomeTest;

crypto::SecretBytes keybox_of(const fs::path& database) {
  const std::string box = run_sql(database, "SELECT content FROM keybox").at(0);
  return {box.begin(), box.end()};
}

TEST_F(Passphrase, IsNeededAndMustBeRight) {
  create("correct horse");
  const Texts before = read_folder(home);
  EXPECT_EQ(outcome(store::open(home, no_passphrase)), "passphrase_required");
  EXPECT_EQ(outcome(store::open(home, "correct horse ")), "wrong_passphrase");
  EXPECT_EQ(outcome(store::open(home, "")), "wrong_passphrase");
  EXPECT_TRUE(read_folder(home) == before);
  EXPECT_EQ(must(get(*open("correct horse"), "apple")), "red");
}

TEST_F(Passphrase, IsNotAcceptedByAHomeThatHasNone) {
  create();
  EXPECT_EQ(outcome(store::open(home, "correct horse")), "wrong_passphrase");
}

TEST_F(Passphrase, ThatIsARawKeyIsNotStretched) {
  const std::string key = "raw:" + std::string(63, 'a') + "7";
  const auto store = create(key);
  EXPECT_EQ(keybox_of(database).at(0), 2);
  EXPECT_EQ(must(get(*open("raw:" + std::string(63, 'A') + "7"), "apple")), "red");
  EXPECT_EQ(outcome(store::open(home, no_passphrase)), "passphrase_required");
  for (const std::string& wrong : {"raw:" + std::string(64, 'a'), key + "0", key.substr(4)}) {
    EXPECT_EQ(outcome(store::open(home, wrong)), "wrong_passphrase");
  }
  // Anything short of a whole key is a passphrase like any other.
  must(store->set_passphrase(key.substr(0, key.size() - 1)));
  EXPECT_EQ(keybox_of(database).at(0), 1);
}

TEST_F(Passphrase, MayNotBeEmpty) {
  EXPECT_EQ(outcome(store::create(home, "", {}, store::IfExists::refuse)), "invalid_argument");
  EXPECT_FALSE(fs::exists(home));
  EXPECT_EQ(outcome(create()->set_passphrase("")), "invalid_argument");
}

TEST_F(Passphrase, MeansNothingInMemory) {
  EXPECT_EQ(outcome(store::create_in_memory({})->set_passphrase("one")), "invalid_argument");
}

TEST_F(Passphrase, IsSetChangedAndRemoved) {
  const auto store = create();
  must(store->set_passphrase("one"));
  EXPECT_EQ(outcome(store::open(home, no_passphrase)), "passphrase_required");
  must(store->set_passphrase("two"));
  must(put(*store, "pear", "green"));
  EXPECT_EQ(outcome(store::open(home, "one")), "wrong_passphrase");
  must(open("two")->set_passphrase(no_passphrase));
  EXPECT_EQ(must(list(*open())), (Texts{{"apple", "red"}, {"pear", "green"}}));
}

TEST_F(Passphrase, ChangeLeavesTheOldKeyUseless) {
  const auto store = create();
  const crypto::SecretBytes old_box = keybox_of(database);
  must(store->set_passphrase("new"));
  for (const auto& [name, bytes] : read_folder(home)) {
    EXPECT_FALSE(bytes.contains(text_of(std::span(old_box).subspan(1, 32)))) << name;
  }
  run_sql(database, "UPDATE keybox SET content = x'" + wire::hex(old_box) + "'");
  EXPECT_EQ(outcome(get(*open(), "apple")), "store_damaged");
}

Result<store::Stretching> read_cost(std::uint32_t memory_kib, std::uint32_t passes,
                                    std::uint32_t lanes) {
  Bytes bytes;
  wire::Writer(bytes).u32(memory_kib).u32(passes).u32(lanes).bytes(Bytes(16));
  wire::Reader reader(bytes, "the file");
  return store::Stretching::read(reader);
}

TEST(Stretching, CostIsBoundedOnBothSides) {
  EXPECT_EQ(outcome(read_cost(65536, 3, 1)), "ok");
  EXPECT_EQ(outcome(read_cost(1048576, 16, 16)), "ok");
  EXPECT_EQ(outcome(read_cost(65535, 3, 1)), "malformed");
  EXPECT_EQ(outcome(read_cost(65536, 2, 1)), "malformed");
  EXPECT_EQ(outcome(read_cost(65536, 3, 0)), "malformed");
  EXPECT_EQ(outcome(read_cost(1048577, 3, 1)), "malformed");
  EXPECT_EQ(outcome(read_cost(65536, 17, 1)), "malformed");
  EXPECT_EQ(outcome(read_cost(65536, 3, 17)), "malformed");
}

TEST(Stretching, HasANewSaltEachTime) {
  EXPECT_NE(must(store::Stretching::for_new("one")).encode(),
            must(store::Stretching::for_new("one")).encode());
}

TEST(Keybox, TellsDamageFromAWrongPassphrase) {
  const crypto::SecretBytes box = must(store::new_key("one")).box;
  for (std::size_t index = 0; index < box.size(); ++index) {
    crypto::SecretBytes changed = box;
    changed[index] ^= 1U;
    EXPECT_EQ(outcome(store::unbox(changed, "one")), "store_damaged") << index;
    changed = box;
    changed.resize(index);
    EXPECT_EQ(outcome(store::unbox(changed, "one")), "store_damaged") << index;
  }
}

}  // namespace
}  // namespace pqwrap::testing
