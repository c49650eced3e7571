#include "syntax.hpp"

#include <algorithm>
#include <array>

#include "text.hpp"

namespace pqwrap::cli {
namespace {

std::vector<Command> message_commands() {
  return {
      {.name = "wrap",
       .synopsis = "-r NAME... [--verified] [-a] [-o FILE] [IN]",
       .summary = "encrypt through the session; opens once",
       .description = "The recipient learns who sent it. Once a message has gone each way, keys "
                      "that are stolen later do not open it. A terminal gets text even without -a.",
       .operands = {operand::input},
       .options = {option::recipient, option::only_verified, option::armor, option::split,
                   option::output, option::force},
       .examples = {"echo 'See you at noon' | pqwrap wrap -r bob -a",
                    "pqwrap wrap -r bob -o photo.pqw photo.jpg"}},
      {.name = "seal",
       .synopsis = "[-r NAME]... [-R CARD]... [-a] [-o FILE] [IN]",
       .summary = "encrypt without a session; opens any number of times",
       .description = "A sealed message has no sender and no forward secrecy: anyone can make one, "
                      "and the recipient's identity key opens it for ever. -R alone needs no home.",
       .operands = {operand::input},
       .options = {option::recipient, option::card, option::armor, option::split, option::output,
                   option::force},
       .examples = {"pqwrap seal -r bob -o archive.pqw photo.jpg",
                    "echo 'A tip' | pqwrap seal -R bob.card -a"}},
      {.name = "open",
       .synopsis = "[--from NAME] [--verified] [--keep] [-o FILE] [IN]",
       .summary = "decrypt messages, and say who sent them",
       .description =
           "Takes a binary message, or text with any number of messages in it. A wrapped "
           "message's key is deleted only after its plaintext is written. If the sender "
           "is not as --from or --verified demands, no plaintext is written and the key stays.",
       .operands = {operand::input},
       .options = {option::from, option::verified, option::keep, option::output, option::force},
       .examples = {"pqwrap open chat.txt", "pqwrap open --from bob -o map.jpg map.pqw",
                    "pqwrap open --keep note.pqw"}},
      {.name = "inspect",
       .synopsis = "[IN]",
       .summary = "show the kind, KEM and sizes of a message or card",
       .description = "It needs no keys, and nothing that it shows is authenticated.",
       .operands = {operand::input},
       .examples = {"pqwrap inspect --json bob.card"}},
  };
}

std::vector<Command> first_commands() {
  return {
      {.name = "init",
       .synopsis = "[--name NAME] [--kem KEM] [--no-passphrase]",
       .summary = "make your identity",
       .description =
           "Creates the home, with a new identity key. On a terminal it asks for the name and a "
           "passphrase, unless an option gives them or --no-passphrase declines one.",
       .options = {option::name, option::kem, option::no_passphrase},
       .examples = {"pqwrap init --name Alice"}},
      {.name = "chat",
       .synopsis = "[--split CHARACTERS] [--lock-after SECONDS] NAME...",
       .summary = "hold a conversation through the clipboard",
       .description = "Type a line, and its armor is on the clipboard, ready to send. Paste armor, "
                      "and it shows the text. It leads a new pair through cards, greeting and "
                      "verification. Type /help there for more.",
       .operands = {operand::contacts},
       .required_operands = 1,
       .options = {option::split, option::clipboard_command, option::lock_after},
       .examples = {"pqwrap chat bob", "pqwrap chat --split 2000 bob carol"}},
      {.name = "card",
       .synopsis = "[--days DAYS] [--split CHARACTERS] [-o FILE]",
       .summary = "show your card, for others to add",
       .description = "A card holds your name and public keys. It is no secret.",
       .options = {option::days, option::split, option::output, option::force},
       .examples = {"pqwrap card -o alice.card", "pqwrap card --days 365",
                    "pqwrap card --split 2000"}},
      {.name = "add",
       .synopsis = "[--replace | --another-device] NAME [CARD]",
       .summary = "pin a contact's card",
       .description = "A contact may have several devices, so a terminal asks whether a new card "
                      "replaces the others. A new key under the name of one of them otherwise "
                      "waits for accept.",
       .operands = {operand::contact, operand::card},
       .required_operands = 1,
       .options = {option::replace_devices, option::another_device},
       .examples = {"pqwrap add bob bob.card"}},
      {.name = "verify",
       .synopsis = "[--match DIGITS | --yes] [--device FINGERPRINT] NAME",
       .summary = "compare safety numbers with a contact",
       .description = "Both of you run it, and read the number to each other on a call or in "
                      "person. On a terminal it asks whether they match, and records the answer.",
       .operands = {operand::contact},
       .required_operands = 1,
       .options = {option::match, option::yes, option::device},
       .examples = {"pqwrap verify bob"}},
  };
}

std::vector<Command> contact_commands() {
  return {
      {.name = "contacts",
       .synopsis = "[--names] [NAME]",
       .summary = "list contacts, groups and keys that wait",
       .description = "Shows each contact's devices by the names on their cards, each group's "
                      "members, the time of the last message, and the keys that wait for accept.",
       .operands = {operand::contact},
       .options = {option::names},
       .examples = {"pqwrap contacts"}},
      {.name = "status",
       .synopsis = "[NAME]",
       .summary = "show your identity, and how each contact is protected",
       .description = "Shows each contact's devices, trust and policy, and how many copies the "
                      "Signal layer has sent wrapped, sent stock or withheld.",
       .operands = {operand::contact},
       .examples = {"pqwrap status bob"}},
      {.name = "accept",
       .synopsis = "[--as NAME] [--another-device] FINGERPRINT",
       .summary = "pin a stranger's key, or a contact's new one",
       .description = "First check the fingerprint with its owner, who sees it in status. A key "
                      "that claims to be a contact's needs no --as.",
       .operands = {operand::fingerprint},
       .required_operands = 1,
       .options = {option::as, option::another_device},
       .examples = {"pqwrap accept 3f2a9c1d8e7b6a50 --as carol"}},
      {.name = "policy",
       .synopsis = "[NAME | --default] [POLICY] [OPTIONS]",
       .summary = "show or set the Signal layer's policy",
       .description =
           "Under auto, Signal devices without pqwrap, your own phone among them, get a "
           "stock copy of each message. Under require they get only a notice. Anyone "
           "in a conversation can demand require there, unless you ignore them. A longer "
           "rekey interval saves bytes in all your sessions, but they heal later.",
       .operands = {operand::contact, operand::policy},
       .options = {option::by_default, option::ignore, option::heed, option::rekey_interval},
       .examples = {"pqwrap policy bob require", "pqwrap policy --default require",
                    "pqwrap policy 'book club' --ignore mallory"}},
      {.name = "rename",
       .synopsis = "NAME NEW",
       .summary = "change your name for a contact or group",
       .description = "Keys, trust and sessions stay as they are.",
       .operands = {operand::contact, operand::new_name},
       .required_operands = 2,
       .examples = {"pqwrap rename carol 'Carol Diaz'"}},
      {.name = "reset",
       .synopsis = "NAME",
       .summary = "delete the sessions with a contact",
       .description =
           "Your next message starts a new session. Unless they reset too, nothing of theirs "
           "opens until you have answered their first reply, so exchange empty messages.",
       .operands = {operand::contact},
       .required_operands = 1,
       .examples = {"pqwrap reset bob"}},
      {.name = "remove",
       .synopsis = "[--device FINGERPRINT] NAME",
       .summary = "forget a contact, or one of its devices",
       .description = "Its sessions and its verification go with it.",
       .operands = {operand::contact},
       .required_operands = 1,
       .options = {option::device},
       .examples = {"pqwrap remove bob"}},
  };
}

std::vector<Command> home_commands() {
  return {
      {.name = "link",
       .synopsis = "[--yes] [-a] [-o FILE] [IN]",
       .summary = "add another computer of your own",
       .description = "On the first computer it takes the new one's card, and writes a bundle. On "
                      "the new one it takes that bundle, and with it your contacts, their trust "
                      "and the policies. Both show a number to compare. Each contact trusts the "
                      "new computer after your next message from the first.",
       .operands = {operand::input},
       .options = {option::confirm, option::armor, option::output, option::force},
       .examples = {"pqwrap link -o laptop.bundle laptop.card", "pqwrap link laptop.bundle"}},
      {.name = "retire",
       .synopsis = "[--yes] FINGERPRINT",
       .summary = "revoke a computer of yours that is lost or replaced",
       .description = "Run it on a linked computer, or on a restored backup of the lost one. Each "
                      "contact stops writing to it once they have opened a confirmed message from "
                      "here; status shows who has not.",
       .operands = {operand::fingerprint},
       .required_operands = 1,
       .options = {option::confirm},
       .examples = {"pqwrap retire 3f2a9c1d8e7b6a50"}},
      {.name = "backup",
       .synopsis = "[-a] [-o FILE]",
       .summary = "save your identity and contacts, encrypted",
       .description = "A backup has a passphrase of its own. It holds trust and policy too, but no "
                      "sessions: they start again by themselves.",
       .options = {option::backup_passphrase_file, option::backup_passphrase_command, option::armor,
                   option::output, option::force},
       .examples = {"pqwrap backup -o alice.backup"}},
      {.name = "restore",
       .synopsis = "[--replace] [--no-passphrase] [IN]",
       .summary = "make a home from a backup",
       .description =
           "The new home gets its passphrase as in init. The old computer stops receiving, since "
           "two devices cannot share one identity. To use both, see link.",
       .operands = {operand::input},
       .options = {option::backup_passphrase_file, option::backup_passphrase_command,
                   option::no_passphrase, option::replace},
       .examples = {"pqwrap --home restored restore alice.backup"}},
      {.name = "passphrase",
       .synopsis = "[--no-passphrase]",
       .summary = "set, change or remove the home's passphrase",
       .description =
           "A passphrase comes from the terminal, or is the first line of a file or of a "
           "command's output. It is never an argument, which others could see.",
       .options = {option::new_passphrase_file, option::new_passphrase_command,
                   option::no_passphrase},
       .examples = {"pqwrap passphrase"}},
      {.name = "help",
       .synopsis = "[COMMAND]",
       .summary = "show a command's options and examples",
       .description = "The same as --help.",
       .operands = {operand::command},
       .examples = {"pqwrap help wrap"}},
  };
}

}  // namespace

std::span<const Command> commands() {
  static const std::vector<Command> all = [] {
    std::vector<Command> list;
    for (const auto group : {first_commands, message_commands, contact_commands, home_commands}) {
      std::ranges::move(group(), std::back_inserter(list));
    }
    return list;
  }();
  return all;
}

const Command* find_command(std::string_view name) {
  const auto found = std::ranges::find(commands(), name, &Command::name);
  return found == commands().end() ? nullptr : &*found;
}

std::span<const Parameter> common_options() {
  static constexpr std::array all = {
      option::home, option::passphrase_file, option::passphrase_command, option::json,
      option::help, option::version};
  return all;
}

std::string words_of(Offer offer) {
  if (offer == Offer::kem) return "ml-kem-768 ml-kem-1024 x-wing";
  if (offer == Offer::policy) return "auto require";
  if (offer != Offer::command) return {};
  std::vector<std::string> names;
  for (const Command& command : commands()) names.emplace_back(command.name);
  return joined(names, " ");
}

std::string label_of(const Parameter& parameter) {
  return concat(parameter.letter, parameter.letter.empty() ? "" : ", ", parameter.name,
                parameter.value.empty() ? "" : " ", parameter.value);
}

}  // namespace pqwrap::cli
