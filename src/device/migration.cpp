#include "device/migration.hpp"

#include "contacts/migration.hpp"
#include "messaging/migration.hpp"

namespace pqwrap::device {
namespace {

Result<bool> is_current(Transaction& transaction) {
  return TRY(transaction.records.raw().version()) == store::schema_version;
}

// Each room rewrites its own tables. The links come first, since the directory may merge them.
Result<> migrate_from_schema_1(Transaction& transaction) {
  TRY(messaging::migrate_from_schema_1(transaction.records, transaction.sessions));
  TRY(transaction.messenger.held_keys().index_all());
  return contacts::migrate_from_schema_1(transaction.records, transaction.directory);
}

// Nothing if the home is of our schema.
Result<std::optional<Time>> last_use_by_older_release(Transaction& transaction) {
  if (TRY(is_current(transaction))) return std::nullopt;
  return TRY(messaging::last_use_in_schema_1(transaction.records));
}

}  // namespace

Result<> migrate(Core& core) {
  const std::optional<Time> last_use = TRY(core.read(last_use_by_older_release));
  if (!last_use) return {};
  // This run's clock is no more to be believed than any other's.
  const Calendar calendar = core.timekeeper().update(Calendar(*last_use));
  return core.write([&](Transaction& transaction) -> Result<> {
    // Another program may have been quicker.
    if (TRY(is_current(transaction))) return {};
    TRY(transaction.records.raw().raise_version());
    TRY(transaction.records.put(store::Table::calendar, store::only_record, calendar));
    return migrate_from_schema_1(transaction);
  });
}

}  // namespace pqwrap::device
