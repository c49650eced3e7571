// Tells other programs' SQLite that a database is still open here.
//
// SQLite's own locks say that too, but they belong to the process, and are lost as soon as it
// closes any descriptor of the file. A host that merely copied its home would let the next program
// to leave delete the log that it goes on writing to. These locks belong to their open files.
#pragma once

#include "os/descriptors.hpp"
#include "store/home.hpp"

namespace pqwrap::store {

// It must be made before SQLite opens the database, and last until SQLite has closed it.
class Presence {
 public:
  [[nodiscard]] static Result<Presence> in(const Home& home);
  // Once SQLite has read the database and so has made the log's index.
  [[nodiscard]] Result<> announce(const Home& home);
  // Before SQLite closes the database, so that it can tell whether it is the last.
  void withdraw() const { files_.unlock_all(); }
  // Whether any program has the database open.
  [[nodiscard]] static Result<bool> is_announced(const Home& home);
  // Whether no other connection, in any program, has it open. It needs the home's lock.
  [[nodiscard]] Result<bool> is_alone() const;

 private:
  explicit Presence(os::Descriptors files) : files_(std::move(files)) {}

  os::Descriptors files_;
};

}  // namespace pqwrap::store
