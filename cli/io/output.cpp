#include "io/output.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "text.hpp"

namespace pqwrap::cli {
namespace {

bool is_input(const struct stat& file, const Arguments& arguments) {
  if (!S_ISREG(file.st_mode)) return false;
  if (same_file(File(STDIN_FILENO, "standard input").status(), file)) return true;
  for (const Parameter& source :
       {operand::input, option::card, option::passphrase_file, option::backup_passphrase_file}) {
    for (const std::string& path : arguments.values(source)) {
      if (same_file(status_of(path), file)) return true;
    }
  }
  return false;
}

}  // namespace

Output::Output(const Arguments& arguments)
    : path_(arguments.value(option::output).value_or("-")), replace_(arguments.has(option::force)) {
  if (path_.empty()) arguments.reject("the output's name is empty");
  File standard(STDOUT_FILENO, "standard output");
  const auto existing = path_ == "-" ? standard.status() : status_of(path_);
  if (existing && is_input(*existing, arguments)) {
    throw Failure(Errc::invalid_argument, "the output would overwrite an input",
                  "write to another file");
  }
  if (same_file(existing, standard.status())) {
    stream_ = std::move(standard);
  } else if (existing && !S_ISREG(existing->st_mode)) {
    stream_ = File::open(path_, O_WRONLY);
  }
  terminal_ = stream_.is_terminal();
}

void Output::prepare() {
  if (!stream_.is_open() && !file_) file_.emplace(path_, replace_);
}

void Output::write(ByteView bytes) {
  constexpr std::size_t usual_pipe_size = std::size_t{64} * 1024;
  if (bytes.empty()) return;
  prepare();
  if (file_) {
    file_->write(bytes);
    return;
  }
  if (terminal_) show_passing_line("");
  if (bytes.size() > usual_pipe_size && !std::exchange(widened_, true)) stream_.widen_pipe();
  stream_.write(bytes);
}

void Output::finish() {
  prepare();
  if (file_) file_->settle();
}

bool Output::make_durable() {
  using namespace std::chrono_literals;
  finish();
  if (!stream_.is_open()) return true;
  stream_.sync();
  const mode_t mode = stream_.status().st_mode;
  if (!S_ISFIFO(mode) && !S_ISSOCK(mode)) return true;
  // A reader may be waiting for us to end, so we cannot wait for it for ever.
  reader_is_idle_ = !stream_.await_reader(reader_is_idle_ ? 0s : 2s);
  return !reader_is_idle_;
}

void Output::discard() {
  if (file_) file_->discard();
}

}  // namespace pqwrap::cli
