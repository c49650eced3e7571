// What sending to one device and sending by sender key have in common.
#pragma once

#include "contacts/pinning.hpp"
#include "device/core.hpp"
#include "signal/exchange.hpp"
#include "signal/policy.hpp"

namespace pqwrap::signal {

// Content that the host wants to send, once the layer knows whether it is under `require`.
struct OutgoingMessage {
  Exchange& exchange;
  const Unpadded& original;
  bool required = false;
  bool needs_approved_key = false;  // It was written for a key that the user may have verified.
  bool rewritten = false;           // `original` is not what the host gave.
};

using Send = std::function<Result<Report>(device::Transaction&, const OutgoingMessage&)>;

// Runs `send` in a transaction. `route` is null for a sender key. If `send` fails for any reason
// but the store's or the caller's, that is a refusal: its work is undone, and the Report says why.
[[nodiscard]] Result<Report> send_or_refuse(Device& device, const Host& host, const Route* route,
                                            ByteView padded, const Send& send);

// How far a device is trusted with what we send. `key` is what key_at() gives for it.
[[nodiscard]] DeviceTrust trust_in(const SignalDevice& device,
                                   const std::optional<contacts::KeyAtDevice>& key, Mode mode);

// Notes what the user has written, whether it leaves or not.
[[nodiscard]] Result<> note_written(const OutgoingMessage& message, contacts::Ledger& ledger,
                                    const contacts::Timelines& timelines);

}  // namespace pqwrap::signal
