// What has travelled outside `require`, and what has travelled inside it.
//
// Signal's clients send an attachment's key again when they reuse the upload, and a whole message
// again when they are asked to. Neither may cross that line. The ledger holds only hashes.
#pragma once

#include "signal/scope.hpp"

namespace pqwrap::signal {

enum class Side : std::uint8_t { outside, inside };

[[nodiscard]] constexpr bool is_known(Side side) { return side <= Side::inside; }

[[nodiscard]] Result<> note_attachments(Transaction& transaction, const Content& content, Side side,
                                        Direction direction);
// Fails with `policy_refused` if an attachment's key has been on the other side.
[[nodiscard]] Result<> check_attachments(const Transaction& transaction, const Content& content,
                                         Side side);

[[nodiscard]] Result<> note_sent_inside(Scope& scope, const Content& content);
[[nodiscard]] Result<bool> was_sent_inside(Scope& scope, const Content& content);

}  // namespace pqwrap::signal
