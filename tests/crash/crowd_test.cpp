// Sixteen writers wrap to one contact from one home at once.
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "store/pair.hpp"

namespace pqwrap::testing {
namespace {

struct Crowd {
  int processes;
  int threads;  // In each process, sharing one Device.
  bool confirmed;
};

// Counters that all the processes share.
struct Tally {
  std::atomic<int> begun = 0;
  std::atomic<int> finished = 0;
  std::atomic<int> failed = 0;
};

class Crowded : public PairTest, public ::testing::WithParamInterface<Crowd> {
 protected:
  ~Crowded() override { ::munmap(tally, sizeof(Tally)); }

  [[nodiscard]] fs::path message_file(int order) const { return scratch / std::to_string(order); }

  // Each message holds a number of its own, and is filed in the order in which wrap() returned.
  void wrap_until_done(Device& alice) const {
    for (int number = tally->begun++; number < total; number = tally->begun++) {
      const Result<Bytes> message = alice.wrap("bob", bytes_of(std::to_string(number)));
      if (message) {
        write_file(message_file(tally->finished++), text_of(*message));
      } else {
        ADD_FAILURE() << message.error().message;
        ++tally->failed;
      }
    }
  }

  void be_a_process() {
    Device alice = load_alice();
    std::vector<std::jthread> threads(static_cast<std::size_t>(GetParam().threads));
    for (std::jthread& thread : threads) thread = std::jthread([&] { wrap_until_done(alice); });
  }

  void run_the_crowd() {
    std::vector<pid_t> children(static_cast<std::size_t>(GetParam().processes));
    for (pid_t& child : children) {
      child = ::fork();
      if (child != 0) continue;
      try {
        be_a_process();
      } catch (...) {
        ::_exit(1);  // An exception must not reach the test runner.
      }
      ::_exit(0);
    }
    for (const pid_t child : children) {
      int status = -1;
      EXPECT_TRUE(child > 0 && ::waitpid(child, &status, 0) == child && status == 0);
    }
  }

  const int total = count_from("PQWRAP_CROWD_MESSAGES", 400);
  Tally* tally = new (::mmap(nullptr, sizeof(Tally), PROT_READ | PROT_WRITE,
                             MAP_SHARED | MAP_ANONYMOUS, -1, 0)) Tally;
};

INSTANTIATE_TEST_SUITE_P(Home, Crowded,
                         ::testing::Values(Crowd{.processes = 16, .threads = 1, .confirmed = true},
                                           Crowd{.processes = 1, .threads = 16, .confirmed = true},
                                           Crowd{.processes = 4, .threads = 4, .confirmed = false}),
                         [](const auto& crowd) {
                           return "Processes" + std::to_string(crowd.param.processes);
                         });

TEST_P(Crowded, EveryMessageOpensExactlyOnce) {
  GetParam().confirmed ? meet_and_talk() : meet();
  run_the_crowd();
  ASSERT_EQ(tally->failed, 0);
  ASSERT_EQ(tally->finished, total);

  std::vector<int> times_opened(static_cast<std::size_t>(total));
  for (int order = 0; order < total; ++order) {
    const std::string message = read_file(message_file(order));
    const Opened opened = must(bob.open(bytes_of(message)));
    ++times_opened.at(std::stoul(std::string(text_of(opened.plaintext))));
    ASSERT_EQ(opened_by(bob, bytes_of(message)), "already_opened");
  }
  EXPECT_EQ(std::ranges::count(times_opened, 1), total);
  Device alice = load_alice();
  converse(alice, bob);
}

}  // namespace
}  // namespace pqwrap::testing
