#include "crypto/secret.hpp"

#include <openssl/crypto.h>
#include <openssl/rand.h>

#include <cstring>

#include "crypto/openssl.hpp"

namespace pqwrap::crypto {

// Like OPENSSL_cleanse it is never optimised away, but it does not go eight bytes at a time.
void wipe(void* memory, std::size_t size) {
  if (size > 0) explicit_bzero(memory, size);
}

void fill_random(MutableBytes out) {
  constexpr unsigned strength_bits = 256;
  check(RAND_priv_bytes_ex(library(), out.data(), out.size(), strength_bits));
}

bool equal(ByteView left, ByteView right) {
  return left.size() == right.size() && CRYPTO_memcmp(left.data(), right.data(), left.size()) == 0;
}

}  // namespace pqwrap::crypto
