// Taking memory, and erasing it for good.
#pragma once

#include <cstddef>

namespace pqwrap::os {

// malloc(), which asks for huge pages if the block is large. Argon2id runs faster in those.
[[nodiscard]] void* allocate(std::size_t size);

// Sets the memory to zero, even where the compiler can see that nothing reads it again.
void wipe(void* memory, std::size_t size);

}  // namespace pqwrap::os
