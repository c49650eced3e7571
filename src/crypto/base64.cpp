#include "crypto/base64.hpp"

#include <openssl/evp.h>

namespace pqwrap::crypto {

std::string base64(ByteView bytes) {
  Bytes text(((bytes.size() + 2) / 3 * 4) + 1);  // OpenSSL adds a NUL.
  const int size = EVP_EncodeBlock(text.data(), bytes.data(), static_cast<int>(bytes.size()));
  return {text.begin(), text.begin() + size};
}

}  // namespace pqwrap::crypto
