// Randomness that does not repeat with the generator: docs/formats.md, "A generator that repeats".
#pragma once

#include "crypto/hash.hpp"

namespace pqwrap::crypto {

// The source of the keys and salts for one encryption. A machine that is restored from a snapshot
// draws the same random bytes again, but these repeat only if `purpose` and `plaintext` do too.
// They tell nothing of either. The parts of `purpose` are joined with nothing between.
[[nodiscard]] Random hedged_random(Parts purpose, ByteView plaintext = {},
                                   const Random& generator = fill_random);

}  // namespace pqwrap::crypto
