#include "signal/counts.hpp"

namespace pqwrap::signal {
namespace {

using contacts::Batch;

std::uint64_t& count_of(Copies& copies, Outcome outcome) {
  if (outcome == Outcome::wrapped) return copies.wrapped;
  return outcome == Outcome::withheld ? copies.withheld : copies.stock;
}

void take_back(Copies& total, Copies& counted) {
  for (const Outcome outcome : {Outcome::wrapped, Outcome::stock, Outcome::withheld}) {
    std::uint64_t& count = count_of(total, outcome);
    count -= std::min(count, std::exchange(count_of(counted, outcome), 0));
  }
}

// The batch that this copy belongs to. A second copy for one device starts a new one.
Batch& join_batch(Exchange& exchange) {
  Batch& batch = exchange.account().last_batch;
  const std::uint32_t device = exchange.device().number;
  if (batch.timestamp != exchange.content().timestamp ||
      std::ranges::contains(batch.devices, device)) {
    batch = {.timestamp = exchange.content().timestamp};
  }
  batch.devices.push_back(device);
  return batch;
}

bool is_in_batch(const Exchange& exchange) {
  const Batch& batch = exchange.account().last_batch;
  return batch.timestamp == exchange.content().timestamp &&
         std::ranges::contains(batch.devices, exchange.device().number);
}

void fail_batch(Exchange& exchange, Batch& batch) {
  take_back(exchange.statistics().copies, batch.counted);
  batch.failed = true;
}

}  // namespace

void count_copy(Exchange& exchange, Outcome outcome) {
  Copies& total = exchange.statistics().copies;
  if (exchange.content().timestamp != 0 && is_in_batch(exchange)) {
    take_back(total, exchange.account().last_batch.counted);
  }
  Batch& batch = join_batch(exchange);
  if (batch.failed) return;
  ++count_of(batch.counted, outcome);
  ++count_of(total, outcome);
}

void count_refusal(Exchange& exchange) { fail_batch(exchange, join_batch(exchange)); }

void uncount_copy(Exchange& exchange, Outcome outcome) {
  if (is_in_batch(exchange)) return fail_batch(exchange, exchange.account().last_batch);
  Copies one;
  count_of(one, outcome) = 1;
  take_back(exchange.statistics().copies, one);
}

}  // namespace pqwrap::signal
