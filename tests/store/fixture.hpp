// A scratch home, and short ways to use and to inspect it.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "store/store.hpp"
#include "support/expect.hpp"

struct sqlite3;

namespace pqwrap::testing {

namespace fs = std::filesystem;

inline constexpr store::Table fruit{1};
inline constexpr store::Table trees{2};
inline constexpr std::nullopt_t no_passphrase = std::nullopt;
inline constexpr store::Timing no_sweeps{.sweep_period = std::chrono::hours(1)};

using Texts = std::map<std::string, std::string>;

// A new folder, which is removed with this.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] fs::path operator/(const fs::path& name) const { return folder_ / name; }

 private:
  fs::path folder_;
};

class HomeTest : public ::testing::Test {
 protected:
  // The new home holds {"apple", "red"} in `fruit`.
  std::unique_ptr<store::Store> create(store::Passphrase passphrase = no_passphrase,
                                       const store::Timing& timing = {});
  std::unique_ptr<store::Store> open(store::Passphrase passphrase = no_passphrase,
                                     const store::Timing& timing = {});
  // The home then holds only {"plum", "blue"} in `fruit`.
  Result<std::unique_ptr<store::Store>> replace();

  Scratch scratch;
  fs::path home = scratch / "home";
  fs::path database = home / "pqwrap.db";
  fs::path log = home / "pqwrap.db-wal";
};

std::vector<store::Record> records_of(const Texts& texts, store::Table table = fruit);

// Each is one transaction.
Result<> put(store::Store& store, std::string_view key, std::string_view value);
Result<> erase(store::Store& store, std::string_view key);
Result<std::optional<std::string>> get(store::Store& store, std::string_view key);
Result<Texts> list(store::Store& store, store::Table table = fruit);

std::string read_file(const fs::path& file);
void write_file(const fs::path& file, std::string_view content);
Texts read_folder(const fs::path& folder);

// Another program's connection to a database.
class Outsider {
 public:
  explicit Outsider(const fs::path& database);
  Outsider(const Outsider&) = delete;
  Outsider& operator=(const Outsider&) = delete;
  ~Outsider();

  // The first column of each row of one statement.
  std::vector<std::string> run(const std::string& sql);

 private:
  sqlite3* connection_ = nullptr;
};

inline std::vector<std::string> run_sql(const fs::path& database, const std::string& sql) {
  return Outsider(database).run(sql);
}

// The number in the environment variable `name`, or else `usual`.
int count_from(const char* name, int usual);

}  // namespace pqwrap::testing
