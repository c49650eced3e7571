#include "crypto/pkey.hpp"

#include <openssl/core_names.h>

#include "crypto/openssl.hpp"

namespace pqwrap::crypto::pkey {
namespace {

Owned<EVP_PKEY_CTX> context_for(const KeyHandle& key) {
  return Owned<EVP_PKEY_CTX>(check(EVP_PKEY_CTX_new_from_pkey(library(), key.get(), nullptr)));
}

std::array<OSSL_PARAM, 2> only(const char* name, ByteView value) {
  return {bytes_parameter(name, value), OSSL_PARAM_construct_end()};
}

}  // namespace

KeyHandle import_public(const char* algorithm, ByteView bytes) {
  OSSL_LIB_CTX* context = library();
  const ExpectedErrors expected;
  return {EVP_PKEY_new_raw_public_key_ex(context, algorithm, nullptr, bytes.data(), bytes.size()),
          Free()};
}

KeyHandle import_private(const char* algorithm, ByteView bytes) {
  OSSL_LIB_CTX* context = library();
  const ExpectedErrors expected;
  return {EVP_PKEY_new_raw_private_key_ex(context, algorithm, nullptr, bytes.data(), bytes.size()),
          Free()};
}

KeyHandle generate(const char* algorithm, std::span<const std::uint8_t, 64> seed) {
  const Owned<EVP_PKEY_CTX> context(
      check(EVP_PKEY_CTX_new_from_name(library(), algorithm, nullptr)));
  check(EVP_PKEY_keygen_init(context.get()));
  check(EVP_PKEY_CTX_set_params(context.get(), only(OSSL_PKEY_PARAM_ML_KEM_SEED, seed).data()));
  EVP_PKEY* key = nullptr;
  check(EVP_PKEY_generate(context.get(), &key));
  return {key, Free()};
}

void append_public(const KeyHandle& key, Bytes& out) {
  std::size_t size = 0;
  check(EVP_PKEY_get_raw_public_key(key.get(), nullptr, &size));
  out.resize(out.size() + size);
  check(EVP_PKEY_get_raw_public_key(key.get(), std::span(out).last(size).data(), &size));
}

Encapsulation encapsulate(const KeyHandle& key, std::span<const std::uint8_t, 32> m) {
  const auto context = context_for(key);
  check(EVP_PKEY_encapsulate_init(context.get(), only(OSSL_KEM_PARAM_IKME, m).data()));
  std::size_t size = 0;
  std::size_t secret_size = SharedSecret::size;
  check(EVP_PKEY_encapsulate(context.get(), nullptr, &size, nullptr, &secret_size));
  Encapsulation result{.ciphertext = Bytes(size)};
  check(EVP_PKEY_encapsulate(context.get(), result.ciphertext.data(), &size,
                             result.secret.writable().data(), &secret_size));
  return result;
}

SharedSecret decapsulate(const KeyHandle& key, ByteView ciphertext) {
  const auto context = context_for(key);
  check(EVP_PKEY_decapsulate_init(context.get(), nullptr));
  SharedSecret secret;
  std::size_t size = SharedSecret::size;
  check(EVP_PKEY_decapsulate(context.get(), secret.writable().data(), &size, ciphertext.data(),
                             ciphertext.size()));
  return secret;
}

std::optional<SharedSecret> agree(const KeyHandle& ours, const KeyHandle& theirs) {
  const auto context = context_for(ours);
  check(EVP_PKEY_derive_init(context.get()));
  const ExpectedErrors expected;
  SharedSecret secret;
  std::size_t size = SharedSecret::size;
  if (EVP_PKEY_derive_set_peer(context.get(), theirs.get()) <= 0 ||
      EVP_PKEY_derive(context.get(), secret.writable().data(), &size) <= 0) {
    return std::nullopt;
  }
  return secret;
}

}  // namespace pqwrap::crypto::pkey
