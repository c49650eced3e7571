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
  // It is stored in the index, and is not known for a key that release 1.0 held.
  std::optional<contacts::Fingerprint> sender;

  static auto fields(auto& self) {
    return std::tie(self.ticket, self.message, self.key, self.confirmed);
  }
};

// The held keys within one transaction. No change to them needs to wait for the disk: a hold is
// lost only with the open that made it, and a key whose release is lost expires.
class HeldKeys {
 public:
  HeldKeys(store::Records records, LocalDevice& local) : records_(records), local_(&local) {}

  [[nodiscard]] Result<Ticket> hold(ByteView message, const contacts::Fingerprint& sender,
                                    const session::Delivery& delivery);
  [[nodiscard]] Result<std::optional<HeldKey>> find(ByteView message);
  // Starts the time for which this run holds a key, and all before it.
  void start_timer(Ticket ticket);
  // For a home of release 1.0, which had no index.
  [[nodiscard]] Result<> index_all();
  [[nodiscard]] Result<> release(Ticket ticket);
  [[nodiscard]] Result<> release_through(Ticket last);

 private:
  struct Tickets;
  struct Indexed;

  [[nodiscard]] Result<> release_before(Ticket first, Tickets tickets);

  store::Records records_;
  LocalDevice* local_;
};

}  // namespace pqwrap::messaging
