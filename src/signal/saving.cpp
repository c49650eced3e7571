#include "signal/saving.hpp"

namespace pqwrap::signal {

Result<> save(Device& device, std::uint64_t first_unsaved) {
  return device::Core::of(device)->save(first_unsaved);
}

Result<> release(Device& device, std::span<const std::uint64_t> holds) {
  return device::Core::of(device)->write_later([&](device::Transaction& transaction) -> Result<> {
    for (const messaging::Ticket ticket : holds) {
      TRY(transaction.messenger.held_keys().release(ticket));
    }
    return {};
  });
}

}  // namespace pqwrap::signal
