// Counts the copies that leave.
//
// A client sends the copies for one account in one request. So if one fails, none leaves, and if
// the server turns the request away, the client makes them all again.
#pragma once

#include "signal/exchange.hpp"

namespace pqwrap::signal {

void count_copy(Exchange& exchange, Outcome outcome);
// For a copy that the layer has refused.
void count_refusal(Exchange& exchange);
// For a copy that was counted, and that libsignal then failed to encrypt.
void uncount_copy(Exchange& exchange, Outcome outcome);

}  // namespace pqwrap::signal
