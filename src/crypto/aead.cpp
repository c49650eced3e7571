#include "crypto/aead.hpp"

#include <stdexcept>
#include <utility>

#include "crypto/openssl.hpp"

namespace pqwrap::crypto {
namespace {

void require_sizes(std::size_t plaintext, std::size_t ciphertext) {
  if (plaintext + tag_size != ciphertext || !std::in_range<int>(ciphertext)) {
    throw std::logic_error("a buffer for AES-GCM has the wrong size");
  }
}

}  // namespace

void Aead::Free::operator()(evp_cipher_ctx_st* context) const { EVP_CIPHER_CTX_free(context); }

Aead::Aead(const AeadKey& key) {
  static const EVP_CIPHER* const algorithm =
      check(EVP_CIPHER_fetch(library(), "AES-256-GCM", nullptr));
  context_.reset(check(EVP_CIPHER_CTX_new()));
  check(EVP_EncryptInit_ex2(context_.get(), algorithm, key.expose().data(), nullptr, nullptr));
}

void Aead::seal(const Nonce& nonce, Parts associated, Parts plaintext, MutableBytes out) {
  std::size_t size = 0;
  for (const ByteView part : plaintext) size += part.size();
  require_sizes(size, out.size());

  begin(nonce, associated, true);
  for (const ByteView part : plaintext) {
    update(part, out.data());
    out = out.subspan(part.size());
  }
  int written = 0;
  check(EVP_CipherFinal_ex(context_.get(), out.data(), &written));
  check(EVP_CIPHER_CTX_ctrl(context_.get(), EVP_CTRL_AEAD_GET_TAG, tag_size, out.data()));
}

bool Aead::open(const Nonce& nonce, Parts associated, ByteView ciphertext, MutableBytes out) {
  require_sizes(out.size(), ciphertext.size());
  std::array<std::uint8_t, tag_size> tag{};
  std::ranges::copy(ciphertext.last(tag_size), tag.begin());

  begin(nonce, associated, false);
  update(ciphertext.first(out.size()), out.data());
  check(EVP_CIPHER_CTX_ctrl(context_.get(), EVP_CTRL_AEAD_SET_TAG, tag_size, tag.data()));
  const ExpectedErrors expected;
  int written = 0;
  if (EVP_CipherFinal_ex(context_.get(), tag.data(), &written) > 0) return true;
  os::wipe(out.data(), out.size());
  return false;
}

void Aead::begin(const Nonce& nonce, Parts associated, bool sealing) {
  check(
      EVP_CipherInit_ex2(context_.get(), nullptr, nullptr, nonce.data(), sealing ? 1 : 0, nullptr));
  // OpenSSL counts in `int`, and associated data may be longer.
  constexpr std::size_t longest_piece = std::size_t{1} << 30U;
  for (const ByteView part : associated) {
    for (std::size_t done = 0; done < part.size(); done += longest_piece) {
      update(part.subspan(done, std::min(longest_piece, part.size() - done)), nullptr);
    }
  }
}

void Aead::update(ByteView input, std::uint8_t* out) {
  if (input.empty()) return;
  int written = 0;
  check(EVP_CipherUpdate(context_.get(), out, &written, input.data(),
                         static_cast<int>(input.size())));
}

}  // namespace pqwrap::crypto
