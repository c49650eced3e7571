// What a fuzzer is, and the checks that all of them share.
#pragma once

#include <source_location>

#include "fuzz/support/input.hpp"
#include "support/devices.hpp"

namespace pqwrap::fuzz {

using testing::Clocks;
using testing::copy_of;
using testing::must;
using testing::Party;
using testing::Snapshot;

// Its constructor makes the devices and genuine objects that inputs start from.
class Target {
 public:
  virtual ~Target() = default;

  [[nodiscard]] virtual std::vector<Bytes> seeds() const = 0;
  // Does the same for the same bytes, whatever ran before. Ends the program if a property fails.
  void run(ByteView bytes);

 protected:
  virtual void test(Input& input) = 0;

  std::shared_ptr<Clocks> clocks = std::make_shared<Clocks>();
};

// Throws if there is none of that name.
[[nodiscard]] std::unique_ptr<Target> make_target(std::string_view name);

std::unique_ptr<Target> make_armor();
std::unique_ptr<Target> make_backups();
std::unique_ptr<Target> make_cards();
std::unique_ptr<Target> make_content();
std::unique_ptr<Target> make_frames();
std::unique_ptr<Target> make_layer();
std::unique_ptr<Target> make_linking();
std::unique_ptr<Target> make_records();
std::unique_ptr<Target> make_sessions();
std::unique_ptr<Target> make_streams();

using Where = std::source_location;

void check(bool holds, std::string_view property, Where where = Where::current());
// Bad data must get a loggable error, and never pass for a failure of the store or the system.
void check_refusal(const Error& error, Where where = Where::current());
// Also, only the three failures that ask for a repair may have changed the state.
void check_unopened(const Error& error, const Party& party, const Snapshot& before,
                    Where where = Where::current());

[[nodiscard]] bool same(ByteView left, ByteView right);
[[nodiscard]] bool same(const Snapshot& left, const Snapshot& right);

}  // namespace pqwrap::fuzz
