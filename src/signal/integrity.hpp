// Nothing unprotected edits or deletes a protected message, by any path or in any order.
// contacts/timeline.hpp says why that takes a record of each author's messages.
#pragma once

#include "contacts/timeline.hpp"
#include "signal/exchange.hpp"

namespace pqwrap::signal {

using contacts::Shown;
using contacts::Timelines;

// Whether unprotected content would edit, delete or react to what it may not.
[[nodiscard]] Result<bool> changes_guarded_message(const Exchange& exchange,
                                                   const Timelines& timelines);
// Whether a backfill is for a message that bears a mark, or is not where the backfill says.
[[nodiscard]] Result<bool> fills_in_guarded_message(const Exchange& exchange,
                                                    const Timelines& timelines);
// Notes the changes of unprotected content that has passed. They may wait for their targets.
[[nodiscard]] Result<> note_changes(const Exchange& exchange, const Timelines& timelines);
// Whether such a change is waiting for this message, and would be applied to it.
[[nodiscard]] Result<bool> is_awaited_by_change(const Exchange& exchange,
                                                const Timelines& timelines);

// A client's edit replaces the body, which holds the mark, and keeps the attachments. So a genuine
// edit must not come to stand on a forged message, whichever of the two comes first.
[[nodiscard]] Result<bool> edits_marked_message(const Exchange& exchange,
                                                const Timelines& timelines);
[[nodiscard]] Result<bool> is_awaited_by_protected_edit(const Exchange& exchange,
                                                        const Timelines& timelines);

// Notes how the content is shown, so that later changes to it can be judged.
[[nodiscard]] Result<> note_shown(const Exchange& exchange, const Timelines& timelines,
                                  const ContactRecord& author, Shown shown);

}  // namespace pqwrap::signal
