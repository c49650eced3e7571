#include "wire/name.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "base/limits.hpp"

namespace pqwrap::wire {
namespace {

struct CodePoints {
  utf8proc_int32_t first;
  utf8proc_int32_t last;
};

// The joiners U+200C and U+200D stay, since Persian, Indic scripts and emoji need them.
constexpr std::array<CodePoints, 9> forbidden{{
    {0x0000, 0x001F},  // Controls.
    {0x007F, 0x009F},  // More controls.
    {0x061C, 0x061C},  // A direction mark.
    {0x200B, 0x200B},  // The zero-width space.
    {0x200E, 0x200F},  // Direction marks.
    {0x2028, 0x202E},  // Line breaks and direction overrides.
    {0x2060, 0x206F},  // Invisible operators and direction isolates.
    {0xFEFF, 0xFEFF},  // The byte-order mark.
    {0xFFF9, 0xFFFB},  // Annotations.
}};

std::unexpected<Error> bad_name() {
  return fail(Errc::invalid_argument, "that cannot be a name",
              "use at most " + std::to_string(limits::name_size) +
                  " bytes of UTF-8, without control characters");
}

// Every message looks a name up, and ASCII has nothing to normalise but its case.
std::string normalise_ascii(std::string name, unsigned options) {
  if ((options & UTF8PROC_CASEFOLD) == 0) return name;
  for (char& letter : name) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return name;
}

Result<std::string> normalise(std::string_view name, unsigned options) {
  // Decomposed text may be three times as long as the name that it stands for.
  if (name.size() > 4 * limits::name_size) return bad_name();
  const std::size_t start = name.find_first_not_of(' ');
  if (start == std::string_view::npos) return std::string();
  name = name.substr(start, name.find_last_not_of(' ') + 1 - start);

  if (std::ranges::all_of(bytes_of(name), [](std::uint8_t byte) { return byte < 0x80; })) {
    return normalise_ascii(std::string(name), options);
  }

  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(bytes_of(name).data(), std::ssize(name), &mapped,
                   static_cast<utf8proc_option_t>(options | UTF8PROC_STABLE | UTF8PROC_COMPOSE));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, std::free);
  if (size < 0) return bad_name();
  return std::string(text_of({mapped, static_cast<std::size_t>(size)}));
}

}  // namespace

bool is_valid_name(std::string_view name) {
  if (name.size() > limits::name_size) return false;
  for (ByteView rest = bytes_of(name); !rest.empty();) {
    utf8proc_int32_t point = 0;
    const utf8proc_ssize_t size = utf8proc_iterate(rest.data(), std::ssize(rest), &point);
    const auto holds = [&](CodePoints range) {
      return range.first <= point && point <= range.last;
    };
    if (size <= 0 || std::ranges::any_of(forbidden, holds)) return false;
    rest = rest.subspan(static_cast<std::size_t>(size));
  }
  return true;
}

Result<std::string> tidy_name(std::string_view name) {
  std::string tidy = TRY(normalise(name, 0));
  if (!is_valid_name(tidy)) return bad_name();
  return tidy;
}

Result<std::string> fold_name(std::string_view name) {
  // Folding can turn a mark into a letter, so marks must be put in order first.
  return normalise(TRY(normalise(name, 0)), UTF8PROC_CASEFOLD | UTF8PROC_COMPAT);
}

}  // namespace pqwrap::wire
