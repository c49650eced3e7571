#include "crypto/hedge.hpp"

#include "crypto/aead.hpp"
#include "crypto/label.hpp"

namespace pqwrap::crypto {

Random hedged_random(Parts purpose, ByteView plaintext, const Random& generator) {
  // An earlier run may have given these bytes to a peer, who learns the first half of a KEM's
  // coins. So the output rests on all 64.
  const auto fresh = Secret<struct FreshRole, 64>::random(generator);

  // GMAC stands for the plaintext, since a hash would cost several times what encrypting it does.
  // Its key and its tag stay secret, so nobody can choose two texts that collide.
  Secret<struct SummaryRole, tag_size> summary;
  Aead(AeadKey(fresh.expose().first<AeadKey::size>()))
      .seal({}, {plaintext}, {}, summary.writable());

  using Seed = Secret<struct HedgeRole>;
  const auto seed = std::make_shared<Seed>(
      derive<Seed>(fresh.expose(), {label("hedge"), summary.expose(), sha256(purpose)}));
  return [seed](MutableBytes out) {
    shake256({label("hedge output"), seed->expose()}, out);
    *seed = derive<Seed>(seed->expose(), {label("next")});
  };
}

}  // namespace pqwrap::crypto
