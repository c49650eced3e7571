// Reads a home by docs/storage.md alone, so that neither can change without the other.
#include "crypto/aead.hpp"
#include "store/fixture.hpp"
#include "wire/writer.hpp"

namespace pqwrap::testing {
namespace {

using Format = HomeTest;
using crypto::AeadKey;

std::string decrypt(const AeadKey& key, std::string_view associated, std::string_view sealed) {
  Bytes plaintext(sealed.size() - 16);
  EXPECT_TRUE(crypto::Aead(key).open({}, {bytes_of(associated)}, bytes_of(sealed), plaintext));
  return std::string(text_of(plaintext));
}

std::string label(const std::string& name) { return "pqwrap v1 " + name + '\0'; }

std::string hmac(std::string_view key, std::string_view input) {
  return std::string(text_of(crypto::mac<32>(bytes_of(key), {bytes_of(input)})));
}

std::string store_key_in(const std::string& box, std::string_view passphrase) {
  EXPECT_EQ(wire::hex(bytes_of(box.substr(0, 13))), "01000100000000000300000004");
  const crypto::Digest digest = crypto::sha256({bytes_of(box.substr(0, 77))});
  EXPECT_EQ(box.substr(77), text_of(digest).substr(0, 8));
  AeadKey key;
  crypto::argon2id(bytes_of(passphrase), bytes_of(box.substr(13, 16)),
                   {.memory_kib = 65536, .passes = 3, .lanes = 4}, key.writable());
  return decrypt(key, label("store key"), box.substr(29, 48));
}

std::string plaintext_at(const fs::path& database, const std::string& store_key,
                         const std::string& place) {
  const std::string content =
      run_sql(database, "SELECT content FROM slots WHERE used = 1 AND place = x'" +
                            wire::hex(bytes_of(place)) + "'")
          .at(0);
  const std::string content_key = hmac(store_key, label("store content"));
  return decrypt(crypto::derive<AeadKey>(bytes_of(content_key), {bytes_of(content).first(24)}),
                 place, content.substr(24));
}

TEST_F(Format, IsAsDocumented) {
  create("correct horse");
  EXPECT_EQ(read_file(database).substr(60, 12), std::string("\0\0\0\2\0\0\0\0pqwr", 12));
  EXPECT_EQ(run_sql(database, "PRAGMA journal_mode").at(0), "wal");
  const std::string key =
      store_key_in(run_sql(database, "SELECT content FROM keybox").at(0), "correct horse");
  const std::string place = "\1" + hmac(hmac(key, label("store place")), "\1apple").substr(0, 16);
  EXPECT_EQ(plaintext_at(database, key, std::string(17, '\0')), place + std::string(71, '\0'));
  EXPECT_EQ(plaintext_at(database, key, place),
            std::string(17, '\xff') + "\5apple\3red" + std::string(61, '\0'));
}

}  // namespace
}  // namespace pqwrap::testing
