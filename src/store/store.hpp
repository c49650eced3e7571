// Records by table and key, in transactions.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>

#include "base/result.hpp"
#include "store/cache.hpp"

namespace pqwrap::store {

struct Record {
  Table table;
  crypto::SecretBytes key;
  crypto::SecretBytes value;
};

// The version of the database's layout and of the records in it. Backups carry it too.
inline constexpr std::uint8_t schema_version = 2;

enum class Access : std::uint8_t {
  read,
  write,
  // A read that never waits for a sync, and so may see what a power cut could still undo. It is for
  // what is only displayed, and is read afresh after a restart.
  glance,
};

// Sees one state of the store, and its own changes. Destroying it uncommitted undoes them. It stays
// on the thread that began it, which begins no other meanwhile, and ends before its store. Once the
// storage has failed it, every later call fails too.
class Transaction {
 public:
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  virtual ~Transaction();

  // The view is good until the next call.
  [[nodiscard]] Result<std::optional<ByteView>> get(Table table, ByteView key);
  // The same, with the place for its decoded form. Null if there is no such record.
  [[nodiscard]] Result<Cached*> look_up(Table table, ByteView key);
  // In no particular order.
  [[nodiscard]] Result<std::vector<Record>> list(Table table);
  // Putting the value that is there, or erasing what is not, is no change.
  [[nodiscard]] Result<> put(Table table, ByteView key, ByteView value, Loss loss = Loss::harmful);
  [[nodiscard]] Result<> erase(Table table, ByteView key, Loss loss = Loss::harmful);
  // The schema version of the records, which is at most ours.
  [[nodiscard]] virtual Result<std::uint8_t> version() = 0;
  // Declares that they have been migrated to ours. Fails while an older program has the home open.
  // It takes commit(), not commit_later().
  [[nodiscard]] virtual Result<> raise_version() = 0;

  // Ends the transaction. The changes are durable when this succeeds, and with none it writes
  // nothing. After an I/O error they may yet have been kept, all of them or none.
  [[nodiscard]] virtual Result<> commit() = 0;
  // Ends it without waiting for the disk. If a change that it made, or may have seen, is unsaved
  // and harmful to lose, this gives a number for Store::save(). Other changes are written within
  // Timing::write_delay. If that fails they are undone, and the next call of this reports why.
  [[nodiscard]] virtual Result<std::optional<CommitNumber>> commit_later() = 0;

 protected:
  // `lock` guards the cache.
  Transaction(std::unique_lock<std::mutex> lock, Cache& cache, Access access)
      : lock_(std::move(lock)), cache_(&cache), access_(access) {}

  [[nodiscard]] Cache& cache() const { return *cache_; }
  [[nodiscard]] Access access() const { return access_; }
  // Fails if the transaction is over, has failed, or lacks that access.
  [[nodiscard]] Result<> check(Access needed) const;
  void set_failure(const Error& error) { failure_ = error; }
  void end() { lock_.unlock(); }

 private:
  // What the disk holds. The first is for a key that the cache lacks, and may give null for none.
  [[nodiscard]] virtual Result<Cached*> fetch(Table table, ByteView key) = 0;
  [[nodiscard]] virtual Result<std::vector<Record>> fetch_all(Table table) = 0;
  [[nodiscard]] Result<> change(Table table, ByteView key, std::optional<ByteView> value,
                                Loss loss);

  std::unique_lock<std::mutex> lock_;
  Cache* cache_;
  Access access_;
  std::optional<Error> failure_;
};

using Passphrase = std::optional<std::string_view>;

// Safe to share between threads, but not across fork(). Transactions, in any process, take turns.
// Once another Store has replaced the home or set its passphrase, every call fails with
// `home_changed`.
class Store {
 public:
  virtual ~Store() = default;

  [[nodiscard]] virtual Result<std::unique_ptr<Transaction>> begin(Access access) = 0;
  // Waits until all that is harmful to lose is on disk, while other threads' transactions go on.
  // Fails if the commit `first`, or a later one, may have been undone by a failure to write.
  [[nodiscard]] virtual Result<> save(CommitNumber first) = 0;
  [[nodiscard]] virtual Result<> set_passphrase(Passphrase passphrase) = 0;
};

struct Timing {
  // How long one holder may keep the lock before others fail with `store_locked`.
  std::chrono::milliseconds patience = std::chrono::seconds(10);
  // How often the log, which holds deleted records, is emptied: half the time that is promised.
  std::chrono::milliseconds sweep_period = std::chrono::seconds(5);
  // How long changes that nobody waits for stay in memory, where later ones may replace them.
  std::chrono::milliseconds write_delay{100};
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
