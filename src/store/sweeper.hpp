#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace pqwrap::store {

// A thread that calls `sweep` once in each `period`, until it is destroyed. It takes no signals.
[[nodiscard]] std::jthread start_sweeper(std::chrono::milliseconds period,
                                         std::function<void()> sweep);

}  // namespace pqwrap::store
