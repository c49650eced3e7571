#include "floors.hpp"

#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/kdf.h>
#include <openssl/rand.h>
#include <sqlite3.h>

#include <array>
#include <cstdio>
#include <memory>

namespace pqwrap::bench::floors {
namespace {

using Key = std::array<std::uint8_t, 32>;

void check(bool succeeded) {
  if (!succeeded) throw std::runtime_error("a bare call to OpenSSL or SQLite failed");
}

template <class T, class Free>
std::shared_ptr<T> own(T* object, Free free) {
  check(object != nullptr);
  return {object, free};
}

// It protects nothing, so one nonce will do.
class Gcm {
 public:
  Gcm() { check(EVP_EncryptInit_ex2(get(), EVP_aes_256_gcm(), nullptr, nullptr, nullptr) > 0); }

  void seal(const Key& key, ByteView plaintext) {
    run(key, plaintext, ciphertext_, 1);
    finish();
    check(EVP_CIPHER_CTX_ctrl(get(), EVP_CTRL_AEAD_GET_TAG, tag_size, tag_.data()) > 0);
  }

  ByteView open(const Key& key) {
    run(key, ciphertext_, plaintext_, 0);
    check(EVP_CIPHER_CTX_ctrl(get(), EVP_CTRL_AEAD_SET_TAG, tag_size, tag_.data()) > 0);
    finish();
    return plaintext_;
  }

  [[nodiscard]] ByteView ciphertext() const { return ciphertext_; }

 private:
  static constexpr int tag_size = 16;

  EVP_CIPHER_CTX* get() { return context_.get(); }

  void run(const Key& key, ByteView input, Bytes& out, int sealing) {
    constexpr std::array<std::uint8_t, 12> nonce{};
    out.resize(input.size());
    int written = 0;
    check(EVP_CipherInit_ex2(get(), nullptr, key.data(), nonce.data(), sealing, nullptr) > 0);
    check(EVP_CipherUpdate(get(), out.data(), &written, input.data(),
                           static_cast<int>(input.size())) > 0);
  }

  void finish() {
    int written = 0;
    check(EVP_CipherFinal_ex(get(), tag_.data(), &written) > 0);
  }

  std::shared_ptr<EVP_CIPHER_CTX> context_ = own(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  Bytes ciphertext_;
  Bytes plaintext_;
  std::array<std::uint8_t, tag_size> tag_{};
};

class Hmac {
 public:
  Hmac() {
    std::string name = "SHA2-256";
    const std::array parameters{
        OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, name.data(), 0),
        OSSL_PARAM_construct_end()};
    check(EVP_MAC_CTX_set_params(context_.get(), parameters.data()) > 0);
  }

  Key operator()(const Key& key, ByteView input) const {
    Key out{};
    check(EVP_MAC_init(context_.get(), key.data(), key.size(), nullptr) > 0);
    check(EVP_MAC_update(context_.get(), input.data(), input.size()) > 0);
    check(EVP_MAC_final(context_.get(), out.data(), nullptr, out.size()) > 0);
    return out;
  }

 private:
  std::shared_ptr<EVP_MAC> algorithm_ = own(EVP_MAC_fetch(nullptr, "HMAC", nullptr), EVP_MAC_free);
  std::shared_ptr<EVP_MAC_CTX> context_ = own(EVP_MAC_CTX_new(algorithm_.get()), EVP_MAC_CTX_free);
};

Key step(const Hmac& hmac, Key& chain) {
  const Key message_key = hmac(chain, bytes_of("message"));
  chain = hmac(chain, bytes_of("next"));
  return message_key;
}

}  // namespace

Trip gcm() {
  return [cipher = Gcm()](ByteView plaintext) mutable {
    cipher.seal({}, plaintext);
    return cipher.open({});
  };
}

Trip argon2id() {
  const auto algorithm = own(EVP_KDF_fetch(nullptr, "ARGON2ID", nullptr), EVP_KDF_free);
  return [context = own(EVP_KDF_CTX_new(algorithm.get()), EVP_KDF_CTX_free)](ByteView input) {
    Key key{};
    std::uint32_t memory_kib = 64 * 1024;
    std::uint32_t passes = 3;
    std::uint32_t lanes = 4;
    const std::array parameters{
        OSSL_PARAM_construct_octet_string(OSSL_KDF_PARAM_PASSWORD, key.data(), key.size()),
        OSSL_PARAM_construct_octet_string(OSSL_KDF_PARAM_SALT, key.data(), 16),
        OSSL_PARAM_construct_uint32(OSSL_KDF_PARAM_ARGON2_MEMCOST, &memory_kib),
        OSSL_PARAM_construct_uint32(OSSL_KDF_PARAM_ITER, &passes),
        OSSL_PARAM_construct_uint32(OSSL_KDF_PARAM_ARGON2_LANES, &lanes),
        OSSL_PARAM_construct_end()};
    check(EVP_KDF_derive(context.get(), key.data(), key.size(), parameters.data()) > 0);
    return input;
  };
}

Trip seal() {
  const auto key = own(EVP_PKEY_Q_keygen(nullptr, nullptr, "ML-KEM-768"), EVP_PKEY_free);
  const auto sender = own(EVP_PKEY_CTX_new(key.get(), nullptr), EVP_PKEY_CTX_free);
  const auto receiver = own(EVP_PKEY_CTX_new(key.get(), nullptr), EVP_PKEY_CTX_free);
  check(EVP_PKEY_encapsulate_init(sender.get(), nullptr) > 0);
  check(EVP_PKEY_decapsulate_init(receiver.get(), nullptr) > 0);
  return [sender, receiver, cipher = Gcm()](ByteView plaintext) mutable {
    std::array<std::uint8_t, 1088> capsule{};
    std::size_t size = capsule.size();
    Key ours{};
    Key theirs{};
    std::size_t key_size = ours.size();
    check(EVP_PKEY_encapsulate(sender.get(), capsule.data(), &size, ours.data(), &key_size) > 0);
    cipher.seal(ours, plaintext);
    check(EVP_PKEY_decapsulate(receiver.get(), theirs.data(), &key_size, capsule.data(), size) > 0);
    return cipher.open(theirs);
  };
}

Trip frame() {
  const auto sha256 = own(EVP_MD_fetch(nullptr, "SHA2-256", nullptr), EVP_MD_free);
  return [sha256, hmac = Hmac(), cipher = Gcm(), sending = Key(),
          receiving = Key()](ByteView plaintext) mutable {
    Key scratch{};
    check(RAND_priv_bytes(scratch.data(), scratch.size()) > 0);
    const Key key = step(hmac, sending);
    const Key salt = hmac(key, plaintext);
    cipher.seal(hmac(key, salt), plaintext);
    const ByteView sent = cipher.ciphertext();
    check(EVP_Digest(sent.data(), sent.size(), scratch.data(), nullptr, sha256.get(), nullptr) > 0);
    return cipher.open(hmac(step(hmac, receiving), salt));
  };
}

std::function<void()> commit(const std::filesystem::path& file) {
  // The early checkpoint helps: a log that has wrapped around syncs faster than one that grows.
  constexpr const char* set_up = R"(
    PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 128;
    CREATE TABLE state (content BLOB); INSERT INTO state VALUES (zeroblob(200));)";
  constexpr const char* update = "UPDATE state SET content = randomblob(200) WHERE rowid = 1";
  sqlite3* connection = nullptr;
  check(sqlite3_open(file.c_str(), &connection) == SQLITE_OK);
  const auto database = own(connection, sqlite3_close_v2);
  check(sqlite3_exec(connection, set_up, nullptr, nullptr, nullptr) == SQLITE_OK);
  sqlite3_stmt* compiled = nullptr;
  check(sqlite3_prepare_v2(connection, update, -1, &compiled, nullptr) == SQLITE_OK);
  return [database, statement = own(compiled, sqlite3_finalize)] {
    check(sqlite3_step(statement.get()) == SQLITE_DONE);
    sqlite3_reset(statement.get());
  };
}

void print_versions() {
  std::printf("{\"GCC\":\"%s\",\"OpenSSL\":\"%s\",\"SQLite\":\"%s\"}\n", __VERSION__,
              OpenSSL_version(OPENSSL_VERSION_STRING), sqlite3_libversion());
}

}  // namespace pqwrap::bench::floors
