#include "store/home.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "store/errors.hpp"

namespace pqwrap::store {
namespace {

namespace fs = std::filesystem;

Result<> sync(const fs::path& path) {
  const Descriptor file = TRY(Descriptor::open(path, O_RDONLY));
  // EINVAL: some file systems have no way to sync a folder.
  if (::fsync(file.number()) != 0 && errno != EINVAL) return system_failure("sync the home", errno);
  return {};
}

Result<> remove_file(const fs::path& path) {
  if (::unlink(path.c_str()) == 0 || errno == ENOENT) return {};
  return system_failure("remove " + path.string(), errno);
}

Result<> make_folders(const fs::path& folder) {
  fs::path path;
  for (const fs::path& part : folder) {
    path /= part;
    if (::access(path.c_str(), F_OK) == 0) continue;
    if (::mkdir(path.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
      return system_failure("create " + path.string(), errno);
    }
    TRY(sync(path.parent_path()));
  }
  return {};
}

Result<> check_private(const fs::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return system_failure("read " + path.string(), errno);
  if (status.st_uid != ::geteuid()) {
    return fail(Errc::home_exposed, "another user owns " + path.string(),
                "run as that user, or choose a home of your own");
  }
  if ((status.st_mode & mode_t{S_IRWXG | S_IRWXO}) != 0) {
    return fail(Errc::home_exposed, "other users have access to " + path.string(),
                "make it private with chmod go-rwx");
  }
  return {};
}

}  // namespace

Result<Descriptor> Descriptor::open(const fs::path& path, int flags) {
  const int number = ::open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (number < 0) return system_failure("open " + path.string(), errno);
  return Descriptor(number);
}

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

bool Descriptor::set_lock(short type, off_t start, off_t size) const {
  const struct flock range{.l_type = type, .l_whence = SEEK_SET, .l_start = start, .l_len = size};
  return ::fcntl(number_, F_OFD_SETLK, &range) == 0;
}

bool Descriptor::is_locked_elsewhere(off_t start, off_t size) const {
  struct flock range{.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = start, .l_len = size};
  return ::fcntl(number_, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

// Absolute, so that the program may change its working folder, and SQLite sees no URI.
Result<Home> Home::at(const fs::path& folder) {
  if (folder.empty() || folder.native().contains('\0')) {
    return fail(Errc::invalid_argument, "the home's path is empty or holds a zero byte");
  }
  std::error_code error;
  Home home(fs::absolute(folder, error));
  if (error) return system_failure("find the working folder", error.value());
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
    return system_failure("make a home at " + home.folder_.string(), ENOTDIR);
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
  struct stat status{};
  if (::lstat(database().c_str(), &status) == 0) return true;
  if (errno == ENOENT || errno == ENOTDIR) return false;
  if (errno == EACCES) {
    return fail(Errc::io, "this user may not enter " + folder_.string(),
                "run as its owner, or choose a home of your own");
  }
  return system_failure("read " + folder_.string(), errno);
}

bool Home::log_is_empty() const {
  std::error_code error;
  return fs::file_size(log(), error) == 0 || error == std::errc::no_such_file_or_directory;
}

LogFiles Home::log_files() const {
  const auto inode_of = [](const fs::path& path) {
    struct stat status{};
    return ::stat(path.c_str(), &status) == 0 ? status.st_ino : 0;
  };
  return {.log = inode_of(log()), .index = inode_of(log_index())};
}

Result<> Home::check_length(std::uintmax_t page_size) const {
  std::error_code error;
  const std::uintmax_t length = fs::file_size(database(), error);
  if (error) return system_failure("read " + database().string(), error.value());
  // A checkpoint that ran out of room leaves part of a page, which the log still has whole.
  if (length < page_size || (length % page_size != 0 && log_is_empty())) {
    return damaged("its database is cut short");
  }
  return {};
}

Result<> Home::start_draft() const {
  TRY(remove_file(draft()));
  TRY(Descriptor::open(draft(), O_WRONLY | O_CREAT | O_EXCL));
  return {};
}

void Home::discard_draft() const { ::unlink(draft().c_str()); }

Result<> Home::install_draft() const {
  // SQLite would play an earlier database's log into this one.
  TRY(remove_file(log()));
  TRY(remove_file(log_index()));
  TRY(sync(folder_));
  if (::rename(draft().c_str(), database().c_str()) != 0) {
    return system_failure("create " + database().string(), errno);
  }
  return sync(folder_);
}

}  // namespace pqwrap::store
