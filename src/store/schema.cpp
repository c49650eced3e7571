#include "store/schema.hpp"

#include "store/chain.hpp"
#include "store/errors.hpp"

namespace pqwrap::store::schema {
namespace {

constexpr std::int64_t application_id = 0x70717772;  // "pqwr"

constexpr const char* tables = R"(
  CREATE TABLE keybox (content BLOB);
  CREATE TABLE slots (id INTEGER PRIMARY KEY, used INTEGER, place BLOB, content BLOB);
  CREATE INDEX places ON slots (used, place);
)";

std::string pragma(const std::string& name, std::int64_t value) {
  return "PRAGMA " + name + " = " + std::to_string(value) + ";";
}

}  // namespace

Result<> create(Database& draft, const BoxedKey& key, std::span<const Record> records) {
  // A draft that fails is thrown away, so it needs no journal. Auto-vacuum would move pages.
  TRY(draft.run_script(pragma("page_size", page_size) +
                       "PRAGMA journal_mode = MEMORY; PRAGMA auto_vacuum = NONE;"));
  TRY(configure(draft));
  TRY(draft.run_script("BEGIN;" + pragma("application_id", application_id) +
                       pragma("user_version", schema_version) + tables));
  TRY(fill(draft, key, records));
  return draft.run_script("COMMIT; PRAGMA journal_mode = WAL");
}

Result<> check(Database& database) {
  const std::int64_t found = TRY(database.integer("PRAGMA user_version"));
  if (TRY(database.integer("PRAGMA application_id")) != application_id || found < 1) {
    return damaged("its database is not one of pqwrap's");
  }
  if (found <= schema_version) return {};
  return fail(Errc::store_too_new,
              "the home is from a newer pqwrap (schema " + std::to_string(found) + ")",
              "upgrade pqwrap; the home was not changed");
}

Result<std::uint8_t> read_version(Database& database) {
  return static_cast<std::uint8_t>(TRY(database.integer("PRAGMA user_version")));
}

Result<> write_version(Database& database) {
  return database.run_script(pragma("user_version", schema_version));
}

// Syncing a file that has grown costs about twice as much, and each sweep makes the log grow anew.
// An early checkpoint lets it wrap around soon.
Result<> configure(Database& database) {
  return database.run_script(R"(
    PRAGMA cell_size_check = ON;
    PRAGMA secure_delete = ON;
    PRAGMA synchronous = FULL;
    PRAGMA temp_store = MEMORY;
    PRAGMA wal_autocheckpoint = 128;
  )");
}

Result<> check_integrity(Database& database) {
  const std::optional<Row> verdict = TRY(database.first_row("PRAGMA integrity_check(1)"));
  if (!verdict || text_of(verdict->blob(0)) != "ok") return damaged("its database is malformed");
  return {};
}

Result<crypto::SecretBytes> read_keybox(Database& database) {
  const std::optional<Row> row = TRY(database.first_row("SELECT content FROM keybox"));
  if (!row) return damaged("its key is missing");
  const ByteView box = row->blob(0);
  return crypto::secret_copy(box);
}

Result<> fill(Database& database, const BoxedKey& key, std::span<const Record> records) {
  TRY(database.run("DELETE FROM keybox"));
  TRY(database.run("INSERT INTO keybox VALUES (?)", {key.box}));
  return Chain(database, key.key).replace_all(records);
}

}  // namespace pqwrap::store::schema
