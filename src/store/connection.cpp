#include "store/connection.hpp"

#include <thread>

#include "store/errors.hpp"
#include "store/schema.hpp"

namespace pqwrap::store {
namespace {

// Closing need not wait long: whoever else has the lock will sweep too.
constexpr std::chrono::milliseconds closing_patience{200};
// Nor need a reader, which can do without the last moment's changes of a program that is stopped.
constexpr std::chrono::milliseconds reading_patience{1000};
// Time for a program that has found a migration under way to let go of the database.
constexpr std::chrono::seconds leaving_patience{1};

std::unexpected<Error> log_removed() {
  return fail(Errc::home_changed, "the home's log was removed while the home was open",
              "load it again, or restart the program; pqwrap.db-wal and pqwrap.db-shm must stay");
}

}  // namespace

Result<std::unique_ptr<Connection>> Connection::to(Home home, std::chrono::milliseconds patience) {
  os::File lock_file = TRY(open_file(home.lock(), os::File::Mode::write_or_create));
  return std::make_unique<Connection>(std::move(home), std::move(lock_file), patience);
}

Connection::Connection(Home home, os::File lock_file, std::chrono::milliseconds patience)
    : home_(std::move(home)), patience_(patience), turns_(std::move(lock_file)) {}

Connection::~Connection() {
  if (!database_) return;
  // First, so that a reader which is in the way of this sweep makes its own when it closes.
  turns_.promise_to_sweep(false);
  std::ignore = guarded([&]() -> Result<> {
    const Turns::Turn turn =
        must_sweep() ? TRY(turns_.take(closing_patience)) : take_turn_to_read();
    if (turn.get_deleter().holds_file) empty_log();
    detach();
    return {};
  });
}

Result<Turns::Turn> Connection::enter(Access access) {
  // A program that keeps the lock has changes in memory, and writes them when another waits.
  if (access != Access::write && turns_.is_kept_elsewhere()) {
    std::ignore = turns_.take(reading_patience);
  }
  Turns::Turn turn = access == Access::write ? TRY(take_turn()) : take_turn_to_read();
  if (!database_) return log_removed();
  if (database_->has_moved()) return superseded();
  if (!has_lost_log()) return turn;
  turn.reset();
  sweep();
  return log_removed();
}

void Connection::sweep() noexcept {
  std::ignore = guarded([&]() -> Result<> {
    if (const Turns::Turn looking = take_turn_to_read(); !must_sweep()) return {};
    const Turns::Turn turn = TRY(take_turn());
    if (!database_ || !has_lost_log()) {
      empty_log();
    } else if (save_removed_log()) {
      detach();  // So that other programs can open the home again.
    }
    return {};
  });
}

Result<> Connection::wait_for_a_removed_log() const {
  const auto deadline = std::chrono::steady_clock::now() + patience_;
  for (LogFiles files = home_.log_files(); files.log == 0 || files.index == 0;
       files = home_.log_files()) {
    if (!TRY(Presence::is_announced(home_))) break;
    if (std::chrono::steady_clock::now() >= deadline) {
      return fail(Errc::store_locked, "the home's log was removed under a program that has it open",
                  "resume or end that program, then try again");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return {};
}

Result<> Connection::install_draft() {
  const Turns::Pin claim = TRY(turns_.claim_files(patience_));
  return home_.install_draft();
}

Result<> Connection::attach() {
  Result<> usable = take_up_database();
  if (!usable) detach();
  return usable;
}

Result<> Connection::take_up_database() {
  const Turns::Pin pin = TRY(turns_.pin_files(patience_));
  TRY(home_.check_length(schema::page_size));
  presence_.emplace(TRY(Presence::in(home_)));
  database_ = std::make_unique<Database>(TRY(Database::open(home_.database(), patience_)));
  TRY(schema::check(*database_));
  TRY(schema::configure(*database_));
  TRY(presence_->announce(home_));
  log_files_ = home_.log_files();
  return {};
}

void Connection::detach() noexcept {
  const auto pin = guarded([&] { return turns_.pin_files(closing_patience); });
  if (presence_) presence_->withdraw();
  if (pin && database_ && !database_->has_moved() && !has_lost_log() && home_.log_is_empty()) {
    database_->remove_log_on_close();
  }
  database_.reset();
  presence_.reset();
  log_files_ = {};
}

Result<> Connection::wait_for_migration() {
  if (TRY(schema::read_version(*database_)) == schema_version) return {};
  detach();
  TRY(turns_.claim_migration(patience_));
  TRY(attach());
  is_migrating_ = TRY(schema::read_version(*database_)) != schema_version;
  if (!is_migrating_) turns_.end_migration();
  return {};
}

// Release 1.0 opens a home only in its turn, so none can come between this and the commit.
Result<> Connection::raise_version() {
  const auto deadline = std::chrono::steady_clock::now() + leaving_patience;
  while (!TRY(presence_.value().is_alone())) {
    if (std::chrono::steady_clock::now() >= deadline) {
      return fail(Errc::store_locked,
                  "an older pqwrap has the home open, so this one has left it as it is",
                  "quit that program and try again; if it is Signal, run pqwrap-signal install "
                  "before you start it again, since an older pqwrap cannot read an upgraded home");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return schema::write_version(*database_);
}

Result<> Connection::commit() {
  if (!std::exchange(has_written_, true)) turns_.promise_to_sweep(true);
  Result<> committed = database_->run("COMMIT");
  if (!committed) {
    // After a failed sync the whole commit is in the log, where recovery would find it.
    database_->roll_back();
    empty_log();
    return committed;
  }
  if (std::exchange(is_migrating_, false)) turns_.end_migration();
  // It went into a file that the next crash would take with it.
  if (has_lost_log() && !save_removed_log()) return log_removed();
  return {};
}

void Connection::empty_log() noexcept {
  if (!database_ || database_->has_moved()) return;
  if (has_lost_log()) {
    save_removed_log();
  } else if (!home_.log_is_empty()) {
    database_->empty_log();
  }
}

bool Connection::must_sweep() const {
  if (!database_ || database_->has_moved()) return false;
  return has_lost_log() ||
         (!home_.log_is_empty() && (has_written_ || !turns_.another_will_sweep()));
}

bool Connection::has_lost_log() const {
  return log_files_ != LogFiles{} && home_.log_files() != log_files_;
}

bool Connection::save_removed_log() noexcept {
  const auto claim = guarded([&] { return turns_.claim_files(patience_); });
  // A new file in the old one's place is another program's, which may have written since.
  const LogFiles now = home_.log_files();
  const bool replaced = (now.log != 0 && now.log != log_files_.log) ||
                        (now.index != 0 && now.index != log_files_.index);
  return claim && !replaced && !database_->has_moved() && database_->empty_log();
}

Result<SqlTransaction> begin_transaction(Database& database, Access access) {
  TRY(database.run(access == Access::write ? "BEGIN IMMEDIATE" : "BEGIN"));
  return SqlTransaction(&database);
}

}  // namespace pqwrap::store
