// Finds armor in text. Only ASCII letters and figures count, in the markers too, so whatever is
// done to spaces, lines and punctuation changes nothing.
#include <array>
#include <optional>
#include <ranges>

#include "pqwrap/armor.hpp"
#include "wire/armor_digits.hpp"
#include "wire/armor_limits.hpp"
#include "wire/armor_parts.hpp"
#include "wire/armor_queue.hpp"
#include "wire/armor_repair.hpp"
#include "wire/narrower.hpp"
#include "wire/writer.hpp"

namespace pqwrap {
namespace {

using wire::armor_group_digits;
using wire::armor_line_digits;
using wire::BodyEnds;
using Pieces = std::vector<Result<Dearmorer::Piece>>;

constexpr std::size_t shortest_line = armor_line_digits / 2;

struct Marker {
  std::string_view letters;
  bool begins;
  std::string_view subject;
};

constexpr std::string_view part_subject = "a part";
constexpr std::array<Marker, 8> markers = {{
    {.letters = "BEGINPQWRAPMESSAGE", .begins = true, .subject = "the message"},
    {.letters = "BEGINPQWRAPBACKUP", .begins = true, .subject = "the backup"},
    {.letters = "BEGINPQWRAPCARD", .begins = true, .subject = "the card"},
    {.letters = "BEGINPQWRAPPART", .begins = true, .subject = part_subject},
    {.letters = "ENDPQWRAPMESSAGE", .begins = false, .subject = "the message"},
    {.letters = "ENDPQWRAPBACKUP", .begins = false, .subject = "the backup"},
    {.letters = "ENDPQWRAPCARD", .begins = false, .subject = "the card"},
    {.letters = "ENDPQWRAPPART", .begins = false, .subject = part_subject},
}};
constexpr std::size_t shortest_marker = markers.back().letters.size();

// Foreign digits fall into markers too, as "nbsp" does. So few stretches of so few digits leave
// less than one chance in 10^16 that a line of a body is taken for a marker.
constexpr std::size_t marker_gaps = 3;
constexpr std::size_t marker_gap_size = 32;
// What may yet turn out to be a short last group, the check and a marker.
constexpr std::size_t undecided_digits =
    (2 * armor_group_digits) + markers.front().letters.size() + (marker_gaps * marker_gap_size);

// Where the marker's letters start, if `digits` end with them and few foreign ones between.
std::optional<std::size_t> start_of(const Marker& marker, std::string_view digits) {
  if (!digits.ends_with(marker.letters.back())) return std::nullopt;
  std::size_t gaps = 0;
  for (const char letter : std::views::reverse(marker.letters)) {
    const std::size_t reach = std::min(digits.size(), marker_gap_size + 1);
    const std::size_t found = digits.substr(digits.size() - reach).rfind(letter);
    if (found == std::string_view::npos) return std::nullopt;
    if (found + 1 < reach && ++gaps > marker_gaps) return std::nullopt;
    digits.remove_suffix(reach - found);
  }
  return digits.size();
}

// The size of what is left of "2 OF 4" at the start of a part. A body starts with a small letter.
std::size_t numbering_size(std::string_view digits) {
  return std::min(digits.find_first_not_of("0123456789OF"), digits.size());
}

Error cut_off(std::string_view subject, std::string_view end) {
  return {Errc::truncated,
          std::string(subject) + " is cut off: its " + std::string(end) + " is missing",
          "copy all of it, from the BEGIN line to the END line; if the messenger cuts long text, "
          "ask for it as a file, or in parts with --split"};
}

}  // namespace

class Dearmorer::State {
 public:
  explicit State(Repeats repeats) : queue_(repeats) {}

  Pieces update(std::string_view text) {
    for (const char symbol : narrower_.narrow(text)) {
      // JSON and logs write a line break as \n.
      const bool escaped = std::exchange(after_backslash_, symbol == '\\') &&
                           (symbol == 'n' || symbol == 'r' || symbol == 't');
      if (wire::is_armor_digit(symbol) && !escaped) {
        take_digit(symbol);
      } else if (symbol != '\0') {
        end_word();
        separator_ = symbol;
      }
    }
    return queue_.take();
  }

  Pieces finish() {
    end_word();
    if (inside()) report_broken(cut_off(subject_, "end"));
    restart({});
    add_joined(parts_.finish());
    queue_.finish();
    return queue_.take();
  }

 private:
  struct WordStart {
    std::size_t at;  // In digits_.
    char separator;
  };

  [[nodiscard]] bool inside() const { return !subject_.empty(); }

  void take_digit(char digit) {
    if (word_size_++ == 0 && inside() && word_starts_.size() <= limits::repair_words) {
      word_starts_.push_back({.at = digits_.size(), .separator = separator_});
    }
    digits_ += digit;
    capitals_ = (capitals_ + 1) * static_cast<std::size_t>(wire::is_capital(digit));
    if (capitals_ >= shortest_marker) look_for_marker();
    if (digits_.size() >= limits::held_digits) release_digits();
  }

  void end_word() {
    if (word_size_ > 0 && capitals_ > 0 && !streaming_) look_for_broken_marker();
    const std::size_t size = std::exchange(word_size_, 0);
    if (size >= shortest_line && inside() && !streaming_) {
      lines_.append(digits_, digits_.size() - size);
    }
  }

  void look_for_marker() {
    for (const Marker& marker : markers) {
      if (!digits_.ends_with(marker.letters)) continue;
      take_marker(marker, digits_.size() - marker.letters.size());
      return;
    }
  }

  void look_for_broken_marker() {
    for (const Marker& marker : markers) {
      // Outside a body that would be a sentence, such as "SEND ME THE PQWRAP CARD".
      if (!marker.begins && !inside()) continue;
      const std::optional<std::size_t> start = start_of(marker, digits_);
      if (!start) continue;
      take_marker(marker, *start);
      return;
    }
  }

  void take_marker(const Marker& marker, std::size_t start) {
    digits_.resize(start);
    if (inside() && marker.begins) report_broken(cut_off(subject_, "end"));
    if (inside() && !marker.begins) end_body();
    if (!inside() && !marker.begins) {
      queue_.add_broken(cut_off(marker.subject, "start"), {.check = BodyEnds::of(digits_).check});
    }
    restart(marker.begins ? marker.subject : "");
  }

  void release_digits() {
    const std::size_t groups = (digits_.size() - undecided_digits) / armor_group_digits;
    const auto settled = std::string_view(digits_).substr(0, groups * armor_group_digits);
    if (inside()) {
      if (!std::exchange(streaming_, true)) queue_.begin_long(BodyEnds::of(settled).start.value());
      queue_.add_long(Piece{.bytes = decoder_.update(settled), .last = false});
    }
    digits_.erase(0, settled.size());
  }

  void end_body() {
    const std::string subject(subject_);
    if (streaming_) {
      const auto as_last = [](Bytes bytes) {
        return Piece{.bytes = std::move(bytes), .last = true};
      };
      queue_.add_long(decoder_.finish(digits_, subject).transform(as_last),
                      BodyEnds::of(digits_).check.value());
      return;
    }
    // Prose, as in "copy from BEGIN PQWRAP CARD to END PQWRAP CARD".
    if (body().size() <= armor_group_digits) return;

    Result<Bytes> object = decoder_.finish(body(), subject);
    if (object) {
      report_whole(*std::move(object), body());
    } else if (const std::optional<std::string> repaired = repair()) {
      report_whole(wire::DigitDecoder().finish(*repaired, subject).value(), *repaired);
    } else {
      report_broken(std::move(object).error(), BodyEnds::of(body()).check);
    }
  }

  std::optional<std::string> repair() {
    // The commonest case needs no search, however many words it has: whole lines with a chat
    // between.
    if (wire::DigitDecoder().finish(lines_, {})) return lines_;
    if (word_starts_.size() > limits::repair_words) return std::nullopt;
    return repairer_.repair(words());
  }

  void report_whole(Bytes bytes, std::string_view digits) {
    if (subject_ == part_subject) {
      queue_.add_part(BodyEnds::of(digits));
      add_joined(parts_.add(bytes));
    } else {
      queue_.add_object(std::move(bytes), BodyEnds::of(digits));
    }
  }

  void add_joined(std::vector<Result<Bytes>> objects) {
    for (Result<Bytes>& object : objects) {
      if (object) {
        const BodyEnds ends = BodyEnds::of(wire::body_of(*object));
        queue_.add_object(*std::move(object), ends);
      } else {
        queue_.add_broken(std::move(object).error(), {});
      }
    }
  }

  void report_broken(Error error, std::optional<std::string> check = {}) {
    if (streaming_) {
      queue_.add_long(std::unexpected(std::move(error)));
    } else {
      queue_.add_broken(std::move(error), {.start = broken_start(), .check = std::move(check)});
    }
  }

  // The armor that a broken body starts with. A reply's preview shows little of it, and prose
  // follows. So little could be the start of any body, and does not speak for much text after it.
  [[nodiscard]] std::string broken_start() const {
    constexpr std::size_t longest_preview = 256;
    std::string start;
    for (const wire::Word& word : words()) {
      if (start.size() >= armor_line_digits || wire::reads_as_prose(word.digits)) break;
      start += word.digits;
    }
    if (start.size() < shortest_line && body().size() > longest_preview) start = body();
    return start.substr(0, armor_line_digits);
  }

  // Of a body that is held whole.
  [[nodiscard]] std::string_view body() const {
    return std::string_view(digits_).substr(subject_ == part_subject ? numbering_size(digits_) : 0);
  }

  [[nodiscard]] std::vector<wire::Word> words() const {
    const std::size_t first = digits_.size() - body().size();
    std::vector<wire::Word> words;
    std::size_t end = digits_.size();
    for (const WordStart& word : std::views::reverse(word_starts_)) {
      const std::size_t start = std::max(word.at, first);
      if (start >= end) continue;
      words.push_back({std::string_view(digits_).substr(start, end - start), word.separator});
      end = start;
    }
    std::ranges::reverse(words);
    return words;
  }

  void restart(std::string_view subject) {
    subject_ = subject;
    digits_.clear();
    lines_.clear();
    word_starts_.clear();
    decoder_ = {};
    word_size_ = 0;
    capitals_ = 0;
    streaming_ = false;
  }

  wire::Narrower narrower_;
  bool after_backslash_ = false;
  char separator_ = ' ';      // The last character that was no digit.
  std::string_view subject_;  // Empty between objects.
  std::string digits_;        // Since the last marker, less those released.
  std::string lines_;         // Those of them that stood in words as long as a line.
  std::vector<WordStart> word_starts_;
  std::size_t word_size_ = 0;
  std::size_t capitals_ = 0;  // How many of the last digits are capitals.
  wire::DigitDecoder decoder_;
  bool streaming_ = false;  // Some of this object has been released.
  wire::BodyRepairer repairer_;
  wire::PartJoiner parts_;
  wire::PieceQueue queue_;
};

Dearmorer::Dearmorer() : Dearmorer(Repeats::keep) {}
Dearmorer::Dearmorer(Repeats repeats) : state_(std::make_unique<State>(repeats)) {}
Dearmorer::Dearmorer(Dearmorer&&) noexcept = default;
Dearmorer& Dearmorer::operator=(Dearmorer&&) noexcept = default;
Dearmorer::~Dearmorer() = default;

Pieces Dearmorer::update(std::string_view text) { return state_->update(text); }
Pieces Dearmorer::finish() { return state_->finish(); }

std::vector<Result<Bytes>> dearmor(std::string_view text) {
  return dearmor_with(text, Repeats::keep);
}

std::vector<Result<Bytes>> dearmor_with(std::string_view text, Repeats repeats) {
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
  Dearmorer dearmorer(repeats);
  gather(dearmorer.update(text));
  gather(dearmorer.finish());
  return objects;
}

}  // namespace pqwrap
