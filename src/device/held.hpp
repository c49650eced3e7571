// Keys of opened messages, kept for a host that has not committed them yet.
#pragma once

#include "device/conversation.hpp"
#include "device/hold_timer.hpp"

namespace pqwrap::device {

struct HeldKey {
  Ticket ticket = 0;
  crypto::Digest message{};
  session::MessageKey key;
  bool confirmed = false;

  static auto fields(auto& self) {
    return std::tie(self.ticket, self.message, self.key, self.confirmed);
  }
};

[[nodiscard]] Result<Ticket> hold(Transaction& transaction, ByteView message,
                                  const session::Delivery& delivery);
[[nodiscard]] Result<std::optional<HeldKey>> find_held(Transaction& transaction, ByteView message);
[[nodiscard]] Result<> release(Transaction& transaction, Ticket ticket);
[[nodiscard]] Result<> release_through(Transaction& transaction, Ticket last);

}  // namespace pqwrap::device
