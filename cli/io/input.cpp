#include "io/input.hpp"

#include "io/process.hpp"
#include "io/terminal.hpp"
#include "text.hpp"

namespace pqwrap::cli {
namespace {

constexpr std::chrono::milliseconds progress_period{250};

std::string mebibytes(std::uint64_t bytes) { return std::to_string(bytes >> 20U); }

}  // namespace

Input::Input(const std::optional<std::string>& path, const Console& console,
             std::string_view pasted)
    : file_(File::open_input(path.value_or("-"))),
      console_(&console),
      pasted_(pasted),
      block_(std::make_unique_for_overwrite<std::array<std::uint8_t, block_size>>()) {
  if (!pasted.empty() || !S_ISDIR(file_.status().st_mode)) return;
  throw Failure(Errc::io, concat("cannot read ", file_.name(), ": is a directory"),
                concat("pack it on the way: tar -cf - ", path ? shell_word(*path) : "FOLDER",
                       " | pqwrap wrap -r NAME -o FILE"));
}

Input::~Input() { show_passing_line(""); }

ByteView Input::read() {
  if (ended_) return {};
  const bool first = position_ == 0;
  if (first && file_.is_terminal()) return read_terminal();

  std::size_t size = 0;
  while (!ended_ && size < (first ? block_size : 1)) {
    const std::size_t count = file_.read(std::span(*block_).subspan(size));
    ended_ = count == 0;
    size += count;
  }
  position_ += size;
  if (first && !ended_) file_.widen_pipe();
  if (first) next_progress_ = Clock::now() + progress_period;
  show_progress();
  return std::span(*block_).first(size);
}

std::string Input::read_all(std::size_t limit) {
  std::string text;
  for (ByteView block = read(); !block.empty(); block = read()) {
    text += text_of(block);
    if (text.size() > limit) {
      throw Failure(Errc::too_large, concat(file_.name(), " is too long to be ", pasted_));
    }
  }
  return text;
}

ByteView Input::read_terminal() {
  ended_ = true;
  typed_ = pasted_.empty() ? read_typed(file_, *console_) : read_pasted(file_, *console_, pasted_);
  return typed_;
}

void Input::show_progress() {
  if (ended_) show_passing_line("");
  if (ended_ || !console_->attended() || Clock::now() < next_progress_) return;
  next_progress_ = Clock::now() + progress_period;
  const auto total = static_cast<std::uint64_t>(file_.status().st_size);
  show_passing_line(total < position_
                        ? concat(mebibytes(position_), " MiB")
                        : concat(mebibytes(position_), " of ", mebibytes(total), " MiB (",
                                 std::to_string(100 * position_ / total), "%)"));
}

}  // namespace pqwrap::cli
