#include "store/connection.hpp"

#include <fcntl.h>

#include "store/schema.hpp"

namespace pqwrap::store {
namespace {

// Closing need not wait long: whoever else has the lock will sweep too.
constexpr std::chrono::milliseconds closing_patience{200};

}  // namespace

Result<std::unique_ptr<Connection>> Connection::to(Home home, std::chrono::milliseconds patience) {
  Descriptor lock_file = TRY(Descriptor::open(home.lock(), O_RDWR | O_CREAT));
  return std::make_unique<Connection>(std::move(home), std::move(lock_file), patience);
}

Connection::Connection(Home home, Descriptor lock_file, std::chrono::milliseconds patience)
    : home_(std::move(home)), patience_(patience), turns_(std::move(lock_file)) {}

Connection::~Connection() {
  if (!database_) return;
  std::ignore = guarded([&]() -> Result<> {
    const Turns::Turn turn = TRY(turns_.take(closing_patience));
    empty_log();
    detach();
    return {};
  });
}

void Connection::sweep() noexcept {
  if (home_.log_is_empty()) return;
  std::ignore = guarded([&]() -> Result<> {
    const Turns::Turn turn = TRY(take_turn());
    empty_log();
    return {};
  });
}

Result<> Connection::attach() {
  TRY(home_.check_length(schema::page_size));
  database_ = std::make_unique<Database>(TRY(Database::open(home_.database(), patience_)));
  Result<> usable = take_up_database();
  if (!usable) detach();
  return usable;
}

Result<> Connection::take_up_database() {
  TRY(schema::check(*database_));
  TRY(schema::configure(*database_));
  presence_.emplace(TRY(Presence::announce(home_)));
  return {};
}

void Connection::detach() noexcept {
  presence_.reset();
  if (database_ && !database_->has_moved() && home_.log_is_empty())
    database_->remove_log_on_close();
  database_.reset();
}

Result<> Connection::commit() {
  Result<> committed = database_->run("COMMIT");
  if (!committed) {
    // After a failed sync the whole commit is in the log, where recovery would find it.
    database_->roll_back();
    empty_log();
  }
  return committed;
}

void Connection::empty_log() noexcept {
  if (!home_.log_is_empty() && !database_->has_moved()) database_->empty_log();
}

Result<Pending> begin_transaction(Database& database, Access access) {
  TRY(database.run(access == Access::write ? "BEGIN IMMEDIATE" : "BEGIN"));
  return Pending(&database);
}

}  // namespace pqwrap::store
