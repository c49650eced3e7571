// Stream bodies of ours that `cryptography.cobblestone` (Python's cryptography 50.0.2) has opened.
// Each file is the key, the context (32 bytes each) and the body. Its name is the plaintext's size,
// and byte i of the plaintext is i mod 251.
#include <fstream>
#include <iterator>

#include "seal/body.hpp"
#include "support/expect.hpp"

namespace pqwrap::sealing {
namespace {

using testing::must;

class CobblestoneFixture : public ::testing::TestWithParam<std::size_t> {};

TEST_P(CobblestoneFixture, StillOpens) {
  std::ifstream stream(
      PQWRAP_SOURCE_DIR "/tests/fixtures/cobblestone/" + std::to_string(GetParam()) + ".bin",
      std::ios::binary);
  const Bytes contents(std::istreambuf_iterator<char>(stream), {});
  ASSERT_GT(contents.size(), 64);
  const ByteView file = contents;

  BodyReader reader(StreamKey(file.first<32>()), file.subspan(32, 32));
  Bytes plaintext;
  must(reader.update(file.subspan(64), plaintext));
  must(reader.finish(plaintext));

  Bytes expected(GetParam());
  for (std::size_t i = 0; i < expected.size(); ++i)
    expected[i] = static_cast<std::uint8_t>(i % 251);
  EXPECT_EQ(plaintext, expected);
}

// Empty, short, a full chunk followed by an empty one, and two chunks.
INSTANTIATE_TEST_SUITE_P(Sizes, CobblestoneFixture, ::testing::Values(0, 100, 16384, 16385));

}  // namespace
}  // namespace pqwrap::sealing
