// Signal Content for the fuzzers, and checks on what a client would show of it.
#pragma once

#include "fuzz/support/target.hpp"
#include "signal/content/content.hpp"

namespace pqwrap::fuzz {

// One of each kind.
[[nodiscard]] std::vector<Bytes> sample_contents();
// Content whose fields have the types of the schema, which few changes to bytes would keep.
[[nodiscard]] Bytes grow_content(Input& input);

// Whether `encoded` holds nothing that a user wrote: at most one of the layer's own texts.
[[nodiscard]] bool says_nothing(ByteView encoded);
// Checks that its text starts with `mark`, and that nothing in it could hide that.
void check_marked(ByteView encoded, std::string_view mark);

}  // namespace pqwrap::fuzz
