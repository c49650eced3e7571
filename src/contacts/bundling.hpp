// The directory's contacts on their way into a link bundle, and out of one: docs/protocol.md, D1
// and D2.
#pragma once

#include "contacts/bundle_contents.hpp"
#include "contacts/directory.hpp"

namespace pqwrap::contacts {

// Every contact but strangers in Signal.
[[nodiscard]] Result<std::vector<BundledContact>> bundle_contacts(Directory& directory);

// Adds the contact, or adds to the one that we have. It relaxes no policy.
[[nodiscard]] Result<> take_bundled(Directory& directory, const sealing::OwnIdentity& self,
                                    const BundledContact& bundled);

}  // namespace pqwrap::contacts
