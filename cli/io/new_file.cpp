#include "io/new_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>

#include "text.hpp"

namespace pqwrap::cli {
namespace {

constexpr mode_t owner_only = 0600;
// The disk works while we encrypt, which leaves little for the last fsync.
constexpr off_t flush_step = off_t{8} * 1024 * 1024;

std::string folder_of(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string::npos ? "./" : path.substr(0, slash + 1);
}

std::string temporary_path_in(const std::string& folder) {
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  return concat(folder, ".pqwrap-", std::to_string(::getpid()), "-", std::to_string(now));
}

bool is_taken(const std::string& path) {
  struct stat status{};
  return ::lstat(path.c_str(), &status) == 0;
}

}  // namespace

NewFile::NewFile(std::string path, bool replace)
    : path_(std::move(path)), folder_(folder_of(path_)), replace_(replace) {
  if (!replace_ && is_taken(path_)) fail_to_create(EEXIST);
  int descriptor = -1;
  // A file without a name gets one through /proc.
  if (status_of("/proc/self/fd")) {
    descriptor = ::open(folder_.c_str(), O_TMPFILE | O_WRONLY | O_APPEND | O_CLOEXEC, owner_only);
  }
  if (descriptor < 0) {
    descriptor = ::open(temporary_.emplace(temporary_path_in(folder_)).c_str(),
                        O_CREAT | O_EXCL | O_WRONLY | O_APPEND | O_CLOEXEC, owner_only);
  }
  if (descriptor < 0) fail_to_create(errno);
  file_ = File(descriptor, shell_word(path_));
}

void NewFile::write(ByteView bytes) {
  size_ += std::ssize(bytes);
  file_.write(bytes);
  if (size_ - flushing_size_ < flush_step) return;
  ::sync_file_range(file_.descriptor(), flushing_size_, 0, SYNC_FILE_RANGE_WRITE);
  flushing_size_ = size_;
}

void NewFile::settle() {
  file_.sync();
  if (!published_) publish();
  settled_size_ = size_;
}

void NewFile::discard() {
  if (size_ != settled_size_ && ::ftruncate(file_.descriptor(), settled_size_) != 0) {
    throw system_failure(concat("cannot write ", file_.name()));
  }
  size_ = flushing_size_ = settled_size_;
}

void NewFile::publish() {
  const File folder = File::open(folder_, O_RDONLY | O_DIRECTORY);
  // A link cannot replace a file.
  if (replace_ && !temporary_ && !link_to(temporary_.emplace(temporary_path_in(folder_)).c_str())) {
    fail_to_create(errno);
  }
  if (!(temporary_ ? rename_to_path() : link_to(path_.c_str()))) fail_to_create(errno);
  published_ = true;
  settled_size_ = size_;
  temporary_.reset();
  // The count of links is the file's, and the name is the folder's.
  file_.sync();
  folder.sync();
}

bool NewFile::link_to(const char* path) const {
  const std::string self = concat("/proc/self/fd/", std::to_string(file_.descriptor()));
  return ::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

bool NewFile::rename_to_path() const {
  const char* from = temporary_->c_str();
  if (!replace_) {
    if (::renameat2(AT_FDCWD, from, AT_FDCWD, path_.c_str(), RENAME_NOREPLACE) == 0) return true;
    // Some network file systems lack that flag.
    if (errno != EINVAL && errno != ENOSYS) return false;
    if (is_taken(path_)) fail_to_create(EEXIST);
  }
  return std::rename(from, path_.c_str()) == 0;
}

void NewFile::fail_to_create(int number) const {
  if (number != EEXIST) throw system_failure(concat("cannot create ", shell_word(path_)), number);
  throw Failure(Errc::io, concat(shell_word(path_), " already exists"),
                "choose another name, or replace it with --force");
}

}  // namespace pqwrap::cli
