#include "os/memory.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>

namespace pqwrap::os {

// NOLINTBEGIN(cppcoreguidelines-no-malloc,cppcoreguidelines-owning-memory): OpenSSL frees it.
void* allocate(std::size_t size) {
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  if (size < 4 * huge_page) return std::malloc(size);
  void* block = nullptr;
  if (::posix_memalign(&block, huge_page, size) != 0) return nullptr;
  ::madvise(block, size, MADV_HUGEPAGE);
  return block;
}
// NOLINTEND(cppcoreguidelines-no-malloc,cppcoreguidelines-owning-memory)

// OPENSSL_cleanse would do, but it goes eight bytes at a time.
void wipe(void* memory, std::size_t size) {
  if (size > 0) explicit_bzero(memory, size);
}

}  // namespace pqwrap::os
