#include "io/passphrase.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "io/console.hpp"
#include "io/process.hpp"
#include "io/shell.hpp"
#include "io/terminal.hpp"
#include "text.hpp"

namespace pqwrap::cli {
namespace {

constexpr int most_tries = 3;

// A password manager may print further lines, which would kill it if nobody read them.
void await_success(pid_t child, File output) {
  constexpr std::size_t most_bytes = std::size_t{64} * 1024;
  std::array<std::uint8_t, 1> byte{};
  for (std::size_t count = 0; count < most_bytes && output.read(byte) == 1;) ++count;
  ::explicit_bzero(byte.data(), byte.size());
  output = File();
  if (!succeeds(child)) {
    throw Failure(Errc::io, "the passphrase command failed", "run it by itself to see why");
  }
}

Passphrase from_command(const std::string& command) {
  Pipe pipe;
  const pid_t child = start_source(command, std::exchange(pipe.writing, File()));
  File output = std::move(pipe.reading);
  std::optional<Passphrase> passphrase;
  try {
    passphrase.emplace(output);
  } catch (const Failure&) {
    await_success(child, std::move(output));
    throw;
  }
  await_success(child, std::move(output));
  return *std::move(passphrase);
}

Passphrase from_terminal(const File& terminal, std::string_view prompt, const std::string& hint) {
  const File turn = take_terminal();
  const TerminalMode silent(terminal.descriptor(), ECHO);
  terminal.write(bytes_of(concat(prompt, ": ")));
  try {
    Passphrase passphrase(terminal);
    terminal.write(bytes_of("\n"));
    return passphrase;
  } catch (const Failure& failure) {
    terminal.write(bytes_of("\n"));
    throw Failure(failure.error().code, failure.error().message, hint);
  }
}

}  // namespace

void Passphrase::Wipe::operator()(Buffer* buffer) const {
  ::explicit_bzero(buffer->data(), buffer->size());
  delete buffer;
}

Passphrase::Passphrase(const File& file) : buffer_(new Buffer()) {
  const auto refuse = [&](std::string_view problem, std::string hint) {
    return Failure(Errc::invalid_argument, concat("the passphrase from ", file.name(), problem),
                   std::move(hint));
  };
  // Byte by byte, which leaves what follows the line to its next reader.
  std::size_t size = 0;
  while (file.read(std::span(*buffer_).subspan(size, 1)) == 1 && buffer_->at(size) != '\n') {
    if (++size == buffer_->size()) throw refuse(" is too long", "it must be the first line");
  }
  text_ = text_of(std::span(*buffer_).first(size));
  if (text_.starts_with("\xef\xbb\xbf")) text_.remove_prefix(3);
  if (text_.ends_with('\r')) text_.remove_suffix(1);
  if (text_.empty()) {
    throw refuse(" is empty", file.descriptor() == STDIN_FILENO
                                  ? "give one line for each passphrase"
                                  : "put it on the first line");
  }
  if (!is_text(text_)) throw refuse(" is not UTF-8 text", "save it as UTF-8");
}

PassphraseSource::PassphraseSource(const Arguments& arguments, const Parameter& file,
                                   const Parameter& command, std::string_view subject)
    : file_(arguments.value(file)),
      command_(arguments.value(command)),
      subject_(subject),
      hint_(concat("give ", file.name, " or ", command.name)),
      declined_(arguments.has(option::no_passphrase)),
      console_(arguments.has(option::json)) {
  arguments.forbid_together(file, command);
}

PassphraseSource PassphraseSource::of_home(const Arguments& arguments) {
  PassphraseSource source(arguments, option::passphrase_file, option::passphrase_command,
                          "passphrase");
  const std::string command = environment("PQWRAP_PASSPHRASE_COMMAND");
  if (const auto home = arguments.value(option::home)) {
    source.whose_ = concat(" for ", printable(shell_word(*home)));
  }
  if (!source.command_ && !command.empty()) source.command_ = command;
  return source;
}

PassphraseSource PassphraseSource::of_change(const Arguments& arguments) {
  return {arguments, option::new_passphrase_file, option::new_passphrase_command, "new passphrase"};
}

PassphraseSource PassphraseSource::of_backup(const Arguments& arguments) {
  return {arguments, option::backup_passphrase_file, option::backup_passphrase_command,
          "backup passphrase"};
}

Passphrase PassphraseSource::existing(const std::function<void(std::string_view)>& use) const {
  if (auto passphrase = given()) {
    use(passphrase->expose());
    return *std::move(passphrase);
  }
  const File person = terminal(Errc::passphrase_required, hint_);
  for (int tries = 1;; ++tries) {
    std::optional<Passphrase> typed;
    try {
      typed = from_terminal(person, concat("Enter the ", subject_, whose_), "try again");
      use(typed->expose());
      return *std::move(typed);
    } catch (const Failure& failure) {
      const Errc code = failure.error().code;
      if (code != (typed ? Errc::wrong_passphrase : Errc::invalid_argument)) throw;
      if (typed && typed->expose().contains("BEGIN PQWRAP")) {
        throw Failure(code, failure.error().message,
                      "give the passphrase first, and paste when you are asked to");
      }
      if (tries == most_tries) throw;
    }
    discard_unread_paste();
    person.write(bytes_of("That is not it. "));
  }
}

Passphrase PassphraseSource::choose() const { return choose(hint_); }

std::optional<Passphrase> PassphraseSource::choose_or_decline() const {
  if (declined_) return std::nullopt;
  return choose(concat(hint_, ", or do without one with ", option::no_passphrase.name));
}

Passphrase PassphraseSource::choose(const std::string& hint) const {
  if (auto passphrase = given()) {
    warn_if_short(*passphrase);
    return *std::move(passphrase);
  }
  const File person = terminal(Errc::invalid_argument, hint);
  for (int tries = 1;; ++tries) {
    Passphrase passphrase = from_terminal(person, concat("Choose a ", subject_, whose_), hint);
    warn_if_short(passphrase);
    if (from_terminal(person, "Type it again", "try again").expose() == passphrase.expose())
      return passphrase;
    if (tries == most_tries)
      throw Failure(Errc::invalid_argument, "the two passphrases differ", "try again");
    person.write(bytes_of("The two differ. "));
  }
}

std::optional<Passphrase> PassphraseSource::given() const {
  if (!file_) return command_.transform(from_command);
  const File file = File::open_input(*file_);
  // It would show what is typed.
  if (file.is_terminal() && *file_ == "-") return std::nullopt;
  return Passphrase(file);
}

void PassphraseSource::warn_if_short(const Passphrase& passphrase) const {
  constexpr std::ptrdiff_t fewest_characters = 8;
  const auto starts_character = [](std::uint8_t byte) { return (byte & 0xc0U) != 0x80; };
  if (std::ranges::count_if(bytes_of(passphrase.expose()), starts_character) >= fewest_characters)
    return;
  console_.tip("a passphrase this short is soon guessed; several random words are safer");
}

File PassphraseSource::terminal(Errc code, const std::string& hint) const {
  File terminal(::open("/dev/tty", O_RDWR | O_CLOEXEC), "the terminal");
  if (terminal.is_open()) return terminal;
  throw Failure(code, concat("a ", subject_, " is needed, and there is no terminal to ask on"),
                hint);
}

}  // namespace pqwrap::cli
