// Finds armor in text. Only ASCII letters and figures count, in the markers too, so whatever is
// done to spaces, lines and punctuation changes nothing.
#include <array>
#include <optional>

#include "base/limits.hpp"
#include "pqwrap/armor.hpp"
#include "wire/armor_digits.hpp"
#include "wire/narrower.hpp"
#include "wire/writer.hpp"

namespace pqwrap {
namespace {

using wire::armor_group_digits;
using Pieces = std::vector<Result<Dearmorer::Piece>>;

// A body up to this long is held whole, and can be read a second time without a chat's words.
constexpr std::size_t held_digits = 1024 * 1024;
static_assert(held_digits > 2 * limits::one_shot_message);
// An error is larger than the text that causes it, and nobody reads more of them than this.
constexpr std::size_t reported_failures = 256;
constexpr std::size_t shortest_line = wire::armor_line_digits / 2;

struct Marker {
  std::string_view letters;
  bool begins;
  std::string_view subject;
};

constexpr std::array<Marker, 6> markers = {{
    {.letters = "BEGINPQWRAPMESSAGE", .begins = true, .subject = "the message"},
    {.letters = "BEGINPQWRAPBACKUP", .begins = true, .subject = "the backup"},
    {.letters = "BEGINPQWRAPCARD", .begins = true, .subject = "the card"},
    {.letters = "ENDPQWRAPMESSAGE", .begins = false, .subject = "the message"},
    {.letters = "ENDPQWRAPBACKUP", .begins = false, .subject = "the backup"},
    {.letters = "ENDPQWRAPCARD", .begins = false, .subject = "the card"},
}};
constexpr std::size_t longest_marker = markers.front().letters.size();
constexpr std::size_t shortest_marker = markers.back().letters.size();
// What may yet turn out to be a short last group, the check and a marker.
constexpr std::size_t undecided_digits = (2 * armor_group_digits) + longest_marker;

}  // namespace

class Dearmorer::State {
 public:
  Pieces update(std::string_view text) {
    for (const char symbol : narrower_.narrow(text)) {
      // JSON and logs write a line break as \n.
      const bool escaped = std::exchange(after_backslash_, symbol == '\\') &&
                           (symbol == 'n' || symbol == 'r' || symbol == 't');
      if (wire::is_armor_digit(symbol) && !escaped) {
        take_digit(symbol);
      } else if (symbol != '\0') {
        end_word();
      }
    }
    return std::exchange(pieces_, {});
  }

  Pieces finish() {
    if (inside()) report_cut(subject_, "end");
    restart({});
    return std::exchange(pieces_, {});
  }

 private:
  [[nodiscard]] bool inside() const { return !subject_.empty(); }

  void take_digit(char digit) {
    digits_ += digit;
    ++word_size_;
    capitals_ = (capitals_ + 1) * static_cast<std::size_t>(wire::is_capital(digit));
    if (capitals_ >= shortest_marker) look_for_marker();
    if (digits_.size() >= held_digits) release_digits();
  }

  void end_word() {
    const std::size_t size = std::exchange(word_size_, 0);
    if (size >= shortest_line && inside() && !streaming_) {
      lines_.append(digits_, digits_.size() - size);
    }
  }

  void look_for_marker() {
    for (const Marker& marker : markers) {
      if (!digits_.ends_with(marker.letters)) continue;
      digits_.resize(digits_.size() - marker.letters.size());
      if (inside() && marker.begins) report_cut(subject_, "end");
      if (inside() && !marker.begins) end_body();
      if (!inside() && !marker.begins) report_cut(marker.subject, "start");
      restart(marker.begins ? marker.subject : "");
      return;
    }
  }

  void release_digits() {
    const std::size_t groups = (digits_.size() - undecided_digits) / armor_group_digits;
    const auto settled = std::string_view(digits_).substr(0, groups * armor_group_digits);
    if (inside()) pieces_.emplace_back(Piece{.bytes = decoder_.update(settled), .last = false});
    streaming_ = inside();
    digits_.erase(0, settled.size());
  }

  void end_body() {
    // Prose, as in "copy from BEGIN PQWRAP CARD to END PQWRAP CARD".
    if (digits_.size() <= armor_group_digits) return;

    const std::string subject(subject_);
    Result<Bytes> object = decoder_.finish(digits_, subject);
    if (!object && !streaming_) {
      // A messenger that splits long text puts names and times between the lines.
      if (auto again = wire::DigitDecoder().finish(lines_, subject)) object = std::move(again);
    }
    if (object) {
      pieces_.emplace_back(Piece{.bytes = std::move(*object), .last = true});
    } else {
      report(std::unexpected(std::move(object).error()));
    }
  }

  void report_cut(std::string_view subject, std::string_view part) {
    report(fail(Errc::truncated,
                std::string(subject) + " is cut off: its " + std::string(part) + " is missing",
                "copy all of it, from the BEGIN line to the END line; if the messenger cuts long "
                "text, ask for it as a file"));
  }

  void report(std::unexpected<Error> failure) {
    if (++failures_ <= reported_failures || streaming_) pieces_.emplace_back(std::move(failure));
  }

  void restart(std::string_view subject) {
    subject_ = subject;
    digits_.clear();
    lines_.clear();
    decoder_ = {};
    word_size_ = 0;
    capitals_ = 0;
    streaming_ = false;
  }

  wire::Narrower narrower_;
  bool after_backslash_ = false;
  std::string_view subject_;  // Empty between objects.
  std::string digits_;        // Since the last marker, less those released.
  std::string lines_;         // Those of them that stood in words as long as a line.
  std::size_t word_size_ = 0;
  std::size_t capitals_ = 0;  // How many of the last digits are capitals.
  wire::DigitDecoder decoder_;
  bool streaming_ = false;  // Part of this object has been released.
  std::size_t failures_ = 0;
  Pieces pieces_;
};

Dearmorer::Dearmorer() : state_(std::make_unique<State>()) {}
Dearmorer::Dearmorer(Dearmorer&&) noexcept = default;
Dearmorer& Dearmorer::operator=(Dearmorer&&) noexcept = default;
Dearmorer::~Dearmorer() = default;

Pieces Dearmorer::update(std::string_view text) { return state_->update(text); }
Pieces Dearmorer::finish() { return state_->finish(); }

std::vector<Result<Bytes>> dearmor(std::string_view text) {
  std::vector<Result<Bytes>> objects;
  Bytes object;
  const auto gather = [&](Pieces pieces) {
    for (auto& piece : pieces) {
      if (piece) {
        wire::Writer(object).bytes(piece->bytes);
        if (piece->last) objects.emplace_back(std::exchange(object, {}));
      } else {
        object.clear();
        objects.emplace_back(std::unexpected(std::move(piece).error()));
      }
    }
  };
  Dearmorer dearmorer;
  gather(dearmorer.update(text));
  gather(dearmorer.finish());
  return objects;
}

}  // namespace pqwrap
