// Signal Content: its padding, our fields in it, a frame's payload, the walker and the rewriting.
#include "fuzz/support/shown.hpp"
#include "signal/content/framing.hpp"
#include "signal/content/rewrite.hpp"

namespace pqwrap::fuzz {
namespace {

class Contents final : public Target {
 public:
  [[nodiscard]] std::vector<Bytes> seeds() const override {
    std::vector<Bytes> all{seed({1}, testing::pattern(200))};
    const Bytes word{1, 2, 3};
    for (const Bytes& content : sample_contents()) all.push_back(seed({0}, content));
    all.push_back(seed({0}, signal::pad(signal::with_additions({}, {word, word, word}))));
    all.push_back(
        seed({0}, signal::encode_payload({{signal::StatedPolicy::require, 9}, {word, 5}})));
    return all;
  }

 private:
  void test(Input& input) override {
    const Bytes bytes = input.flag() ? grow_content(input) : copy_of(input.rest());
    check_framing(bytes);
    const signal::Content content = signal::read_content(signal::unpad(bytes).content);
    check(content.regular || (signal::is_private(content.kind) && !content.data),
          "what cannot be read counts as private");
    check_notices(content);
    if (signal::is_invitation(content)) check(signal::can_be_marked(content), "/pqwrap is a text");
    if (!signal::can_be_marked(content)) return;
    const Bytes marked = signal::with_mark(content, signal::texts::unprotected);
    check_marked(marked, signal::texts::unprotected);
    check(!signal::read_content(marked).edit, "a marked message is a new one");
    check_same_place(content, marked);
  }

  static void check_framing(const Bytes& bytes) {
    check(same(signal::pad(signal::unpad(bytes)), bytes), "padding is restored exactly");
    check(same(signal::unpad(signal::pad(bytes)).content, bytes), "padding comes off");

    const signal::Split split = signal::split_additions(signal::unpad(bytes).content);
    if (split.rest) {
      check(!signal::split_additions(*split.rest).rest, "all our fields are taken out");
      const Bytes joined = signal::with_additions(*split.rest, split.additions);
      const signal::Additions again = signal::split_additions(joined).additions;
      check(same(again.frame, split.additions.frame) && same(again.card, split.additions.card),
            "our fields are found again");
    }
    if (const auto payload = signal::decode_payload(bytes)) {
      check(same(signal::encode_payload(*payload), bytes), "a payload has one encoding");
    }
  }

  static void check_notices(const signal::Content& content) {
    using enum signal::Keep;
    check(says_nothing(signal::emptied(content)), "emptied content says nothing");
    for (const signal::Keep keep : {place, edit, companions}) {
      const Bytes notice = signal::with_notice(content, signal::texts::notice, keep);
      check(says_nothing(notice), "nothing rides along with a notice");
      if (signal::is_shown_as_message(content)) check_same_place(content, notice);
    }
  }

  static void check_same_place(const signal::Content& original, ByteView rewritten) {
    const signal::Content content = signal::read_content(rewritten);
    check(content.audience == original.audience &&
              content.conversations == original.conversations &&
              content.timestamp == original.timestamp && content.is_sync == original.is_sync,
          "a rewritten message keeps its conversation and its time");
  }
};

}  // namespace

std::unique_ptr<Target> make_content() { return std::make_unique<Contents>(); }

}  // namespace pqwrap::fuzz
