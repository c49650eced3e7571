#include "io/keyboard.hpp"

#include <poll.h>

#include <array>

namespace pqwrap::cli {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view paste_start = "\x1b[200~";
constexpr std::string_view paste_end = "\x1b[201~";

// The bytes of one key, or of a paste, follow each other faster than a key repeats.
constexpr auto burst_gap = 10ms;
// A long paste arrives in pieces.
constexpr auto pause_after_paste = 100ms;
// A slow connection may stall in the middle of a paste.
constexpr auto longest_stall = 2s;

std::string with_line_feeds(std::string_view text) {
  std::string lines;
  for (char before = 0; const char symbol : text) {
    if (symbol != '\n' || before != '\r') lines += symbol == '\r' ? '\n' : symbol;
    before = symbol;
  }
  return lines;
}

bool ends_inside_armor(std::string_view text) {
  const std::size_t begin = text.rfind("BEGIN PQWRAP");
  return begin != std::string_view::npos && !text.substr(begin).contains("END PQWRAP");
}

}  // namespace

std::optional<Keyboard::Burst> Keyboard::next(std::optional<std::chrono::seconds> patience) {
  // The time is checked after the wait, or the key that wakes the computer would count.
  for (bool ready = !unread_.empty(); !ready;) {
    ready = has_input(1s);
    if (patience && Clock::now() - last_input_ >= *patience) return std::nullopt;
  }
  while (receive(burst_gap)) continue;
  if (unread_.empty()) return Burst{.text = {control_d}};
  return unread_.starts_with(paste_start) ? take_bracketed() : take_unbracketed();
}

void Keyboard::discard() {
  while (receive(pause_after_paste)) continue;
  unread_.clear();
}

bool Keyboard::has_input(std::chrono::milliseconds within) const {
  pollfd waited{.fd = terminal_->descriptor(), .events = POLLIN};
  return ::poll(&waited, 1, static_cast<int>(within.count())) > 0;
}

bool Keyboard::receive(std::chrono::milliseconds within) {
  if (!has_input(within)) return false;
  std::array<std::uint8_t, 4096> block{};
  const std::size_t size = terminal_->read(block);
  unread_ += text_of(std::span(block).first(size));
  last_input_ = Clock::now();
  return size > 0;
}

Keyboard::Burst Keyboard::take_bracketed() {
  while (!unread_.contains(paste_end) && receive(longest_stall)) continue;
  const std::size_t end = std::min(unread_.find(paste_end), unread_.size());
  const std::string_view pasted =
      std::string_view(unread_).substr(0, end).substr(paste_start.size());
  Burst burst{.text = with_line_feeds(pasted), .pasted = true};
  unread_.erase(0, end + paste_end.size());
  return burst;
}

Keyboard::Burst Keyboard::take_unbracketed() {
  while (ends_inside_armor(unread_) && receive(longest_stall)) {
    while (receive(burst_gap)) continue;
  }
  const std::size_t end = unread_.find(paste_start);
  Burst burst{.text = with_line_feeds(std::string_view(unread_).substr(0, end))};
  unread_.erase(0, end);
  return burst;
}

}  // namespace pqwrap::cli
