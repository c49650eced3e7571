#include "device/migration.hpp"

#include "contacts/migration.hpp"

namespace pqwrap::device {
namespace {

Result<bool> is_current(Transaction& transaction) {
  return TRY(transaction.records.raw().version()) == store::schema_version;
}

// Each room rewrites its own tables.
Result<> migrate_from_schema_1(Transaction& transaction) {
  return contacts::migrate_from_schema_1(transaction.records, transaction.directory);
}

}  // namespace

Result<> migrate(Core& core) {
  if (TRY(core.read(is_current))) return {};
  return core.write([](Transaction& transaction) -> Result<> {
    // Another program may have been quicker.
    if (TRY(is_current(transaction))) return {};
    TRY(migrate_from_schema_1(transaction));
    return transaction.records.raw().raise_version();
  });
}

}  // namespace pqwrap::device
