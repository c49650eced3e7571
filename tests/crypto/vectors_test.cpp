// Other people's vectors, which stand beside the project in ../shared/vectors.
#include "support/vectors.hpp"

#include "crypto/aead.hpp"
#include "crypto/pkey.hpp"
#include "seal/hpke.hpp"

namespace pqwrap::testing {
namespace {

using crypto::KemSeed;
using crypto::PrivateKey;
using crypto::PublicKey;

bool is_ci() {
  const char* value = std::getenv("CI");
  return value != nullptr && std::string_view(value) == "true";
}

#define VECTORS(variable, file)                                                             \
  const Json variable = read_json("../shared/vectors/" file);                               \
  ASSERT_FALSE((variable).is_null() && is_ci()) << "../shared/vectors/" file " is missing"; \
  if ((variable).is_null())                                                                 \
  GTEST_SKIP() << "needs ../shared/vectors/" file                                           \
                  "; see "                                                                  \
                  "CONTRIBUTING.md"

// Calls `check` for each of NIST's cases of a function in one of our parameter sets.
template <class Check>
int for_each_case(const Json& file, const std::string& function, const Check& check) {
  int cases = 0;
  for (const Json& group : file["testGroups"]) {
    const std::string set = group["parameterSet"];
    if (set == "ML-KEM-512" || group.value("function", "") != function) continue;
    for (const Json& test : group["tests"]) {
      SCOPED_TRACE(test["tcId"].dump());
      check(set == "ML-KEM-768" ? Kem::ml_kem_768 : Kem::ml_kem_1024, set.c_str(), test);
      ++cases;
    }
  }
  return cases;
}

TEST(NistVectors, KeyGeneration) {
  VECTORS(file, "acvp-ml-kem-keygen.json");
  EXPECT_EQ(50, for_each_case(file, "", [](Kem kem, const char*, const Json& test) {
              const Json seed = test["d"].get<std::string>() + test["z"].get<std::string>();
              EXPECT_EQ(PrivateKey(kem, KemSeed::random(replay(unhex(seed)))).public_bytes(),
                        unhex(test["ek"]));
            }));
}

TEST(NistVectors, Encapsulation) {
  VECTORS(file, "acvp-ml-kem-encap-decap.json");
  EXPECT_EQ(
      50, for_each_case(file, "encapsulation", [](Kem kem, const char*, const Json& test) {
        const auto made =
            must(PublicKey::parse(kem, unhex(test["ek"]))).encapsulate(replay(unhex(test["m"])));
        EXPECT_EQ(made.ciphertext, unhex(test["c"]));
        EXPECT_EQ(copy_of(made.secret.expose()), unhex(test["k"]));
      }));
}

// These give expanded private keys, which the product never takes, so they go in a level lower.
TEST(NistVectors, Decapsulation) {
  VECTORS(file, "acvp-ml-kem-encap-decap.json");
  EXPECT_EQ(20, for_each_case(file, "decapsulation", [](Kem, const char* set, const Json& test) {
              const auto key = crypto::pkey::import_private(set, unhex(test["dk"]));
              ASSERT_TRUE(key);
              EXPECT_EQ(copy_of(crypto::pkey::decapsulate(key, unhex(test["c"])).expose()),
                        unhex(test["k"]));
            }));
}

TEST(NistVectors, KeyChecks) {
  VECTORS(file, "acvp-ml-kem-encap-decap.json");
  EXPECT_EQ(
      20, for_each_case(file, "encapsulationKeyCheck", [](Kem kem, const char*, const Json& test) {
        EXPECT_EQ(outcome(PublicKey::parse(kem, unhex(test["ek"]))),
                  test["testPassed"].get<bool>() ? "ok" : "invalid_key");
      }));
  EXPECT_EQ(
      20, for_each_case(file, "decapsulationKeyCheck", [](Kem, const char* set, const Json& test) {
        EXPECT_EQ(crypto::pkey::import_private(set, unhex(test["dk"])) != nullptr,
                  test["testPassed"].get<bool>());
      }));
}

void check_kem(Kem kem, const Bytes& seed, const Bytes& coins, const Bytes& public_key,
               const Bytes& ciphertext, const Bytes& secret) {
  const PrivateKey key(kem, KemSeed::random(replay(seed)));
  EXPECT_EQ(key.public_bytes(), public_key);
  const auto made = must(PublicKey::parse(kem, public_key)).encapsulate(replay(coins));
  EXPECT_EQ(made.ciphertext, ciphertext);
  EXPECT_EQ(copy_of(made.secret.expose()), secret);
  EXPECT_EQ(copy_of(must(key.decapsulate(ciphertext)).expose()), secret);
}

TEST(XWingVectors, All) {
  VECTORS(file, "x-wing.json");
  ASSERT_EQ(file.size(), 3U);
  for (const Json& test : file) {
    check_kem(Kem::x_wing, unhex(test["seed"]), unhex(test["eseed"]), unhex(test["pk"]),
              unhex(test["ct"]), unhex(test["ss"]));
  }
}

TEST(HpkeVectors, Kems) {
  VECTORS(file, "hpke-pq.json");
  int cases = 0;
  for (const Json& test : file) {
    for (const Kem kem : {Kem::ml_kem_768, Kem::ml_kem_1024, Kem::x_wing}) {
      if (test["kem_id"] != sealing::hpke::Suite::of(kem).kem_id) continue;
      check_kem(kem, unhex(test["skRm"]), unhex(test["ikmE"]), unhex(test["pkRm"]),
                unhex(test["enc"]), unhex(test["shared_secret"]));
      ++cases;
    }
  }
  EXPECT_EQ(cases, 5);
}

TEST(HpkeVectors, KeyScheduleAndAesGcm) {
  VECTORS(file, "hpke-pq.json");
  int schedules = 0;
  for (const Json& test : file) {
    if (test["kdf_id"] > 2) continue;
    const bool sha256 = test["kdf_id"] == 1;
    const sealing::hpke::Suite suite{.kem_id = test["kem_id"],
                                     .kdf_id = test["kdf_id"],
                                     .aead_id = test["aead_id"],
                                     .hash = sha256 ? crypto::Hash::sha256 : crypto::Hash::sha384,
                                     .hash_size = sha256 ? 32U : 48U};
    Bytes key(unhex(test["key"]).size());
    crypto::Nonce nonce{};
    sealing::hpke::KeySchedule(suite, unhex(test["info"]))
        .run(unhex(test["shared_secret"]), key, nonce);
    EXPECT_EQ(key, unhex(test["key"]));
    EXPECT_EQ(copy_of(nonce), unhex(test["base_nonce"]));
    ++schedules;

    if (suite.aead_id != 2) continue;
    const Json& first = test["encryptions"][0];
    Bytes ciphertext(unhex(first["ct"]).size());
    crypto::Aead(crypto::AeadKey::random(replay(key)))
        .seal(nonce, {unhex(first["aad"])}, {unhex(first["pt"])}, ciphertext);
    EXPECT_EQ(ciphertext, unhex(first["ct"]));
  }
  EXPECT_EQ(schedules, 6);
}

}  // namespace
}  // namespace pqwrap::testing
