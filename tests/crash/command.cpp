#include "crash/command.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/inotify.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <csignal>
#include <thread>

#include "store/fixture.hpp"

namespace pqwrap::testing {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::microseconds;

pid_t spawn(const fs::path& folder, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {PQWRAP_COMMAND, "--home", "home"});
  std::vector<char*> words(arguments.size() + 1);
  std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, 1, "stdout", O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_addopen(&actions, 2, "stderr", O_WRONLY | O_CREAT | O_TRUNC, 0600);
  std::array<char*, 1> environment{};
  pid_t child = 0;
  const int error =
      posix_spawn(&child, words.front(), &actions, nullptr, words.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::runtime_error("cannot start " PQWRAP_COMMAND);
  return child;
}

// Leaves the child to be reaped, so that its id stays its own.
bool has_ended(pid_t child) {
  siginfo_t end{};
  ::waitid(P_PID, static_cast<id_t>(child), &end, WEXITED | WNOHANG | WNOWAIT);
  return end.si_pid != 0;
}

// Sees what is done to the files of a folder and of its home.
class Watch {
 public:
  explicit Watch(const fs::path& folder) : folder_(folder) { add_folders(); }
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch() { ::close(events_); }

  // Returns how many came before the child ended. Changes in quick succession count as one.
  int wait_for_changes(int wanted, pid_t child) {
    int seen = 0;
    while (seen < wanted && !has_ended(child)) {
      pollfd waiting{.fd = events_, .events = POLLIN};
      if (::poll(&waiting, 1, 2) <= 0) continue;
      std::array<char, 4096> unread{};
      if (::read(events_, unread.data(), unread.size()) > 0) ++seen;
      add_folders();
    }
    return seen;
  }

 private:
  void add_folders() const {
    for (const fs::path& folder : {folder_, folder_ / "home"}) {
      ::inotify_add_watch(events_, folder.c_str(), IN_CREATE | IN_MODIFY | IN_MOVE | IN_DELETE);
    }
  }

  fs::path folder_;
  int events_ = ::inotify_init1(IN_CLOEXEC);
};

}  // namespace

bool Killer::run(const std::vector<std::string>& arguments) {
  const auto up_to = [&](auto most) { return std::uniform_int_distribution({}, most)(random_); };
  Watch watch(folder_);
  const auto start = Clock::now();
  const pid_t child = spawn(folder_, arguments);
  if (duration_ == microseconds::zero()) {
    changes_ = watch.wait_for_changes(INT_MAX, child);
    duration_ = std::chrono::ceil<microseconds>(Clock::now() - start);
  } else if (up_to(3) == 0) {
    std::this_thread::sleep_for(microseconds(up_to(duration_.count())));
  } else {
    watch.wait_for_changes(up_to(changes_), child);
  }
  ::kill(child, SIGKILL);
  int status = 0;
  ::waitpid(child, &status, 0);
  const bool killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
  EXPECT_TRUE(killed || status == 0) << read_file(folder_ / "stderr");
  if (killed) ++kills_;
  return killed;
}

}  // namespace pqwrap::testing
