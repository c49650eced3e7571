#include "os/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace pqwrap::os {
namespace {

std::error_code last_error() { return {errno, std::generic_category()}; }

int flags_for(File::Mode mode) {
  if (mode == File::Mode::read) return O_RDONLY;
  return mode == File::Mode::create_new ? O_WRONLY | O_CREAT | O_EXCL : O_RDWR | O_CREAT;
}

struct flock request_for(Lock lock, ByteRange range) {
  struct flock request{
      .l_type = F_UNLCK, .l_whence = SEEK_SET, .l_start = range.start, .l_len = range.size};
  if (lock == Lock::shared) request.l_type = F_RDLCK;
  if (lock == Lock::exclusive) request.l_type = F_WRLCK;
  return request;
}

}  // namespace

SystemResult<File> File::open(const std::filesystem::path& path, Mode mode) {
  const int number = ::open(path.c_str(), flags_for(mode) | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (number < 0) return std::unexpected(last_error());
  return File(number);
}

File::~File() {
  if (number_ >= 0) ::close(number_);
}

SystemResult<bool> File::try_lock(Lock lock, ByteRange range) const {
  const struct flock request = request_for(lock, range);
  if (::fcntl(number_, F_OFD_SETLK, &request) == 0) return true;
  if (errno == EAGAIN || errno == EACCES) return false;
  return std::unexpected(last_error());
}

void File::unlock(ByteRange range) const { std::ignore = try_lock(Lock::none, range); }

bool File::is_locked_elsewhere(ByteRange range) const {
  struct flock other = request_for(Lock::exclusive, range);
  return ::fcntl(number_, F_OFD_GETLK, &other) == 0 && other.l_type != F_UNLCK;
}

SystemResult<bool> File::is_locked_apart_from_our_sqlite(ByteRange range) const {
  struct flock other = request_for(Lock::exclusive, range);
  if (::fcntl(number_, F_GETLK, &other) != 0) return std::unexpected(last_error());
  return other.l_type != F_UNLCK;
}

FileId File::id() const {
  struct stat status{};
  ::fstat(number_, &status);
  return {status.st_dev, status.st_ino};
}

void File::touch() const { ::futimens(number_, nullptr); }

std::chrono::nanoseconds File::last_change() const {
  struct stat status{};
  ::fstat(number_, &status);
  return std::chrono::seconds(status.st_mtim.tv_sec) +
         std::chrono::nanoseconds(status.st_mtim.tv_nsec);
}

std::error_code File::sync() const {
  // Some file systems have no way to sync a folder, and answer EINVAL.
  return ::fsync(number_) == 0 || errno == EINVAL ? std::error_code() : last_error();
}

// Once a file's times have been read, Linux gives its next write a new one, and then syncing takes
// twice as long. So this asks for the number alone.
FileNumber number_of(const std::filesystem::path& path) {
  struct statx status{};
  return ::statx(AT_FDCWD, path.c_str(), 0, STATX_INO, &status) == 0 ? status.stx_ino : 0;
}

SystemResult<FileFacts> facts_of(const std::filesystem::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return std::unexpected(last_error());
  return FileFacts{.device = status.st_dev,
                   .number = status.st_ino,
                   .is_ours = status.st_uid == ::geteuid(),
                   .is_private = (status.st_mode & mode_t{S_IRWXG | S_IRWXO}) == 0};
}

std::error_code make_private_folder(const std::filesystem::path& path) {
  return ::mkdir(path.c_str(), S_IRWXU) == 0 ? std::error_code() : last_error();
}

std::error_code remove_file(const std::filesystem::path& path) {
  return ::unlink(path.c_str()) == 0 || errno == ENOENT ? std::error_code() : last_error();
}

bool means_no_room(std::error_code code) {
  return code.value() == ENOSPC || code.value() == EDQUOT || code.value() == EFBIG;
}

}  // namespace pqwrap::os
