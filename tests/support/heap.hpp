// Looks for bytes in the main thread's heap, freed parts included.
#pragma once

#include <malloc.h>

#include <fstream>

#include "crypto/secret.hpp"

namespace pqwrap::testing {

inline bool heap_holds(ByteView bytes) {
  // Else another thread's free() could shrink the heap during the search.
  ::mallopt(M_TRIM_THRESHOLD, -1);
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

// Not under a sanitizer, whose allocator does not use that heap.
inline bool heap_can_be_searched() {
  crypto::SecretBytes planted(32);
  crypto::fill_random(planted);
  return heap_holds(planted);
}

}  // namespace pqwrap::testing
