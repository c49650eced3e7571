// A Device's life, identity and settings.
#include "contacts/choices.hpp"
#include "device/core.hpp"
#include "pqwrap/armor.hpp"
#include "wire/name.hpp"

namespace pqwrap {

using device::Transaction;

Result<Device> Device::create(const CreateOptions& options) {
  return guarded([&]() -> Result<Device> {
    if (!is_known(options.kem)) return fail(Errc::invalid_argument, "there is no such KEM");
    device::StoredIdentity identity{.kem = options.kem, .seed = crypto::KemSeed::random()};
    identity.name = TRY(wire::tidy_name(options.name));
    const std::array records{
        store::Record{.table = store::Table::identity, .value = wire::encode_record(identity)}};
    return device::Core::create(records, options.home, options.passphrase, store::IfExists::refuse);
  });
}

Result<Device> Device::load(const LoadOptions& options) {
  return guarded([&]() -> Result<Device> {
    if (options.home.empty()) return fail(Errc::invalid_argument, "no home was named");
    return device::Core::start(TRY(store::open(options.home, options.passphrase)));
  });
}

Device::Device(std::shared_ptr<device::Core> core) : core_(std::move(core)) {}
Device::Device(Device&&) noexcept = default;
Device& Device::operator=(Device&&) noexcept = default;
Device::~Device() = default;

Identity Device::identity() const { return contacts::Peer::of(core_->self().identity).describe(); }

Result<std::string> Device::card(std::optional<std::chrono::days> life) {
  return core_->write([&](Transaction& transaction) -> Result<std::string> {
    return armor(
        TRY(transaction.messenger.prekeys().card(life.value_or(limits::card_life))).encode());
  });
}

Result<Settings> Device::settings() const {
  return core_->read([](Transaction& transaction) -> Result<Settings> {
    const contacts::HomeSettings& stored = *TRY(transaction.directory.settings());
    return Settings{.default_policy = stored.default_policy,
                    .rekey_interval = stored.rekey_interval};
  });
}

Result<> Device::set_default_policy(Policy policy) {
  return core_->write([&](Transaction& transaction) -> Result<> {
    return contacts::set_default_policy(transaction.directory, policy);
  });
}

Result<> Device::set_rekey_interval(std::uint32_t messages) {
  return core_->write([&](Transaction& transaction) -> Result<> {
    TRY(transaction.directory.edit_settings())->rekey_interval = messages;
    return {};
  });
}

Result<> Device::expire_keys() {
  return guarded([&] { return core_->expire_keys(); });
}

Result<> Device::set_passphrase(std::optional<std::string_view> passphrase) {
  return guarded([&] { return core_->store().set_passphrase(passphrase); });
}

}  // namespace pqwrap
