// The commands that list contacts and show how they are protected.
#include <algorithm>

#include "commands/commands.hpp"
#include "describe.hpp"
#include "failure.hpp"
#include "home.hpp"
#include "json.hpp"
#include "notices.hpp"
#include "text.hpp"
#include "vouches.hpp"

namespace pqwrap::cli {
namespace {

using Lines = std::vector<std::string>;
using std::to_string;

constexpr std::string_view what_auto_means =
    "In Signal under auto, devices without pqwrap, every phone among them, get a stock copy of "
    "each "
    "message. Only require keeps a conversation inside the layer.";

constexpr std::string_view not_linked =
    "not linked to a Signal conversation yet, so this binds nothing there";

// The user would take it that Signal now keeps to require.
bool binds_nothing(const Contact& contact) {
  return contact.policy == Policy::require && contact.address.empty();
}

// Whether the layer has met a conversation, or the user has set a policy for it.
bool uses_signal(const Settings& settings, std::span<const Contact> contacts) {
  return settings.default_policy == Policy::require ||
         std::ranges::any_of(contacts, [](const Contact& contact) {
           return !contact.address.empty() || contact.policy == Policy::require;
         });
}

std::vector<Contact> chosen_contacts(const Arguments& arguments, const Device& device) {
  const auto name = arguments.value(operand::contact);
  return name ? std::vector{contact_named(device, *name)} : must(device.contacts());
}

std::vector<Stranger> chosen_strangers(const Arguments& arguments, const Device& device,
                                       std::span<const Contact> chosen) {
  std::vector<Stranger> strangers = must(device.strangers());
  if (arguments.has(operand::contact)) {
    std::erase_if(strangers, [&](const Stranger& one) { return one.claims != chosen[0].name; });
  }
  return strangers;
}

std::string policy_of(const Contact& contact) {
  return concat(to_string(contact.policy),
                contact.peer_requires ? " (the other side requires)" : "");
}

json::Protection protection_of(const Device& device, const Contact& contact) {
  return {.contact = contact,
          .demands = must(device.demands(contact.name)),
          .silent_devices = must(device.silent_devices(contact.name)),
          .unhealed_devices = must(device.unhealed_devices(contact.name))};
}

// Each person once, however many of their devices ask.
void add_demands(std::span<const Demand> demands, Lines& lines) {
  for (const bool overridden : {false, true}) {
    Lines names;
    for (const Demand& demand : demands) {
      if (demand.overridden == overridden && !std::ranges::contains(names, demand.contact)) {
        names.push_back(demand.contact);
      }
    }
    if (names.empty()) continue;
    lines.push_back(concat(overridden ? "  ignored demands: " : "  require is demanded by: ",
                           joined(names, ", ")));
  }
}

void add_contact(const Contact& contact, std::span<const Vouching> vouches, Lines& lines) {
  lines.push_back(concat(contact.name, contact.is_group ? " (group)" : ""));
  if (contact.is_group) lines.push_back(concat("  members: ", joined(contact.members, ", ")));
  if (!contact.is_group && contact.devices.empty()) lines.emplace_back("  no device with pqwrap");
  for (const ContactDevice& device : contact.devices) {
    lines.push_back(concat("  device: ", describe(device.identity), ", ", to_string(device.trust),
                           device.confirmed ? ", session confirmed" : ", no confirmed session",
                           card_has_expired(device) ? ", card expired" : ""));
  }
  std::ranges::move(vouching_lines(contact, vouches), std::back_inserter(lines));
  if (contact.last_message) {
    lines.push_back(concat("  last message: ", format_time(*contact.last_message)));
  }
}

void add_protection(const json::Protection& protection, Lines& lines) {
  const Contact& contact = protection.contact;
  const Copies& copies = contact.copies;
  lines.push_back(concat("  policy: ", policy_of(contact)));
  add_demands(protection.demands, lines);
  for (const Identity& device : protection.silent_devices) {
    lines.push_back(concat("  warning: ", describe(device),
                           " has stopped answering with pqwrap, and may not read what is wrapped"));
  }
  if (binds_nothing(contact)) lines.push_back(concat("  warning: ", not_linked));
  lines.push_back(concat("  copies sent in Signal: ", to_string(copies.wrapped), " wrapped, ",
                         to_string(copies.stock), " stock, ", to_string(copies.withheld),
                         " withheld"));
  if (contact.marked == 0 && contact.refused == 0) return;
  lines.push_back(concat("  received unprotected: ", to_string(contact.marked), " marked, ",
                         to_string(contact.refused), " refused"));
}

void add_strangers(std::span<const Stranger> strangers, Lines& lines) {
  if (strangers.empty()) return;
  if (!lines.empty()) lines.emplace_back();
  lines.emplace_back("Waiting for pqwrap accept FINGERPRINT --as NAME:");
  for (const Stranger& stranger : strangers) {
    lines.push_back(concat("  ", describe(stranger.identity), ", seen ", format_time(stranger.seen),
                           stranger.claims ? concat(", claims to be ", *stranger.claims) : ""));
  }
}

std::vector<Vouching> chosen_vouches(const Arguments& arguments, const Device& device,
                                     std::span<const Contact> chosen) {
  std::vector<Vouching> vouches = must(device.vouches());
  if (arguments.has(operand::contact)) {
    std::erase_if(vouches, [&](const Vouching& key) { return key.contact != chosen[0].name; });
  }
  return vouches;
}

Lines lines_of(const Settings& settings, bool with_policy = true) {
  Lines lines;
  if (with_policy) lines.push_back(concat("default policy: ", to_string(settings.default_policy)));
  lines.push_back(concat("rekey interval: ", to_string(settings.rekey_interval)));
  return lines;
}

void contact_policy(const Arguments& arguments, const Console& console) {
  arguments.forbid_together(operand::contact, option::rekey_interval);
  const std::string& name = arguments.required(operand::contact);
  const auto policy = arguments.value(operand::policy).transform([](const std::string& word) {
    return must(parse_policy(word));
  });
  Device device = load_device(arguments);
  if (!policy && parse_policy(name) && !device.contact(name)) {
    arguments.reject("name a contact, or give --default");
  }
  // A Signal address can be given a policy before it is a contact.
  const Result<> set = policy ? device.set_policy(name, *policy) : Result<>();
  if (!set && set.error().code != Errc::unknown_contact) must(set);
  const std::string known = contact_named(device, name).name;
  for (const Parameter& choice : {option::ignore, option::heed}) {
    const auto demander = arguments.value(choice);
    if (demander)
      must(device.override_demands(known, contact_named(device, *demander).name,
                                   choice.name == option::ignore.name));
  }
  const json::Protection protection = protection_of(device, contact_named(device, known));
  const Contact& contact = protection.contact;
  Lines lines{concat(contact.name, ": ", policy_of(contact))};
  add_demands(protection.demands, lines);
  console.report(lines, json::protection(protection));
  if (policy == Policy::automatic && contact.peer_requires) {
    console.hint(
        concat("to set a demand aside, run: pqwrap policy ", shell_word(known), " --ignore WHO"));
  }
  if (binds_nothing(contact)) {
    console.hint(concat(contact.name, " is ", not_linked,
                        "; set it on the conversation, or run: pqwrap policy --default require"));
  }
  if (contact.policy == Policy::automatic && !contact.peer_requires) console.tip(what_auto_means);
}

void general_policy(const Arguments& arguments, const Console& console) {
  if (arguments.has(operand::policy)) arguments.reject("--default takes no contact");
  if (arguments.has(option::ignore) || arguments.has(option::heed))
    arguments.reject("name the conversation");
  // With --default, the policy is the first operand.
  const auto policy = arguments.value(operand::contact).transform([](const std::string& word) {
    return must(parse_policy(word));
  });
  const auto interval = arguments.number(option::rekey_interval);
  Device device = load_device(arguments);
  if (interval) must(device.set_rekey_interval(*interval));
  if (policy) must(device.set_default_policy(*policy));
  const Settings settings = must(device.settings());
  console.report(lines_of(settings), json::settings(settings));
  if (settings.default_policy == Policy::automatic) console.tip(what_auto_means);
}

}  // namespace

int run::contacts(const Arguments& arguments, const Console& console) {
  const Device device = load_device(arguments);
  const std::vector<Contact> contacts = chosen_contacts(arguments, device);
  const std::vector<Stranger> strangers = chosen_strangers(arguments, device, contacts);
  const std::vector<Vouching> vouches = chosen_vouches(arguments, device, contacts);
  Lines lines;
  if (arguments.has(option::names)) {
    for (const Contact& contact : contacts) lines.push_back(contact.name);
  } else {
    for (const Contact& contact : contacts) add_contact(contact, vouches, lines);
    add_strangers(strangers, lines);
  }
  console.report(lines, console.json() ? json::contacts(contacts, strangers, vouches) : "");
  if (lines.empty()) console.tip("there are no contacts yet; pin a card with: pqwrap add NAME");
  return 0;
}

int run::status(const Arguments& arguments, const Console& console) {
  const Device device = load_device(arguments);
  const Identity self = device.identity();
  const std::filesystem::path home = home_path(arguments);
  const Settings settings = must(device.settings());
  const std::vector<Contact> contacts = chosen_contacts(arguments, device);

  const std::vector<Stranger> strangers = chosen_strangers(arguments, device, contacts);
  const std::vector<Vouching> vouches = chosen_vouches(arguments, device, contacts);
  const OwnDevices own = must(device.own_devices());
  Lines lines = {concat("this device: ", describe(self)), concat("home: ", home.string())};
  const bool in_signal = uses_signal(settings, must(device.contacts()));
  std::ranges::move(lines_of(settings, in_signal), std::back_inserter(lines));
  std::ranges::move(own_device_lines(own, self), std::back_inserter(lines));
  std::vector<json::Protection> protections;
  for (const Contact& contact : contacts) {
    lines.emplace_back();
    add_contact(contact, vouches, lines);
    protections.push_back(protection_of(device, contact));
    for (const auto& [identity, since] : protections.back().unhealed_devices) {
      lines.push_back(concat("  not healed since ", format_time(since, "%F"), ": ",
                             describe(identity),
                             "; keys are renewed only when both devices write"));
    }
    if (in_signal) add_protection(protections.back(), lines);
  }
  add_strangers(strangers, lines);
  if (in_signal) {
    lines.emplace_back();
    std::ranges::move(wrapped_lines(what_auto_means), std::back_inserter(lines));
  }
  console.report(lines, console.json() ? json::status(self, home, settings, protections, strangers,
                                                      vouches, own)
                                       : "");
  return 0;
}

int run::policy(const Arguments& arguments, const Console& console) {
  const bool general = arguments.has(option::by_default) || !arguments.has(operand::contact);
  (general ? general_policy : contact_policy)(arguments, console);
  return 0;
}

}  // namespace pqwrap::cli
