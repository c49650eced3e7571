#include "help.hpp"

#include "text.hpp"

namespace pqwrap::cli {
namespace {

constexpr std::string_view first_steps = R"(First steps:
  pqwrap init --name Alice    once
  pqwrap chat bob             leads through cards, greeting and verification

Or a step at a time:
  pqwrap card                 send this to Bob
  pqwrap add bob              paste Bob's card
  pqwrap verify bob           compare the number on a call
  pqwrap wrap -r bob          type a message, and send Bob the result
  pqwrap open                 paste his answer
)";

std::string paragraph(std::string_view text) { return joined(wrapped_lines(text), "\n") + "\n"; }

std::string row(std::string_view label, std::size_t column, std::string_view help) {
  std::string start = concat("  ", label);
  if (start.size() + 2 > column) return concat(start, "\n", std::string(column, ' '), help, "\n");
  start.resize(column, ' ');
  return concat(start, help, "\n");
}

std::string rows(std::span<const Parameter> parameters) {
  constexpr std::size_t column = 26;
  std::string text;
  for (const Parameter& parameter : parameters) {
    text += row(label_of(parameter), column, parameter.help);
  }
  return text;
}

std::string overview() {
  constexpr std::size_t column = 14;
  std::string text =
      concat("pqwrap: ", purpose, "\n\nUsage: pqwrap [OPTIONS] COMMAND\n\nCommands:\n");
  for (const Command& command : commands()) text += row(command.name, column, command.summary);
  return concat(text, "\nOptions:\n", rows(common_options()), "\n", first_steps, "\n",
                paragraph(concat("Exit status: ", exit_statuses)));
}

}  // namespace

std::string help_for(const Command* command) {
  if (command == nullptr) return overview();
  std::string text = concat("pqwrap ", command->name, ": ", command->summary, "\n\nUsage: pqwrap ",
                            command->name, " ", command->synopsis, "\n\n",
                            paragraph(command->description), "\n", rows(command->operands),
                            rows(command->options), "\nCommon options:\n", rows(common_options()),
                            command->examples.size() == 1 ? "\nExample:\n" : "\nExamples:\n");
  for (const std::string_view example : command->examples) text += concat("  ", example, "\n");
  return text;
}

}  // namespace pqwrap::cli
