#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "syntax.hpp"

namespace pqwrap::cli {

// A command line that fits the syntax.
class Arguments {
 public:
  // `words` follow the program's name.
  explicit Arguments(std::vector<std::string> words);

  // Null only with --help or --version.
  [[nodiscard]] const Command* command() const { return command_; }

  [[nodiscard]] bool has(const Parameter& parameter) const;
  [[nodiscard]] std::span<const std::string> values(const Parameter& parameter) const;
  [[nodiscard]] std::optional<std::string> value(const Parameter& parameter) const;
  [[nodiscard]] std::optional<std::uint32_t> number(const Parameter& parameter) const;
  [[nodiscard]] const std::string& required(const Parameter& parameter) const;

  void forbid_together(const Parameter& one, const Parameter& other) const;
  // Fails with `problem`, and the command's synopsis as the hint.
  [[noreturn]] void reject(std::string problem) const;

 private:
  // Returns the words that it does not know. With no command, that is all from the first of them.
  std::vector<std::string> parse(std::vector<std::string> words);
  void take_operands(std::span<const std::string> words);
  [[noreturn]] void reject_unknown(const std::string& word) const;
  [[nodiscard]] std::vector<Parameter> options() const;

  const Command* command_ = nullptr;
  std::map<std::string_view, std::vector<std::string>> values_;
};

// Fails with a suggestion if there is none of that name.
[[nodiscard]] const Command& command_named(const std::string& name);

}  // namespace pqwrap::cli
