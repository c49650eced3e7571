#include "chat/pastes.hpp"

#include <cctype>

#include "pqwrap/armor.hpp"

namespace pqwrap::cli {
namespace {

// Room for the largest object in parts. Each paste has all of it read again.
constexpr std::size_t longest_held = 4 * max_split_size;

// Whether most of it stands in words that are as long as armor's shortest lines.
bool is_like_a_body(std::string_view text) {
  constexpr std::size_t shortest_line = 33;
  std::size_t in_lines = 0;
  for (std::size_t word = 0; const std::uint8_t byte : bytes_of(text)) {
    word = std::isalnum(byte) != 0 ? word + 1 : 0;
    if (word >= shortest_line) in_lines += word == shortest_line ? word : 1;
  }
  return in_lines > 4 * shortest_line && 2 * in_lines > text.size();
}

}  // namespace

bool Pastes::is_armor(std::string_view text) const {
  return !dearmor(text).empty() || (!held_.empty() && is_like_a_body(text));
}

Pastes::Found Pastes::add(std::string_view paste) {
  // What is pasted again is meant to be tried again.
  for (const Result<Bytes>& object : dearmor(paste)) {
    if (object) objects_.erase(*object);
  }
  held_.append(paste) += '\n';

  Found found;
  std::optional<Error> unfinished;
  std::multiset<std::string> reported = std::exchange(errors_, {});
  for (Result<Bytes>& object : dearmor_with(held_, Repeats::skip)) {
    if (object) {
      if (objects_.insert(*object).second) found.objects.push_back(*std::move(object));
      continue;
    }
    if (object.error().code == Errc::truncated) unfinished = object.error();
    errors_.insert(object.error().message);
    if (!reported.extract(object.error().message)) found.errors.push_back(object.error());
  }
  if (unfinished && found.objects.empty() && found.errors.empty()) found.errors = {*unfinished};
  if (!unfinished || held_.size() > longest_held) *this = {};
  return found;
}

}  // namespace pqwrap::cli
