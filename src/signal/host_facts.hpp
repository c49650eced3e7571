// What the directory learns from the host, and from the addresses in libsignal's calls.
#pragma once

#include "contacts/directory.hpp"
#include "signal/host.hpp"

namespace pqwrap::signal {

using contacts::ContactRecord;
using contacts::Directory;

// `local` is the address of ours that a call shows, if any. It may be our phone-number identity.
[[nodiscard]] Result<> learn_own_account(Directory& directory, const Host& host,
                                         const std::string& local);

// Ties an account to the phone-number identity that the host shows in the same conversation.
[[nodiscard]] Result<> learn_phone_identity(Directory& directory, const PersonFacts& facts,
                                            ContactRecord& account);

// Gives an account the name that the host shows or, failing that, the one on its first card.
// `facts` are the host's about it. Where a host can tell, a stranger gets neither.
[[nodiscard]] Result<> learn_name(Directory& directory, const Host& host,
                                  const std::optional<PersonFacts>& facts, ContactRecord& account);

// Takes a group's title, and looks again at who has demanded `require` there.
[[nodiscard]] Result<> learn_group(Directory& directory, const GroupFacts& facts,
                                   ContactRecord& group);

}  // namespace pqwrap::signal
