#include "store/database.hpp"

#include <sqlite3.h>

#include "store/errors.hpp"

namespace pqwrap::store {
namespace {

void set_option(sqlite3* connection, int option, bool enabled) {
  sqlite3_db_config(connection, option, enabled ? 1 : 0, nullptr);
}

int bind(sqlite3_stmt* statement, int index, std::int64_t number) {
  return sqlite3_bind_int64(statement, index, number);
}

int bind(sqlite3_stmt* statement, int index, ByteView bytes) {
  return sqlite3_bind_blob64(statement, index, bytes.data(), bytes.size(), SQLITE_STATIC);
}

}  // namespace

std::int64_t Row::integer(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}

ByteView Row::blob(int column) const {
  const void* start = sqlite3_column_blob(statement_.get(), column);
  const int size = sqlite3_column_bytes(statement_.get(), column);
  if (start == nullptr) return {};
  return {static_cast<const std::uint8_t*>(start), static_cast<std::size_t>(size)};
}

void Row::Reset::operator()(sqlite3_stmt* statement) const {
  sqlite3_reset(statement);
  sqlite3_clear_bindings(statement);  // They borrow from the caller.
}
void Database::Free::operator()(sqlite3* connection) const { sqlite3_close_v2(connection); }
void Database::Free::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

Database::Database(sqlite3* connection, std::chrono::milliseconds patience)
    : connection_(connection), patience_ms_(static_cast<int>(patience.count())) {}

Result<Database> Database::open(const std::filesystem::path& file,
                                std::chrono::milliseconds patience) {
  constexpr int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_PRIVATECACHE;
  sqlite3* connection = nullptr;
  const int status = sqlite3_open_v2(file.c_str(), &connection, flags, nullptr);
  Database database(connection, patience);
  TRY(database.check(status));
  if (sqlite3_db_readonly(connection, "main") != 0) return read_only();
  sqlite3_busy_timeout(connection, database.patience_ms_);
  set_option(connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
  // Nothing in the file gets to run as code.
  set_option(connection, SQLITE_DBCONFIG_DEFENSIVE, true);
  set_option(connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, false);
  set_option(connection, SQLITE_DBCONFIG_ENABLE_TRIGGER, false);
  set_option(connection, SQLITE_DBCONFIG_ENABLE_VIEW, false);
  return database;
}

// SQLite's own messages can quote the file, so none is passed on.
Result<> Database::check(int status) const {
  switch (status) {
    case SQLITE_OK:
    case SQLITE_ROW:
    case SQLITE_DONE:
      return {};
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
    case SQLITE_PROTOCOL:
      return locked();
    case SQLITE_READONLY:
    case SQLITE_PERM:
      return read_only();
    case SQLITE_FULL:
      return full();
    case SQLITE_NOTADB:
    case SQLITE_CORRUPT:
    case SQLITE_CONSTRAINT:
    case SQLITE_ERROR:  // Our statements fit our schema, so the file has another.
      return damaged("its database is malformed or cut short");
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN: {
      const std::error_code code(sqlite3_system_errno(connection_.get()), std::generic_category());
      return system_failure("use the home's database",
                            code ? code : std::make_error_code(std::errc::io_error));
    }
    default:
      return fail(Errc::internal, sqlite3_errstr(status));
  }
}

Result<sqlite3_stmt*> Database::compiled(const char* sql) {
  auto& kept = statements_[sql];
  if (!kept) {
    sqlite3_stmt* statement = nullptr;
    TRY(check(sqlite3_prepare_v2(connection_.get(), sql, -1, &statement, nullptr)));
    kept.reset(statement);
  }
  return kept.get();
}

Result<std::optional<Row>> Database::first_row(const char* sql, Parameters parameters) {
  sqlite3_stmt* statement = TRY(compiled(sql));
  Row row(statement);
  int index = 0;
  for (const auto& parameter : parameters) {
    TRY(check(std::visit([&](auto value) { return bind(statement, ++index, value); }, parameter)));
  }
  const int status = sqlite3_step(statement);
  TRY(check(status));
  if (status != SQLITE_ROW) return std::nullopt;
  return row;
}

Result<std::int64_t> Database::integer(const char* sql) {
  const std::optional<Row> row = TRY(first_row(sql));
  if (!row) return damaged("a value is missing");
  return row->integer(0);
}

Result<> Database::run(const char* sql, Parameters parameters) {
  TRY(first_row(sql, parameters));
  return {};
}

Result<> Database::run_script(const std::string& sql) {
  return check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

Result<> Database::sync_commits(bool synced) {
  if (syncs_commits_ == synced) return {};
  syncs_commits_.reset();
  TRY(run_script(synced ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL"));
  syncs_commits_ = synced;
  return {};
}

void Database::roll_back() noexcept {
  if (sqlite3_get_autocommit(connection_.get()) != 0) return;
  sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

bool Database::empty_log() noexcept {
  // Writers wait meanwhile, so a reader gets only the time that one of a few records takes.
  constexpr int wait_for_readers_ms = 50;
  sqlite3_busy_timeout(connection_.get(), wait_for_readers_ms);
  const int status = sqlite3_wal_checkpoint_v2(connection_.get(), "main",
                                               SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
  sqlite3_busy_timeout(connection_.get(), patience_ms_);
  return status == SQLITE_OK;
}

void Database::remove_log_on_close() noexcept {
  set_option(connection_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false);
}

bool Database::has_moved() const noexcept {
  int moved = 0;
  sqlite3_file_control(connection_.get(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  return moved != 0;
}

}  // namespace pqwrap::store
