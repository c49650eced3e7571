#include "cards.hpp"

#include "describe.hpp"
#include "io/objects.hpp"
#include "json.hpp"
#include "pqwrap/armor.hpp"
#include "pqwrap/message.hpp"
#include "text.hpp"

namespace pqwrap::cli {
namespace {

// A card is a few kilobytes. This leaves room for a long chat around it.
constexpr std::size_t longest_text = std::size_t{16} * 1024 * 1024;

std::vector<Result<Bytes>> read_objects(const std::optional<std::string>& source,
                                        const Console& console) {
  if (source && !status_of(*source)) {
    if (auto objects = dearmor_with(*source, Repeats::skip); !objects.empty()) return objects;
  }
  Input input(source, console, "the card");
  const std::string text = input.read_all(longest_text);
  if (is_binary(bytes_of(text))) return {Bytes(text.begin(), text.end())};
  auto objects = dearmor_with(text, Repeats::skip);
  if (!objects.empty()) return objects;
  throw holds_none(input, bytes_of(text), "card");
}

}  // namespace

Result<Card> as_card(const Bytes& object) {
  const Result<Inspection> inspection = inspect(object);
  if (!inspection) return std::unexpected(inspection.error());
  if (inspection->kind == Kind::card) {
    return Card{std::string(text_of(object)), *inspection->identity, *inspection->expires};
  }
  const auto [noun, command] = in_words(inspection->kind);
  return std::unexpected(Error{Errc::wrong_kind, concat("this is a ", noun, ", not a card"),
                               concat("give it to: ", command)});
}

Bytes own_card(Device& device, std::optional<std::chrono::days> life) {
  return must(std::move(dearmor(must(device.card(life))).at(0)));
}

Card read_card(const std::optional<std::string>& source, const Console& console,
               const std::optional<Identity>& self) {
  return choose_card(read_objects(source, console), console, self);
}

Card choose_card(std::span<const Result<Bytes>> objects, const Console& console,
                 const std::optional<Identity>& self) {
  std::optional<Card> found;
  std::optional<Error> reason;
  std::optional<Error> damage;
  for (const Result<Bytes>& object : objects) {
    Result<Card> card = object.and_then(as_card);
    if (!card) (card.error().code == Errc::wrong_kind ? reason : damage) = card.error();
    if (!card || (self && card->identity.fingerprint == self->fingerprint)) continue;
    if (found && found->identity.fingerprint != card->identity.fingerprint) {
      throw Failure(Errc::malformed, "the text holds the cards of several devices",
                    "give one card at a time");
    }
    if (!found || card->expires > found->expires) found = *std::move(card);
  }
  const Error own{Errc::identity_in_use, "this is your own card", "ask them to send you theirs"};
  if (!found) throw Failure(damage.value_or(reason.value_or(own)));
  // A selection that starts too early is common, but so could the card that was meant be broken.
  if (damage)
    console.note(concat("skipped: ", damage->message), json::skipped(*damage), Tone::doubtful);
  return *std::move(found);
}

}  // namespace pqwrap::cli
