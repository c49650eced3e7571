#pragma once

#include <bit>
#include <tuple>

#include "base/limits.hpp"

namespace pqwrap::session {

// When to repeat something that has not been answered.
class Backoff {
 public:
  // Counts one message. True for the 1st, 2nd, 4th and so on, and then for every 128th.
  [[nodiscard]] bool take_turn() {
    count_ = count_ == 2 * limits::longest_backoff - 1 ? limits::longest_backoff : count_ + 1;
    return std::has_single_bit(count_);
  }

  static auto fields(auto& self) { return std::tie(self.count_); }

 private:
  std::uint32_t count_ = 0;
};

}  // namespace pqwrap::session
