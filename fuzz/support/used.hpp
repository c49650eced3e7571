#pragma once

#include "fuzz/support/target.hpp"

namespace pqwrap::fuzz {

// A device that has been in use for long enough to have a record in every table.
class UsedDevice {
 public:
  explicit UsedDevice(const std::shared_ptr<Clocks>& clocks);

  [[nodiscard]] const Snapshot& records() const { return records_; }
  // Starts a device on `changed` in the place of those, and makes the calls that `calls` chooses.
  // They may fail, but only by naming the damage or refusing.
  void use(const Snapshot& changed, ByteView calls) const;

  static constexpr std::uint8_t kinds_of_call = 16;

 private:
  [[nodiscard]] Result<> call(Device& device, std::size_t kind) const;

  std::shared_ptr<Clocks> clocks_;
  Snapshot records_;
  std::string alice_fingerprint_;
  std::string alice_card_;
  std::string stranger_fingerprint_;
  // Messages: one that is held, and the next from each of Alice, Carol and the stranger.
  std::vector<Bytes> messages_;
  Bytes signal_copy_;
};

}  // namespace pqwrap::fuzz
