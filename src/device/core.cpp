#include "device/core.hpp"

#include "contacts/choices.hpp"
#include "device/migration.hpp"

namespace pqwrap::device {
namespace {

Result<StoredIdentity> load_identity(store::Store& store) {
  const auto transaction = TRY(store.begin(store::Access::read));
  const auto bytes = TRY(transaction->get(store::Table::identity, store::only_record));
  if (!bytes) return fail(Errc::store_damaged, "the home holds no identity", "restore a backup");
  return wire::decode_record<StoredIdentity>(*bytes);
}

}  // namespace

Result<Device> Core::start(std::unique_ptr<store::Store> store, Environment environment) {
  const StoredIdentity identity = TRY(load_identity(*store));
  auto core = std::make_shared<Core>(std::move(store), identity, std::move(environment));
  TRY(migrate(*core));
  core->expire_keys_in_passing();
  return Device(std::move(core));
}

Result<Device> Core::create(std::span<const store::Record> records,
                            const std::filesystem::path& home, store::Passphrase passphrase,
                            store::IfExists if_exists) {
  if (!home.empty()) return start(TRY(store::create(home, passphrase, records, if_exists)));
  if (passphrase) return fail(Errc::invalid_argument, "a passphrase needs a home to protect");
  return start(store::create_in_memory(records));
}

store::Access Core::access_for(Intent intent) {
  if (intent == Intent::read) return store::Access::read;
  return intent == Intent::glance ? store::Access::glance : store::Access::write;
}

Result<> Core::commit(Transaction& transaction, Intent intent,
                      std::optional<store::CommitNumber>* unsaved) {
  TRY(transaction.directory.flush());
  if (intent == Intent::write) return transaction.records.raw().commit();
  const std::optional<store::CommitNumber> owed = TRY(transaction.records.raw().commit_later());
  if (unsaved != nullptr) *unsaved = owed;
  return {};
}

Result<> Core::expire_keys(Intent writing) {
  std::optional<Calendar> stored;
  Calendar calendar;
  // Looking first spares a reader the wait for other writers.
  const bool is_due = TRY(glance([&](Transaction& transaction) -> Result<bool> {
    stored = TRY(transaction.records.find<Calendar>(store::Table::calendar, store::only_record));
    calendar = timekeeper_.update(stored);
    return !stored || calendar.has_moved_from(*stored) ||
           TRY(transaction.messenger.prekeys().has_expired(calendar.dates()));
  }));
  const auto overdue = local_.hold_timer().overdue(local_.environment().running_time());
  if (!is_due && !overdue) return {};
  TRY(transact(writing, [&](Transaction& transaction) -> Result<> {
    TRY(transaction.records.put(store::Table::calendar, store::only_record, calendar));
    TRY(transaction.messenger.prekeys().delete_expired(calendar.dates()));
    TRY(transaction.sessions.age_due());
    if (stored && stored->dates().clock_went_back && !calendar.dates().clock_went_back) {
      // The clock is believed again, so what it dated while it was wrong can be put right.
      TRY(transaction.sessions.age_all());
      TRY(contacts::end_future_times(transaction.directory));
    }
    return overdue ? transaction.messenger.held_keys().release_through(*overdue) : Result<>();
  }));
  if (overdue) local_.hold_timer().forget_through(*overdue);
  return {};
}

void Core::expire_keys_in_passing(Intent writing) {
  const contacts::Instant now = local_.environment().clock();
  if (std::chrono::abs(now - last_expiry_.load()) < std::chrono::minutes(1)) return;
  // A home that cannot be written to can still be read, and the next call tries again.
  if (expire_keys(writing)) last_expiry_ = now;
}

}  // namespace pqwrap::device
