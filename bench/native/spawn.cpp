// Runs a program, and prints its milliseconds and its peak MiB as JSON. Node cannot: it does not
// give a child's memory, and a child's peak starts at its parent's size.
#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>

namespace {

int failure(const char* message) {
  (void)std::fprintf(stderr, "%s\n", message);
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) return failure("usage: bench_spawn STDOUT-FILE PROGRAM [ARGUMENT...]");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, argv[1], O_WRONLY | O_CREAT | O_EXCL,
                                   0600);
  const auto start = std::chrono::steady_clock::now();
  pid_t child = 0;
  if (posix_spawnp(&child, argv[2], &actions, nullptr, argv + 2, environ) != 0) {
    return failure("the program could not be started");
  }
  int status = 0;
  rusage usage{};
  if (wait4(child, &status, 0, &usage) != child || status != 0)
    return failure("the program failed");
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
  std::printf("{\"ms\":%.4f,\"mib\":%.2f}\n", took.count(),
              static_cast<double>(usage.ru_maxrss) / 1024);
  return 0;
}
