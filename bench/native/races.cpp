#include "races.hpp"

#include <array>

#include "floors.hpp"
#include "pqwrap/pqwrap.hpp"

namespace pqwrap::bench {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t message_size = 200;
constexpr std::size_t mebibyte = 1 << 20;
constexpr std::size_t scale = 10;

Device create(std::string_view name, const fs::path& folder) {
  return must(Device::create({.name = name, .home = folder.empty() ? folder : folder / name}));
}

// A buffer that already has the size is left as it is.
Room room_in(Bytes& buffer) {
  return [&buffer](std::size_t size) {
    buffer.resize(size);
    return std::span(buffer);
  };
}

// Two devices with a confirmed session: in homes under `folder` or, given none, in memory.
struct Pair {
  explicit Pair(const fs::path& folder = {})
      : alice(create("alice", folder)), bob(create("bob", folder)) {
    must(alice.add_contact("bob", must(bob.card())));
    must(bob.add_contact("alice", must(alice.card())));
    for (int exchange = 0; exchange < 2; ++exchange) {
      must(bob.open(must(alice.wrap("bob", {}))));
      must(alice.open(must(bob.wrap("alice", {}))));
    }
  }

  ByteView receive(ByteView message) {
    received = must(bob.open(message)).plaintext;
    return received;
  }
  ByteView wrap(ByteView plaintext) { return receive(must(alice.wrap("bob", plaintext))); }
  Encryptor start_stream() { return must(alice.seal_stream(std::array{std::string("bob")})); }

  // This and receive_stream() use the same two buffers each time.
  void send_stream(Encryptor& encryptor, ByteView plaintext) {
    must(encryptor.finish_into(plaintext, room_in(sent)));
  }

  ByteView receive_stream() {
    must(must(bob.open_stream()).finish_into(sent, room_in(received)));
    return received;
  }

  Device alice;
  Device bob;
  Bytes sent;
  Bytes received;
};

Trip sealing(Pair& pair) {
  return [&](ByteView plaintext) { return pair.receive(must(pair.alice.seal("bob", plaintext))); };
}

Trip wrapping(Pair& pair) {
  return [&](ByteView plaintext) { return pair.wrap(plaintext); };
}

Trip streaming(Pair& pair) {
  return [&](ByteView plaintext) {
    Encryptor encryptor = pair.start_stream();
    pair.send_stream(encryptor, plaintext);
    return pair.receive_stream();
  };
}

Trip frame_with_commits(const Job& job) {
  return [&job, frame = floors::frame(),
          commits = std::array{floors::commit(job.folder / "sender.db"),
                               floors::commit(job.folder / "receiver.db")}](ByteView plaintext) {
    for (const auto& commit : commits) job.samples.time("durable/commit", commit);
    return frame(plaintext);
  };
}

void add_contacts(Device& device, std::span<const std::string> cards, std::size_t first) {
  for (const std::string& card : cards) {
    must(device.add_contact("contact " + std::to_string(first++), card));
  }
}

std::vector<std::string> new_cards(std::size_t count) {
  std::vector<std::string> cards(count);
  for (std::string& card : cards) card = must(must(Device::create()).card());
  return cards;
}

// Brings both of its devices to `count` contacts.
void crowd(Pair& pair, std::size_t count) {
  const auto cards = new_cards(count - 1);
  add_contacts(pair.alice, cards, 0);
  add_contacts(pair.bob, cards, 0);
}

}  // namespace

void race_in_memory(const Job& job) {
  Pair pair;
  race(job.samples,
       {{"cpp/seal", message_size, sealing(pair)},
        {"cpp/seal-floor", message_size, floors::seal()},
        {"cpp/wrap", message_size, wrapping(pair)},
        {"cpp/wrap-floor", message_size, floors::frame()}},
       {.rounds = job.count, .trips_per_turn = 20});
}

void race_durable(const Job& job) {
  Pair pair(job.folder);
  race(job.samples,
       {{"durable/wrap", message_size, wrapping(pair)},
        {"durable/floor", message_size, frame_with_commits(job)}},
       {.rounds = job.count, .trips_per_turn = 20});
}

void race_bulk(const Job& job) {
  Pair whole;
  Pair streamed;
  Pair empty;
  race(job.samples,
       {{"bulk/seal", 2 * mebibyte, sealing(whole)},
        {"bulk/stream", 2 * mebibyte, streaming(streamed)},
        {"bulk/kem", 0, streaming(empty)},
        {"bulk/floor", 2 * mebibyte, floors::gcm()}},
       {.rounds = job.count, .trips_per_turn = 5});
}

void race_unlocking(const Job& job) {
  constexpr std::string_view passphrase = "several random words";
  const fs::path home = job.folder / "home";
  must(Device::create({.home = home, .passphrase = passphrase}));
  const auto unlock = [&](ByteView plaintext) {
    must(Device::load({.home = home, .passphrase = passphrase}));
    return plaintext;
  };
  race(job.samples, {{"unlock/load", 1, unlock}, {"unlock/floor", 1, floors::argon2id()}},
       {.rounds = job.count, .trips_per_turn = 1});
}

void split_images(const Job& job) {
  constexpr std::array<std::size_t, 3> sizes{100'000, 500'000, 2'000'000};
  Pair pair;
  for (std::size_t round = 0; round < job.count; ++round) {
    for (const std::size_t size : sizes) {
      const std::string name = "images/cpp/" + std::to_string(size);
      const Bytes image = random_plaintext(size);
      std::optional<Encryptor> encryptor;
      // The first pass leaves the caches in the same state for every size.
      for (const bool warming_up : {true, false}) {
        job.samples.set_warming_up(warming_up);
        job.samples.time(name + "/kem", [&] { encryptor = pair.start_stream(); });
        job.samples.time(name + "/bulk", [&] { pair.send_stream(*encryptor, image); });
        require_same(image, pair.receive_stream());
      }
    }
  }
}

void scale_messages(const Job& job) {
  const Bytes plaintext = random_plaintext(message_size);
  Pair large(job.folder / "large");
  for (std::size_t part = 0; part < scale; ++part) {
    Pair small(job.folder / std::to_string(part));
    for (std::size_t index = 0; index < job.count; ++index) {
      job.samples.time("scale/messages/small", [&] { small.wrap(plaintext); });
      job.samples.time("scale/messages/large", [&] { large.wrap(plaintext); });
      require_same(plaintext, small.received);
      require_same(plaintext, large.received);
    }
  }
}

void scale_contacts(const Job& job) {
  Pair many(job.folder / "many");
  for (std::size_t part = 0; part < scale; ++part) {
    Device small = create(std::to_string(part), job.folder);
    std::size_t number = part * job.count;
    for (const std::string& card : new_cards(job.count)) {
      const auto add_to = [&](Device& device) { add_contacts(device, {&card, 1}, number); };
      job.samples.time("scale/contacts/small", [&] { add_to(small); });
      job.samples.time("scale/contacts/large", [&] { add_to(many.alice); });
      add_to(many.bob);
      ++number;
    }
  }
  Pair few(job.folder / "few");
  crowd(few, scale);
  race(job.samples,
       {{"scale/crowd/few", message_size, wrapping(few)},
        {"scale/crowd/many", message_size, wrapping(many)}},
       {.rounds = (job.count / scale) + 1, .trips_per_turn = 20});
}

}  // namespace pqwrap::bench
