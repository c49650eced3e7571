// A damaged home gives the right answer or an error, and never "there is no such record".
#include "store/fixture.hpp"

namespace pqwrap::testing {
namespace {

class Damage : public HomeTest {
 protected:
  Damage() {
    for (char key = 'a'; key <= 'h'; ++key) texts[{key}] = std::string(700, key);
    must(store::create(home, no_passphrase, records_of(texts), store::IfExists::refuse));
  }

  // "ok" only if every answer was right.
  std::string_view read_everything() {
    const auto store = store::open(home, no_passphrase);
    if (!store) return outcome(store);
    std::string_view verdict = "ok";
    const auto expect = [&](const auto& result, const auto& right) {
      if (!result) verdict = outcome(result);
      EXPECT_TRUE(!result || *result == right);
    };
    for (const auto& [key, value] : texts) expect(get(**store, key), value);
    expect(list(**store), texts);
    return verdict;
  }

  Texts texts;
};

TEST_F(Damage, NoFlippedBitChangesAnAnswer) {
  const std::string whole = read_file(database);
  const auto stride = static_cast<std::size_t>(count_from("PQWRAP_DAMAGE_STRIDE", 41));
  int refused = 0;
  for (std::size_t index = 0; index < whole.size(); ++index) {
    // The start of a page, which lists its rows, is always tried.
    if (index % 4096 >= 32 && index % stride != 0) continue;
    SCOPED_TRACE(index);
    std::string changed = whole;
    changed[index] = static_cast<char>(changed[index] ^ (1 << (index % 7)));
    fs::remove(log);
    write_file(database, changed);
    if (read_everything() != "ok") ++refused;
  }
  EXPECT_GT(refused, 100);
}

TEST_F(Damage, TruncationIsNoticedAndChangesNothing) {
  const std::string whole = read_file(database);
  for (std::size_t size = 0; size < whole.size(); size += 1024) {
    write_file(database, whole.substr(0, size));
    const Texts before = read_folder(home);
    EXPECT_EQ(outcome(store::open(home, no_passphrase)), "store_damaged") << size;
    EXPECT_TRUE(read_folder(home) == before) << size;
  }
}

TEST_F(Damage, AnotherProgramsDatabaseIsRefused) {
  run_sql(database, "PRAGMA application_id = 7");
  EXPECT_EQ(read_everything(), "store_damaged");
}

TEST_F(Damage, ADeletedRecordIsNotTakenForAbsent) {
  const std::string whole = read_file(database);
  for (const std::string& id : run_sql(database, "SELECT id FROM slots")) {
    write_file(database, whole);
    run_sql(database, "DELETE FROM slots WHERE id = " + id);
    EXPECT_EQ(read_everything(), "store_damaged") << id;
  }
}

TEST_F(Damage, ARecordIsBoundToItsPlace) {
  run_sql(database, "UPDATE slots SET content = (SELECT content FROM slots WHERE id = 1)");
  EXPECT_EQ(read_everything(), "store_damaged");
}

TEST_F(Damage, AnErasedRecordDoesNotComeBackIntoAList) {
  const fs::path copy = scratch / "copy.db";
  fs::copy_file(database, copy);
  must(erase(*open(), "c"));
  texts.erase("c");
  Outsider outsider(database);
  outsider.run("ATTACH '" + copy.string() + "' AS old");
  outsider.run(
      "REPLACE INTO slots SELECT * FROM old.slots WHERE id IN"
      " (SELECT id FROM main.slots WHERE used = 0)");
  EXPECT_TRUE(must(list(*open())) == texts);
}

TEST_F(Damage, ASlotIsNotTakenUnlessItIsEmpty) {
  must(erase(*open(), "c"));
  run_sql(database, "UPDATE slots SET content = randomblob(length(content)) WHERE used = 0");
  EXPECT_EQ(outcome(put(*open(), "c", texts["c"])), "store_damaged");
}

TEST_F(Damage, ATransactionThatMetItCommitsNothing) {
  must(put(*open(), "z", "written last"));
  run_sql(database, "UPDATE slots SET content = x'00' WHERE id = (SELECT max(id) FROM slots)");
  const auto store = open();
  auto transaction = must(store->begin(store::Access::write));
  must(transaction->put(fruit, bytes_of("a"), bytes_of("changed")));
  EXPECT_EQ(outcome(transaction->get(fruit, bytes_of("z"))), "store_damaged");
  EXPECT_EQ(outcome(transaction->commit()), "store_damaged");
  transaction.reset();
  EXPECT_EQ(must(get(*store, "a")), texts["a"]);
}

TEST_F(Damage, ANewPassphraseDoesNotHideIt) {
  run_sql(database, "DELETE FROM slots WHERE id = 3");
  EXPECT_EQ(outcome(open()->set_passphrase(no_passphrase)), "store_damaged");
}

TEST_F(Damage, TriggersInTheFileDoNotRun) {
  run_sql(database, "CREATE TRIGGER t AFTER UPDATE ON slots BEGIN DELETE FROM keybox; END");
  must(put(*open(), "a", texts["a"]));
  EXPECT_EQ(read_everything(), "ok");
}

}  // namespace
}  // namespace pqwrap::testing
