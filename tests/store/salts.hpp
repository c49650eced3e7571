// Finds what is left of deleted records. Each version of a record has a key of its own, made from
// the store key and a random salt that is kept nowhere else. So it is gone once its salt is.
#pragma once

#include <thread>
#include <unordered_set>

#include "store/fixture.hpp"

namespace pqwrap::testing {

class Salts {
 public:
  explicit Salts(fs::path home) : home_(std::move(home)) {}

  // Call this after each commit. It does not checkpoint as long as a store has the home open.
  void note() {
    const auto rows =
        run_sql(home_ / "pqwrap.db", "SELECT substr(content, 1, 24) FROM slots WHERE used = 1");
    spent_.merge(live_);
    live_ = {rows.begin(), rows.end()};
    for (const std::string& salt : live_) spent_.erase(salt);
  }

  // Waits far longer than it should take, so that a loaded machine does not fail the test.
  void wait_for_a_sweep() const {
    for (int tries = 0; tries < 6000 && fs::file_size(home_ / "pqwrap.db-wal") > 0; ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  }

  [[nodiscard]] std::size_t spent() const { return spent_.size(); }

  // How often the salt of a deleted version occurs, at any offset of any file of the home.
  [[nodiscard]] int remnants() const {
    const std::unordered_set<std::string_view> wanted(spent_.begin(), spent_.end());
    int found = 0;
    for (const auto& [name, bytes] : read_folder(home_)) {
      for (std::string_view rest = bytes; !rest.empty(); rest.remove_prefix(1)) {
        if (wanted.contains(rest.substr(0, 24))) ++found;
      }
    }
    return found;
  }

 private:
  fs::path home_;
  std::unordered_set<std::string> live_;
  std::unordered_set<std::string> spent_;
};

}  // namespace pqwrap::testing
