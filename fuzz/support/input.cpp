#include "fuzz/support/input.hpp"

#include <algorithm>
#include <utility>

#include "wire/writer.hpp"

namespace pqwrap::fuzz {
namespace {

// libFuzzer makes no input longer than its longest seed, and long ones are slow.
constexpr std::size_t longest_seed = 8192;
// Each may double the object.
constexpr int most_edits = 6;

enum class Edit : std::uint8_t { flip, overwrite, insert, erase, repeat, truncate, count };

}  // namespace

ByteView Input::take(std::size_t count) {
  const ByteView taken = rest_.first(std::min(count, rest_.size()));
  rest_ = rest_.subspan(taken.size());
  return taken;
}

std::uint8_t Input::byte() { return empty() ? std::uint8_t{0} : take(1).front(); }

std::size_t Input::below(std::size_t bound) {
  std::size_t number = byte();
  if (bound > 256) number = (number << 8U) | byte();
  return number % bound;
}

ByteView Input::chunk() { return take(byte()); }
ByteView Input::rest() { return take(rest_.size()); }

Bytes Input::variant_of(ByteView genuine) {
  const ByteView start = flag() ? rest() : genuine;
  Bytes variant(start.begin(), start.end());
  for (int edits = 0; edits < most_edits && !empty(); ++edits) edit(variant);
  return variant;
}

void Input::edit(Bytes& bytes) {
  const auto kind = static_cast<Edit>(below(std::to_underlying(Edit::count)));
  // Most structure lies near an object's ends.
  const bool from_end = flag();
  const std::size_t distance = below(flag() ? 65536 : 256) % (bytes.size() + 1);
  const ByteView before = ByteView(bytes).first(from_end ? bytes.size() - distance : distance);
  Input after(ByteView(bytes).subspan(before.size()));

  Bytes edited;
  wire::Writer writer(edited);
  writer.bytes(before);
  if (kind == Edit::flip) writer.u8(after.byte() ^ byte());
  if (kind == Edit::overwrite || kind == Edit::insert) writer.bytes(chunk());
  if (kind == Edit::overwrite) (void)after.take(edited.size() - before.size());
  if (kind == Edit::erase) (void)after.take(below(65536));
  if (kind == Edit::repeat) writer.bytes(Input(after).take(below(65536)));
  if (kind != Edit::truncate) writer.bytes(after.rest());
  bytes = std::move(edited);
}

Bytes seed(Bytes choices, ByteView rest) {
  wire::Writer(choices).bytes(rest);
  return choices;
}

void add_variant_seeds(std::vector<Bytes>& seeds, const Bytes& choices, ByteView genuine) {
  seeds.push_back(seed(choices, Bytes{0}));
  if (genuine.size() <= longest_seed) seeds.push_back(seed(choices, seed({1}, genuine)));
}

std::vector<ByteView> cut(ByteView whole, ByteView sizes) {
  std::vector<ByteView> pieces;
  for (const std::size_t size : sizes) {
    // Small pieces of every size, and larger ones up to two chunks of a stream.
    const std::size_t wanted = size < 128 ? size : (size - 127) * 256;
    pieces.push_back(whole.first(std::min(wanted, whole.size())));
    whole = whole.subspan(pieces.back().size());
  }
  pieces.push_back(whole);
  return pieces;
}

}  // namespace pqwrap::fuzz
