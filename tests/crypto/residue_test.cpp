// A context that is kept for the next call must not keep the last one's key.
#include <gtest/gtest.h>

#include <fstream>

#include "crypto/hash.hpp"

namespace pqwrap::crypto {
namespace {

bool heap_holds(ByteView bytes) {
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    if (!line.ends_with("[heap]")) continue;
    const auto start = std::stoull(line, nullptr, 16);
    const auto end = std::stoull(line.substr(line.find('-') + 1), nullptr, 16);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the heap's place as a number.
    const std::string_view heap(reinterpret_cast<const char*>(start), end - start);
    if (heap.contains(text_of(bytes))) return true;
  }
  return false;
}

TEST(Residue, NoHmacKeyStaysOnTheHeap) {
  SecretBytes planted(32);
  fill_random(planted);
  if (!heap_holds(planted)) GTEST_SKIP() << "this allocator does not use the process's heap";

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
