// A machine that is restored from a snapshot draws the same random bytes a second time.
#include "seal/sealed.hpp"
#include "seal/stream.hpp"
#include "store/cipher.hpp"
#include "support/devices.hpp"

namespace pqwrap::testing {
namespace {

// While set, it answers in place of OpenSSL's generator.
crypto::Random restored_generator;

}  // namespace
}  // namespace pqwrap::testing

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap chooses these names.
extern "C" int __real_RAND_priv_bytes_ex(void*, std::uint8_t*, std::size_t, unsigned);
extern "C" int __wrap_RAND_priv_bytes_ex(void* library, std::uint8_t* out, std::size_t size,
                                         unsigned strength) {
  const auto& generator = pqwrap::testing::restored_generator;
  if (!generator) return __real_RAND_priv_bytes_ex(library, out, size, strength);
  generator({out, size});
  return 1;
}
// NOLINTEND(bugprone-reserved-identifier)

namespace pqwrap::testing {
namespace {

class RestoredSnapshot : public TwoParties {
 protected:
  RestoredSnapshot() {
    alice.add(carol);
    carol.add(alice);
    converse();
    saved_ = alice.snapshot();
  }
  ~RestoredSnapshot() override { restored_generator = nullptr; }

  // Runs `encrypt` on Alice as she was, with her generator as it was.
  template <class Encrypt>
  Bytes from_the_snapshot(const Encrypt& encrypt) {
    alice.restart(saved_);
    restored_generator = seeded_random(1);
    Bytes message = encrypt();
    restored_generator = nullptr;
    return message;
  }

  // Encrypts two texts that differ in the one byte at `offset`. Under one key and nonce, the
  // ciphertexts would agree wherever the texts do.
  template <class Encrypt>
  void expect_unrelated(std::size_t size, std::size_t offset, const Encrypt& encrypt) {
    const Bytes text = pattern(size);
    const Bytes first = from_the_snapshot([&] { return encrypt(text); });
    ASSERT_EQ(from_the_snapshot([&] { return encrypt(text); }), first) << "nothing repeats";
    const Bytes second = from_the_snapshot([&] { return encrypt(flipped(text, offset)); });
    ASSERT_EQ(first.size(), second.size());
    std::size_t agreeing = 0;
    for (std::size_t index = first.size() - size; index < first.size(); ++index) {
      if (first[index] == second[index]) ++agreeing;
    }
    EXPECT_LT(agreeing, size / 8) << size << " bytes";
    EXPECT_EQ(must(bob.copy(bob.snapshot())->open(second)).plaintext, flipped(text, offset));
  }

  static Bytes in_pieces(Encryptor encryptor, ByteView text, std::size_t piece) {
    Bytes stream;
    for (; !text.empty(); text = text.subspan(std::min(piece, text.size()))) {
      must(encryptor.update(text.first(std::min(piece, text.size())), stream));
    }
    must(encryptor.finish(stream));
    return stream;
  }

  Party carol{"carol", clocks};
  const std::array<std::string, 1> just_bob{"bob"};
  const std::array<std::string, 2> both{"bob", "carol"};

 private:
  Snapshot saved_;
};

TEST_F(RestoredSnapshot, RepeatsNoKeyOnAnotherTextThatIsInMemory) {
  const std::array card{must(bob->card())};
  for (const std::size_t size : {std::size_t{1000}, max_one_shot_size + 1}) {
    const auto check = [&](const auto& encrypt) { expect_unrelated(size, size - 1, encrypt); };
    check([&](ByteView text) { return must(seal(card, text)); });
    check([&](ByteView text) { return must(alice->seal(both, text)); });
    check([&](ByteView text) { return must(alice->wrap(just_bob, text)); });
    check([&](ByteView text) { return must(alice->wrap(both, text)); });
  }
}

TEST_F(RestoredSnapshot, RepeatsNoKeyOnAStreamThatDiffersInItsFirstChunk) {
  for (const std::size_t size : {std::size_t{1000}, 3 * sealing::chunk_size}) {
    const std::size_t offset = std::min(size, sealing::chunk_size) - 1;
    expect_unrelated(size, offset, [&](ByteView text) {
      return in_pieces(must(alice->seal_stream(just_bob)), text, 100);
    });
    expect_unrelated(size, offset, [&](ByteView text) {
      return in_pieces(must(alice->wrap_stream(both)), text, 100);
    });
  }
}

TEST_F(RestoredSnapshot, RepeatsNoKeyOnAnotherVersionOfAStoredRecord) {
  const store::Cipher cipher{store::StoreKey()};
  const auto salt_for = [&](std::string_view value) {
    const store::Entry entry{.value = crypto::secret_copy(bytes_of(value))};
    const Bytes content = from_the_snapshot([&] { return cipher.seal({}, entry); });
    return wire::hex(ByteView(content).first(24));
  };
  EXPECT_EQ(salt_for("auto"), salt_for("auto"));
  EXPECT_NE(salt_for("auto"), salt_for("else"));
}

// One key and nonce on two sets of associated data would give away GCM's authentication key.
TEST_F(RestoredSnapshot, SealsAfreshForAnotherContext) {
  const auto encapsulation_for = [&](std::string_view context) {
    const Bytes message =
        from_the_snapshot([&] { return must(alice->seal("bob", {}, bytes_of(context))); });
    return wire::hex(must(sealing::SealedMessage::parse(message)).encapsulation);
  };
  EXPECT_NE(encapsulation_for("here"), encapsulation_for("there"));
}

TEST_F(RestoredSnapshot, GivesNoRecipientTheKeysOfAStreamForOthers) {
  // What the first recipient finds in its entry.
  const auto keys_for = [&](const std::vector<sealing::Fingerprint>& devices,
                            std::string_view context) {
    return from_the_snapshot([&] {
      const auto in_the_clear = [](std::size_t, ByteView keys, const sealing::Binding&) {
        return Result<Bytes>(Bytes(keys.begin(), keys.end()));
      };
      const auto stream = must(sealing::start_stream(wire::Type::wrapped_stream, devices,
                                                     bytes_of(context), in_the_clear));
      const ByteView entry = must(sealing::StreamHeader::parse(stream.header)).entries.at(0);
      return Bytes(entry.begin(), entry.end());
    });
  };
  const sealing::Fingerprint first{1};
  const sealing::Fingerprint second{2};
  const sealing::Fingerprint third{3};
  const Bytes keys = keys_for({first, second}, "");
  ASSERT_EQ(keys_for({first, second}, ""), keys) << "nothing repeats";
  for (const Bytes& others : {keys_for({first, third}, ""), keys_for({first, second}, "there")}) {
    EXPECT_NE(wire::hex(ByteView(others).first(32)), wire::hex(ByteView(keys).first(32)));
    EXPECT_NE(wire::hex(ByteView(others).last(16)), wire::hex(ByteView(keys).last(16)));
  }
}

// A peer learns the coins of what it decapsulates, and could try them on another's public key.
TEST_F(RestoredSnapshot, UsesNoDrawAsTheCoinsOfAHandshakeOrABundle) {
  // Each draw is the same, so the test need not know their order.
  const crypto::Random stuck = [](crypto::MutableBytes out) { seeded_random(1)(out); };
  const auto has_raw_coins = [&](ByteView message, const Party& reader) {
    const auto addressee = must(sealing::Addressee::of(reader.core().self().identity));
    return std::ranges::contains_subrange(message, addressee.key.encapsulate(stuck).ciphertext);
  };
  alice.use_random(stuck);
  EXPECT_FALSE(has_raw_coins(alice.wrap(carol, "an opening"), carol));
  EXPECT_FALSE(
      has_raw_coins(must(alice->prepare_link(bytes_of(must(carol->card())))).bundle, carol));
  say(carol, alice);
  EXPECT_FALSE(has_raw_coins(alice.wrap(carol, "a reply"), carol));
}

}  // namespace
}  // namespace pqwrap::testing
