#include "c/arena.hpp"

#include <cstring>

namespace pqwrap::c {
namespace {

struct alignas(std::max_align_t) Header {
  Arena* owner;
};

}  // namespace

Arena::~Arena() {
  for (Bytes& block : blocks_) explicit_bzero(block.data(), block.size());
}

const void* Arena::keep_bytes(std::span<const std::byte> bytes) {
  const Header header{.owner = this};
  Bytes& block = blocks_.emplace_back(sizeof header + bytes.size() + 1);
  std::memcpy(block.data(), &header, sizeof header);
  if (!bytes.empty()) std::memcpy(&block[sizeof header], bytes.data(), bytes.size());
  return &block[sizeof header];
}

Arena* Arena::owner_of(const void* kept) {
  Header header{};
  std::memcpy(&header, static_cast<const std::uint8_t*>(kept) - sizeof header, sizeof header);
  return header.owner;
}

}  // namespace pqwrap::c
