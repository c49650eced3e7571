#pragma once

#include <algorithm>
#include <array>

#include "base/result.hpp"
#include "pqwrap/bytes.hpp"

namespace pqwrap::wire {

// The one cursor that all parsing goes through. Numbers are big-endian. Views borrow from the
// input.
class Reader {
 public:
  // `subject` names the input in errors, as in "the card", and must outlive the reader.
  Reader(ByteView input, std::string_view subject) : input_(input), subject_(subject) {}

  [[nodiscard]] Result<ByteView> bytes(std::size_t count) {
    if (count > remaining()) return cut_off();
    return input_.subspan(std::exchange(position_, position_ + count), count);
  }
  [[nodiscard]] Result<std::uint8_t> u8() {
    if (remaining() == 0) return cut_off();
    return input_[position_++];
  }
  [[nodiscard]] Result<std::uint16_t> u16();
  [[nodiscard]] Result<std::uint32_t> u32();
  [[nodiscard]] Result<std::uint64_t> u64();
  // LEB128 in its shortest form, below 2^32.
  [[nodiscard]] Result<std::uint32_t> varint();
  // Bytes after their length as a varint.
  [[nodiscard]] Result<ByteView> sized(std::size_t limit);
  [[nodiscard]] ByteView rest();

  template <std::size_t Size>
  [[nodiscard]] Result<std::array<std::uint8_t, Size>> array() {
    std::array<std::uint8_t, Size> copy{};
    std::ranges::copy(TRY(bytes(Size)), copy.begin());
    return copy;
  }

  [[nodiscard]] ByteView consumed() const { return input_.first(position_); }
  [[nodiscard]] std::size_t remaining() const { return input_.size() - position_; }
  // Fails if any input is left.
  [[nodiscard]] Result<> finish() const;
  // The error "<subject> <problem>".
  [[nodiscard]] std::unexpected<Error> reject(std::string_view problem,
                                              Errc code = Errc::malformed) const;

 private:
  [[nodiscard, gnu::cold]] std::unexpected<Error> cut_off() const;
  [[nodiscard]] Result<std::uint64_t> big_endian(std::size_t size);

  ByteView input_;
  std::string_view subject_;
  std::size_t position_ = 0;
};

}  // namespace pqwrap::wire
