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
    return all;
  }

 private:
  enum Mode : std::uint8_t { any_text, round_trip, damage, modes };
  static constexpr std::uint8_t long_one = 0xa5;

  void test(Input& input) override {
    const std::size_t mode = input.below(modes);
    const ByteView sizes = input.chunk();
    if (mode == any_text) read_any(input.rest(), sizes);
    if (mode == round_trip) write_and_read(input, sizes);
    if (mode == damage) read_damaged(input, sizes);
  }

  // Checks that it makes no difference how the text is cut.
  static std::vector<Result<Bytes>> read(ByteView text, ByteView sizes) {
    std::vector<Result<Bytes>> whole = dearmor(text_of(text));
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
    Dearmorer dearmorer;
    for (const ByteView piece : cut(text, sizes)) take(dearmorer.update(text_of(piece)));
    take(dearmorer.finish());
    check(count == whole.size() && object.empty(), "every object ends");
    return whole;
  }

  static void read_any(ByteView text, ByteView sizes) {
    for (const Result<Bytes>& object : read(text, sizes)) {
      check(!object || (!object->empty() && object->size() < text.size()),
            "an object is shorter than its text, and not empty");
    }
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

  Sample short_{300};
  Sample long_{770'000};  // More than the reader holds at once.
};

}  // namespace

std::unique_ptr<Target> make_armor() { return std::make_unique<Armor>(); }

}  // namespace pqwrap::fuzz
