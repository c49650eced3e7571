#include "store/sweeper.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <filesystem>
#include <list>

namespace pqwrap::testing {
namespace {

using namespace std::chrono_literals;

std::ptrdiff_t thread_count() {
  return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task"));
}

TEST(Sweepers, ShareOneThread) {
  std::list<store::Sweeper> sweepers;
  sweepers.emplace_back(1h, [] {});
  const std::ptrdiff_t with_one = thread_count();
  while (sweepers.size() < 200) sweepers.emplace_back(1h, [] {});
  EXPECT_LE(thread_count(), with_one);
}

TEST(Sweepers, OneThatIsHeldUpDelaysNoOtherAndIsNotCalledAgain) {
  std::atomic<int> held_calls = 0;
  std::atomic<int> other_calls = 0;
  std::atomic<bool> released = false;
  const store::Sweeper held(1ms, [&] {
    ++held_calls;
    held_calls.notify_one();
    released.wait(false);
  });
  held_calls.wait(0);
  const store::Sweeper other(1ms, [&] {
    ++other_calls;
    other_calls.notify_one();
  });
  for (int seen = 0; seen < 3; seen = other_calls) other_calls.wait(seen);
  EXPECT_EQ(held_calls, 1);
  released = true;
  released.notify_all();
}

}  // namespace
}  // namespace pqwrap::testing
