#include "device/core.hpp"

#include "device/held.hpp"
#include "device/own_prekeys.hpp"

namespace pqwrap::device {
namespace {

// A parsed key takes about 10 KiB.
constexpr std::size_t cached_addressees = 256;

Result<StoredIdentity> load_identity(store::Store& store) {
  const auto transaction = TRY(store.begin(store::Access::read));
  const auto bytes = TRY(transaction->get(Table::identity, only_record));
  if (!bytes) return fail(Errc::store_damaged, "the home holds no identity", "restore a backup");
  return wire::decode_record<StoredIdentity>(*bytes);
}

}  // namespace

Result<Device> Core::start(std::unique_ptr<store::Store> store, Environment environment) {
  const StoredIdentity identity = TRY(load_identity(*store));
  auto core = std::make_shared<Core>(std::move(store), identity, std::move(environment));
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

Core::Core(std::unique_ptr<store::Store> store, const StoredIdentity& identity,
           Environment environment)
    : store_(std::move(store)),
      environment_(std::move(environment)),
      self_(identity.kem, identity.seed, identity.name) {}

Result<std::shared_ptr<const sealing::Addressee>> Core::addressee(const Peer& peer) {
  const std::scoped_lock lock(addressees_mutex_);
  if (const auto found = addressees_.find(peer.fingerprint); found != addressees_.end())
    return found->second;
  auto parsed =
      std::make_shared<const sealing::Addressee>(TRY(sealing::Addressee::of(peer.identity)));
  // Fingerprints are random, so this drops a random entry.
  if (addressees_.size() >= cached_addressees) {
    const auto next = addressees_.upper_bound(peer.fingerprint);
    addressees_.erase(next == addressees_.end() ? addressees_.begin() : next);
  }
  return addressees_[peer.fingerprint] = std::move(parsed);
}

Result<> Core::expire_keys() {
  // Looking first spares a reader the wait for other writers.
  const bool prekeys_due = TRY(read(has_expired_prekeys));
  const std::optional<Ticket> overdue = hold_timer_.overdue(environment_.running_time());
  if (!prekeys_due && !overdue) return {};
  TRY(write([&](Transaction& transaction) -> Result<> {
    TRY(delete_expired_prekeys(transaction));
    return overdue ? release_through(transaction, *overdue) : Result<>();
  }));
  if (overdue) hold_timer_.forget_through(*overdue);
  return {};
}

void Core::expire_keys_in_passing() {
  const Time now = environment_.clock();
  if (std::chrono::abs(now - last_expiry_.load()) < std::chrono::minutes(1)) return;
  // A home that cannot be written to can still be read, and the next call tries again.
  if (expire_keys()) last_expiry_ = now;
}

}  // namespace pqwrap::device
