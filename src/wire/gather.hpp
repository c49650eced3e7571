#pragma once

#include "wire/writer.hpp"

namespace pqwrap::wire {

// Moves bytes from the front of `input` until `buffer` holds `size`, and says whether it does.
template <class Buffer>
[[nodiscard]] bool gather(Buffer& buffer, std::size_t size, ByteView& input) {
  const std::size_t count = std::min(input.size(), size - std::min(size, buffer.size()));
  Writer(buffer).bytes(input.first(count));
  input = input.subspan(count);
  return buffer.size() >= size;
}

}  // namespace pqwrap::wire
