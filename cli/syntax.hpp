// The commands and their options, as data. The parser, --help, the man page and the completions are
// all made from it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pqwrap::cli {

// What a shell can offer for a value.
enum class Offer { nothing, file, folder, contact, kem, policy, command };

// An option if its name starts with "--", and else an operand.
struct Parameter {
  std::string_view name;
  std::string_view letter;  // The short form, as in "-o".
  std::string_view value;   // What the help calls an option's value. Empty for a flag.
  std::string_view help;
  Offer offer = Offer::nothing;
  bool repeats = false;
};

struct Command {
  std::string_view name;
  std::string_view synopsis;  // What follows the name.
  std::string_view summary;
  std::string_view description;
  std::vector<Parameter> operands;
  std::size_t required_operands = 0;
  std::vector<Parameter> options;
  std::vector<std::string_view> examples;
};

[[nodiscard]] std::span<const Command> commands();
// Null if there is none.
[[nodiscard]] const Command* find_command(std::string_view name);
// Those that every command takes, before or after its name.
[[nodiscard]] std::span<const Parameter> common_options();
// The fixed words that a value may be, apart by spaces. Empty if there are none.
[[nodiscard]] std::string words_of(Offer offer);
// As in "-o, --output FILE".
[[nodiscard]] std::string label_of(const Parameter& parameter);

inline constexpr std::string_view purpose = "post-quantum encryption of messages and files";
inline constexpr std::string_view exit_statuses =
    "0 done, 1 data rejected, 2 usage, 3 I/O or store, 4 trust or policy, 5 already opened.";

// clang-format off
namespace option {
inline constexpr Parameter
    home{"--home", "", "DIR", "where the keys and contacts are kept", Offer::folder},
    passphrase_file{"--passphrase-file", "", "FILE", "read the home's passphrase from FILE", Offer::file},
    passphrase_command{"--passphrase-command", "", "COMMAND", "read it from COMMAND's output"},
    json{"--json", "", "", "write reports and errors as JSON"},
    help{"--help", "-h", "", "show help and examples"},
    version{"--version", "", "", "show the version"},

    output{"--output", "-o", "FILE", "write to FILE, not to standard output", Offer::file},
    force{"--force", "", "", "replace FILE if it exists"},
    armor{"--armor", "-a", "", "write text, for pasting"},
    split{"--split", "", "CHARACTERS", "write text in parts of at most this length"},
    recipient{"--recipient", "-r", "NAME", "a contact to send to; may be repeated", Offer::contact, true},
    card{"--card", "-R", "CARD", "a card's file to seal for; may be repeated", Offer::file, true},
    from{"--from", "", "NAME", "insist on this contact, confirmed", Offer::contact},
    verified{"--verified", "", "", "insist on a verified sender"},
    only_verified{"--verified", "", "", "insist that every device it is for is verified"},
    keep{"--keep", "", "", "keep the key, so that the message opens again"},

    clipboard_command{"--clipboard-command", "", "COMMAND", "copy by writing to COMMAND's input"},
    lock_after{"--lock-after", "", "SECONDS", "lock when idle for this long, not 900"},

    name{"--name", "", "NAME", "what others see on your card; it cannot change"},
    kem{"--kem", "", "KEM", "ml-kem-768 (the default), ml-kem-1024 or x-wing", Offer::kem},
    days{"--days", "", "DAYS", "make it last at least this long, not 30 days"},
    no_passphrase{"--no-passphrase", "", "", "keep the keys without a passphrase"},
    new_passphrase_file{"--new-passphrase-file", "", "FILE", "read the new one from FILE", Offer::file},
    new_passphrase_command{"--new-passphrase-command", "", "COMMAND", "read it from COMMAND's output"},
    backup_passphrase_file{"--backup-passphrase-file", "", "FILE", "read the backup's passphrase from FILE", Offer::file},
    backup_passphrase_command{"--backup-passphrase-command", "", "COMMAND", "read it from COMMAND's output"},
    replace{"--replace", "", "", "take the place of an existing home"},

    another_device{"--another-device", "", "", "it is a further device, and replaces none"},
    replace_devices{"--replace", "", "", "it takes the place of the contact's other devices"},
    as{"--as", "", "NAME", "the contact, new or known, that it belongs to", Offer::contact},
    device{"--device", "", "FINGERPRINT", "only this device of the contact's"},
    names{"--names", "", "", "list the names alone, one a line"},
    match{"--match", "", "DIGITS", "record it if DIGITS are the whole safety number"},
    yes{"--yes", "", "", "record it without asking: you have compared it"},
    confirm{"--yes", "", "", "go on without asking"},
    by_default{"--default", "", "", "for conversations without a policy of their own"},
    ignore{"--ignore", "", "WHO", "set aside WHO's demands for require there", Offer::contact},
    heed{"--heed", "", "WHO", "follow them again", Offer::contact},
    rekey_interval{"--rekey-interval", "", "MESSAGES", "rekey after so many messages; 0 heals fastest"};
}  // namespace option

namespace operand {
inline constexpr Parameter
    input{"IN", "", "", "a file; without it, or with -, standard input", Offer::file},
    card{"CARD", "", "", "the card's file or text; without it, standard input", Offer::file},
    contact{"NAME", "", "", "your name for the contact", Offer::contact},
    contacts{"NAME", "", "", "your name for a contact, known or new", Offer::contact, true},
    new_name{"NEW", "", "", "the new name"},
    fingerprint{"FINGERPRINT", "", "", "the device's, or its first 16 digits"},
    policy{"POLICY", "", "", "auto or require", Offer::policy},
    command{"COMMAND", "", "", "the command to explain", Offer::command};
}  // namespace operand
// clang-format on

}  // namespace pqwrap::cli
