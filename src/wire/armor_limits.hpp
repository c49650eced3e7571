// What a pasted text can make the armor's reader hold or do. docs/formats.md lists them for users.
#pragma once

#include "base/limits.hpp"
#include "pqwrap/armor.hpp"

namespace pqwrap::limits {

// A body up to this long is held whole, and so can be repaired.
inline constexpr std::size_t held_digits = 1024 * 1024;
static_assert(held_digits > 2 * one_shot_message);
// An error is larger than the text that causes it, and nobody reads more of them than this.
inline constexpr std::size_t armor_errors = 256;

// Words in a body that is searched for foreign digits: 2,000 lines with a name and time on each.
inline constexpr std::size_t repair_words = 16384;
// Readings tried of one body. Each has one chance in 2^32 at most of passing the check wrongly.
inline constexpr std::size_t repair_readings = 256;
// Each broken body earns steps enough for a plain case, and hard ones draw on the text's reserve.
inline constexpr std::size_t repair_steps_per_digit = 32;
inline constexpr std::size_t repair_reserve = std::size_t{1} << 25U;

// Nobody pastes more parts or bytes than this, and a reader must hold them all.
inline constexpr std::size_t parts = 999;
inline constexpr std::size_t split_object = max_split_size;
// Objects whose parts may be mixed up in one text, and those whose parts are known as repeats.
inline constexpr std::size_t unfinished_objects = 64;
inline constexpr std::size_t finished_objects = 1024;

// Bytes that wait for missing parts, and as many again that wait behind a broken copy.
inline constexpr std::size_t held_armor = 4 * split_object;
inline constexpr std::size_t waiting_pieces = 256;
// Bodies whose repeats are known. Then the reader starts afresh.
inline constexpr std::size_t remembered_bodies = 16384;

}  // namespace pqwrap::limits
