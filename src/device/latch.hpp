#pragma once

#include <optional>

#include "base/result.hpp"

namespace pqwrap::device {

// Makes a stream that has failed or ended stay so.
class Latch {
 public:
  template <class Work>
  auto run(const Work& work) -> decltype(work()) {
    if (error_) return std::unexpected(*error_);
    auto result = guarded(work);
    if (!result) error_ = result.error();
    return result;
  }

  // The same, for the last step.
  template <class Work>
  auto run_last(const Work& work) -> decltype(work()) {
    auto result = run(work);
    if (result) error_ = fail(Errc::closed, "the stream has already ended").error();
    return result;
  }

 private:
  std::optional<Error> error_;
};

}  // namespace pqwrap::device
