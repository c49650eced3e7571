#include "io/file.hpp"

#include <fcntl.h>
#include <linux/sockios.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cctype>
#include <charconv>
#include <cstring>

#include "text.hpp"

namespace pqwrap::cli {
namespace {

// Whether a failed call is worth making again. Another program may have left a stream non-blocking.
bool wait_to_retry(int descriptor, short event) {
  pollfd waited{.fd = descriptor, .events = event};
  return errno == EINTR || (errno == EAGAIN && (::poll(&waited, 1, -1) >= 0 || errno == EINTR));
}

// Linux would open the file behind such a name afresh, at its start.
std::optional<int> descriptor_named(std::string_view path) {
  if (path == "-" || path == "/dev/stdin") return STDIN_FILENO;
  for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"}) {
    if (!path.starts_with(folder)) continue;
    int descriptor = 0;
    const auto [end, error] = std::from_chars(path.begin() + folder.size(), path.end(), descriptor);
    if (error == std::errc() && end == path.end()) return descriptor;
  }
  return std::nullopt;
}

// Zero once the reader has taken everything. A network socket knows only what has arrived, and
// gives nothing.
std::optional<int> backlog(const File& stream) {
  const bool is_socket = S_ISSOCK(stream.status().st_mode);
  int domain = AF_UNSPEC;
  socklen_t size = sizeof domain;
  if (is_socket) ::getsockopt(stream.descriptor(), SOL_SOCKET, SO_DOMAIN, &domain, &size);
  if (is_socket && domain != AF_UNIX) return std::nullopt;

  // Only the reader's leaving wakes this early.
  pollfd gone{.fd = stream.descriptor()};
  int unread = 0;
  if (::ioctl(stream.descriptor(), is_socket ? SIOCOUTQ : FIONREAD, &unread) != 0)
    return std::nullopt;
  if (::poll(&gone, 1, unread > 0 ? 1 : 0) <= 0) return unread;
  // A pipe keeps what its reader left. A socket drops it, and has an error.
  const bool lost = is_socket ? (gone.revents & POLLERR) != 0
                              : ::ioctl(stream.descriptor(), FIONREAD, &unread) != 0 || unread > 0;
  if (lost) throw system_failure(concat("cannot write ", stream.name()), EPIPE);
  return unread;
}

}  // namespace

Failure system_failure(std::string_view action, int number) {
  std::string reason = std::strerror(number);
  reason.front() = static_cast<char>(std::tolower(static_cast<unsigned char>(reason.front())));
  return {Errc::io, concat(action, ": ", reason)};
}

File File::open(const std::string& path, int flags) {
  std::string name = shell_word(path);
  const int descriptor = ::open(path.c_str(), flags | O_CLOEXEC | O_NOCTTY);
  if (descriptor < 0) throw system_failure(concat("cannot open ", name));
  return File(descriptor, std::move(name));
}

File File::open_input(const std::string& path) {
  const std::optional<int> inherited = descriptor_named(path);
  if (!inherited) return open(path, O_RDONLY);
  if (*inherited == STDIN_FILENO) return File(STDIN_FILENO, "standard input");
  const int descriptor = ::fcntl(*inherited, F_DUPFD_CLOEXEC, 0);
  if (descriptor < 0) throw system_failure(concat("cannot open ", path));
  return File(descriptor, path);
}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(name_, other.name_);
  return *this;
}

File::~File() {
  if (descriptor_ > STDERR_FILENO) ::close(descriptor_);
}

bool File::is_terminal() const { return ::isatty(descriptor_) == 1; }

struct stat File::status() const {
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0) throw system_failure(concat("cannot examine ", name_));
  return status;
}

std::size_t File::read(std::span<std::uint8_t> buffer) const {
  for (;;) {
    const ssize_t count = ::read(descriptor_, buffer.data(), buffer.size());
    if (count >= 0) return static_cast<std::size_t>(count);
    if (!wait_to_retry(descriptor_, POLLIN)) throw system_failure(concat("cannot read ", name_));
  }
}

void File::write(ByteView bytes) const {
  if (!try_write(descriptor_, bytes)) throw system_failure(concat("cannot write ", name_));
}

void File::sync() const {
  if (::fsync(descriptor_) != 0 && errno != EINVAL) {
    throw system_failure(concat("cannot write ", name_));
  }
}

void File::widen_pipe() const {
  constexpr int usual_limit = 1024 * 1024;
  ::fcntl(descriptor_, F_SETPIPE_SZ, usual_limit);
}

bool File::await_reader(std::chrono::milliseconds patience) const {
  using Clock = std::chrono::steady_clock;
  Clock::time_point deadline;
  for (int before = 0;;) {
    const std::optional<int> unread = backlog(*this);
    if (!unread || *unread == 0) return unread.has_value();
    if (std::exchange(before, *unread) != *unread) deadline = Clock::now() + patience;
    if (Clock::now() >= deadline) return false;
  }
}

bool try_write(int descriptor, ByteView bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && !wait_to_retry(descriptor, POLLOUT)) return false;
    if (count > 0) bytes = bytes.subspan(static_cast<std::size_t>(count));
  }
  return true;
}

bool same_file(const std::optional<struct stat>& one, const struct stat& other) {
  return one && one->st_dev == other.st_dev && one->st_ino == other.st_ino;
}

std::optional<struct stat> status_of(const std::string& path) {
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0 ? std::optional(status) : std::nullopt;
}

}  // namespace pqwrap::cli
