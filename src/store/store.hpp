// Records by table and key, in transactions.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>

#include "base/result.hpp"
#include "crypto/secret.hpp"

namespace pqwrap::store {

// The rooms that store things name the values.
enum class Table : std::uint8_t;

struct Record {
  Table table;
  crypto::SecretBytes key;
  crypto::SecretBytes value;
};

// The version of the database's layout and of the records in it. Backups carry it too.
inline constexpr std::uint8_t schema_version = 2;

enum class Access : std::uint8_t { read, write };

// Sees one state of the store, and its own changes. Destroying it without commit() undoes them.
// It stays on the thread that began it, which begins no other meanwhile, and ends before its
// store. Once the storage has failed it, every later call fails too.
class Transaction {
 public:
  virtual ~Transaction() = default;

  // The view is good until the next call.
  [[nodiscard]] virtual Result<std::optional<ByteView>> get(Table table, ByteView key) = 0;
  // In no particular order.
  [[nodiscard]] virtual Result<std::vector<Record>> list(Table table) = 0;
  [[nodiscard]] virtual Result<> put(Table table, ByteView key, ByteView value) = 0;
  // Erasing what is not there is no error.
  [[nodiscard]] virtual Result<> erase(Table table, ByteView key) = 0;
  // The schema version of the records, which is at most ours.
  [[nodiscard]] virtual Result<std::uint8_t> version() = 0;
  // Declares that they have been migrated to ours. Fails while an older program has the home open.
  [[nodiscard]] virtual Result<> raise_version() = 0;
  // Ends the transaction. The changes are durable when this succeeds, and with none it writes
  // nothing. After an I/O error they may yet have been kept, all of them or none.
  [[nodiscard]] virtual Result<> commit() = 0;
};

using Passphrase = std::optional<std::string_view>;

// Safe to share between threads, but not across fork(). Transactions, in any process, take turns.
// Once another Store has replaced the home or set its passphrase, every call fails with
// `home_changed`.
class Store {
 public:
  virtual ~Store() = default;

  [[nodiscard]] virtual Result<std::unique_ptr<Transaction>> begin(Access access) = 0;
  [[nodiscard]] virtual Result<> set_passphrase(Passphrase passphrase) = 0;
};

struct Timing {
  // How long one holder may keep the lock before others fail with `store_locked`.
  std::chrono::milliseconds patience = std::chrono::seconds(10);
  // How often the log, which holds deleted records, is emptied: half the time that is promised.
  std::chrono::milliseconds sweep_period = std::chrono::seconds(5);
};

enum class IfExists : std::uint8_t { refuse, replace };

[[nodiscard]] std::unique_ptr<Store> create_in_memory(std::span<const Record> records,
                                                      std::uint8_t version = schema_version);
// The home comes to hold all of `records` or, after any failure or crash, what it held before.
[[nodiscard]] Result<std::unique_ptr<Store>> create(const std::filesystem::path& home,
                                                    Passphrase passphrase,
                                                    std::span<const Record> records,
                                                    IfExists if_exists, const Timing& timing = {});
[[nodiscard]] Result<std::unique_ptr<Store>> open(const std::filesystem::path& home,
                                                  Passphrase passphrase, const Timing& timing = {});

}  // namespace pqwrap::store
