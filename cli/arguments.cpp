// The only file that includes CLI11.
#include "arguments.hpp"

#include <CLI/CLI.hpp>
#include <charconv>

#include "failure.hpp"
#include "text.hpp"

namespace pqwrap::cli {
namespace {

constexpr std::string_view see_help = "see the commands with: pqwrap --help";

void declare(CLI::App& app, const Parameter& option) {
  std::string names = concat(option.letter, option.letter.empty() ? "" : ",", option.name);
  CLI::Option* declared = option.value.empty()
                              ? app.add_flag(std::move(names))->disable_flag_override()
                              : app.add_option(std::move(names))->type_name(concat(option.value));
  declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

bool looks_like_option(std::string_view word) { return word.size() > 1 && word.front() == '-'; }

// What users of other tools try first.
std::optional<std::string> synonym_of(std::string_view name) {
  if (name == "encrypt" || name == "send") return "wrap";
  if (name == "decrypt" || name == "unwrap" || name == "unseal") return "open";
  if (name == "keygen") return "init";
  if (name == "list") return "contacts";
  return std::nullopt;
}

}  // namespace

const Command& command_named(const std::string& name) {
  if (const Command* command = find_command(name)) return *command;
  std::vector<std::string> names;
  for (const Command& command : commands()) names.emplace_back(command.name);
  const auto meant = synonym_of(name).or_else([&] { return closest(name, names); });
  throw Failure(Errc::invalid_argument, concat("there is no command ", shell_word(name)),
                meant ? concat("did you mean ", *meant, "?") : concat(see_help));
}

Arguments::Arguments(std::vector<std::string> words) {
  words = parse(std::move(words));
  if (!words.empty()) {
    if (looks_like_option(words.front())) reject_unknown(words.front());
    command_ = &command_named(words.front());
    take_operands(parse({words.begin() + 1, words.end()}));
  }
  if (has(option::help) || has(option::version)) return;
  if (command_ == nullptr) reject("a command is missing");
  for (const Parameter& operand :
       std::span(command_->operands).first(command_->required_operands)) {
    if (!has(operand)) reject(concat(operand.name, " is missing"));
  }
  forbid_together(option::passphrase_file, option::passphrase_command);
}

std::vector<std::string> Arguments::parse(std::vector<std::string> words) {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  if (command_ == nullptr) app.prefix_command();
  for (const Parameter& option : options()) declare(app, option);
  std::ranges::reverse(words);
  try {
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    const std::string_view cause = error.what();
    reject(cause.ends_with(" missing") ? concat(cause.substr(0, cause.find(':')), " needs a value")
                                       : concat(cause));
  }
  for (const Parameter& option : options()) {
    std::vector<std::string>& given = values_[option.name];
    std::ranges::copy(app.get_option(concat(option.name))->results(), std::back_inserter(given));
    if (given.size() > 1 && !option.value.empty() && !option.repeats) {
      reject(concat(option.name, " is given twice"));
    }
  }
  return app.remaining();
}

void Arguments::take_operands(std::span<const std::string> words) {
  bool options_ended = false;
  auto operand = command_->operands.begin();
  for (const std::string& word : words) {
    if (word == "--" && !std::exchange(options_ended, true)) continue;
    if (looks_like_option(word) && !options_ended) reject_unknown(word);
    if (operand == command_->operands.end()) reject("there are too many arguments");
    values_[operand->name].push_back(word);
    if (!operand->repeats) ++operand;
  }
}

void Arguments::reject_unknown(const std::string& word) const {
  // What follows '=' may be a passphrase.
  const std::string name = word.substr(0, word.find('='));
  std::string problem = concat("there is no option ", shell_word(name),
                               command_ == nullptr ? " before the command" : " here");
  std::vector<std::string> names;
  for (const Parameter& option : options()) names.emplace_back(option.name);
  const auto meant = closest(name, names);
  if (!meant) reject(std::move(problem));
  throw Failure(Errc::invalid_argument, std::move(problem), concat("did you mean ", *meant, "?"));
}

std::vector<Parameter> Arguments::options() const {
  std::vector<Parameter> all = command_ != nullptr ? command_->options : std::vector<Parameter>();
  std::ranges::copy(common_options(), std::back_inserter(all));
  return all;
}

bool Arguments::has(const Parameter& parameter) const { return !values(parameter).empty(); }

std::span<const std::string> Arguments::values(const Parameter& parameter) const {
  const auto found = values_.find(parameter.name);
  return found == values_.end() ? std::span<const std::string>() : found->second;
}

std::optional<std::string> Arguments::value(const Parameter& parameter) const {
  return has(parameter) ? std::optional(values(parameter).front()) : std::nullopt;
}

std::optional<std::uint32_t> Arguments::number(const Parameter& parameter) const {
  if (!has(parameter)) return std::nullopt;
  const std::string& text = required(parameter);
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) {
    reject(concat(parameter.name, " takes a whole number, not ", shell_word(text)));
  }
  return number;
}

const std::string& Arguments::required(const Parameter& parameter) const {
  if (!has(parameter)) reject(concat(parameter.name, " is missing"));
  return values(parameter).front();
}

void Arguments::forbid_together(const Parameter& one, const Parameter& other) const {
  if (has(one) && has(other)) reject(concat(one.name, " and ", other.name, " exclude each other"));
}

void Arguments::reject(std::string problem) const {
  throw Failure(Errc::invalid_argument, std::move(problem),
                command_ == nullptr
                    ? concat(see_help)
                    : concat("usage: pqwrap ", command_->name, " ", command_->synopsis));
}

}  // namespace pqwrap::cli
