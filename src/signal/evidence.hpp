// Writes down how each message travelled, for the signs of signs.hpp. Nothing here changes what is
// sent or shown. Each call rewrites at most one small record, in the message's own transaction.
#pragma once

#include "signal/arrival.hpp"
#include "signal/outgoing.hpp"

namespace pqwrap::signal {

// A copy of something that the user wrote has been made, for one device or by sender key.
[[nodiscard]] Result<> log_sent_copy(const OutgoingMessage& message, Outcome outcome);
// It was refused instead. Call it after count_refusal().
[[nodiscard]] Result<> log_refusal(const Exchange& exchange, const Error& reason);
// A copy of any kind has been received and judged.
[[nodiscard]] Result<> log_arrival(const Exchange& exchange, const contacts::Timelines& timelines,
                                   const Arrival& arrival, const Report& report);

}  // namespace pqwrap::signal
