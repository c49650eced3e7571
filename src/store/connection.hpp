// A home's database with its lock. None of this needs the store key.
#pragma once

#include "store/database.hpp"
#include "store/presence.hpp"
#include "store/store.hpp"
#include "store/turns.hpp"

namespace pqwrap::store {

// Whoever changes the database or empties its log holds the home's lock. A program that only reads
// takes that just to clear up after a writer that was killed, so stopping it holds up nobody.
class Connection {
 public:
  [[nodiscard]] static Result<std::unique_ptr<Connection>> to(Home home,
                                                              std::chrono::milliseconds patience);

  Connection(Home home, os::File lock_file, std::chrono::milliseconds patience);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  // Sweeps, and closes the database.
  ~Connection();

  [[nodiscard]] const Home& home() const { return home_; }
  [[nodiscard]] Turns& turns() { return turns_; }
  [[nodiscard]] Result<Turns::Turn> take_turn() { return turns_.take(patience_); }
  [[nodiscard]] Turns::Turn take_turn_to_read() { return turns_.take_to_read(); }
  // The turn for a transaction, if the files are still those that were attached.
  [[nodiscard]] Result<Turns::Turn> enter(Access access);
  // Removes deleted records from the log, in a turn of its own. A failure is left to the next
  // sweep.
  void sweep() noexcept;
  // If the log was removed under another program, waits until that has saved it and let go. Opening
  // the database sooner would start a second log beside the first.
  [[nodiscard]] Result<> wait_for_a_removed_log() const;

  // The rest needs a turn, and all but the first three an attached database.

  [[nodiscard]] Result<> install_draft();
  // Opens the database. One that is not of our version is left exactly as it was.
  [[nodiscard]] Result<> attach();
  void detach() noexcept;

  // If the home is an older release's, waits while another program of ours migrates it. It lets go
  // of the database meanwhile, so that the other does not take it for an older program.
  [[nodiscard]] Result<> wait_for_migration();
  // Within a transaction. It fails while an older program has the home open, since that would be
  // cut off in the middle of its work.
  [[nodiscard]] Result<> raise_version();

  [[nodiscard]] Database& database() { return *database_; }
  [[nodiscard]] Result<> commit();
  void empty_log() noexcept;

 private:
  [[nodiscard]] Result<> take_up_database();
  // Whether the log needs emptying, and nobody else will see to it.
  [[nodiscard]] bool must_sweep() const;
  [[nodiscard]] bool has_lost_log() const;
  // Moves what a removed log holds into the database, and says whether it could.
  bool save_removed_log() noexcept;

  Home home_;
  std::chrono::milliseconds patience_;
  Turns turns_;
  std::optional<Presence> presence_;  // It outlasts the database.
  std::unique_ptr<Database> database_;
  LogFiles log_files_;  // As they were when the database was attached.
  bool has_written_ = false;
  bool is_migrating_ = false;
};

// A transaction of the database, within a turn. It is undone unless it was committed.
struct RollBack {
  void operator()(Database* database) const { database->roll_back(); }
};
using SqlTransaction = std::unique_ptr<Database, RollBack>;

[[nodiscard]] Result<SqlTransaction> begin_transaction(Database& database, Access access);

}  // namespace pqwrap::store
