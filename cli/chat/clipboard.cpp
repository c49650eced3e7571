#include "chat/clipboard.hpp"

#include <algorithm>

#include "io/console.hpp"
#include "io/shell.hpp"

namespace pqwrap::cli {

Clipboard::Clipboard(const Arguments& arguments) {
  const std::string chosen =
      arguments.value(option::clipboard_command).value_or(environment("PQWRAP_CLIPBOARD_COMMAND"));
  if (!chosen.empty()) commands_ = {chosen};
  if (!chosen.empty() || arguments.has(option::clipboard_command)) return;
  if (!environment("WAYLAND_DISPLAY").empty()) commands_ = {"wl-copy"};
  if (!environment("DISPLAY").empty()) {
    commands_.insert(commands_.end(), {"xclip -selection clipboard", "xsel --clipboard --input"});
  }
}

bool Clipboard::copy(std::string_view text) const {
  return std::ranges::any_of(commands_, [&](const std::string& command) {
    Pipe pipe;
    const pid_t child = start_sink(command, std::exchange(pipe.reading, File()));
    const bool written = try_write(pipe.writing.descriptor(), bytes_of(text));
    pipe.writing = File();
    return succeeds(child) && written;
  });
}

}  // namespace pqwrap::cli
