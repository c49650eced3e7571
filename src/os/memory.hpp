// Erasing memory for good.
#pragma once

#include <cstddef>

namespace pqwrap::os {

// Sets the memory to zero, even where the compiler can see that nothing reads it again.
void wipe(void* memory, std::size_t size);

}  // namespace pqwrap::os
