// What this room's sources share in their use of OpenSSL.
#pragma once

#include <openssl/evp.h>
#include <openssl/kdf.h>
#include <openssl/params.h>

#include <memory>

#include "pqwrap/bytes.hpp"

namespace pqwrap::crypto {

// A context of our own, so that neither we nor a program that embeds us configures the other.
[[nodiscard]] OSSL_LIB_CTX* library();

// For calls that fail only when memory or OpenSSL itself does. Throws.
[[noreturn]] void openssl_failed();
inline void check(int status) {
  if (status <= 0) openssl_failed();
}
template <class T>
T* check(T* object) {
  if (object == nullptr) openssl_failed();
  return object;
}

// Around calls that may fail on bad input: keeps their errors out of the host's error queue.
class ExpectedErrors {
 public:
  ExpectedErrors();
  ExpectedErrors(const ExpectedErrors&) = delete;
  ExpectedErrors& operator=(const ExpectedErrors&) = delete;
  ~ExpectedErrors();
};

struct Free {
  void operator()(EVP_KDF_CTX* context) const { EVP_KDF_CTX_free(context); }
  void operator()(EVP_MAC_CTX* context) const { EVP_MAC_CTX_free(context); }
  void operator()(EVP_MD_CTX* context) const { EVP_MD_CTX_free(context); }
  void operator()(EVP_PKEY_CTX* context) const { EVP_PKEY_CTX_free(context); }
  void operator()(EVP_PKEY* key) const { EVP_PKEY_free(key); }
};

// Freeing a context also wipes the keys in it.
template <class T>
using Owned = std::unique_ptr<T, Free>;

// Borrows `bytes`.
[[nodiscard]] OSSL_PARAM bytes_parameter(const char* name, ByteView bytes);

}  // namespace pqwrap::crypto
