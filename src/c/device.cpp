// Homes, identity, contacts and trust.
#include "c/call.hpp"

using namespace pqwrap;
using namespace pqwrap::c;

namespace {

std::filesystem::path home_of(const char* home) {
  if (home == nullptr) return {};
  // To the core, an empty path means a device in memory, which would be lost at exit.
  if (*home == '\0') refuse("the home", "must not be empty");
  return home;
}

std::string_view name_of(const char* name) { return text(name, "the name"); }
Policy policy_of(const char* policy) { return must(parse_policy(text(policy, "the policy"))); }
pqwrap_device* handle_of(Result<Device> device) {
  return new pqwrap_device{must(std::move(device))};
}

template <class Pin>
const pqwrap_error* pin(unsigned flags, const pqwrap_identity** pinned, Pin work) {
  return attempt(
      [&] {
        check_flags(flags, PQWRAP_ANOTHER_DEVICE);
        const Identity identity = must(work(PinOptions{.another_device = flags != 0}));
        if (pinned != nullptr) *pinned = publish(identity);
      },
      pinned);
}

}  // namespace

// Both views are of string literals, which end with a zero.
const char* pqwrap_version() { return version().data(); }
const char* pqwrap_trust_name(pqwrap_trust trust) {
  return to_string(static_cast<Trust>(trust)).data();
}

void pqwrap_close(pqwrap_device* device) { delete device; }

const pqwrap_error* pqwrap_create(const char* name, const char* kem, const char* home,
                                  const char* passphrase, pqwrap_device** device) {
  return produce(device, [&] {
    CreateOptions options{.name = optional_text(name).value_or(""),
                          .home = home_of(home),
                          .passphrase = optional_text(passphrase)};
    if (kem != nullptr) options.kem = must(parse_kem(kem));
    return handle_of(Device::create(options));
  });
}

const pqwrap_error* pqwrap_load(const char* home, const char* passphrase, pqwrap_device** device) {
  return produce(device, [&] {
    if (home == nullptr) refuse("the home");
    return handle_of(
        Device::load({.home = home_of(home), .passphrase = optional_text(passphrase)}));
  });
}

const pqwrap_error* pqwrap_restore(pqwrap_bytes backup, const char* backup_passphrase,
                                   const char* home, const char* passphrase, unsigned flags,
                                   pqwrap_device** device) {
  return produce(device, [&] {
    check_flags(flags, PQWRAP_REPLACE);
    return handle_of(
        Device::restore(view(backup, "the backup"),
                        {.backup_passphrase = text(backup_passphrase, "the backup's passphrase"),
                         .home = home_of(home),
                         .passphrase = optional_text(passphrase),
                         .replace = flags != 0}));
  });
}

const pqwrap_error* pqwrap_backup(pqwrap_device* device, const char* passphrase,
                                  const pqwrap_bytes** backup) {
  return report(backup, [&] { return self(device).backup(text(passphrase, "the passphrase")); });
}

const pqwrap_error* pqwrap_set_passphrase(pqwrap_device* device, const char* passphrase) {
  return attempt([&] { must(self(device).set_passphrase(optional_text(passphrase))); });
}

const pqwrap_error* pqwrap_expire_keys(pqwrap_device* device) {
  return attempt([&] { must(self(device).expire_keys()); });
}

const pqwrap_error* pqwrap_get_identity(pqwrap_device* device, const pqwrap_identity** identity) {
  return produce(identity, [&] { return publish(self(device).identity()); });
}

const pqwrap_error* pqwrap_get_card(pqwrap_device* device, uint32_t days,
                                    const pqwrap_bytes** card) {
  return produce(card, [&] {
    const auto life = days == 0 ? std::nullopt : std::optional(std::chrono::days(days));
    return publish(bytes_of(must(self(device).card(life))));
  });
}

const pqwrap_error* pqwrap_add_contact(pqwrap_device* device, const char* name, pqwrap_bytes card,
                                       unsigned flags, const pqwrap_identity** pinned) {
  return pin(flags, pinned, [&](const PinOptions& options) {
    return self(device).add_contact(name_of(name), text_of(view(card, "the card")), options);
  });
}

const pqwrap_error* pqwrap_add_new_contact(pqwrap_device* device, const char* name,
                                           pqwrap_bytes card, const pqwrap_identity** pinned) {
  return pin(0, pinned, [&](const PinOptions& /*options*/) {
    return self(device).add_new_contact(name_of(name), text_of(view(card, "the card")));
  });
}

const pqwrap_error* pqwrap_replace_devices(pqwrap_device* device, const char* name,
                                           pqwrap_bytes card, const pqwrap_identity** pinned) {
  return pin(0, pinned, [&](const PinOptions& /*options*/) {
    return self(device).replace_devices(name_of(name), text_of(view(card, "the card")));
  });
}

const pqwrap_error* pqwrap_accept(pqwrap_device* device, const char* fingerprint, const char* name,
                                  unsigned flags, const pqwrap_identity** pinned) {
  return pin(flags, pinned, [&](const PinOptions& options) {
    return self(device).accept(text(fingerprint, "the fingerprint"), name_of(name), options);
  });
}

const pqwrap_error* pqwrap_rename(pqwrap_device* device, const char* name, const char* new_name) {
  return attempt([&] { must(self(device).rename(name_of(name), name_of(new_name))); });
}

const pqwrap_error* pqwrap_remove(pqwrap_device* device, const char* name,
                                  const char* fingerprint) {
  return attempt([&] { must(self(device).remove(name_of(name), optional_text(fingerprint))); });
}

const pqwrap_error* pqwrap_reset(pqwrap_device* device, const char* name) {
  return attempt([&] { must(self(device).reset(name_of(name))); });
}

const pqwrap_error* pqwrap_get_contact(pqwrap_device* device, const char* name,
                                       const pqwrap_contact** contact) {
  return report(contact, [&] { return self(device).contact(name_of(name)); });
}

const pqwrap_error* pqwrap_get_contacts(pqwrap_device* device, const pqwrap_contact* const** list) {
  return report(list, [&] { return self(device).contacts(); });
}

const pqwrap_error* pqwrap_get_strangers(pqwrap_device* device,
                                         const pqwrap_stranger* const** list) {
  return report(list, [&] { return self(device).strangers(); });
}

const pqwrap_error* pqwrap_get_safety_numbers(pqwrap_device* device, const char* name,
                                              const pqwrap_safety_number* const** list) {
  return report(list, [&] { return self(device).safety_numbers(name_of(name)); });
}

const pqwrap_error* pqwrap_verify(pqwrap_device* device, const char* name,
                                  const char* fingerprint) {
  return attempt(
      [&] { must(self(device).verify(name_of(name), text(fingerprint, "the fingerprint"))); });
}

const pqwrap_error* pqwrap_get_settings(pqwrap_device* device, const pqwrap_settings** settings) {
  return report(settings, [&] { return self(device).settings(); });
}

const pqwrap_error* pqwrap_set_policy(pqwrap_device* device, const char* name, const char* policy) {
  return attempt([&] { must(self(device).set_policy(name_of(name), policy_of(policy))); });
}

const pqwrap_error* pqwrap_set_default_policy(pqwrap_device* device, const char* policy) {
  return attempt([&] { must(self(device).set_default_policy(policy_of(policy))); });
}

const pqwrap_error* pqwrap_set_rekey_interval(pqwrap_device* device, uint32_t messages) {
  return attempt([&] { must(self(device).set_rekey_interval(messages)); });
}
