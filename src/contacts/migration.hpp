#pragma once

#include "contacts/directory.hpp"

namespace pqwrap::contacts {

// Rewrites the contacts, keys and settings of schema 1, and puts right what that release could be
// tricked into. `directory` must have read nothing yet. docs/storage.md lists the repairs.
[[nodiscard]] Result<> migrate_from_schema_1(store::Records records, Directory& directory);

}  // namespace pqwrap::contacts
