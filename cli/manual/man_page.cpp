#include "manual/manual.hpp"
#include "text.hpp"

namespace pqwrap::cli {
namespace {

constexpr std::string_view introduction = R"(.SH SYNOPSIS
.B pqwrap
.RI [ OPTIONS ] " COMMAND " [ ARGUMENTS ]
.SH DESCRIPTION
.B pqwrap
encrypts messages and files with ML\-KEM and AES\-256\-GCM,
as text to paste into any messenger or as a file to attach.
Two people each run
.BR init ,
send each other their
.BR card ,
.B add
the other's, and
.B verify
their safety number.
Then one runs
.B wrap
and the other
.BR open .
.PP
Standard output holds only the result.
A file named with \-o is private, and appears whole or not at all.
Text given to
.B open
or
.B add
may be quoted, rewrapped or surrounded by a chat.
.PP
It does not hide who talks to whom, or stop malware on the device.
It has had no outside audit.
)";

constexpr std::string_view reference = R"(.SH TRUST
.B open
names the sender with one of these words.
.TP
.B anonymous
The message is sealed. Anyone may have made it.
.TP
.B unknown
The key is no contact's. It waits for
.BR accept .
.TP
.B unconfirmed
A first message that names a contact, which anyone can forge.
The answer to your reply confirms the session.
.TP
.B pinned
The sender holds the key of the card that you added.
.TP
.B verified
Pinned, and you have compared the safety number.
.TP
.B changed
A key beside or in place of a contact's. It waits for
.BR accept .
.SH ENVIRONMENT
.TP
.B PQWRAP_HOME
The home, unless \-\-home names one.
Without either it is $XDG_DATA_HOME/pqwrap, or else \(ti/.local/share/pqwrap.
.TP
.B PQWRAP_PASSPHRASE_COMMAND
Stands in for \-\-passphrase\-command.
.TP
.B PQWRAP_CLIPBOARD_COMMAND
Stands in for \-\-clipboard\-command.
.TP
.B NO_COLOR
Turns colour off.
)";

// One line of text that roff prints as it is.
std::string roff(std::string_view text) {
  std::string line = "\\&";
  for (const char symbol : text) {
    line += symbol == '-' ? "\\-" : symbol == '\'' ? "\\(aq" : std::string(1, symbol);
  }
  return line + "\n";
}

std::string list_of(std::span<const Parameter> parameters) {
  std::string text;
  for (const Parameter& parameter : parameters) {
    text += concat(".TP\n.B ", roff(label_of(parameter)), roff(parameter.help));
  }
  return text;
}

std::string section_of(const Command& command) {
  std::string text = concat(".SS ", roff(concat(command.name, ": ", command.summary)), ".B ",
                            roff(concat("pqwrap ", command.name, " ", command.synopsis)), ".PP\n",
                            roff(command.description), list_of(command.operands),
                            list_of(command.options), ".PP\n.EX\n");
  for (const std::string_view example : command.examples) text += roff(concat("$ ", example));
  return text + ".EE\n";
}

}  // namespace

std::string man_page() {
  std::string text = concat(
      ".TH PQWRAP 1 \"\" \"pqwrap " PQWRAP_VERSION "\"\n.nh\n.ad l\n.SH NAME\npqwrap \\- ", purpose,
      "\n", introduction, ".SH OPTIONS\n", list_of(common_options()), ".SH COMMANDS\n");
  for (const Command& command : commands()) text += section_of(command);
  return concat(text, reference, ".SH EXIT STATUS\n", roff(exit_statuses));
}

}  // namespace pqwrap::cli
