#include "store/durable.hpp"

#include "store/chain.hpp"
#include "store/errors.hpp"
#include "store/schema.hpp"
#include "store/sweeper.hpp"

namespace pqwrap::store {
namespace {

using crypto::SecretBytes;

// In this order, so that the transaction ends before the turn does.
struct Visit {
  Turns::Turn turn;
  Pending pending;
};

class DurableTransaction final : public Transaction {
 public:
  DurableTransaction(Connection& connection, Chain& chain, Visit visit, Access access)
      : connection_(&connection), chain_(&chain), visit_(std::move(visit)), access_(access) {}

  // What the chain remembers may be about to be rolled back.
  ~DurableTransaction() override {
    if (visit_ && access_ == Access::write) chain_->forget();
  }

  Result<std::optional<ByteView>> get(Table table, ByteView key) override {
    return attempt(Access::read, [&] { return chain_->get(table, key); });
  }

  Result<std::vector<Record>> list(Table table) override {
    return attempt(Access::read, [&] { return chain_->list(table); });
  }

  Result<> put(Table table, ByteView key, ByteView value) override {
    return attempt(Access::write, [&] { return chain_->put(table, key, value); });
  }

  Result<> erase(Table table, ByteView key) override {
    return attempt(Access::write, [&] { return chain_->erase(table, key); });
  }

  Result<std::uint8_t> version() override {
    return attempt(Access::read, [&] { return schema::read_version(connection_->database()); });
  }

  Result<> raise_version() override {
    return attempt(Access::write, [&] { return connection_->raise_version(); });
  }

  Result<> commit() override {
    TRY(attempt(Access::read,
                [&] { return access_ == Access::write ? connection_->commit() : Result<>(); }));
    visit_.reset();
    return {};
  }

 private:
  // A failure can leave half a change, or make SQLite roll back and then commit each later
  // statement by itself. So nothing more is run after one.
  template <class Work>
  auto attempt(Access needed, const Work& work) -> decltype(work()) {
    if (failure_) return std::unexpected(*failure_);
    if (!visit_) return transaction_over();
    if (needed > access_) return transaction_only_reads();
    auto result = guarded(work);
    if (!result) failure_ = result.error();
    return result;
  }

  Connection* connection_;
  Chain* chain_;
  std::optional<Visit> visit_;
  Access access_;
  std::optional<Error> failure_;
};

class DurableStore final : public Store {
 public:
  DurableStore(std::unique_ptr<Connection> connection, BoxedKey key,
               std::chrono::milliseconds sweep_period)
      : connection_(std::move(connection)),
        chain_(connection_->database(), key.key),
        keybox_(std::move(key.box)),
        sweeper_(start_sweeper(sweep_period, [this] { sweep(); })) {}

  Result<std::unique_ptr<Transaction>> begin(Access access) override {
    return std::make_unique<DurableTransaction>(*connection_, chain_, TRY(enter(access)), access);
  }

  // The store key changes too. Otherwise the old passphrase and an old copy of the home would open
  // all that is ever written to it.
  Result<> set_passphrase(Passphrase passphrase) override {
    BoxedKey key = TRY(new_key(passphrase));
    const Visit visit = TRY(enter(Access::write));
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
  // What the chain remembers holds spent keys too: each slot as it was first read, and records that
  // another process has since replaced.
  void sweep() noexcept {
    connection_->sweep();
    const Turns::Turn turn = connection_->take_turn_to_read();
    chain_.forget();
  }

  // Begins a transaction, if the home is still the one that was unlocked.
  Result<Visit> enter(Access access) {
    Visit visit{.turn = TRY(connection_->enter(access))};
    Database& database = connection_->database();
    visit.pending = TRY(begin_transaction(database, access));
    const std::int64_t version = TRY(database.integer("PRAGMA data_version"));
    if (version == checked_version_) return visit;
    // Another connection has committed.
    chain_.forget();
    TRY(schema::check(database));
    if (!crypto::equal(TRY(schema::read_keybox(database)), keybox_)) return superseded();
    checked_version_ = version;
    return visit;
  }

  std::unique_ptr<Connection> connection_;
  // These three are used and changed only during a turn.
  Chain chain_;
  SecretBytes keybox_;
  std::optional<std::int64_t> checked_version_;
  std::jthread sweeper_;
};

}  // namespace

std::unique_ptr<Store> make_durable(std::unique_ptr<Connection> connection, BoxedKey key,
                                    std::chrono::milliseconds sweep_period) {
  return std::make_unique<DurableStore>(std::move(connection), std::move(key), sweep_period);
}

}  // namespace pqwrap::store
