// Runs the real command, and kills it part of the way through.
#pragma once

#include <chrono>
#include <filesystem>
#include <random>
#include <string>
#include <vector>

namespace pqwrap::testing {

class Killer {
 public:
  // The command runs in `folder`, with the home "home". Its output goes to the file "stdout".
  explicit Killer(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // Says whether SIGKILL ended it. Otherwise it must have succeeded.
  //
  // The first run is left to finish, and is measured. Of the others, some are killed after a random
  // time. But most of that time passes in starting up or in Argon2id, so the rest are killed just
  // after a random change to a file.
  bool run(const std::vector<std::string>& arguments);

  [[nodiscard]] int kills() const { return kills_; }

 private:
  std::filesystem::path folder_;
  std::mt19937 random_{std::random_device{}()};
  std::chrono::microseconds duration_{};
  int changes_ = 0;
  int kills_ = 0;
};

}  // namespace pqwrap::testing
