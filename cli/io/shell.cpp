#include "io/shell.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace pqwrap::cli {
namespace {

// Each of `streams` is the descriptor that the shell gets as that standard stream.
pid_t start_shell(std::string command, const std::array<int, 3>& streams, short flags) {
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  for (int stream = 0; const int source : streams) {
    ::posix_spawn_file_actions_adddup2(&actions, source, stream++);
  }
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setflags(&attributes, flags);
  std::string shell = "/bin/sh";
  std::string flag = "-c";
  const std::array<char*, 4> words = {shell.data(), flag.data(), command.data(), nullptr};
  pid_t child = 0;
  // It would inherit our ignoring of the signal.
  (void)std::signal(SIGPIPE, SIG_DFL);
  const int error =
      ::posix_spawn(&child, shell.c_str(), &actions, &attributes, words.data(), environ);
  (void)std::signal(SIGPIPE, SIG_IGN);
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw system_failure("cannot run /bin/sh", error);
  return child;
}

}  // namespace

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw system_failure("cannot make a pipe");
  reading = File(ends[0], "the command");
  writing = File(ends[1], "the command");
}

pid_t start_source(std::string command, const File& output) {
  const File nothing = File::open("/dev/null", O_RDONLY);
  const int input = ::isatty(STDIN_FILENO) == 1 ? STDIN_FILENO : nothing.descriptor();
  return start_shell(std::move(command), {input, output.descriptor(), STDERR_FILENO}, 0);
}

pid_t start_sink(std::string command, const File& input) {
  const File nowhere = File::open("/dev/null", O_WRONLY);
  return start_shell(std::move(command),
                     {input.descriptor(), nowhere.descriptor(), nowhere.descriptor()},
                     POSIX_SPAWN_SETSID);
}

bool succeeds(pid_t child) {
  int status = 0;
  return ::waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace pqwrap::cli
