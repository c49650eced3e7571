// A context that is kept for the next call must not keep the last one's key.
#include <gtest/gtest.h>

#include "crypto/hash.hpp"
#include "support/heap.hpp"

namespace pqwrap::crypto {
namespace {

using testing::heap_holds;

TEST(Residue, NoHmacKeyStaysOnTheHeap) {
  if (!testing::heap_can_be_searched()) GTEST_SKIP() << "needs a build without sanitizers";

  for (const Hash hash : {Hash::sha256, Hash::sha384, Hash::sha512}) {
    const auto key = random_bytes<32>();
    const auto input = random_bytes<32>();
    Digest derived{};
    Hmac(key, hash).compute({input}, derived);
    EXPECT_FALSE(heap_holds(key));
    EXPECT_FALSE(heap_holds(input));
    EXPECT_FALSE(heap_holds(derived));
  }
}

}  // namespace
}  // namespace pqwrap::crypto
