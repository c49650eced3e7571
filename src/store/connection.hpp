// A home's database with its lock. None of this needs the store key.
#pragma once

#include "store/database.hpp"
#include "store/presence.hpp"
#include "store/store.hpp"
#include "store/turns.hpp"

namespace pqwrap::store {

// SQLite is only ever called during a turn, so no reader keeps the log from being emptied, and the
// file can be replaced safely.
class Connection {
 public:
  [[nodiscard]] static Result<std::unique_ptr<Connection>> to(Home home,
                                                              std::chrono::milliseconds patience);

  Connection(Home home, Descriptor lock_file, std::chrono::milliseconds patience);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  // Sweeps, and closes the database.
  ~Connection();

  [[nodiscard]] const Home& home() const { return home_; }
  [[nodiscard]] Result<Turns::Turn> take_turn() { return turns_.take(patience_); }
  // Removes deleted records from the log, in a turn of its own. A failure is left to the next
  // sweep.
  void sweep() noexcept;

  // The rest needs a turn, and all but the first two an attached database.

  // Opens the database. One that is not of our version is left exactly as it was.
  [[nodiscard]] Result<> attach();
  void detach() noexcept;

  [[nodiscard]] Database& database() { return *database_; }
  [[nodiscard]] Result<> commit();
  void empty_log() noexcept;

 private:
  [[nodiscard]] Result<> take_up_database();

  Home home_;
  std::chrono::milliseconds patience_;
  Turns turns_;
  std::unique_ptr<Database> database_;
  std::optional<Presence> presence_;
};

// A transaction of the database, within a turn. It is undone unless it was committed.
struct RollBack {
  void operator()(Database* database) const { database->roll_back(); }
};
using Pending = std::unique_ptr<Database, RollBack>;

[[nodiscard]] Result<Pending> begin_transaction(Database& database, Access access);

}  // namespace pqwrap::store
