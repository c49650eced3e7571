// Keys of opened messages, kept for a host that has not committed them yet.
#pragma once

#include "messaging/local.hpp"
#include "session/link.hpp"
#include "store/records.hpp"

namespace pqwrap::messaging {

struct HeldKey {
  Ticket ticket = 0;
  crypto::Digest message{};
  session::MessageKey key;
  bool confirmed = false;

  static auto fields(auto& self) {
    return std::tie(self.ticket, self.message, self.key, self.confirmed);
  }
};

// The held keys within one transaction.
class HeldKeys {
 public:
  HeldKeys(store::Records records, LocalDevice& local) : records_(records), local_(&local) {}

  [[nodiscard]] Result<Ticket> hold(ByteView message, const session::Delivery& delivery);
  [[nodiscard]] Result<std::optional<HeldKey>> find(ByteView message);
  [[nodiscard]] Result<> release(Ticket ticket);
  [[nodiscard]] Result<> release_through(Ticket last);

 private:
  struct Tickets;

  [[nodiscard]] Result<> release_before(Ticket first, Tickets tickets);
  void start_timer(Ticket ticket);

  store::Records records_;
  LocalDevice* local_;
};

}  // namespace pqwrap::messaging
