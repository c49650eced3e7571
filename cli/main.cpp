#include <algorithm>

#include "commands/commands.hpp"
#include "failure.hpp"
#include "help.hpp"
#include "io/process.hpp"
#include "io/terminal.hpp"
#include "pqwrap/message.hpp"
#include "text.hpp"

namespace pqwrap::cli {
namespace {

int help(const Arguments& arguments, const Console& /*console*/) {
  const auto name = arguments.value(operand::command);
  print(help_for(name ? &command_named(*name) : nullptr));
  return 0;
}

int dispatch(const Arguments& arguments) {
  if (arguments.has(option::help) || arguments.has(option::version)) {
    print(arguments.has(option::help) ? help_for(arguments.command())
                                      : concat("pqwrap ", version(), "\n"));
    return 0;
  }
  const std::map<std::string_view, run::Function*> functions = {
      {"accept", run::accept}, {"add", run::add},         {"backup", run::backup},
      {"card", run::card},     {"chat", run::chat},       {"contacts", run::contacts},
      {"help", help},          {"init", run::init},       {"inspect", run::inspect},
      {"link", run::link},     {"open", run::open},       {"passphrase", run::passphrase},
      {"policy", run::policy}, {"remove", run::remove},   {"rename", run::rename},
      {"reset", run::reset},   {"restore", run::restore}, {"retire", run::retire},
      {"seal", run::seal},     {"status", run::status},   {"verify", run::verify},
      {"wrap", run::wrap}};
  return functions.at(arguments.command()->name)(arguments, Console(arguments.has(option::json)));
}

int run_words(const std::vector<std::string>& words) {
  Error error;
  try {
    prepare_process();
    return dispatch(Arguments(words));
  } catch (const Failure& failure) {
    error = failure.error();
  } catch (const std::exception& exception) {
    error = {.code = Errc::internal, .message = exception.what()};
  }
  discard_unread_paste();
  // The words, since it may be their parsing that failed.
  Console(std::ranges::contains(words, option::json.name)).error(error);
  return exit_status(error.code);
}

}  // namespace
}  // namespace pqwrap::cli

int main(int count, char** words) {
  return pqwrap::cli::run_words({words + std::min(count, 1), words + count});
}
