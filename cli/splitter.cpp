#include "splitter.hpp"

#include "failure.hpp"
#include "pqwrap/armor.hpp"
#include "text.hpp"

namespace pqwrap::cli {

Splitter::Splitter(const Arguments& arguments) : characters_(arguments.number(option::split)) {
  if (characters_ && *characters_ < smallest_part_size) {
    arguments.reject(concat(option::split.name, " takes ", std::to_string(smallest_part_size),
                            " characters or more"));
  }
}

std::vector<std::string> Splitter::split(ByteView object) const {
  if (characters_) return must(armor_in_parts(object, *characters_));
  return {must(armor(object))};
}

std::string as_one_text(std::span<const std::string> parts) { return joined(parts, "\n"); }

}  // namespace pqwrap::cli
