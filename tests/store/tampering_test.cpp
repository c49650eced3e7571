// Checks on a home's folder, its key and its rows that ordinary damage does not reach.
#include "store/cipher.hpp"
#include "store/fixture.hpp"
#include "store/keybox.hpp"
#include "wire/writer.hpp"

namespace pqwrap::testing {
namespace {

using Tampering = HomeTest;

TEST_F(Tampering, ASharedFolderIsNotTakenOverEvenIfEmpty) {
  fs::create_directory(home);
  fs::permissions(home, fs::perms::all | fs::perms::sticky_bit);
  EXPECT_EQ(outcome(replace()), "home_exposed");
}

TEST_F(Tampering, AnExposedDatabaseTakesNoNewKeys) {
  create();
  fs::permissions(database, fs::perms::others_read, fs::perm_options::add);
  EXPECT_EQ(outcome(replace()), "home_exposed");
}

TEST_F(Tampering, AKeyboxOfAnUnknownKindIsNotTakenForABareOne) {
  crypto::SecretBytes box(1 + store::StoreKey::size, 2);
  wire::Writer(box).bytes(crypto::prefix<8>(crypto::sha256({box})));
  EXPECT_EQ(outcome(store::unbox(box, no_passphrase)), "store_damaged");
}

TEST_F(Tampering, APlaceOfAnotherSizeIsDamage) {
  create();
  run_sql(database, "UPDATE slots SET place = zeroblob(16) WHERE place = zeroblob(17)");
  EXPECT_EQ(outcome(list(*open())), "store_damaged");
}

TEST_F(Tampering, AnErasedRecordThatIsPutBackCannotRelinkTheChain) {
  create();
  const fs::path copy = scratch / "copy.db";
  fs::copy_file(database, copy);
  must(erase(*open(), "apple"));
  Outsider outsider(database);
  outsider.run("ATTACH '" + copy.string() + "' AS old");
  outsider.run(
      "INSERT INTO slots SELECT NULL, used, place, content FROM old.slots"
      " WHERE place > zeroblob(17)");
  EXPECT_EQ(outcome(erase(*open(), "apple")), "store_damaged");
}

TEST_F(Tampering, ViewsInTheFileDoNotRun) {
  create();
  run_sql(database, "ALTER TABLE keybox RENAME TO hidden");
  run_sql(database, "CREATE VIEW keybox AS SELECT content FROM hidden");
  EXPECT_EQ(outcome(store::open(home, no_passphrase)), "store_damaged");
}

TEST_F(Tampering, AnOldRecordDoesNotStandInForAMissingOne) {
  create();
  const fs::path copy = scratch / "copy.db";
  fs::copy_file(database, copy);
  {
    const auto store = open();
    const auto transaction = must(store->begin(store::Access::write));
    must(transaction->erase(fruit, bytes_of("apple")));
    must(transaction->put(trees, bytes_of("oak"), {}));
    must(transaction->commit());
  }
  Outsider outsider(database);
  outsider.run("ATTACH '" + copy.string() + "' AS old");
  outsider.run(
      "UPDATE slots SET (place, content) = (SELECT place, content FROM old.slots"
      " WHERE place > zeroblob(17)) WHERE used = 1 AND place > zeroblob(17)");
  EXPECT_EQ(outcome(open()->set_passphrase(no_passphrase)), "store_damaged");
}

TEST_F(Tampering, ANewKeyLeavesNoRowOfTheOldOne) {
  must(create()->set_passphrase(no_passphrase));
  EXPECT_EQ(run_sql(database, "SELECT count(*) FROM slots").at(0), "2");
}

TEST(StoreCipher, OpensNoChangedRecord) {
  const store::Cipher cipher(store::StoreKey::random());
  Bytes content = cipher.seal({}, {});
  EXPECT_EQ(outcome(cipher.open({}, content)), "ok");
  content.back() ^= 1U;
  EXPECT_EQ(outcome(cipher.open({}, content)), "store_damaged");
}

}  // namespace
}  // namespace pqwrap::testing
