// Sealed and wrapped messages: as anyone can change them, and as a peer with the keys can fill
// them.
#include "crypto/label.hpp"
#include "fuzz/support/target.hpp"

namespace pqwrap::fuzz {
namespace {

using crypto::derive;
using crypto::label;

sealing::Binding no_context() { return must(sealing::Binding::for_message({})); }

// S1 of docs/protocol.md without a prekey, around any bytes for an intro.
Bytes first_message(const sealing::PublicIdentity& recipient, ByteView intro) {
  using Key = crypto::AeadKey;
  const auto to = must(sealing::Addressee::of(recipient));
  const auto [ciphertext, secret] = to.key.encapsulate();
  Bytes body;
  wire::Writer(body).bytes(sealing::Address::of(to).encode()).u8(0).bytes(ciphertext);
  const crypto::Digest t0 = crypto::sha256({label("opening"), to.fingerprint, body});
  const auto k0 = derive<Key>(t0, {secret.expose()});
  crypto::Aead(derive<Key>(k0.expose(), {label("intro")}))
      .seal({}, {}, {intro}, wire::Writer(body).space(intro.size() + crypto::tag_size));
  const crypto::Digest t1 = crypto::sha256({label("step 1"), t0, intro});
  const auto k1 = derive<Key>(t1, {k0.expose()});

  constexpr auto role = session::Role::initiator;
  const session::Epoch epoch(derive<session::EpochSecret>(k1.expose(), {label("first")}), 0, role);
  const session::Header header{.session = crypto::prefix<8>(t1), .position = epoch.ours.next};
  Bytes message = header.encode(1);
  wire::Writer writer(message);
  writer.u8(std::to_underlying(session::RiderKind::opening)).bytes(header.session).sized(body);
  writer.bytes(
      session::rider_tag(derive<session::LinkKey>(k1.expose(), {label("link")}), role, message));
  session::encrypt_frame(message, epoch.ours.clone().take_key(), no_context(), {}, {},
                         crypto::fill_random);
  return message;
}

void check_encoding(ByteView bytes) {
  const Result<session::Message> message = session::Message::parse(bytes);
  if (!message) return;
  Bytes again = message->header.encode(message->riders.size());
  wire::Writer writer(again);
  for (const session::Rider& rider : message->riders) {
    writer.u8(std::to_underlying(rider.kind)).bytes(rider.session).sized(rider.body);
    writer.bytes(rider.tag);
  }
  writer.bytes(message->salt).bytes(message->ciphertext);
  check(same(again, bytes), "a message has one encoding");
}

class Frames final : public Target {
 public:
  Frames() {
    // Each letter is a message: `a` from Alice, `b` from Bob, and in capitals one that is lost. `x`
    // has Bob forget her, and `r` has her reset him.
    for (const char* history : {"", "b", "ab", "aba", "bab", "baba", "abab", "Ab", "Ba", "AbaB",
                                "ababAA", "x", "ababrA"}) {
      add_wrapped(Kem::ml_kem_768, history);
    }
    for (const Kem kem : {Kem::ml_kem_1024, Kem::x_wing}) {
      for (const char* history : {"", "b", "ab", "bab"}) add_wrapped(kem, history);
    }
    for (const Kem kem : testing::all_kems) {
      Party alice("alice", clocks, kem);
      Party bob("bob", clocks, kem);
      alice.add(bob);
      add_scene(alice, bob, must(alice->seal("bob", bytes_of(text))));
    }
  }

  [[nodiscard]] std::vector<Bytes> seeds() const override {
    std::vector<Bytes> all;
    for (std::size_t index = 0; index < scenes_.size(); ++index) {
      const auto which = static_cast<std::uint8_t>(index);
      add_variant_seeds(all, {outside, which}, scenes_[index].message);
      add_variant_seeds(all, {payload, which, 0, 0, 0}, scenes_[index].payload);
      all.push_back({intro, which});
    }
    return all;
  }

 private:
  enum Mode : std::uint8_t { outside, payload, intro, modes };
  static constexpr std::string_view text = "the genuine text";

  // Bob, just before a message of Alice's arrives.
  struct Scene {
    Snapshot bob;
    Bytes message;
    Bytes intro;
    std::optional<session::MessageKey> key;  // Unless it is sealed.
    Bytes payload;
  };

  void add_wrapped(Kem kem, std::string_view history) {
    Party alice("alice", clocks, kem);
    Party bob("bob", clocks, kem);
    alice.add(bob);
    bob.add(alice);
    for (const char event : history) {
      if (event == 'a') testing::say(alice, bob);
      if (event == 'b') testing::say(bob, alice);
      if (event == 'A') alice.wrap(bob, "lost");
      if (event == 'B') bob.wrap(alice, "lost");
      if (event == 'x') must(bob->remove("alice"));
      if (event == 'r') must(alice->reset("bob"));
    }
    Scene& scene = add_scene(alice, bob, alice.wrap(bob, text));
    must(bob->open(scene.message, {.hold = true}));
    scene.key = must(bob.core().read([&](device::Transaction& transaction) {
                  return transaction.messenger.held_keys().find(scene.message);
                }))->key.clone();
    const auto inside = must(session::Payload::decrypt(must(session::Message::parse(scene.message)),
                                                       *scene.key, no_context()));
    scene.payload = seed(inside.extensions().encode(), inside.content());
  }

  Scene& add_scene(const Party& alice, const Party& bob, Bytes message) {
    const sealing::PublicIdentity& identity = alice.core().self().identity;
    Bytes her_intro = identity.encode();
    wire::Writer(her_intro).bytes(identity.key).u32(1);
    return scenes_.emplace_back(bob.snapshot(), std::move(message), std::move(her_intro));
  }

  void test(Input& input) override {
    const std::size_t mode = input.below(modes);
    const Scene& scene = input.pick(scenes_);
    bob_.restart(scene.bob);
    if (mode == outside) change_outside(scene, input.variant_of(scene.message));
    if (mode == payload && scene.key) fill_payload(scene, input);
    if (mode == intro) fill_intro(scene, input.variant_of(scene.intro));
  }

  // A message that fails must leave the genuine one its key.
  std::optional<Opened> open(const Scene& scene, ByteView message) {
    Result<Opened> opened = bob_->open(message);
    if (opened) return *std::move(opened);
    check_unopened(opened.error(), bob_, scene.bob);
    if (!same(bob_.snapshot(), scene.bob)) {
      check(bob_.read(scene.message) == text, "a failure spends no key");
    }
    return std::nullopt;
  }

  void change_outside(const Scene& scene, const Bytes& message) {
    check_encoding(message);
    const Result<Inspection> seen = inspect(message);
    if (!seen) check_refusal(seen.error());
    const std::optional<Opened> opened = open(scene, message);
    check(opened.has_value() == same(message, scene.message), "just the genuine message opens");
    if (!opened) return;
    check(text_of(opened->plaintext) == text, "it gives the right plaintext");
    check(seen && seen->plaintext_size >= text.size(), "inspect bounds the plaintext's size");
    check(bob_.read(message) == (scene.key ? "[already_opened]" : text), "a key is spent once");
  }

  void fill_payload(const Scene& scene, Input& input) {
    auto genuine = must(session::Message::parse(scene.message));
    const bool flips_flag = input.flag();
    const auto more_previous = static_cast<std::uint32_t>(input.below(65536));
    Bytes message = copy_of(genuine.associated);
    // A rider's tag would cover the header.
    if (genuine.riders.empty()) {
      genuine.header.has_extensions = genuine.header.has_extensions != flips_flag;
      genuine.header.previous += more_previous;
      message = genuine.header.encode(0);
    }
    const Bytes plaintext = input.variant_of(scene.payload);
    session::encrypt_frame(message, *scene.key, no_context(), {}, plaintext, crypto::fill_random);

    const std::optional<Opened> opened = open(scene, message);
    check(opened || flips_flag || !same(plaintext, scene.payload), "the genuine payload opens");
    if (!opened) return;
    wire::Reader reader(plaintext, "the payload");
    if (genuine.header.has_extensions) must(reader.sized(limits::extensions));
    check(same(opened->plaintext, reader.rest()), "the content is what follows the extensions");
    check(!bob_->open(scene.message), "a key opens one message");
    if (opened->sender) must(bob_->wrap(*opened->sender, {}));
  }

  void fill_intro(const Scene& scene, const Bytes& bytes) {
    const std::optional<Opened> opened =
        open(scene, first_message(bob_.core().self().identity, bytes));
    check(opened || !same(bytes, scene.intro), "the genuine intro opens");
    if (!opened) return;
    wire::Reader reader(bytes, "the intro");
    const auto claimed = must(sealing::PublicIdentity::read(reader));
    check(same(claimed.encode(), reader.consumed()) && reader.remaining() == claimed.key.size() + 4,
          "an intro has one encoding");
    check(opened->device->fingerprint == wire::hex(claimed.fingerprint()), "its claim is shown");
    check(opened->trust != Trust::pinned && opened->trust != Trust::verified,
          "a first message proves nothing");
    check(bob_.read(scene.message) == text, "a forged first message harms no session");
    must(bob_->strangers());
  }

  std::vector<Scene> scenes_;
  Party bob_{"bob", clocks};
};

}  // namespace

std::unique_ptr<Target> make_frames() { return std::make_unique<Frames>(); }

}  // namespace pqwrap::fuzz
