#include "store/home.hpp"

#include "store/errors.hpp"

namespace pqwrap::store {
namespace {

namespace fs = std::filesystem;

Result<> sync(const fs::path& path) {
  const std::error_code error = TRY(open_file(path, os::File::Mode::read)).sync();
  if (error) return system_failure("sync the home", error);
  return {};
}

Result<> remove_file(const fs::path& path) {
  const std::error_code error = os::remove_file(path);
  if (error) return system_failure("remove " + path.string(), error);
  return {};
}

Result<> make_folders(const fs::path& folder) {
  fs::path path;
  for (const fs::path& part : folder) {
    path /= part;
    if (os::facts_of(path)) continue;
    const std::error_code error = os::make_private_folder(path);
    if (error && error != std::errc::file_exists) {
      return system_failure("create " + path.string(), error);
    }
    TRY(sync(path.parent_path()));
  }
  return {};
}

Result<> check_private(const fs::path& path) {
  const auto facts = os::facts_of(path);
  if (!facts) return system_failure("read " + path.string(), facts.error());
  if (!facts->is_ours) {
    return fail(Errc::home_exposed, "another user owns " + path.string(),
                "run as that user, or choose a home of your own");
  }
  if (!facts->is_private) {
    return fail(Errc::home_exposed, "other users have access to " + path.string(),
                "make it private with chmod go-rwx");
  }
  return {};
}

}  // namespace

Result<os::File> open_file(const fs::path& path, os::File::Mode mode) {
  auto file = os::File::open(path, mode);
  if (!file) return system_failure("open " + path.string(), file.error());
  return *std::move(file);
}

// Absolute, so that the program may change its working folder, and SQLite sees no URI.
Result<Home> Home::at(const fs::path& folder) {
  if (folder.empty() || folder.native().contains('\0')) {
    return fail(Errc::invalid_argument, "the home's path is empty or holds a zero byte");
  }
  std::error_code error;
  Home home(fs::absolute(folder, error));
  if (error) return system_failure("find the working folder", error);
  return home;
}

Result<Home> Home::find(const fs::path& folder) {
  Home home = TRY(at(folder));
  if (!TRY(home.has_database())) {
    return fail(Errc::no_home, "there is no home at " + home.folder_.string(),
                "create one with pqwrap init, or restore a backup");
  }
  TRY(check_private(home.folder_));
  // SQLite would keep the log beside the link's target, where nothing checks or empties it.
  if (std::error_code ignored; fs::is_symlink(home.database(), ignored)) {
    return fail(Errc::home_exposed, home.database().string() + " is a link out of the home",
                "put the file itself there; the whole folder may be a link");
  }
  TRY(check_private(home.database()));
  return home;
}

Result<Home> Home::prepare(const fs::path& folder) {
  Home home = TRY(at(folder));
  TRY(make_folders(home.folder_));
  std::error_code ignored;  // What goes wrong here, the check below reports.
  if (!fs::is_directory(home.folder_, ignored)) {
    return system_failure("make a home at " + home.folder_.string(),
                          std::make_error_code(std::errc::not_a_directory));
  }
  const fs::perms mode = fs::status(home.folder_, ignored).permissions();
  // A sticky folder, such as /tmp, is meant to be shared.
  if ((mode & fs::perms::sticky_bit) == fs::perms::none && fs::is_empty(home.folder_, ignored)) {
    fs::permissions(home.folder_, mode & fs::perms::owner_all, ignored);
  }
  TRY(check_private(home.folder_));
  return home;
}

Result<bool> Home::has_database() const {
  std::error_code error;
  const fs::file_status status = fs::symlink_status(database(), error);
  if (fs::status_known(status)) return fs::exists(status);
  if (error == std::errc::permission_denied) {
    return fail(Errc::io, "this user may not enter " + folder_.string(),
                "run as its owner, or choose a home of your own");
  }
  return system_failure("read " + folder_.string(), error);
}

bool Home::log_is_empty() const {
  std::error_code error;
  return fs::file_size(log(), error) == 0 || error == std::errc::no_such_file_or_directory;
}

LogFiles Home::log_files() const {
  return {.log = os::number_of(log()), .index = os::number_of(log_index())};
}

Result<> Home::check_length(std::uintmax_t page_size) const {
  std::error_code error;
  const std::uintmax_t length = fs::file_size(database(), error);
  if (error) return system_failure("read " + database().string(), error);
  // A checkpoint that ran out of room leaves part of a page, which the log still has whole.
  if (length < page_size || (length % page_size != 0 && log_is_empty())) {
    return damaged("its database is cut short");
  }
  return {};
}

Result<> Home::start_draft() const {
  TRY(remove_file(draft()));
  TRY(open_file(draft(), os::File::Mode::create_new));
  return {};
}

void Home::discard_draft() const { std::ignore = os::remove_file(draft()); }

Result<> Home::install_draft() const {
  // SQLite would play an earlier database's log into this one.
  TRY(remove_file(log()));
  TRY(remove_file(log_index()));
  TRY(sync(folder_));
  std::error_code error;
  fs::rename(draft(), database(), error);
  if (error) return system_failure("create " + database().string(), error);
  return sync(folder_);
}

}  // namespace pqwrap::store
