#include "fuzz/support/target.hpp"

#include <cstdio>
#include <cstdlib>

namespace pqwrap::fuzz {
namespace {

crypto::Random& randomness() {
  static crypto::Random source = testing::seeded_random(0);
  return source;
}

bool is_plain_line(std::string_view text) {
  return std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; });
}

}  // namespace

void Target::run(ByteView bytes) {
  // Not the constructor's seed, or a new key would equal one that it has made.
  randomness() = testing::seeded_random(1);
  *clocks = {};
  Input input(bytes);
  test(input);
}

std::unique_ptr<Target> make_target(std::string_view name) {
  const std::map<std::string_view, std::unique_ptr<Target> (*)()> makers{
      {"armor", make_armor},     {"backups", make_backups}, {"cards", make_cards},
      {"content", make_content}, {"frames", make_frames},   {"layer", make_layer},
      {"linking", make_linking}, {"records", make_records}, {"sessions", make_sessions},
      {"streams", make_streams}};
  return makers.at(name)();
}

void check(bool holds, std::string_view property, Where where) {
  if (holds) return;
  (void)std::fprintf(stderr, "%s:%u: it is not true that %s\n", where.file_name(), where.line(),
                     std::string(property).c_str());
  std::abort();
}

void check_refusal(const Error& error, Where where) {
  check(!error.message.empty() && is_plain_line(error.message) && is_plain_line(error.hint),
        "an error is one line of plain text", where);
  check(!is_system_failure(error), "this is a mere refusal: " + error.message, where);
}

void check_unopened(const Error& error, const Party& party, const Snapshot& before, Where where) {
  check_refusal(error, where);
  constexpr std::array repairing{Errc::unknown_session, Errc::unknown_prekey, Errc::out_of_step};
  check(std::ranges::contains(repairing, error.code) || same(party.snapshot(), before),
        "a failure changes nothing", where);
}

bool same(ByteView left, ByteView right) { return text_of(left) == text_of(right); }

bool same(const Snapshot& left, const Snapshot& right) {
  return std::ranges::equal(left, right, [](const store::Record& one, const store::Record& other) {
    return one.table == other.table && same(one.key, other.key) && same(one.value, other.value);
  });
}

// The library's randomness, so that an input does the same on every run.
int repeatable_random(void* /*library*/, std::uint8_t* out, std::size_t size,
                      unsigned /*strength*/) asm("__wrap_RAND_priv_bytes_ex");
int repeatable_random(void* /*library*/, std::uint8_t* out, std::size_t size,
                      unsigned /*strength*/) {
  randomness()({out, size});
  return 1;
}

// Argon2id, which would leave time for a few inputs a second.
void quick_stretch(ByteView passphrase, ByteView salt, const crypto::Argon2Cost& cost,
                   crypto::MutableBytes out) asm("__wrap_" PQWRAP_ARGON2ID);
void quick_stretch(ByteView passphrase, ByteView salt, const crypto::Argon2Cost& cost,
                   crypto::MutableBytes out) {
  check(cost.memory_kib <= 1024 * 1024 && cost.passes <= 16 && cost.lanes <= 16,
        "a file cannot ask for any amount of memory or time");
  crypto::shake256({salt, wire::big_endian(cost.memory_kib), wire::big_endian(cost.passes),
                    wire::big_endian(cost.lanes), passphrase},
                   out);
}

}  // namespace pqwrap::fuzz
