// One connection to SQLite. One thread at a time.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <variant>

#include "base/result.hpp"
#include "pqwrap/bytes.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace pqwrap::store {

// A row of a result. Its statement cannot run again while it lives.
class Row {
 public:
  explicit Row(sqlite3_stmt* statement) : statement_(statement) {}

  [[nodiscard]] std::int64_t integer(int column) const;
  // Valid as long as the row.
  [[nodiscard]] ByteView blob(int column) const;

 private:
  struct Reset {
    void operator()(sqlite3_stmt* statement) const;
  };

  std::unique_ptr<sqlite3_stmt, Reset> statement_;
};

class Database {
 public:
  using Parameters = std::initializer_list<std::variant<std::int64_t, ByteView>>;

  // The file must exist. `patience` is for locks that other SQLite programs hold.
  [[nodiscard]] static Result<Database> open(const std::filesystem::path& file,
                                             std::chrono::milliseconds patience);

  // `sql` is a literal, and is compiled once.
  [[nodiscard]] Result<std::optional<Row>> first_row(const char* sql, Parameters parameters = {});
  [[nodiscard]] Result<std::int64_t> integer(const char* sql);
  [[nodiscard]] Result<> run(const char* sql, Parameters parameters = {});
  // Any number of statements, which are not kept.
  [[nodiscard]] Result<> run_script(const std::string& sql);
  // Whether commits wait for the disk. If not, a power cut can undo them, the latest first. Call it
  // outside a transaction.
  [[nodiscard]] Result<> sync_commits(bool synced);
  // Does nothing outside a transaction.
  void roll_back() noexcept;

  // Copies the log into the database and cuts it to nothing, and says whether it could. A failing
  // disk or a slow reader prevents that.
  bool empty_log() noexcept;
  // Closing leaves all files as they are, unless this has been called.
  void remove_log_on_close() noexcept;
  // Whether the path now leads to another file, or to none.
  [[nodiscard]] bool has_moved() const noexcept;

 private:
  struct Free {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  Database(sqlite3* connection, std::chrono::milliseconds patience);

  [[nodiscard]] Result<> check(int status) const;
  [[nodiscard]] Result<sqlite3_stmt*> compiled(const char* sql);

  std::unique_ptr<sqlite3, Free> connection_;
  std::map<const char*, std::unique_ptr<sqlite3_stmt, Free>> statements_;
  int patience_ms_;
  std::optional<bool> syncs_commits_;
};

}  // namespace pqwrap::store
