// The commands that change contacts.
#include <algorithm>

#include "cards.hpp"
#include "commands/commands.hpp"
#include "describe.hpp"
#include "failure.hpp"
#include "home.hpp"
#include "io/terminal.hpp"
#include "json.hpp"
#include "notices.hpp"
#include "text.hpp"
#include "vouches.hpp"

namespace pqwrap::cli {
namespace {

PinOptions pin_options(const Arguments& arguments) {
  return {.another_device = arguments.has(option::another_device)};
}

void announce_pin(const Console& console, const Contact& contact, const Identity& identity) {
  console.done(concat("pinned ", describe(identity), " for ", contact.name),
               json::contact(contact));
  const ContactDevice& pinned = device_of(contact, identity.fingerprint);
  if (card_has_expired(pinned)) {
    console.hint(
        concat("its card has expired, so only an empty message can start a session (it ran out on ",
               format_time(pinned.prekey_expires.value(), "%F"), ", and today is ",
               format_time(current_time(), "%F"), ")"));
  }
  if (pinned.trust == Trust::verified) return;
  console.tip(concat("to be sure that it is theirs, call them and run: pqwrap verify ",
                     shell_word(contact.name)));
}

void announce_replaced(const Console& console, const Contact& before, const Contact& after) {
  for (const ContactDevice& old : before.devices) {
    const auto is_old = [&](const ContactDevice& kept) {
      return kept.identity.fingerprint == old.identity.fingerprint;
    };
    if (std::ranges::any_of(after.devices, is_old)) continue;
    console.hint(
        concat("it replaces ", describe(old.identity), ", which was ", to_string(old.trust)));
  }
}

// The contact's devices that get its messages, if the card is not of one of them.
std::vector<Identity> other_readers(const Contact& contact, const Identity& added) {
  std::vector<Identity> readers;
  for (const ContactDevice& device : contact.devices) {
    if (device.trust == Trust::changed) continue;
    if (device.identity.fingerprint == added.fingerprint) return {};
    readers.push_back(device.identity);
  }
  return readers;
}

std::string describe_all(std::span<const Identity> devices) {
  std::vector<std::string> described;
  for (const Identity& device : devices) described.push_back(describe(device));
  return joined(described, " and ");
}

bool should_replace(const Arguments& arguments, const Console& console,
                    std::span<const Identity> readers) {
  if (arguments.has(option::replace_devices)) return true;
  if (readers.empty() || arguments.has(option::another_device) || !can_ask(console)) return false;
  console.prompt(concat("this contact already has ", describe_all(readers)));
  discard_unread_paste();
  return ask("Does the new card replace that? If not, your messages go to both.");
}

// The contact that a key which waits seems to belong to.
std::string claimed_name(const Arguments& arguments, const Device& device,
                         const std::string& fingerprint) {
  for (const Stranger& stranger : must(device.strangers())) {
    if (!has_fingerprint(stranger.identity, fingerprint)) continue;
    if (!stranger.claims) arguments.reject("say with --as NAME whose key it is");
    return *stranger.claims;
  }
  for (const Contact& contact : must(device.contacts())) {
    for (const ContactDevice& pinned : contact.devices) {
      if (has_fingerprint(pinned.identity, fingerprint)) return contact.name;
    }
  }
  throw Failure(Errc::unknown_contact, "no key with that fingerprint waits",
                "give 16 digits or more, from: pqwrap contacts");
}

}  // namespace

int run::add(const Arguments& arguments, const Console& console) {
  const std::string& name = arguments.required(operand::contact);
  arguments.forbid_together(option::replace_devices, option::another_device);
  Device device = load_device(arguments);
  const Card card = read_card(arguments.value(operand::card), console, device.identity());
  const Contact before = device.contact(name).value_or(Contact());
  const std::vector<Identity> readers = other_readers(before, card.identity);
  if (should_replace(arguments, console, readers)) {
    const Identity identity = must(device.replace_devices(name, card.binary));
    const Contact after = contact_named(device, name);
    announce_pin(console, after, identity);
    announce_replaced(console, before, after);
    return 0;
  }

  const std::string how_to_replace =
      concat("ask them if the new key is theirs; then replace the old one with: ",
             accept_command(card.identity, name), " (add --another-device to keep both)");
  const Identity identity =
      must(hinted(device.add_contact(name, card.binary, pin_options(arguments)),
                  Errc::identity_changed, how_to_replace));
  const Contact after = contact_named(device, name);
  announce_pin(console, after, identity);
  if (readers.empty() || after.devices.size() == 1) return 0;
  console.note(concat(describe_all(readers), " still reads what you send to ", after.name,
                      "; if it is lost or replaced, add the card again with --replace"),
               json::still_reads(readers), Tone::doubtful);
  return 0;
}

int run::accept(const Arguments& arguments, const Console& console) {
  const std::string& fingerprint = arguments.required(operand::fingerprint);
  Device device = load_device(arguments);
  const std::string name = arguments.has(option::as) ? arguments.required(option::as)
                                                     : claimed_name(arguments, device, fingerprint);
  const Contact before = device.contact(name).value_or(Contact());
  const Identity identity =
      must(hinted(device.accept(fingerprint, name, pin_options(arguments)), Errc::unknown_contact,
                  "see the keys that wait with: pqwrap contacts"));
  const Contact after = contact_named(device, name);
  announce_pin(console, after, identity);
  announce_replaced(console, before, after);
  return 0;
}

int run::rename(const Arguments& arguments, const Console& console) {
  Device device = load_device(arguments);
  const std::string name = contact_named(device, arguments.required(operand::contact)).name;
  must(device.rename(name, arguments.required(operand::new_name)));
  const Contact renamed = contact_named(device, arguments.required(operand::new_name));
  console.done(concat("renamed ", name, " to ", renamed.name), json::contact(renamed));
  return 0;
}

int run::reset(const Arguments& arguments, const Console& console) {
  Device device = load_device(arguments);
  const std::string name = contact_named(device, arguments.required(operand::contact)).name;
  must(device.reset(name));
  console.done(concat("deleted the sessions with ", name, "; your next message starts a new one"),
               json::contact(contact_named(device, name)));
  console.tip("what they wrap for you will not open until you have answered their first reply");
  return 0;
}

int run::remove(const Arguments& arguments, const Console& console) {
  Device device = load_device(arguments);
  const Contact contact = contact_named(device, arguments.required(operand::contact));
  const auto fingerprint = arguments.value(option::device);
  if (!fingerprint) {
    must(device.remove(contact.name));
    console.done(concat("removed ", contact.name), json::removed(contact.name, std::nullopt));
  } else if (const auto key = retired_without_card(device, contact, *fingerprint)) {
    must(device.remove(contact.name, *key));
    console.done(concat("removed the retired key ", short_fingerprint({.fingerprint = *key}),
                        " of ", contact.name),
                 json::removed_key(contact.name, *key));
  } else {
    const Identity& identity = device_of(contact, *fingerprint).identity;
    must(device.remove(contact.name, identity.fingerprint));
    console.done(concat("removed the device ", describe(identity), " of ", contact.name),
                 json::removed(contact.name, identity));
  }
  return 0;
}

}  // namespace pqwrap::cli
