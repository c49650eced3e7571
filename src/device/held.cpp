#include "device/held.hpp"

#include "device/core.hpp"

namespace pqwrap::device {
namespace {

struct Tickets {
  Ticket first = 1;
  Ticket next = 1;

  static auto fields(auto& self) { return std::tie(self.first, self.next); }
};

Result<> save_from(Transaction& transaction, Tickets tickets, Ticket first) {
  // No older key is held, whatever a damaged record may say.
  tickets.first =
      std::max(tickets.first, tickets.next - std::min(tickets.next, limits::held_keys + 1));
  for (; tickets.first < std::min(first, tickets.next); ++tickets.first) {
    TRY(release(transaction, tickets.first));
  }
  return transaction.put(Table::tickets, only_record, tickets);
}

void start_timer(Transaction& transaction, Ticket ticket) {
  Core& core = transaction.core();
  core.hold_timer().start(ticket, core.environment().running_time());
}

}  // namespace

Result<Ticket> hold(Transaction& transaction, ByteView message, const session::Delivery& delivery) {
  auto tickets = TRY(transaction.find_or_default<Tickets>(Table::tickets, only_record));
  const HeldKey held{.ticket = tickets.next++,
                     .message = crypto::sha256({message}),
                     .key = delivery.key.clone(),
                     .confirmed = delivery.confirmed};
  TRY(transaction.put(Table::held, wire::big_endian(held.ticket), held));
  TRY(save_from(transaction, tickets, tickets.next - std::min(tickets.next, limits::held_keys)));
  start_timer(transaction, held.ticket);
  return held.ticket;
}

// Only a duplicate comes this far, which is too rare to keep an index for.
Result<std::optional<HeldKey>> find_held(Transaction& transaction, ByteView message) {
  const crypto::Digest digest = crypto::sha256({message});
  for (HeldKey& held : TRY(transaction.list<HeldKey>(Table::held))) {
    if (held.message != digest) continue;
    start_timer(transaction, held.ticket);
    return std::move(held);
  }
  return std::nullopt;
}

Result<> release(Transaction& transaction, Ticket ticket) {
  return transaction.erase(Table::held, wire::big_endian(ticket));
}

Result<> release_through(Transaction& transaction, Ticket last) {
  const auto tickets = TRY(transaction.find_or_default<Tickets>(Table::tickets, only_record));
  return save_from(transaction, tickets, last + 1);
}

}  // namespace pqwrap::device
