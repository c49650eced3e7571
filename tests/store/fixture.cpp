#include "store/fixture.hpp"

#include <sqlite3.h>

#include <cstdlib>
#include <fstream>

namespace pqwrap::testing {

using store::Access;

Scratch::Scratch() {
  std::string pattern = fs::temp_directory_path() / "pqwrap-test-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("no scratch folder");
  folder_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

std::unique_ptr<store::Store> HomeTest::create(store::Passphrase passphrase,
                                               const store::Timing& timing) {
  return must(store::create(home, passphrase, records_of({{"apple", "red"}}),
                            store::IfExists::refuse, timing));
}

std::unique_ptr<store::Store> HomeTest::open(store::Passphrase passphrase,
                                             const store::Timing& timing) {
  return must(store::open(home, passphrase, timing));
}

Result<std::unique_ptr<store::Store>> HomeTest::replace() {
  return store::create(home, no_passphrase, records_of({{"plum", "blue"}}),
                       store::IfExists::replace);
}

std::vector<store::Record> records_of(const Texts& texts, store::Table table) {
  std::vector<store::Record> records;
  for (const auto& [key, value] : texts) {
    records.push_back(
        {.table = table, .key = {key.begin(), key.end()}, .value = {value.begin(), value.end()}});
  }
  return records;
}

Result<> put(store::Store& store, std::string_view key, std::string_view value) {
  const auto transaction = TRY(store.begin(Access::write));
  TRY(transaction->put(fruit, bytes_of(key), bytes_of(value)));
  return transaction->commit();
}

Result<> erase(store::Store& store, std::string_view key) {
  const auto transaction = TRY(store.begin(Access::write));
  TRY(transaction->erase(fruit, bytes_of(key)));
  return transaction->commit();
}

Result<std::optional<std::string>> get(store::Store& store, std::string_view key) {
  const auto transaction = TRY(store.begin(Access::read));
  const auto value = TRY(transaction->get(fruit, bytes_of(key)));
  if (!value) return std::nullopt;
  return std::string(text_of(*value));
}

Result<Texts> list(store::Store& store, store::Table table) {
  const auto transaction = TRY(store.begin(Access::read));
  Texts texts;
  for (const store::Record& record : TRY(transaction->list(table))) {
    EXPECT_EQ(record.table, table);
    EXPECT_TRUE(texts.emplace(text_of(record.key), text_of(record.value)).second);
  }
  return texts;
}

std::string read_file(const fs::path& file) {
  std::string content(fs::file_size(file), '\0');
  std::ifstream(file, std::ios::binary).read(content.data(), std::ssize(content));
  return content;
}

void write_file(const fs::path& file, std::string_view content) {
  std::ofstream(file, std::ios::binary) << content;
}

Texts read_folder(const fs::path& folder) {
  Texts files;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    files[file.filename()] = read_file(file);
  }
  return files;
}

Outsider::Outsider(const fs::path& database) {
  sqlite3_open(database.c_str(), &connection_);
  sqlite3_busy_timeout(connection_, 60'000);
}

Outsider::~Outsider() { sqlite3_close(connection_); }

std::vector<std::string> Outsider::run(const std::string& sql) {
  sqlite3_stmt* statement = nullptr;
  sqlite3_prepare_v2(connection_, sql.c_str(), -1, &statement, nullptr);
  std::vector<std::string> rows;
  while (sqlite3_step(statement) == SQLITE_ROW) {
    const auto* start = static_cast<const char*>(sqlite3_column_blob(statement, 0));
    rows.emplace_back(start, start + sqlite3_column_bytes(statement, 0));
  }
  EXPECT_EQ(sqlite3_errcode(connection_), SQLITE_DONE)
      << sql << ": " << sqlite3_errmsg(connection_);
  sqlite3_finalize(statement);
  return rows;
}

int count_from(const char* name, int usual) {
  const char* text = ::secure_getenv(name);
  return text == nullptr ? usual : std::stoi(text);
}

}  // namespace pqwrap::testing
