#include "text.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>
#include <utility>

#include "pqwrap/bytes.hpp"

namespace pqwrap::cli {
namespace {

struct Character {
  std::string_view bytes;
  std::int32_t code = -1;  // Negative for a byte that is not UTF-8.
};

Character take_character(std::string_view& text) {
  Character character;
  const auto size = utf8proc_iterate(bytes_of(text).data(), std::ssize(text), &character.code);
  character.bytes = text.substr(0, size > 0 ? static_cast<std::size_t>(size) : 1);
  text.remove_prefix(character.bytes.size());
  return character;
}

bool steers(std::int32_t code) {
  const bool control = (code < 0x20 && code != '\t') || (code >= 0x7f && code <= 0x9f);
  const bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return control || reorders;
}

// Terminals differ on what takes no room, and on what takes two columns.
std::size_t greatest_width(const Character& character, std::size_t column) {
  constexpr std::size_t tab_stop = 8;
  if (character.code == '\t') return tab_stop - (column % tab_stop);
  constexpr std::int32_t first_east_asian = 0x2e80;
  if (character.code >= first_east_asian) return 2;
  return static_cast<std::size_t>(std::max(1, utf8proc_charwidth(character.code)));
}

std::vector<std::int32_t> small_letters(std::string_view text) {
  std::vector<std::int32_t> codes;
  while (!text.empty()) codes.push_back(utf8proc_tolower(take_character(text).code));
  return codes;
}

// Levenshtein's.
std::size_t distance(std::span<const std::int32_t> from, std::span<const std::int32_t> to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const std::int32_t code : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t column = 1; column < row.size(); ++column) {
      const std::size_t replaced = diagonal + (code == to[column - 1] ? 0 : 1);
      diagonal = row[column];
      row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
    }
  }
  return row.back();
}

// Stopping short is one slip, and so is mixing up the order.
std::size_t slips_between(std::span<const std::int32_t> typed,
                          std::span<const std::int32_t> meant) {
  const bool short_of = !typed.empty() && std::ranges::mismatch(typed, meant).in1 == typed.end();
  return short_of || std::ranges::is_permutation(typed, meant) ? 1 : distance(typed, meant);
}

}  // namespace

std::string joined(std::span<const std::string> parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

std::vector<std::string> wrapped_lines(std::string_view prose) {
  constexpr std::size_t width = 79;
  std::vector<std::string> lines;
  while (prose.size() > width) {
    lines.emplace_back(prose.substr(0, prose.rfind(' ', width)));
    prose.remove_prefix(lines.back().size() + 1);
  }
  lines.emplace_back(prose);
  return lines;
}

bool is_text(std::string_view bytes) {
  while (!bytes.empty()) {
    if (take_character(bytes).code <= 0) return false;
  }
  return true;
}

std::string printable(std::string_view line) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string shown;
  while (!line.empty()) {
    const Character character = take_character(line);
    if (!steers(character.code)) {
      shown += character.bytes;
      continue;
    }
    for (const std::uint8_t byte : bytes_of(character.bytes)) {
      shown += concat("\\x", digits[byte >> 4U], digits[byte & 0x0fU]);
    }
  }
  return shown;
}

std::string indented(std::string_view text, std::size_t columns, std::size_t taken) {
  constexpr std::string_view indent = "  ";
  std::string shown;
  for (; !text.empty(); taken = 0) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.ends_with('\r')) line.remove_suffix(1);
    shown += indent;
    const std::string spelled_out = printable(line);
    std::size_t column = taken + indent.size();
    for (std::string_view rest = spelled_out; !rest.empty();) {
      const Character character = take_character(rest);
      const std::size_t width = greatest_width(character, column);
      if (column + width > columns) {
        shown += concat("\n", indent);
        column = indent.size();
      }
      shown += character.bytes;
      column += greatest_width(character, column);
    }
    shown += '\n';
  }
  return shown;
}

std::wstring widened(std::string_view text) {
  std::wstring wide;
  while (!text.empty()) {
    const std::int32_t code = take_character(text).code;
    wide += code < 0 ? L'\ufffd' : static_cast<wchar_t>(code);
  }
  return wide;
}

std::string narrowed(std::wstring_view text) {
  std::string narrow;
  for (const wchar_t symbol : text) {
    std::array<std::uint8_t, 4> bytes{};
    const auto size = utf8proc_encode_char(static_cast<std::int32_t>(symbol), bytes.data());
    narrow += text_of(std::span(bytes).first(static_cast<std::size_t>(size)));
  }
  return narrow;
}

std::string shell_word(std::string_view word) {
  const auto plain = [](std::uint8_t byte) {
    return byte >= 0x80 || std::isalnum(byte) != 0 ||
           std::string_view("-_./:@+").contains(static_cast<char>(byte));
  };
  if (!word.empty() && std::ranges::all_of(bytes_of(word), plain)) return std::string(word);
  std::string quoted = "'";
  for (const char symbol : word) quoted += symbol == '\'' ? "'\\''" : std::string(1, symbol);
  return quoted + "'";
}

std::optional<std::string> closest(std::string_view typed,
                                   std::span<const std::string> candidates) {
  const auto wanted = small_letters(typed);
  std::optional<std::string> best;
  std::size_t least = wanted.size() > 2 ? 3 : 2;
  for (const std::string& candidate : candidates) {
    const std::size_t slips = slips_between(wanted, small_letters(candidate));
    if (slips < least) best = candidate;
    least = std::min(least, slips);
  }
  return best;
}

}  // namespace pqwrap::cli
