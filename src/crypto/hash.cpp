#include "crypto/hash.hpp"

#include <openssl/core_names.h>
#include <openssl/thread.h>

#include <atomic>
#include <stdexcept>
#include <utility>

#include "crypto/openssl.hpp"

namespace pqwrap::crypto {
namespace {

OSSL_PARAM digest_parameter(Hash hash) {
  static constexpr std::array names{"SHA2-256", "SHA2-384", "SHA2-512"};
  return OSSL_PARAM_construct_utf8_string(OSSL_ALG_PARAM_DIGEST,
                                          const_cast<char*>(names.at(std::to_underlying(hash))), 0);
}

const EVP_MD* fetch_digest(const char* name) {
  return check(EVP_MD_fetch(library(), name, nullptr));
}

Owned<EVP_MD_CTX> absorb(const EVP_MD* algorithm, Parts input) {
  Owned<EVP_MD_CTX> context(check(EVP_MD_CTX_new()));
  check(EVP_DigestInit_ex2(context.get(), algorithm, nullptr));
  for (const ByteView part : input) {
    check(EVP_DigestUpdate(context.get(), part.data(), part.size()));
  }
  return context;
}

// Keyless contexts to copy, since finding a hash by its name costs more than an HMAC does.
const EVP_MAC_CTX* blank_hmac(Hash hash) {
  static const auto blanks = [] {
    EVP_MAC* algorithm = check(EVP_MAC_fetch(library(), OSSL_MAC_NAME_HMAC, nullptr));
    const auto blank = [&](Hash each) {
      EVP_MAC_CTX* context = check(EVP_MAC_CTX_new(algorithm));
      const std::array parameters{digest_parameter(each), OSSL_PARAM_construct_end()};
      check(EVP_MAC_CTX_set_params(context, parameters.data()));
      return context;
    };
    return std::array{blank(Hash::sha256), blank(Hash::sha384), blank(Hash::sha512)};
  }();
  return blanks.at(std::to_underlying(hash));
}

// Overwrites the context's last key, and all that it had derived from it.
bool set_key(EVP_MAC_CTX* context, ByteView key) {
  // To OpenSSL a null key is no key, rather than an empty one.
  const std::uint8_t nothing = 0;
  return EVP_MAC_init(context, key.empty() ? &nothing : key.data(), key.size(), nullptr) > 0;
}

// Even a copy costs as much as the HMAC, so one context for each hash waits here between uses. It
// never holds a key.
std::atomic<EVP_MAC_CTX*>& spare_hmac(Hash hash) {
  static std::array<std::atomic<EVP_MAC_CTX*>, 3> spares;
  return spares.at(std::to_underlying(hash));
}

EVP_MAC_CTX* take_hmac(Hash hash) {
  EVP_MAC_CTX* spare = spare_hmac(hash).exchange(nullptr);
  return spare != nullptr ? spare : check(EVP_MAC_CTX_dup(blank_hmac(hash)));
}

void run_kdf(EVP_KDF* algorithm, std::span<const OSSL_PARAM> parameters, MutableBytes out) {
  const Owned<EVP_KDF_CTX> context(check(EVP_KDF_CTX_new(algorithm)));
  check(EVP_KDF_derive(context.get(), out.data(), out.size(), parameters.data()));
}

}  // namespace

Digest sha256(Parts input) {
  static const EVP_MD* const algorithm = fetch_digest("SHA2-256");
  Digest digest{};
  check(EVP_DigestFinal_ex(absorb(algorithm, input).get(), digest.data(), nullptr));
  return digest;
}

void sha3_256(Parts input, std::span<std::uint8_t, 32> out) {
  static const EVP_MD* const algorithm = fetch_digest("SHA3-256");
  check(EVP_DigestFinal_ex(absorb(algorithm, input).get(), out.data(), nullptr));
}

void shake256(Parts input, MutableBytes out) {
  static const EVP_MD* const algorithm = fetch_digest("SHAKE-256");
  check(EVP_DigestFinalXOF(absorb(algorithm, input).get(), out.data(), out.size()));
}

Hmac::Hmac(ByteView key, Hash hash) : context_(take_hmac(hash), {hash}) {
  if (!set_key(context_.get(), key)) openssl_failed();
}

void Hmac::GiveBack::operator()(EVP_MAC_CTX* context) const {
  EVP_MAC_CTX_free(set_key(context, {}) ? spare_hmac(hash).exchange(context) : context);
}

void Hmac::compute(Parts input, MutableBytes out) {
  EVP_MAC_CTX* context = context_.get();
  if (std::exchange(used_, true)) check(EVP_MAC_init(context, nullptr, 0, nullptr));
  for (const ByteView part : input) check(EVP_MAC_update(context, part.data(), part.size()));
  Secret<struct MacRole, EVP_MAX_MD_SIZE> whole;
  std::size_t size = 0;
  check(EVP_MAC_final(context, whole.writable().data(), &size, EVP_MAX_MD_SIZE));
  if (out.size() > size) throw std::logic_error("an HMAC is shorter than was asked for");
  std::ranges::copy(whole.expose().first(out.size()), out.begin());
}

void hkdf_expand(Hash hash, ByteView key, Parts info, MutableBytes out) {
  static EVP_KDF* const algorithm = check(EVP_KDF_fetch(library(), OSSL_KDF_NAME_HKDF, nullptr));
  Bytes joined;
  for (const ByteView part : info) joined.insert(joined.end(), part.begin(), part.end());
  int mode = EVP_KDF_HKDF_MODE_EXPAND_ONLY;
  run_kdf(algorithm,
          std::array{digest_parameter(hash), OSSL_PARAM_construct_int(OSSL_KDF_PARAM_MODE, &mode),
                     bytes_parameter(OSSL_KDF_PARAM_KEY, key),
                     bytes_parameter(OSSL_KDF_PARAM_INFO, joined), OSSL_PARAM_construct_end()},
          out);
}

void argon2id(ByteView passphrase, ByteView salt, const Argon2Cost& cost, MutableBytes out) {
  static EVP_KDF* const algorithm = check(EVP_KDF_fetch(library(), "ARGON2ID", nullptr));
  Argon2Cost writable = cost;
  // The result does not depend on the threads. OpenSSL refuses a call for more than its pool has
  // free, so the pool is too large to run out, and a build that has none uses this thread.
  static const bool has_pool = OSSL_set_max_threads(library(), UINT32_MAX) == 1;
  std::uint32_t threads = has_pool ? std::min(cost.lanes, std::uint32_t{2}) : 1;
  run_kdf(
      algorithm,
      std::array{bytes_parameter(OSSL_KDF_PARAM_PASSWORD, passphrase),
                 bytes_parameter(OSSL_KDF_PARAM_SALT, salt),
                 OSSL_PARAM_construct_uint32(OSSL_KDF_PARAM_ARGON2_MEMCOST, &writable.memory_kib),
                 OSSL_PARAM_construct_uint32(OSSL_KDF_PARAM_ITER, &writable.passes),
                 OSSL_PARAM_construct_uint32(OSSL_KDF_PARAM_ARGON2_LANES, &writable.lanes),
                 OSSL_PARAM_construct_uint32(OSSL_KDF_PARAM_THREADS, &threads),
                 OSSL_PARAM_construct_end()},
      out);
}

}  // namespace pqwrap::crypto
