#pragma once

#include <vector>

#include "pqwrap/bytes.hpp"

namespace pqwrap::fuzz {

// A fuzzer's bytes, read as choices. Every input is valid: past its end come zeros.
class Input {
 public:
  explicit Input(ByteView bytes) : rest_(bytes) {}

  [[nodiscard]] bool empty() const { return rest_.empty(); }
  [[nodiscard]] std::uint8_t byte();
  [[nodiscard]] bool flag() { return byte() % 2 == 1; }
  // Takes one byte for a bound of up to 256, and otherwise two.
  [[nodiscard]] std::size_t below(std::size_t bound);
  // Up to 255 bytes, after their length.
  [[nodiscard]] ByteView chunk();
  [[nodiscard]] ByteView rest();

  template <class Items>
  [[nodiscard]] auto& pick(Items& items) {
    return items[below(items.size())];
  }

  // Takes a flag and all the rest, which is either the result itself or a list of edits to
  // `genuine`. Edits let a short input reach deep into a long object.
  [[nodiscard]] Bytes variant_of(ByteView genuine);

 private:
  [[nodiscard]] ByteView take(std::size_t count);
  void edit(Bytes& bytes);

  ByteView rest_;
};

// Inputs that make `choices`, and then have variant_of() give `genuine` in each of its two ways.
void add_variant_seeds(std::vector<Bytes>& seeds, const Bytes& choices, ByteView genuine);
// An input that makes `choices` and goes on with `rest`.
[[nodiscard]] Bytes seed(Bytes choices, ByteView rest);

// `whole` in pieces, whose sizes follow from `sizes`.
[[nodiscard]] std::vector<ByteView> cut(ByteView whole, ByteView sizes);

}  // namespace pqwrap::fuzz
