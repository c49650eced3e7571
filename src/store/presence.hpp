// Tells other programs' SQLite that a database is still open here.
//
// SQLite's own locks say that too, but they belong to the process, and are lost as soon as it
// closes any descriptor of the file. A host that merely copied its home would let the next program
// to leave delete the log that it goes on writing to. These locks belong to their open files.
#pragma once

#include "store/home.hpp"

namespace pqwrap::store {

class Presence {
 public:
  // Once SQLite has read the database and so has made the log's index.
  [[nodiscard]] static Result<Presence> announce(const Home& home);
  // Whether any program has the database open.
  [[nodiscard]] static Result<bool> is_announced(const Home& home);
  // Whether no other connection, in any program, has it open. It needs the home's lock.
  [[nodiscard]] Result<bool> is_alone() const;

 private:
  Presence(os::File database, os::File log_index)
      : database_(std::move(database)), log_index_(std::move(log_index)) {}

  os::File database_;
  os::File log_index_;
};

}  // namespace pqwrap::store
