// Transactions change the cache. Writing takes all of its unsaved changes to the database in one
// commit, so the disk always holds the state after some transaction, and never part of one. That
// commit is synced if any of the changes is harmful to lose, and other programs see it only then.
//
// While there are unsaved changes, this store keeps the home's lock. The locks are taken in this
// order: `writing_`, `mutex_`, a turn.
#include "store/durable.hpp"

#include "store/chain.hpp"
#include "store/errors.hpp"
#include "store/schema.hpp"
#include "store/sweeper.hpp"
#include "store/ticker.hpp"

namespace pqwrap::store {
namespace {

using Lock = std::unique_lock<std::mutex>;

// Room for a message to Signal's largest group, at about ten records a member.
constexpr std::size_t cached_records = 16384;
// How soon another program that waits for the home's lock is noticed.
constexpr std::chrono::milliseconds waiter_poll_period{5};

// A transaction of the database with its turn, in this order so that the turn ends last.
struct LockedTransaction {
  Turns::Turn turn;
  SqlTransaction sql;
};

class DurableStore final : public Store {
 public:
  DurableStore(std::unique_ptr<Connection> connection, BoxedKey key, const Timing& timing)
      : connection_(std::move(connection)),
        chain_(connection_->database(), key.key),
        keybox_(std::move(key.box)),
        write_delay_(timing.write_delay),
        writer_(std::in_place, waiter_poll_period, [this] { return write_if_due(); }),
        sweeper_(timing.sweep_period, [this] { sweep(); }) {}

  ~DurableStore() override {
    writer_.reset();
    const Lock lock = take_lock();
    if (cache_.has_unsaved()) std::ignore = write_now();
  }

  Result<std::unique_ptr<Transaction>> begin(Access access) override;

  Result<> save(CommitNumber first) override {
    const std::scoped_lock one_writer(writing_);
    Lock lock = take_lock();
    if (cache_.has_harmful_unsaved()) write_in_background(lock);
    if (!dropped_ || first > dropped_->through) return {};
    dropped_->reported = true;
    return std::unexpected(dropped_->cause);
  }

  // The store key changes too. Otherwise the old passphrase and an old copy of the home would open
  // all that is ever written to it.
  Result<> set_passphrase(Passphrase passphrase) override {
    BoxedKey key = TRY(new_key(passphrase));
    const Lock lock = take_lock();
    if (cache_.has_unsaved()) TRY(write_now());
    const LockedTransaction entered = TRY(enter(Access::write));
    Database& database = connection_->database();
    Chain rekeyed(database, key.key);
    TRY(schema::fill(database, key, TRY(chain_.list_all())));
    TRY(connection_->commit());
    chain_ = std::move(rekeyed);
    keybox_ = std::move(key.box);
    connection_->empty_log();
    return {};
  }

 private:
  class DurableTransaction;

  // Commits that were undone, because writing them failed.
  struct Dropped {
    CommitNumber through = 0;
    Error cause;
    bool reported = false;
  };

  // As in Turns, the last holder must pass the next in line.
  Lock take_lock() {
    const std::scoped_lock next_in_line(turnstile_);
    return Lock(mutex_);
  }

  // What is remembered holds spent keys too: each slot as it was first read, and records that
  // another process has since replaced.
  void sweep() noexcept {
    connection_->sweep();
    const Lock lock = take_lock();
    const Turns::Turn turn = connection_->take_turn_to_read();
    forget_saved();
  }

  void forget_saved() {
    chain_.forget();
    cache_.forget_saved();
  }

  // Begins a transaction of the database, if the home is still the one that was unlocked.
  Result<LockedTransaction> enter(Access access, Loss loss = Loss::harmful) {
    LockedTransaction entered{.turn = TRY(connection_->enter(access))};
    Database& database = connection_->database();
    if (access == Access::write) TRY(database.sync_commits(loss == Loss::harmful));
    entered.sql = TRY(begin_transaction(database, access));
    const std::int64_t version = TRY(database.integer("PRAGMA data_version"));
    if (version == checked_version_) return entered;
    // Another connection has committed.
    forget_saved();
    TRY(schema::check(database));
    if (!crypto::equal(TRY(schema::read_keybox(database)), keybox_)) return superseded();
    checked_version_ = version;
    return entered;
  }

  // Needs the transaction, which it ends, and not `mutex_`.
  Result<> write(const Unsaved& unsaved, [[maybe_unused]] LockedTransaction entered) {
    Result<> written = guarded([&]() -> Result<> {
      for (const auto& [table, key, value] : unsaved.changes) {
        TRY(value ? chain_.put(table, key, *value) : chain_.erase(table, key));
      }
      return connection_->commit();
    });
    if (!written) chain_.forget();
    return written;
  }

  // Later commits may rest on those that could not be written, so they go too.
  void settle(CommitNumber through, const Result<>& written, bool reported) {
    if (written) {
      cache_.mark_saved(through);
    } else if (cache_.is_unsaved(through)) {
      dropped_ = {.through = cache_.last_commit(), .cause = written.error(), .reported = reported};
      cache_.drop_all();
    }
    if (!cache_.has_unsaved() && std::exchange(keeps_lock_, false)) connection_->turns().let_go();
  }

  // Writes and syncs all unsaved changes, while transactions wait.
  Result<> write_now(std::optional<LockedTransaction> entered = {}, bool reported = true) {
    Result<> written = guarded([&]() -> Result<> {
      LockedTransaction own = entered ? std::move(*entered) : TRY(enter(Access::write));
      return write(cache_.copy_unsaved(), std::move(own));
    });
    settle(cache_.last_commit(), written, reported);
    return written;
  }

  // Writes all unsaved changes, while transactions go on in the cache. Needs `writing_`.
  void write_in_background(Lock& lock) {
    const CommitNumber through = cache_.last_commit();
    unsaved_since_ = std::chrono::steady_clock::now();
    const Result<> written = guarded([&]() -> Result<> {
      const Unsaved unsaved = cache_.copy_unsaved();
      // The turn comes first, or a later state could reach the disk before this one.
      LockedTransaction entered = TRY(enter(Access::write, unsaved.loss));
      lock.unlock();
      return write(unsaved, std::move(entered));
    });
    if (!lock) lock = take_lock();
    settle(through, written, false);
    // Otherwise a busy program might never let go of the lock.
    if (cache_.has_unsaved() && connection_->turns().is_awaited()) {
      std::ignore = write_now(std::nullopt, false);
    }
  }

  // Says whether anything is left to write.
  bool write_if_due() {
    const std::scoped_lock one_writer(writing_);
    Lock lock = take_lock();
    const bool is_due = std::chrono::steady_clock::now() - unsaved_since_ >= write_delay_;
    if (cache_.has_unsaved() && (is_due || connection_->turns().is_awaited())) {
      write_in_background(lock);
    }
    return cache_.has_unsaved();
  }

  // Commits the open transaction to the cache. Unless the lock is kept already, it needs a turn.
  Result<> leave_for_later() {
    if (dropped_ && !std::exchange(dropped_->reported, true)) {
      return std::unexpected(dropped_->cause);
    }
    if (keeps_lock_ || !cache_.has_uncommitted()) {
      cache_.commit_unsaved();
      return {};
    }
    writer_->wake();
    cache_.commit_unsaved();
    connection_->turns().keep();
    keeps_lock_ = true;
    unsaved_since_ = std::chrono::steady_clock::now();
    return {};
  }

  std::unique_ptr<Connection> connection_;
  // These three are used and changed only during a turn.
  Chain chain_;
  crypto::SecretBytes keybox_;
  std::optional<std::int64_t> checked_version_;

  std::mutex writing_;
  std::mutex turnstile_;
  std::mutex mutex_;  // A transaction holds it. It guards the next four.
  Cache cache_;
  bool keeps_lock_ = false;
  std::chrono::steady_clock::time_point unsaved_since_;
  std::optional<Dropped> dropped_;

  std::chrono::milliseconds write_delay_;
  std::optional<Ticker> writer_;
  Sweeper sweeper_;
};

class DurableStore::DurableTransaction final : public Transaction {
 public:
  DurableTransaction(DurableStore& store, Lock lock, std::optional<LockedTransaction> entered,
                     Access access)
      : Transaction(std::move(lock), store.cache_, access),
        store_(&store),
        entered_(std::move(entered)) {}

  Result<std::uint8_t> version() override {
    return on_disk(Access::read, [&] { return schema::read_version(database()); });
  }

  Result<> raise_version() override {
    return on_disk(Access::write, [&] { return store_->connection_->raise_version(); });
  }

  Result<> commit() override {
    TRY(check(Access::read));
    Result<> written;
    if (access() == Access::write) {
      cache().commit_unsaved();
      written = store_->write_now(std::move(entered_));
    }
    entered_.reset();
    end();
    return written;
  }

  Result<std::optional<CommitNumber>> commit_later() override {
    TRY(check(Access::write));
    TRY(store_->leave_for_later());
    std::optional<CommitNumber> owed;
    if (cache().has_harmful_unsaved()) owed = cache().last_commit();
    entered_.reset();
    end();
    return owed;
  }

 private:
  Result<Cached*> fetch(Table table, ByteView key) override {
    return on_disk(Access::read, [&]() -> Result<Cached*> {
      return &cache().remember(table, key, TRY(store_->chain_.get(table, key)));
    });
  }

  Result<std::vector<Record>> fetch_all(Table table) override {
    return on_disk(Access::read, [&] { return store_->chain_.list(table); });
  }

  [[nodiscard]] Database& database() const { return store_->connection_->database(); }

  // A failure can make SQLite roll back and then commit each later statement by itself. So nothing
  // more is run after one.
  template <class Work>
  auto on_disk(Access needed, const Work& work) -> decltype(work()) {
    TRY(check(needed));
    auto result = guarded([&]() -> decltype(work()) {
      if (!entered_) entered_ = TRY(store_->enter(access()));
      return work();
    });
    if (!result) set_failure(result.error());
    return result;
  }

  DurableStore* store_;
  std::optional<LockedTransaction> entered_;
};

Result<std::unique_ptr<Transaction>> DurableStore::begin(Access access) {
  Lock lock = take_lock();
  // A reader has no commit to wait for, so it must see nothing that it would be harmful to lose.
  if (access == Access::read && cache_.has_harmful_unsaved()) TRY(write_now());
  if (cache_.saved_count() > cached_records) cache_.forget_saved();
  // While we keep the lock, nobody else can have made the cache stale.
  std::optional<LockedTransaction> entered;
  if (!keeps_lock_) entered = TRY(enter(access));
  return std::make_unique<DurableTransaction>(*this, std::move(lock), std::move(entered), access);
}

}  // namespace

std::unique_ptr<Store> make_durable(std::unique_ptr<Connection> connection, BoxedKey key,
                                    const Timing& timing) {
  return std::make_unique<DurableStore>(std::move(connection), std::move(key), timing);
}

}  // namespace pqwrap::store
