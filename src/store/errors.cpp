#include "store/errors.hpp"

#include <cctype>

#include "os/files.hpp"

namespace pqwrap::store {

std::unexpected<Error> damaged(std::string_view problem) {
  return fail(Errc::store_damaged, "the home is damaged: " + std::string(problem),
              "keep a copy of it, then restore a backup in its place");
}

std::unexpected<Error> read_only() {
  return fail(Errc::store_read_only, "the home is read-only",
              "check its permissions and how its disk is mounted");
}

std::unexpected<Error> full() {
  return fail(Errc::store_full, "the disk that holds the home is full",
              "free some space and try again");
}

std::unexpected<Error> locked() {
  return fail(Errc::store_locked, "the home is locked by another program",
              "resume or end that program, then try again");
}

std::unexpected<Error> superseded() {
  return fail(Errc::home_changed,
              "the home was replaced, removed or given a new passphrase while it was open",
              "load it again, or restart the program");
}

std::unexpected<Error> system_failure(std::string_view action, std::error_code code) {
  if (os::means_no_room(code)) return full();
  if (code == std::errc::read_only_file_system || code == std::errc::permission_denied ||
      code == std::errc::operation_not_permitted) {
    return read_only();
  }
  std::string cause = code.message();
  cause.front() = static_cast<char>(std::tolower(static_cast<unsigned char>(cause.front())));
  return fail(Errc::io, "cannot " + std::string(action) + ": " + cause);
}

std::unexpected<Error> transaction_over() {
  return fail(Errc::internal, "the transaction is over");
}

std::unexpected<Error> transaction_only_reads() {
  return fail(Errc::internal, "the transaction may only read");
}

}  // namespace pqwrap::store
