#pragma once

#include <array>
#include <functional>
#include <memory>

#include "arguments.hpp"
#include "io/console.hpp"
#include "io/file.hpp"

namespace pqwrap::cli {

// It is read straight into one buffer, which is wiped when it is destroyed.
class Passphrase {
 public:
  // The first line, without a byte-order mark. It must be UTF-8, and not empty.
  explicit Passphrase(const File& file);

  [[nodiscard]] std::string_view expose() const { return text_; }

 private:
  using Buffer = std::array<std::uint8_t, 4096>;
  struct Wipe {
    void operator()(Buffer* buffer) const;
  };

  std::unique_ptr<Buffer, Wipe> buffer_;
  std::string_view text_;
};

// Where one of the passphrases comes from: a file, else a command, else the terminal.
class PassphraseSource {
 public:
  [[nodiscard]] static PassphraseSource of_home(const Arguments& arguments);
  [[nodiscard]] static PassphraseSource of_change(const Arguments& arguments);
  [[nodiscard]] static PassphraseSource of_backup(const Arguments& arguments);

  // The one with which `use` succeeds. A person whose first is wrong gets further tries.
  Passphrase existing(const std::function<void(std::string_view)>& use) const;
  // A person types it twice.
  [[nodiscard]] Passphrase choose() const;
  // Nothing, with --no-passphrase.
  [[nodiscard]] std::optional<Passphrase> choose_or_decline() const;

 private:
  PassphraseSource(const Arguments& arguments, const Parameter& file, const Parameter& command,
                   std::string_view subject);

  [[nodiscard]] std::optional<Passphrase> given() const;
  [[nodiscard]] Passphrase choose(const std::string& hint) const;
  void warn_if_short(const Passphrase& passphrase) const;
  [[nodiscard]] File terminal(Errc code, const std::string& hint) const;

  std::optional<std::string> file_;
  std::optional<std::string> command_;
  std::string_view subject_;
  std::string whose_;  // For prompts, of which a pipeline may show several.
  std::string hint_;
  bool declined_;
  Console console_;
};

[[nodiscard]] inline std::optional<std::string_view> expose(
    const std::optional<Passphrase>& passphrase) {
  return passphrase.transform(&Passphrase::expose);
}

}  // namespace pqwrap::cli
