// The only file that includes nlohmann_json.
#include "json.hpp"

#include <nlohmann/json.hpp>

#include "describe.hpp"

namespace pqwrap::cli::json {
namespace {

using Json = nlohmann::ordered_json;

// In ASCII, so that nothing in it can steer a terminal.
std::string line(const Json& value) {
  return value.dump(-1, ' ', true, Json::error_handler_t::replace);
}

Json of(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json of(std::uint64_t number) { return number; }
Json of(Kem kem) { return to_string(kem); }
Json of(Time time) { return format_time(time, "%FT%TZ"); }

Json of(const Identity& identity) {
  return {
      {"name", identity.name}, {"fingerprint", identity.fingerprint}, {"kem", of(identity.kem)}};
}

Json of(const Error& error) {
  return {{"code", to_string(error.code)}, {"message", error.message}, {"hint", of(error.hint)}};
}

Json of(const Settings& settings) {
  return {{"default_policy", to_string(settings.default_policy)},
          {"rekey_interval", settings.rekey_interval}};
}

template <class T>
Json of(const std::optional<T>& value) {
  return value ? of(*value) : Json();
}

Json of(const Recipient& recipient) {
  return {
      {"kem", of(recipient.kem)}, {"hint", of(recipient.hint)}, {"session", of(recipient.session)}};
}

Json of(const ContactDevice& device) {
  Json object = of(device.identity);
  object["trust"] = to_string(device.trust);
  object["confirmed"] = device.confirmed;
  object["prekey_expires"] = of(device.prekey_expires);
  return object;
}

Json of(const UnhealedDevice& device) {
  Json object = of(device.identity);
  object["since"] = of(device.since);
  return object;
}

Json of(const Stranger& stranger) {
  Json object = of(stranger.identity);
  object["claims"] = of(stranger.claims);
  object["seen"] = of(stranger.seen);
  return object;
}

Json of(const SafetyLine& safety) {
  Json object = of(safety.identity);
  object["digits"] = safety.digits;
  return object;
}

Json of(const Demand& demand) {
  return {{"contact", demand.contact},
          {"device", of(demand.device)},
          {"overridden", demand.overridden}};
}

Json of(const Unheard& unheard) {
  return {{"contact", unheard.contact}, {"device", of(unheard.device)}, {"sent", unheard.sent}};
}

Json of(const Vouching& key) {
  return {{"contact", key.contact},
          {"fingerprint", key.fingerprint},
          {"vouched_by", key.vouched_by},
          {"retired_by", key.retired_by},
          {"disputed", key.disputed}};
}

Json of(const Contact& contact);
Json of(const Protection& protection);

Json list_of(const auto& items) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(of(item));
  return list;
}

Json of(const Contact& contact) {
  const Copies& copies = contact.copies;
  return {{"name", contact.name},
          {"devices", list_of(contact.devices)},
          {"policy", to_string(contact.policy)},
          {"peer_requires", contact.peer_requires},
          {"last_message", of(contact.last_message)},
          {"address", of(contact.address)},
          {"is_group", contact.is_group},
          {"members", list_of(contact.members)},
          {"copies",
           {{"wrapped", copies.wrapped}, {"stock", copies.stock}, {"withheld", copies.withheld}}},
          {"marked", contact.marked},
          {"refused", contact.refused}};
}

Json of(const Protection& protection) {
  Json object = of(protection.contact);
  object["demands"] = list_of(protection.demands);
  object["silent_devices"] = list_of(protection.silent_devices);
  object["unhealed_devices"] = list_of(protection.unhealed_devices);
  return object;
}

Json of(const OwnDevices& own) {
  return {{"linked", list_of(own.linked)},
          {"doubted", list_of(own.doubted)},
          {"retired", own.retired},
          {"unheard", list_of(own.unheard)}};
}

}  // namespace

std::string error(const Error& error) { return line({{"error", of(error)}}); }

std::string skipped(const Error& reason) { return line({{"skipped", of(reason)}}); }

std::string opened(const Origin& origin, std::uint64_t size, bool key_kept) {
  return line({{"sender", of(origin.sender)},
               {"trust", to_string(origin.trust)},
               {"device", of(origin.device)},
               {"size", size},
               {"key_kept", key_kept}});
}

std::string inspection(const Inspection& inspection) {
  return line({{"kind", to_string(inspection.kind)},
               {"kem", of(kem_of(inspection))},
               {"size", inspection.size},
               {"plaintext_size", of(inspection.plaintext_size)},
               {"recipients", list_of(inspection.recipients)},
               {"identity", of(inspection.identity)},
               {"expires", of(inspection.expires)}});
}

std::string home(const Identity& identity, const std::filesystem::path& home) {
  return line({{"identity", of(identity)}, {"home", home.string()}});
}

std::string passphrase(bool is_set) { return line({{"has_passphrase", is_set}}); }

std::string settings(const Settings& settings) { return line(of(settings)); }

std::string status(const Identity& identity, const std::filesystem::path& home,
                   const Settings& settings, std::span<const Protection> contacts,
                   std::span<const Stranger> strangers, std::span<const Vouching> vouches,
                   const OwnDevices& own) {
  return line({{"identity", of(identity)},
               {"home", home.string()},
               {"settings", of(settings)},
               {"contacts", list_of(contacts)},
               {"strangers", list_of(strangers)},
               {"vouches", list_of(vouches)},
               {"own_devices", of(own)}});
}

std::string contact(const Contact& contact) { return line(of(contact)); }

std::string protection(const Protection& protection) { return line(of(protection)); }

std::string contacts(std::span<const Contact> contacts, std::span<const Stranger> strangers,
                     std::span<const Vouching> vouches) {
  return line({{"contacts", list_of(contacts)},
               {"strangers", list_of(strangers)},
               {"vouches", list_of(vouches)}});
}

std::string removed(std::string_view name, const std::optional<Identity>& device) {
  return line({{"name", name}, {"device", of(device)}});
}

std::string removed_key(std::string_view name, std::string_view fingerprint) {
  return line({{"name", name}, {"device", Json::object({{"fingerprint", fingerprint}})}});
}

std::string safety_numbers(const Contact& contact, std::span<const SafetyNumber> numbers) {
  Json list = Json::array();
  for (const SafetyNumber& number : numbers) {
    list.push_back({{"fingerprint", number.fingerprint},
                    {"trust", to_string(device_of(contact, number.fingerprint).trust)},
                    {"digits", digits_of(number)},
                    {"first", of(number.first)},
                    {"second", of(number.second)}});
  }
  return line({{"name", contact.name}, {"safety_numbers", list}});
}

std::string waiting(const Stranger& stranger) { return line({{"waiting", of(stranger)}}); }

std::string still_reads(std::span<const Identity> devices) {
  return line({{"still_reads", list_of(devices)}});
}

std::string linked(const LinkPreview& preview) {
  return line({{"device", of(preview.device)}, {"number", preview.number}});
}

std::string own_devices(const OwnDevices& own) { return line(of(own)); }

std::string news(const News& news) {
  const Json object = {{"contact", news.contact},
                       {"change", to_string(news.change)},
                       {"device", of(news.device)},
                       {"by", of(news.by)}};
  return line({{"news", object}});
}

}  // namespace pqwrap::cli::json
