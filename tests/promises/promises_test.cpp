// The four promises of docs/signal.md, held against random scripts. PQWRAP_SEEDS sets how many
// seeds run, PQWRAP_FIRST_SEED the first, and PQWRAP_EXAMPLES how many failures of each rule are
// shrunk and shown.
#include <gtest/gtest.h>

#include <cstdlib>

#include "search.hpp"

namespace pqwrap::promises {
namespace {

// A build with sanitizers is more than ten times as slow.
#ifdef NDEBUG
constexpr std::uint64_t usual_seeds = 400;
#else
constexpr std::uint64_t usual_seeds = 40;
#endif

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
  const char* value = std::getenv(name);
  return value == nullptr ? otherwise : std::stoull(value);
}

TEST(Promises, HoldWhateverUsersStrangersAndTheAttackerDo) {
  const std::uint64_t first = setting("PQWRAP_FIRST_SEED", 0);
  std::map<std::string, std::vector<std::uint64_t>> failures;
  for (std::uint64_t seed = first; seed < first + setting("PQWRAP_SEEDS", usual_seeds); ++seed) {
    const Script script = generate(seed);
    for (const auto& [rule, detail] : check(script)) {
      failures[rule].push_back(seed);
      if (failures[rule].size() > setting("PQWRAP_EXAMPLES", 1)) continue;
      const Script shortest = shrink(script, rule);
      ADD_FAILURE() << rule << "\n  " << check(shortest).at(rule) << "\n"
                    << describe(shortest) << "  To replay: PQWRAP_FIRST_SEED=" << seed
                    << " PQWRAP_SEEDS=1";
    }
  }
  for (const auto& [rule, seeds] : failures) {
    ADD_FAILURE() << rule << ", with the seeds " << ::testing::PrintToString(seeds);
  }
}

}  // namespace
}  // namespace pqwrap::promises
