// What was under `require` stays under it, whatever the policy is when a client sends it again.
//
// A client retries and resends a message under its old timestamp, edits it, quotes it, and reuses
// its uploads. Each of those is known here by what it has in common with the original.
#pragma once

#include "contacts/ledger.hpp"
#include "contacts/timeline.hpp"
#include "signal/exchange.hpp"

namespace pqwrap::signal {

using contacts::Ledger;
using contacts::Side;

// Whose `require` content that we send is under: by the policy, or because it was before. The later
// is the stricter.
enum class Requirement : std::uint8_t {
  none,
  own,          // Its conversation's.
  of_a_number,  // It was written to a phone-number identity that nothing ties to this account.
};

[[nodiscard]] Result<Requirement> requirement_of(const Exchange& exchange, const Ledger& ledger,
                                                 const contacts::Timelines& timelines);
// Notes that the user has written it under `require`, whether it then left or was refused.
[[nodiscard]] Result<> note_written_inside(const Exchange& exchange, Ledger& ledger);
// Notes that it stands for what was written to a number, as an edit of that does.
[[nodiscard]] Result<> note_written_to_number(const Exchange& exchange,
                                              const contacts::Timelines& timelines);
// Notes that a frame has brought it under `require`, so that no quote lets it out.
[[nodiscard]] Result<> note_received_inside(const Exchange& exchange,
                                            const contacts::Timelines& timelines,
                                            bool is_protected);

// For content that is not under `require`: the same without what it quotes from there, if anything.
[[nodiscard]] Result<std::optional<Bytes>> without_inside_quote(
    const Exchange& exchange, const contacts::Timelines& timelines);

// Fails with `policy_refused` if an attachment's key has been on the other side.
[[nodiscard]] Result<> check_attachments(const Ledger& ledger, const Content& content, Side side);
[[nodiscard]] Result<> note_attachments(Ledger& ledger, const Content& content, Side side,
                                        contacts::EntrySource source);

}  // namespace pqwrap::signal
