#include "store/durable.hpp"

#include "store/chain.hpp"
#include "store/errors.hpp"
#include "store/schema.hpp"
#include "store/sweeper.hpp"

namespace pqwrap::store {
namespace {

using crypto::SecretBytes;

std::unexpected<Error> superseded() {
  return fail(Errc::home_changed,
              "the home was replaced, removed or given a new passphrase while it was open",
              "load it again, or restart the program");
}

// In this order, so that the transaction ends before the turn does.
struct Visit {
  Turns::Turn turn;
  Pending pending;
};

class DurableTransaction final : public Transaction {
 public:
  DurableTransaction(Connection& connection, const Cipher& cipher, Visit visit, Access access)
      : connection_(&connection),
        chain_(connection.database(), cipher),
        visit_(std::move(visit)),
        access_(access) {}

  Result<std::optional<SecretBytes>> get(Table table, ByteView key) override {
    return attempt(Access::read, [&] { return chain_.get(table, key); });
  }

  Result<std::vector<Record>> list(Table table) override {
    return attempt(Access::read, [&] { return chain_.list(table); });
  }

  Result<> put(Table table, ByteView key, ByteView value) override {
    return attempt(Access::write, [&] { return chain_.put(table, key, value); });
  }

  Result<> erase(Table table, ByteView key) override {
    return attempt(Access::write, [&] { return chain_.erase(table, key); });
  }

  Result<> commit() override {
    TRY(attempt(Access::read, [&] { return connection_->commit(); }));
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
  Chain chain_;
  std::optional<Visit> visit_;
  Access access_;
  std::optional<Error> failure_;
};

class DurableStore final : public Store {
 public:
  DurableStore(std::unique_ptr<Connection> connection, BoxedKey key,
               std::chrono::milliseconds sweep_period)
      : connection_(std::move(connection)),
        cipher_(key.key),
        keybox_(std::move(key.box)),
        sweeper_(start_sweeper(sweep_period, [this] { connection_->sweep(); })) {}

  Result<std::unique_ptr<Transaction>> begin(Access access) override {
    return std::make_unique<DurableTransaction>(*connection_, cipher_, TRY(enter(access)), access);
  }

  // The store key changes too. Otherwise the old passphrase and an old copy of the home would open
  // all that is ever written to it.
  Result<> set_passphrase(Passphrase passphrase) override {
    BoxedKey key = TRY(new_key(passphrase));
    Cipher cipher(key.key);
    const Visit visit = TRY(enter(Access::write));
    Database& database = connection_->database();
    TRY(schema::fill(database, key, TRY(Chain(database, cipher_).list_all())));
    TRY(connection_->commit());
    cipher_ = std::move(cipher);
    keybox_ = std::move(key.box);
    connection_->empty_log();
    return {};
  }

 private:
  // Begins a transaction, if the home is still the one that was unlocked.
  Result<Visit> enter(Access access) {
    Visit visit{.turn = TRY(connection_->take_turn())};
    Database& database = connection_->database();
    if (database.has_moved()) return superseded();
    visit.pending = TRY(begin_transaction(database, access));
    TRY(schema::check(database));
    if (!crypto::equal(TRY(schema::read_keybox(database)), keybox_)) return superseded();
    return visit;
  }

  std::unique_ptr<Connection> connection_;
  Cipher cipher_;       // Used and changed only during a turn.
  SecretBytes keybox_;  // Likewise.
  std::jthread sweeper_;
};

}  // namespace

std::unique_ptr<Store> make_durable(std::unique_ptr<Connection> connection, BoxedKey key,
                                    std::chrono::milliseconds sweep_period) {
  return std::make_unique<DurableStore>(std::move(connection), std::move(key), sweep_period);
}

}  // namespace pqwrap::store
