// Streams, sealed and wrapped, opened whole and in pieces.
#include "fuzz/support/target.hpp"
#include "seal/stream.hpp"

namespace pqwrap::fuzz {
namespace {

// `stream` with Carol's tags as they are in `genuine`. They come first, and Bob cannot check them.
Bytes with_carols_tags(Bytes stream, ByteView genuine) {
  const auto header = must(sealing::StreamHeader::parse(genuine));
  if (header.tags_size() == 0 || stream.size() != genuine.size()) return stream;
  const std::size_t tagged_size = sealing::chunk_size + crypto::tag_size + header.tags_size();
  for (std::size_t end = header.bytes.size() + sealing::preamble_size; end < genuine.size();) {
    end = std::min(end + tagged_size, genuine.size());
    const std::size_t tags = end - header.tags_size();
    std::ranges::copy(genuine.subspan(tags, sealing::ChunkTags::tag_size), &stream.at(tags));
  }
  return stream;
}

class Streams final : public Target {
 public:
  Streams() {
    alice_.add(bob_);
    alice_.add(carol_);
    bob_.add(alice_);
    add_scenes();  // Their entries carry openings.
    for (int trip = 0; trip < 2; ++trip) {
      testing::say(alice_, bob_);
      testing::say(bob_, alice_);
    }
    add_scenes();
    for (const std::size_t size : {std::size_t{0}, std::size_t{100}, sealing::chunk_size + 1}) {
      add_scene(encrypt(must(alice_->seal_stream(one_)), size, {}), size);
      add_scene(encrypt(must(alice_->seal_stream(two_)), size, {}), size);
    }
    alice_start_ = alice_.snapshot();
  }

  [[nodiscard]] std::vector<Bytes> seeds() const override {
    std::vector<Bytes> all{
        {round_trip, 2, 7, 191, 1, 1, 0x40, 0}, {round_trip, 0, 0, 0, 0, 9}, {entry_keys, 0}};
    for (std::size_t index = 0; index < scenes_.size(); ++index) {
      add_variant_seeds(all, {changed, 2, 3, 130, static_cast<std::uint8_t>(index)},
                        scenes_[index].stream);
    }
    return all;
  }

 private:
  enum Mode : std::uint8_t { changed, round_trip, entry_keys, modes };

  struct Scene {
    Snapshot bob;
    Bytes stream;
    std::size_t size;
  };

  void add_scenes() {
    add_scene(must(alice_->wrap(two_, {})), 0);
    for (const std::size_t size : {std::size_t{0}, std::size_t{100}, 2 * sealing::chunk_size}) {
      add_scene(encrypt(must(alice_->wrap_stream(one_)), size, {}), size);
      add_scene(encrypt(must(alice_->wrap_stream(two_)), size, {}), size);
    }
  }

  void add_scene(Bytes stream, std::size_t size) {
    scenes_.emplace_back(bob_.snapshot(), std::move(stream), size);
  }

  [[nodiscard]] ByteView plaintext(std::size_t size) const {
    return ByteView(pattern_).first(size);
  }

  [[nodiscard]] Bytes encrypt(Encryptor encryptor, std::size_t size, ByteView sizes) const {
    Bytes stream;
    for (const ByteView piece : cut(plaintext(size), sizes)) must(encryptor.update(piece, stream));
    must(encryptor.finish(stream));
    return stream;
  }

  void test(Input& input) override {
    const std::size_t mode = input.below(modes);
    const ByteView sizes = input.chunk();
    if (mode == changed) change(input, sizes);
    if (mode == round_trip) write_and_read(input, sizes);
    if (mode == entry_keys) change_keys(input, sizes);
  }

  void change(Input& input, ByteView sizes) {
    const Scene& genuine = input.pick(scenes_);
    const Bytes stream = input.variant_of(genuine.stream);
    // Without a body, nothing covers the other recipients' entries.
    const bool has_body =
        must(sealing::StreamHeader::size_of(genuine.stream)) < genuine.stream.size();
    const bool opens = open({genuine.bob, stream, genuine.size}, sizes);
    check(opens || !same(stream, genuine.stream), "the genuine stream opens");
    check(!opens || !has_body || same(with_carols_tags(stream, genuine.stream), genuine.stream),
          "no other stream opens");
  }

  void write_and_read(Input& input, ByteView sizes) {
    alice_.restart(alice_start_);
    const auto& to = input.flag() ? two_ : one_;
    Encryptor encryptor = must(input.flag() ? alice_->wrap_stream(to) : alice_->seal_stream(to));
    const std::size_t size = input.below(pattern_.size());
    const Bytes stream = encrypt(std::move(encryptor), size, sizes);
    check(must(inspect(stream)).plaintext_size == size, "inspect knows the plaintext's size");
    check(open({scenes_.back().bob, stream, size}, input.rest()), "what is written opens");
  }

  // Alice wraps something else in the place of the stream's keys.
  void change_keys(Input& input, ByteView sizes) {
    alice_.restart(alice_start_);
    bool unchanged = false;
    auto start = must(alice_.core().write([&](device::Transaction& transaction) {
      const auto bob = must(transaction.directory.find_held(bob_fingerprint_));
      const auto entry = [&](std::size_t position, ByteView keys, const sealing::Binding& binding) {
        const Bytes given = position == 0 ? input.variant_of(keys) : Bytes{1};
        if (position == 0) unchanged = same(given, keys);
        return transaction.messenger.wrap(*bob, given, binding);
      };
      return sealing::start_stream(wire::Type::wrapped_stream, std::vector<sealing::Fingerprint>(2),
                                   {}, entry);
    }));
    must(start.body.update(plaintext(10), start.header));
    must(start.body.finish(start.header));
    check(open({scenes_.back().bob, start.header, 10}, sizes) == unchanged,
          "just the stream's own keys open it");
  }

  // In pieces without committing, and then whole.
  bool open(const Scene& scene, ByteView sizes) {
    bob_.restart(scene.bob);
    const Result<Inspection> seen = inspect(scene.stream);
    if (!seen) check_refusal(seen.error());

    Decryptor decryptor = must(bob_->open_stream());
    Bytes released;
    for (const ByteView piece : cut(scene.stream, sizes)) (void)decryptor.update(piece, released);
    const Result<Origin> origin = decryptor.finish(released);
    check(text_of(plaintext(scene.size)).starts_with(text_of(released)),
          "only genuine plaintext is released");
    if (!origin) check_unopened(origin.error(), bob_, scene.bob);
    if (origin) check(same(bob_.snapshot(), scene.bob), "no key is spent before the commit");

    const Result<Opened> whole = bob_->open(scene.stream);
    check(whole.has_value() == origin.has_value(), "a stream opens in pieces as it does whole");
    if (!whole) {
      check(!decryptor.commit(), "a stream that has failed stays failed");
      return false;
    }
    check(released.size() == scene.size && same(whole->plaintext, released), "nothing is missing");
    check(testing::outcome(decryptor.commit()) == (origin->device ? "already_opened" : "ok"),
          "a wrapped stream opens once");
    return true;
  }

  Party alice_{"alice", clocks};
  Party bob_{"bob", clocks};
  Party carol_{"carol", clocks, Kem::x_wing};
  sealing::Fingerprint bob_fingerprint_ = bob_.core().self().fingerprint;
  std::vector<std::string> one_{"bob"};
  std::vector<std::string> two_{"carol", "bob"};
  Bytes pattern_ = testing::pattern(3 * sealing::chunk_size);
  Snapshot alice_start_;
  std::vector<Scene> scenes_;
};

}  // namespace

std::unique_ptr<Target> make_streams() { return std::make_unique<Streams>(); }

}  // namespace pqwrap::fuzz
