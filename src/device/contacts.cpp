// What a user changes about a Device's contacts.
#include "contacts/choices.hpp"
#include "contacts/names.hpp"
#include "device/core.hpp"
#include "device/input.hpp"

namespace pqwrap {

using device::Transaction;

Result<Identity> Device::add_contact(std::string_view name, std::string_view card,
                                     const PinOptions& options) {
  const auto leaves_key_waiting = [](const Error& error) {
    return error.code == Errc::identity_changed;
  };
  return core_->write(
      [&](Transaction& transaction) -> Result<Identity> {
        return contacts::add_contact(transaction.directory, name, TRY(device::read_card(card)),
                                     options);
      },
      leaves_key_waiting);
}

Result<Identity> Device::add_new_contact(std::string_view name, std::string_view card) {
  return core_->write([&](Transaction& transaction) -> Result<Identity> {
    if (TRY(transaction.directory.find_named(name)) != nullptr) {
      return fail(Errc::name_taken, "a contact already answers to that name",
                  "choose a different one");
    }
    return contacts::add_contact(transaction.directory, name, TRY(device::read_card(card)), {});
  });
}

Result<Identity> Device::replace_devices(std::string_view name, std::string_view card) {
  return core_->write([&](Transaction& transaction) -> Result<Identity> {
    return contacts::replace_devices(transaction.directory, name, TRY(device::read_card(card)));
  });
}

Result<Identity> Device::accept(std::string_view fingerprint, std::string_view name,
                                const PinOptions& options) {
  return core_->write([&](Transaction& transaction) {
    return contacts::accept(transaction.directory, fingerprint, name, options);
  });
}

Result<> Device::verify(std::string_view name, std::string_view fingerprint) {
  return core_->write([&](Transaction& transaction) -> Result<> {
    // D6: only in a new session does a device repeat what we have acknowledged.
    for (const contacts::Peer& forgotten :
         TRY(contacts::verify(transaction.directory, name, fingerprint))) {
      TRY(transaction.messenger.repair(forgotten));
    }
    return {};
  });
}

Result<> Device::rename(std::string_view name, std::string_view new_name) {
  return core_->write([&](Transaction& transaction) -> Result<> {
    contacts::Directory& directory = transaction.directory;
    return contacts::choose_name(directory, directory.edit(*TRY(directory.named(name))), new_name);
  });
}

Result<> Device::remove(std::string_view name, std::optional<std::string_view> fingerprint) {
  return core_->write([&](Transaction& transaction) {
    return contacts::remove(transaction.directory, name, fingerprint);
  });
}

Result<> Device::set_policy(std::string_view name, Policy policy) {
  return core_->write([&](Transaction& transaction) {
    return contacts::set_policy(transaction.directory, name, policy);
  });
}

Result<> Device::override_demands(std::string_view name, std::string_view demander,
                                  bool overridden) {
  return core_->write([&](Transaction& transaction) {
    return contacts::override_demands(transaction.directory, name, demander, overridden);
  });
}

Result<> Device::reset(std::string_view name) {
  return core_->write([&](Transaction& transaction) -> Result<> {
    return transaction.messenger.reset(*TRY(transaction.directory.named(name)));
  });
}

}  // namespace pqwrap
