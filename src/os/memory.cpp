#include "os/memory.hpp"

#include <cstring>

namespace pqwrap::os {

// OPENSSL_cleanse would do, but it goes eight bytes at a time.
void wipe(void* memory, std::size_t size) {
  if (size > 0) explicit_bzero(memory, size);
}

}  // namespace pqwrap::os
