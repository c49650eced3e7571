// Armor, written and read, whole and in pieces.
#include "fuzz/support/target.hpp"
#include "wire/type.hpp"

namespace pqwrap::fuzz {
namespace {

class Armor final : public Target {
 public:
  [[nodiscard]] std::vector<Bytes> seeds() const override {
    const std::string card = must(armor(seed({0x81}, testing::pattern(200))));
    const std::string backup = must(armor(Bytes{0x86, 1, 2}));
    std::string wide;
    for (const char letter : backup) wide += {letter, '\0'};
    std::vector<Bytes> all{seed({round_trip, 2, 1, 9, 2, ' ', '>', 7, 0x84}, testing::pattern(99)),
                           {damage, 0, 0, 0}};
    const std::string chat = "Hi!\n" + backup + "and\n" + card;
    for (const std::string& text : {card, chat, wide, '\0' + wide}) {
      all.push_back(seed({any_text, 2, 1, 30}, bytes_of(text)));
    }
    all.push_back({damage, 1, 255, long_one, 0});
    std::string parts = card.substr(0, 60) + "\n" + card;
    for (const std::string& part : must(armor_in_parts(short_.object, 200))) parts += part;
    all.push_back(seed({any_text, 0}, bytes_of(parts)));
    all.push_back(seed({in_parts, 0, 40, 3, 2, 0, 1, 0x84}, testing::pattern(300)));
    all.push_back(seed({foreign, 0, 70}, bytes_of("\n[9:41] Noor: ")));
    return all;
  }

 private:
  enum Mode : std::uint8_t { any_text, round_trip, damage, in_parts, foreign, modes };
  static constexpr std::uint8_t long_one = 0xa5;

  void test(Input& input) override {
    const std::size_t mode = input.below(modes);
    const ByteView sizes = input.chunk();
    if (mode == any_text) read_any(input.rest(), sizes);
    if (mode == round_trip) write_and_read(input, sizes);
    if (mode == damage) read_damaged(input, sizes);
    if (mode == in_parts) split_and_read(input, sizes);
    if (mode == foreign) read_interrupted(input, sizes);
  }

  // Checks that it makes no difference how the text is cut.
  static std::vector<Result<Bytes>> read(ByteView text, ByteView sizes,
                                         Repeats repeats = Repeats::keep) {
    std::vector<Result<Bytes>> whole = dearmor_with(text_of(text), repeats);
    std::size_t count = 0;
    Bytes object;
    const auto take = [&](const std::vector<Result<Dearmorer::Piece>>& pieces) {
      for (const auto& piece : pieces) {
        if (piece) wire::Writer(object).bytes(piece->bytes);
        if (piece && !piece->last) continue;
        const Result<Bytes>& expected = whole.at(count++);
        check(piece ? expected && same(*expected, object)
                    : !expected && expected.error().message == piece.error().message,
              "text in pieces reads as it does whole");
        if (!piece) check_refusal(piece.error());
        object.clear();
      }
    };
    Dearmorer dearmorer(repeats);
    for (const ByteView piece : cut(text, sizes)) take(dearmorer.update(text_of(piece)));
    take(dearmorer.finish());
    check(count == whole.size() && object.empty(), "every object ends");
    return whole;
  }

  static void read_any(ByteView text, ByteView sizes) {
    const auto all = read(text, sizes);
    for (const Result<Bytes>& object : all) {
      check(!object || (!object->empty() && object->size() < text.size()),
            "an object is shorter than its text, and not empty");
    }
    const auto distinct = read(text, sizes, Repeats::skip);
    const auto is_whole = [](const Result<Bytes>& object) { return object.has_value(); };
    check(distinct.size() <= all.size() && distinct.empty() == all.empty() &&
              std::ranges::any_of(distinct, is_whole) == std::ranges::any_of(all, is_whole),
          "skipping repeats leaves one copy");
  }

  static Bytes write_in_pieces(ByteView object, ByteView sizes) {
    Armorer armorer;
    Bytes text;
    for (const ByteView piece : cut(object, sizes)) must(armorer.update(piece, text));
    must(armorer.finish(text));
    return text;
  }

  // Punctuation and spaces, as a chat app might add them.
  static Bytes with_noise(ByteView text, ByteView noise, std::size_t period) {
    const auto is_harmless = [](std::uint8_t byte) {
      return std::isalnum(byte) == 0 && byte != '\\' && byte != 0;
    };
    Bytes noisy;
    for (std::size_t index = 0; index < text.size(); ++index) {
      noisy.push_back(text[index]);
      if (index % period == 0) std::ranges::copy_if(noise, std::back_inserter(noisy), is_harmless);
    }
    return noisy;
  }

  static void write_and_read(Input& input, ByteView sizes) {
    const ByteView noise = input.chunk();
    const std::size_t period = 1 + noise.size() + input.byte();
    const ByteView object = input.rest();
    const Result<std::string> text = armor(object);
    check(text.has_value() == wire::type_of(object).has_value(), "every known type is armored");
    if (!text) return;
    check(!is_binary(bytes_of(*text)), "armor is not taken for binary");
    check(is_binary(object) || text_of(object).contains("PQWRAP"), "only a marker makes it text");
    check(same(write_in_pieces(object, sizes), bytes_of(*text)),
          "there is one armor for an object");
    const auto found = read(with_noise(bytes_of(*text), noise, period), sizes);
    check(found.size() == 1 && found[0] && same(*found[0], object), "armor survives punctuation");
  }

  static void split_and_read(Input& input, ByteView sizes) {
    const std::size_t limit = smallest_part_size + input.byte();
    const ByteView swaps = input.chunk();
    const ByteView object = input.rest();
    Result<std::vector<std::string>> parts = armor_in_parts(object, limit);
    if (!parts) return;
    for (const std::uint8_t other : swaps) parts->front().swap(parts->at(other % parts->size()));
    std::string text = parts->back();
    for (const std::string& part : *parts) {
      check(part.size() <= limit, "a part fits");
      text += part;
    }
    const auto found = read(bytes_of(text), sizes, Repeats::skip);
    check(found.size() == 1 && found[0] && same(*found[0], object), "parts join in any order");
  }

  struct Sample {
    explicit Sample(std::size_t size)
        : object(seed({0x85}, testing::pattern(size))), text(must(armor(object))) {}

    Bytes object;
    std::string text;
  };

  void read_damaged(Input& input, ByteView sizes) const {
    const Sample& sample = input.byte() == long_one ? long_ : short_;
    const Bytes text = input.variant_of(bytes_of(sample.text));
    const auto found = read(text, sizes);
    for (const Result<Bytes>& object : found) {
      check(!object || object->size() != sample.object.size() || same(*object, sample.object),
            "damage gives the object or an error");
    }
    check(!same(text, bytes_of(sample.text)) || (found.size() == 1 && found[0]), "armor reads");
  }

  // Any text at all, again and again inside the armor, which sets the repair to work.
  void read_interrupted(Input& input, ByteView sizes) const {
    const std::size_t period = 20 + input.byte();
    const ByteView filler = input.rest();
    if (filler.size() > 200) return;
    std::string text;
    for (std::size_t at = 0; at < short_.text.size(); at += period) {
      text.append(short_.text, at, period).append(text_of(filler));
    }
    for (const Result<Bytes>& object : read(bytes_of(text), sizes)) {
      check(!object || object->size() != short_.object.size() || same(*object, short_.object),
            "a repair gives the object or an error");
    }
  }

  Sample short_{300};
  Sample long_{770'000};  // More than the reader holds at once.
};

}  // namespace

std::unique_ptr<Target> make_armor() { return std::make_unique<Armor>(); }

}  // namespace pqwrap::fuzz
