// Identity, contacts, trust and settings. The first argument of each call is a device's handle.
#include "arguments.hpp"
#include "handle.hpp"
#include "module.hpp"
#include "results.hpp"

namespace pqwrap::addon {
namespace {

std::string name_of(Napi::Value value) { return text(value, "the name"); }
std::string fingerprint_of(Napi::Value value) { return text(value, "the fingerprint"); }
Policy policy_of(Napi::Value value) { return must(parse_policy(text(value, "the policy"))); }
PinOptions pin_of(Napi::Value value) { return {.another_device = flag(value, "anotherDevice")}; }

template <auto method>
Napi::Value without_arguments(Call call) {
  return reply(call.Env(), (*device_of(call).*method)());
}

template <auto method>
Napi::Value with_name(Call call) {
  return reply(call.Env(), (*device_of(call).*method)(name_of(call[1])));
}

Napi::Value identity(Call call) { return to_js(call.Env(), device_of(call)->identity()); }

Napi::Value card(Call call) {
  std::optional<std::chrono::days> life;
  if (!is_absent(call[1])) life.emplace(count(call[1], "days"));
  return reply(call.Env(), device_of(call)->card(life));
}

Napi::Value add_contact(Call call) {
  const Input card = Input::bytes_or_text(call[2], "the card");
  return reply(call.Env(), device_of(call)->add_contact(name_of(call[1]), text_of(card.view()),
                                                        pin_of(call[3])));
}

template <auto method>
Napi::Value with_card(Call call) {
  const Input card = Input::bytes_or_text(call[2], "the card");
  return reply(call.Env(), (*device_of(call).*method)(name_of(call[1]), text_of(card.view())));
}

Napi::Value accept(Call call) {
  return reply(call.Env(),
               device_of(call)->accept(fingerprint_of(call[1]), name_of(call[2]), pin_of(call[3])));
}

Napi::Value rename(Call call) {
  return reply(call.Env(), device_of(call)->rename(name_of(call[1]), name_of(call[2])));
}

Napi::Value remove(Call call) {
  return reply(call.Env(), device_of(call)->remove(name_of(call[1]),
                                                   optional_text(call[2], "the fingerprint")));
}

Napi::Value verify(Call call) {
  return reply(call.Env(), device_of(call)->verify(name_of(call[1]), fingerprint_of(call[2])));
}

Napi::Value set_policy(Call call) {
  return reply(call.Env(), device_of(call)->set_policy(name_of(call[1]), policy_of(call[2])));
}

Napi::Value override_demands(Call call) {
  return reply(call.Env(), device_of(call)->override_demands(name_of(call[1]), name_of(call[2]),
                                                             flag(call[3], "overridden")));
}

Napi::Value set_default_policy(Call call) {
  return reply(call.Env(), device_of(call)->set_default_policy(policy_of(call[1])));
}

Napi::Value set_rekey_interval(Call call) {
  return reply(call.Env(), device_of(call)->set_rekey_interval(count(call[1], "the interval")));
}

}  // namespace

void define_contacts(Napi::Object exports) {
  define(exports, "identity", identity);
  define(exports, "card", card);
  define(exports, "addContact", add_contact);
  define(exports, "addNewContact", with_card<&Device::add_new_contact>);
  define(exports, "replaceDevices", with_card<&Device::replace_devices>);
  define(exports, "accept", accept);
  define(exports, "rename", rename);
  define(exports, "remove", remove);
  define(exports, "contact", with_name<&Device::contact>);
  define(exports, "contacts", without_arguments<&Device::contacts>);
  define(exports, "strangers", without_arguments<&Device::strangers>);
  define(exports, "safetyNumbers", with_name<&Device::safety_numbers>);
  define(exports, "verify", verify);
  define(exports, "setPolicy", set_policy);
  define(exports, "demands", with_name<&Device::demands>);
  define(exports, "overrideDemands", override_demands);
  define(exports, "silentDevices", with_name<&Device::silent_devices>);
  define(exports, "unhealedDevices", with_name<&Device::unhealed_devices>);
  define(exports, "settings", without_arguments<&Device::settings>);
  define(exports, "setDefaultPolicy", set_default_policy);
  define(exports, "setRekeyInterval", set_rekey_interval);
  define(exports, "reset", with_name<&Device::reset>);
  define(exports, "expireKeys", without_arguments<&Device::expire_keys>);
}

}  // namespace pqwrap::addon
