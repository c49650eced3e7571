#include "crypto/secret.hpp"

#include <openssl/crypto.h>
#include <openssl/rand.h>

#include "crypto/openssl.hpp"

namespace pqwrap::crypto {

void fill_random(MutableBytes out) {
  constexpr unsigned strength_bits = 256;
  check(RAND_priv_bytes_ex(library(), out.data(), out.size(), strength_bits));
}

bool equal(ByteView left, ByteView right) {
  return left.size() == right.size() && CRYPTO_memcmp(left.data(), right.data(), left.size()) == 0;
}

}  // namespace pqwrap::crypto
