#include "crypto/openssl.hpp"

#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/provider.h>

#include <stdexcept>

#include "os/memory.hpp"

namespace pqwrap::crypto {
namespace {

OSSL_LIB_CTX* start_library() {
#ifdef PQWRAP_PRIVATE_OPENSSL
  // OpenSSL declines this once it has allocated anything, which costs only speed.
  CRYPTO_set_mem_functions([](std::size_t size, const char*, int) { return os::allocate(size); },
                           nullptr, nullptr);
  // A static copy would read openssl.cnf from the path where it was built. Its clean-up at exit
  // would race with a host's threads. The tables of legacy names only slow the start.
  check(OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_ATEXIT |
                                OPENSSL_INIT_NO_ADD_ALL_CIPHERS | OPENSSL_INIT_NO_ADD_ALL_DIGESTS,
                            nullptr));
#endif
  OSSL_LIB_CTX* context = check(OSSL_LIB_CTX_new());
  check(OSSL_PROVIDER_load(context, "default"));
  return context;
}

}  // namespace

OSSL_LIB_CTX* library() {
  static OSSL_LIB_CTX* const context = start_library();
  return context;
}

void openssl_failed() {
  ERR_clear_error();
  throw std::runtime_error("OpenSSL failed, most likely for lack of memory");
}

ExpectedErrors::ExpectedErrors() { ERR_set_mark(); }
ExpectedErrors::~ExpectedErrors() { ERR_pop_to_mark(); }

OSSL_PARAM bytes_parameter(const char* name, ByteView bytes) {
  // OpenSSL takes a null pointer for a missing value, and only reads through this one.
  const void* data = bytes.empty() ? static_cast<const void*>("") : bytes.data();
  return OSSL_PARAM_construct_octet_string(name, const_cast<void*>(data), bytes.size());
}

}  // namespace pqwrap::crypto
