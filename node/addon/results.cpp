#include "results.hpp"

#include <algorithm>
#include <chrono>

#include "handle.hpp"
#include "makers.hpp"

namespace pqwrap::addon {

Napi::Object record(Napi::Env env, Fields fields) {
  auto object = Napi::Object::New(env);
  for (const auto& [name, value] : fields) object.Set(name, value);
  return object;
}

Napi::Value boolean(Napi::Env env, bool value) { return Napi::Boolean::New(env, value); }

namespace {

Napi::Value unless_empty(Napi::Env env, std::string_view text) {
  return text.empty() ? env.Null() : to_js(env, text);
}

}  // namespace

Napi::Value to_js(Napi::Env env, std::string_view text) {
  return Napi::String::New(env, text.empty() ? "" : text.data(), text.size());
}

Napi::Value to_js(Napi::Env env, const Bytes& bytes) {
  auto array = Napi::Uint8Array::New(env, bytes.size());
  std::ranges::copy(bytes, array.Data());
  return array;
}

Napi::Value to_js(Napi::Env env, std::uint64_t number) {
  return Napi::Number::New(env, static_cast<double>(number));
}

Napi::Value to_js(Napi::Env env, Time time) {
  const std::chrono::duration<double, std::milli> since_epoch = time.time_since_epoch();
  return Napi::Date::New(env, since_epoch.count());
}

Napi::Value to_js(Napi::Env env, Kem kem) { return to_js(env, to_string(kem)); }
Napi::Value to_js(Napi::Env env, Trust trust) { return to_js(env, to_string(trust)); }
Napi::Value to_js(Napi::Env env, Policy policy) { return to_js(env, to_string(policy)); }

Napi::Value to_js(Napi::Env env, const Identity& identity) {
  return record(env, {{"name", to_js(env, identity.name)},
                      {"fingerprint", to_js(env, identity.fingerprint)},
                      {"kem", to_js(env, identity.kem)}});
}

Napi::Value to_js(Napi::Env env, const ContactDevice& device) {
  return record(env, {{"identity", to_js(env, device.identity)},
                      {"trust", to_js(env, device.trust)},
                      {"confirmed", boolean(env, device.confirmed)},
                      {"prekeyExpires", to_js(env, device.prekey_expires)}});
}

Napi::Value to_js(Napi::Env env, const UnhealedDevice& device) {
  return record(env,
                {{"identity", to_js(env, device.identity)}, {"since", to_js(env, device.since)}});
}

Napi::Value to_js(Napi::Env env, const Copies& copies) {
  return record(env, {{"wrapped", to_js(env, copies.wrapped)},
                      {"stock", to_js(env, copies.stock)},
                      {"withheld", to_js(env, copies.withheld)}});
}

Napi::Value to_js(Napi::Env env, const Contact& contact) {
  return record(env, {{"name", to_js(env, contact.name)},
                      {"devices", to_js(env, contact.devices)},
                      {"policy", to_js(env, contact.policy)},
                      {"peerRequires", boolean(env, contact.peer_requires)},
                      {"lastMessage", to_js(env, contact.last_message)},
                      {"address", unless_empty(env, contact.address)},
                      {"isGroup", boolean(env, contact.is_group)},
                      {"members", to_js(env, contact.members)},
                      {"copies", to_js(env, contact.copies)},
                      {"marked", to_js(env, contact.marked)},
                      {"refused", to_js(env, contact.refused)}});
}

Napi::Value to_js(Napi::Env env, const Demand& demand) {
  return record(env, {{"contact", to_js(env, demand.contact)},
                      {"device", to_js(env, demand.device)},
                      {"overridden", boolean(env, demand.overridden)}});
}

Napi::Value to_js(Napi::Env env, const Stranger& stranger) {
  return record(env, {{"identity", to_js(env, stranger.identity)},
                      {"claims", to_js(env, stranger.claims)},
                      {"seen", to_js(env, stranger.seen)}});
}

Napi::Value to_js(Napi::Env env, const SafetyLine& line) {
  return record(env,
                {{"identity", to_js(env, line.identity)}, {"digits", to_js(env, line.digits)}});
}

Napi::Value to_js(Napi::Env env, const SafetyNumber& number) {
  return record(env, {{"fingerprint", to_js(env, number.fingerprint)},
                      {"first", to_js(env, number.first)},
                      {"second", to_js(env, number.second)}});
}

Napi::Value to_js(Napi::Env env, const Settings& settings) {
  return record(env, {{"defaultPolicy", to_js(env, settings.default_policy)},
                      {"rekeyInterval", to_js(env, settings.rekey_interval)}});
}

Napi::Value to_js(Napi::Env env, const Opened& opened) {
  return to_js(env, opened, to_js(env, opened.plaintext), opened.hold);
}

Napi::Value to_js(Napi::Env env, const Origin& origin, Napi::Value plaintext,
                  std::optional<std::uint64_t> held) {
  const Napi::FunctionReference& make = makers_of(env).opened;
  const Napi::Value hold = held ? Napi::BigInt::New(env, *held) : env.Null();
  const Napi::Value sender = to_js(env, origin.sender);
  const Napi::Value trust = to_js(env, origin.trust);
  if (!origin.device) return make.Call({plaintext, hold, sender, trust});
  const auto& [name, fingerprint, kem] = *origin.device;
  return make.Call(
      {plaintext, hold, sender, trust, to_js(env, name), to_js(env, fingerprint), to_js(env, kem)});
}

Napi::Value to_js(Napi::Env env, const Recipient& recipient) {
  return record(env, {{"kem", to_js(env, recipient.kem)},
                      {"hint", unless_empty(env, recipient.hint)},
                      {"session", unless_empty(env, recipient.session)}});
}

Napi::Value to_js(Napi::Env env, const Inspection& inspection) {
  return record(env, {{"kind", to_js(env, to_string(inspection.kind))},
                      {"size", to_js(env, inspection.size)},
                      {"plaintextSize", to_js(env, inspection.plaintext_size)},
                      {"recipients", to_js(env, inspection.recipients)},
                      {"identity", to_js(env, inspection.identity)},
                      {"expires", to_js(env, inspection.expires)}});
}

Napi::Value to_js(Napi::Env env, const LinkPreview& preview) {
  return record(env, {{"device", to_js(env, preview.device)},
                      {"number", to_js(env, preview.number)},
                      {"bundle", to_js(env, preview.bundle)}});
}

Napi::Value to_js(Napi::Env env, const Unheard& unheard) {
  return record(env, {{"contact", to_js(env, unheard.contact)},
                      {"device", to_js(env, unheard.device)},
                      {"sent", boolean(env, unheard.sent)}});
}

Napi::Value to_js(Napi::Env env, const OwnDevices& devices) {
  return record(env, {{"linked", to_js(env, devices.linked)},
                      {"doubted", to_js(env, devices.doubted)},
                      {"retired", to_js(env, devices.retired)},
                      {"unheard", to_js(env, devices.unheard)}});
}

Napi::Value to_js(Napi::Env env, const Vouching& vouching) {
  return record(env, {{"contact", to_js(env, vouching.contact)},
                      {"fingerprint", to_js(env, vouching.fingerprint)},
                      {"vouchedBy", to_js(env, vouching.vouched_by)},
                      {"retiredBy", to_js(env, vouching.retired_by)},
                      {"disputed", boolean(env, vouching.disputed)}});
}

Napi::Value to_js(Napi::Env env, const News& news) {
  return record(env, {{"contact", to_js(env, news.contact)},
                      {"change", to_js(env, to_string(news.change))},
                      {"device", to_js(env, news.device)},
                      {"by", to_js(env, news.by)}});
}

Napi::Value to_js(Napi::Env env, Device device) { return make_handle(env, std::move(device)); }

Napi::Value to_js(Napi::Env env, Encryptor encryptor) {
  return make_handle(env, std::move(encryptor));
}

Napi::Value to_js(Napi::Env env, Decryptor decryptor) {
  return make_handle(env, std::move(decryptor));
}

}  // namespace pqwrap::addon
