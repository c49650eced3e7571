#include "messaging/held_keys.hpp"

namespace pqwrap::messaging {

using store::only_record;
using store::Table;

// The range of tickets that may still be held.
struct HeldKeys::Tickets {
  Ticket first = 1;
  Ticket next = 1;

  static auto fields(auto& self) { return std::tie(self.first, self.next); }
};

Result<Ticket> HeldKeys::hold(ByteView message, const session::Delivery& delivery) {
  auto tickets = TRY(records_.find_or_default<Tickets>(Table::tickets, only_record));
  const HeldKey held{.ticket = tickets.next++,
                     .message = crypto::sha256({message}),
                     .key = delivery.key.clone(),
                     .confirmed = delivery.confirmed};
  TRY(records_.put(Table::held, wire::big_endian(held.ticket), held));
  TRY(release_before(tickets.next - std::min(tickets.next, limits::held_keys), tickets));
  start_timer(held.ticket);
  return held.ticket;
}

// Only a duplicate comes this far, which is too rare to keep an index for.
Result<std::optional<HeldKey>> HeldKeys::find(ByteView message) {
  const crypto::Digest digest = crypto::sha256({message});
  for (HeldKey& held : TRY(records_.list<HeldKey>(Table::held))) {
    if (held.message != digest) continue;
    start_timer(held.ticket);
    return std::move(held);
  }
  return std::nullopt;
}

Result<> HeldKeys::release(Ticket ticket) {
  return records_.erase(Table::held, wire::big_endian(ticket));
}

Result<> HeldKeys::release_through(Ticket last) {
  return release_before(last + 1,
                        TRY(records_.find_or_default<Tickets>(Table::tickets, only_record)));
}

Result<> HeldKeys::release_before(Ticket first, Tickets tickets) {
  // No older key is held, whatever a damaged record may say.
  tickets.first =
      std::max(tickets.first, tickets.next - std::min(tickets.next, limits::held_keys + 1));
  for (; tickets.first < std::min(first, tickets.next); ++tickets.first)
    TRY(release(tickets.first));
  return records_.put(Table::tickets, only_record, tickets);
}

void HeldKeys::start_timer(Ticket ticket) {
  local_->hold_timer().start(ticket, local_->environment().running_time());
}

}  // namespace pqwrap::messaging
