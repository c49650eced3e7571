// This is list Viterbi decoding under a CRC. A reading makes one choice for each word, and costs
// the sum of its choices, in bits of surprise. A wrong choice shifts the groups of digits, and two
// in three shifted groups start with a digit that no group can. So few readings are possible at
// all, and the costs need only be roughly right.
#include "wire/armor_repair.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <map>

#include "wire/armor_digits.hpp"

namespace pqwrap::wire {
namespace {

using Cost = std::int32_t;
constexpr Cost impossible = std::numeric_limits<Cost>::max() / 2;
// Foreign text comes in stretches, and each new one is a surprise.
constexpr Cost new_stretch_cost = 4;
// Most stretches end at punctuation.
constexpr Cost split_word_cost = 14;
// Few foreign words look random. This must outweigh the stretch that dropping a word can save.
constexpr Cost random_word_cost = 7;

// The most foreign digits that may cling to an end of a word, as "u000a" or a name does.
constexpr std::size_t longest_prefix = 8;
constexpr std::size_t longest_suffix = 12;
// A word is compared with so many others that follow the same character.
constexpr std::size_t sample_size = 16;

// One way to read a word: all of it, none of it, or all but one end.
struct Choice {
  std::string_view kept;
  Cost cost = 0;
  // Bit N is set if groups that start at digit N of `kept` include one that starts wrongly: before
  // the last of them, or as the last.
  std::uint16_t wrong_early = 0;
  std::uint16_t wrong_last = 0;
  bool drops_start = false;
  bool drops_end = false;
};

// All that the rest of a reading depends on.
struct ReadingState {
  static constexpr std::size_t count = armor_group_digits * 2 * 2;

  [[nodiscard]] static ReadingState at(std::size_t index) {
    return {.to_group = index / 4, .in_check = (index & 2U) != 0, .dropping = (index & 1U) != 0};
  }
  [[nodiscard]] std::size_t index() const {
    return (to_group * 4) + (in_check ? 2 : 0) + (dropping ? 1 : 0);
  }

  std::size_t to_group = 0;  // The digits that are left before the next group.
  // A short last group shifts the check, so one wrong start is allowed if no group follows it.
  bool in_check = false;
  bool dropping = true;
};

std::optional<ReadingState> after(const ReadingState& state, const Choice& choice) {
  const std::size_t size = choice.kept.size();
  const unsigned first_group = 1U << state.to_group;
  if ((choice.wrong_early & first_group) != 0 || (state.in_check && size > state.to_group)) {
    return std::nullopt;
  }
  return ReadingState{
      .to_group =
          (state.to_group + armor_group_digits - (size % armor_group_digits)) % armor_group_digits,
      .in_check = state.in_check || (choice.wrong_last & first_group) != 0,
      .dropping = choice.drops_end};
}

constexpr bool is_figure(char digit) { return digit <= '9'; }

// The bits by which `digits` are likelier as prose than as armor.
Cost prose_evidence(std::string_view digits) {
  if (!reads_as_prose(digits)) return 0;
  const auto size = static_cast<Cost>(digits.size());
  return is_figure(digits.front()) ? size * 5 / 2 : (size * 5 / 4) - 1;
}

// Armor does not repeat itself, so a start that a word shares with others is foreign.
class Repetition {
 public:
  Repetition(const Word& word, std::span<const Word* const> sample) {
    for (const Word* other : sample) {
      if (other == &word) continue;
      const auto* const end = std::ranges::mismatch(word.digits, other->digits).in1;
      shared_.at(compared_++) = static_cast<std::size_t>(end - word.digits.begin());
    }
  }

  // The bits by which its first `size` digits are likelier as a repeat than as armor. Only words
  // that part from it right there count.
  [[nodiscard]] Cost evidence(std::size_t size) const {
    constexpr std::size_t bits_per_digit = 6;
    const auto sharing =
        static_cast<std::size_t>(std::ranges::count(std::span(shared_).first(compared_), size));
    // A few words share a few digits by chance.
    if (sharing == 0 || size == 1 || (size < 4 && 4 * sharing < compared_)) return 0;
    return static_cast<Cost>(bits_per_digit * std::min(size, longest_prefix)) -
           (std::bit_width(compared_ / sharing) - 1);
  }

 private:
  std::array<std::size_t, sample_size> shared_{};
  std::size_t compared_ = 0;
};

Choice keeping(std::string_view word, std::size_t start, std::size_t end, Cost cost) {
  Choice choice{.kept = word.substr(start, end - start),
                .cost = cost,
                .drops_start = start > 0,
                .drops_end = end < word.size() || start == end};
  for (std::size_t at = 0; at < choice.kept.size(); ++at) {
    if (can_start_group(choice.kept[at])) continue;
    const bool last = at + armor_group_digits >= choice.kept.size();
    (last ? choice.wrong_last : choice.wrong_early) |=
        static_cast<std::uint16_t>(1U << (at % armor_group_digits));
  }
  return choice;
}

std::vector<Choice> choices_for(std::string_view word, const Repetition& repetition) {
  const std::size_t size = word.size();
  const Cost foreign = std::max(prose_evidence(word), repetition.evidence(size));
  // Each group that starts rightly is a bit and a half of evidence for armor.
  const Cost armor =
      static_cast<Cost>(size / 7) + (foreign > 0 || reads_as_prose(word) ? 0 : random_word_cost);
  std::vector<Choice> choices = {keeping(word, 0, size, 0),
                                 keeping(word, size, size, armor - foreign)};
  for (std::size_t prefix = 1; prefix < size && prefix <= longest_prefix; ++prefix) {
    const Cost repeated = repetition.evidence(prefix);
    const Cost alone = split_word_cost - prose_evidence(word.substr(0, prefix));
    choices.push_back(keeping(word, prefix, size, repeated > 0 ? -repeated : alone));
  }
  for (std::size_t suffix = 1; suffix < size && suffix <= longest_suffix; ++suffix) {
    const std::string_view end = word.substr(size - suffix);
    if (!reads_as_prose(end)) continue;
    const Cost cost = new_stretch_cost + split_word_cost - prose_evidence(end);
    choices.push_back(keeping(word, 0, size - suffix, cost));
  }
  return choices;
}

// The choices for each word.
using Choices = std::vector<std::vector<Choice>>;

Choices choices_for(std::span<const Word> words) {
  std::map<char, std::vector<const Word*>> samples;
  for (const Word& word : words) {
    std::vector<const Word*>& sample = samples[word.separator];
    if (sample.size() < sample_size) sample.push_back(&word);
  }
  Choices choices;
  choices.reserve(words.size());
  for (const Word& word : words) {
    choices.push_back(choices_for(word.digits, Repetition(word, samples[word.separator])));
  }
  return choices;
}

// The possible readings of a body, cheapest first.
class Readings {
 public:
  explicit Readings(Choices choices) : choices_(std::move(choices)), least_(choices_.size() + 1) {
    for (std::size_t word = choices_.size(); word-- > 0;) {
      for (std::size_t index = 0; index < ReadingState::count; ++index) {
        const ReadingState state = ReadingState::at(index);
        least_[word][index] = least_through(word, state, cheapest(word, state));
      }
    }
    if (least_.front()[ReadingState().index()] < impossible) waiting_.emplace(0, Departures());
  }

  [[nodiscard]] bool empty() const { return waiting_.empty(); }

  // Every reading that departs from this one at a later word than its own departures waits its
  // turn.
  std::string next() {
    const auto reading = waiting_.extract(waiting_.begin());
    const Departures& departures = reading.mapped();
    auto departure = departures.begin();
    std::string digits;
    ReadingState state;
    for (std::size_t word = 0; word < choices_.size(); ++word) {
      const Choice* choice = &cheapest(word, state);
      if (departure == departures.end()) {
        for (const Choice& other : choices_[word]) {
          const Cost least = least_through(word, state, other);
          if (&other == choice || least == impossible) continue;
          enqueue(reading.key() + least - least_[word][state.index()], departures, {word, &other});
        }
      } else if (departure->first == word) {
        choice = (departure++)->second;
      }
      digits += choice->kept;
      state = after(state, *choice).value();
    }
    return digits;
  }

 private:
  // A reading is given by the words at which it does not take the cheapest way on.
  using Departure = std::pair<std::size_t, const Choice*>;
  using Departures = std::vector<Departure>;

  // The least that the rest can cost, if it starts with this choice.
  [[nodiscard]] Cost least_through(std::size_t word, const ReadingState& state,
                                   const Choice& choice) const {
    const std::optional<ReadingState> next = after(state, choice);
    const Cost rest = next ? least_[word + 1][next->index()] : impossible;
    if (rest == impossible) return impossible;
    return rest + choice.cost + (choice.drops_start && !state.dropping ? new_stretch_cost : 0);
  }

  [[nodiscard]] const Choice& cheapest(std::size_t word, const ReadingState& state) const {
    const Choice* best = &choices_[word].front();
    Cost least = impossible;
    for (const Choice& choice : choices_[word]) {
      const Cost cost = least_through(word, state, choice);
      if (cost < least) best = &choice;
      least = std::min(least, cost);
    }
    return *best;
  }

  void enqueue(Cost cost, const Departures& earlier, const Departure& departure) {
    if (waiting_.size() == limits::repair_readings) {
      if (cost >= waiting_.rbegin()->first) return;
      waiting_.erase(std::prev(waiting_.end()));
    }
    waiting_.emplace(cost, earlier)->second.push_back(departure);
  }

  Choices choices_;
  // For each word and state, the least that a reading of the rest can cost.
  std::vector<std::array<Cost, ReadingState::count>> least_;
  // By what they cost more than the cheapest.
  std::multimap<Cost, Departures> waiting_;
};

}  // namespace

bool reads_as_prose(std::string_view digits) {
  if (digits.empty()) return false;
  if (is_figure(digits.front())) return std::ranges::all_of(digits, is_figure);
  return std::ranges::all_of(digits, is_capital) ||
         std::ranges::all_of(digits.substr(1), [](char digit) { return digit >= 'a'; });
}

std::optional<std::string> BodyRepairer::repair(std::span<const Word> words) {
  std::size_t size = 0;
  for (const Word& word : words) size += word.digits.size();
  steps_left_ =
      std::min(steps_left_ + (size * limits::repair_steps_per_digit), limits::repair_reserve);

  Choices choices = choices_for(words);
  std::size_t choice_count = 0;
  for (const std::vector<Choice>& of_word : choices) choice_count += of_word.size();
  if (!spend(choice_count * ReadingState::count)) return std::nullopt;

  Readings readings(std::move(choices));
  for (std::size_t tried = 0; tried < limits::repair_readings && !readings.empty(); ++tried) {
    if (!spend(size + (2 * choice_count))) break;
    std::string digits = readings.next();
    if (DigitDecoder().finish(digits, {})) return digits;
  }
  return std::nullopt;
}

bool BodyRepairer::spend(std::size_t steps) {
  if (steps > steps_left_) return false;
  steps_left_ -= steps;
  return true;
}

}  // namespace pqwrap::wire
