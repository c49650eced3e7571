#include "messaging/held_keys.hpp"

namespace pqwrap::messaging {

using store::Loss;
using store::only_record;
using store::Table;

// The range of tickets that may still be held.
struct HeldKeys::Tickets {
  Ticket first = 1;
  Ticket next = 1;

  static auto fields(auto& self) { return std::tie(self.first, self.next); }
};

struct HeldKeys::Indexed {
  Ticket ticket = 0;
  std::optional<contacts::Fingerprint> sender;

  static auto fields(auto& self) { return std::tie(self.ticket, self.sender); }
};

Result<Ticket> HeldKeys::hold(ByteView message, const contacts::Fingerprint& sender,
                              const session::Delivery& delivery) {
  auto tickets = TRY(records_.find_or_default<Tickets>(Table::tickets, only_record));
  const HeldKey held{.ticket = tickets.next++,
                     .message = crypto::sha256({message}),
                     .key = delivery.key.clone(),
                     .confirmed = delivery.confirmed};
  TRY(records_.put(Table::held, wire::big_endian(held.ticket), held, Loss::harmless));
  TRY(records_.put(Table::held_index, held.message,
                   Indexed{.ticket = held.ticket, .sender = sender}, Loss::harmless));
  TRY(release_before(tickets.next - std::min(tickets.next, limits::held_keys), tickets));
  start_timer(held.ticket);
  return held.ticket;
}

Result<std::optional<HeldKey>> HeldKeys::find(ByteView message) {
  const auto indexed = TRY(records_.find<Indexed>(Table::held_index, crypto::sha256({message})));
  if (!indexed) return std::nullopt;
  auto held = TRY(records_.find<HeldKey>(Table::held, wire::big_endian(indexed->ticket)));
  if (held) held->sender = indexed->sender;
  return held;
}

Result<> HeldKeys::index_all() {
  for (const HeldKey& held : TRY(records_.list<HeldKey>(Table::held))) {
    TRY(records_.put(Table::held_index, held.message, Indexed{.ticket = held.ticket}));
  }
  return {};
}

Result<> HeldKeys::release(Ticket ticket) {
  const auto held = TRY(records_.find<HeldKey>(Table::held, wire::big_endian(ticket)));
  if (!held) return {};
  TRY(records_.erase(Table::held_index, held->message, Loss::harmless));
  return records_.erase(Table::held, wire::big_endian(ticket), Loss::harmless);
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
  return records_.put(Table::tickets, only_record, tickets, Loss::harmless);
}

void HeldKeys::start_timer(Ticket ticket) {
  local_->hold_timer().start(ticket, local_->environment().running_time());
}

}  // namespace pqwrap::messaging
