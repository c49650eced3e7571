#include "script.hpp"

#include <utility>

namespace pqwrap::promises {
namespace {

// The word for an enumerator, from a list in the enumeration's order.
template <class Enum>
std::string word(Enum value, std::initializer_list<const char*> words) {
  return std::data(words)[std::to_underlying(value)];
}

std::string only_if(bool condition, const std::string& text) { return condition ? text : ""; }

std::string if_present(const char* before, const auto& id) {
  return id ? before + name_of(*id) : "";
}

std::string numbered(StepNumber number) { return "#" + std::to_string(number); }

std::string message_of(MessageKind kind, StepNumber target) {
  return word(kind,
              {"a text", "a photo", "a quote", "a reaction", "an edit", "a deletion", "a story",
               "/pqwrap", "typing", "a receipt", "a read mark", "a null message"}) +
         only_if(target != 0, " of " + numbered(target));
}

std::string line(const Write& write) {
  return name_of(write.by) + " sends " + name_of(write.to) + " " +
         message_of(write.kind, write.target) + only_if(write.sender_key, ", by sender key") +
         word(write.delivery, {"", "; the receipts are lost", "; it is held back"});
}

std::string line(const SendAgain& again) {
  return numbered(again.message) +
         (again.to ? " is resent to " + name_of(*again.to) : " is retried");
}

std::string line(const RetryFailed& retry) { return name_of(retry.by) + " retries what failed"; }

std::string line(const Command& command) {
  const std::string name =
      command.by_name ? name_of(command.about.id) : "<id of " + name_of(command.about.id) + ">";
  const std::string key = "<key of " + name_of(owner_of(command.about)) + ">";
  const std::array lines{"add " + name + " " + key,
                         "accept " + key + " --as " + name,
                         "verify " + name + " " + key,
                         "rename " + name + " " + name_of(owner_of(command.about.id)),
                         "policy " + name + " require",
                         "policy " + name + " auto",
                         std::string("policy --default require"),
                         std::string("policy --default auto"),
                         "policy " + name + " --ignore <all who demand it>",
                         "link " + key,
                         "retire " + key};
  return name_of(command.by) + " runs: " + lines.at(std::to_underlying(command.verb));
}

std::string line(const Steal& steal) { return "a thief takes over " + name_of(steal.desktop); }
std::string line(const AddDesktop& add) {
  return name_of(add.user) + " adds a Desktop, as device 3";
}
std::string line(const JoinOrLeave& move) {
  return name_of(move.user) + " leaves the group, or joins it again";
}
std::string line(const LookUp& look) { return name_of(look.by) + " looks up " + name_of(look.pni); }
std::string line(const Wait& wait) { return std::to_string(wait.hours) + " hours pass"; }
std::string line(const CopyHome& copy) { return "a thief copies " + name_of(copy.desktop); }

std::string line(const Forge& forge) {
  const std::string own = "its own key \"" + display_name_of(forge.own_name) + "\"";
  const std::array frames{std::string(", stock"), ", wrapped by " + own, std::string(", sealed"),
                          std::string(", as a forged first message")};
  const std::array cards{std::string(), ", with the card of " + own,
                         ", with the card of " + name_of(forge.copied_card)};
  return only_if(forge.from.id != Id::stranger, "the attacker as ") + name_of(forge.from) +
         " sends " + name_of(forge.to) + " " + message_of(forge.kind, forge.target) +
         if_present(" in ", forge.group) +
         if_present(", as a transcript for ", forge.transcript_of) +
         if_present(", claiming ", forge.signed_pni) +
         only_if(forge.sender_key, ", by sender key") + frames.at(std::to_underlying(forge.frame)) +
         only_if(forge.frame != ForgedFrame::none,
                 word(forge.policy, {", stating no policy", ", stating require", ""})) +
         cards.at(std::to_underlying(forge.card)) +
         word(forge.claim, {"", ", vouching for ", ", retiring "}) +
         only_if(forge.claim != ForgedClaim::none, name_of(forge.copied_card)) +
         only_if(forge.times > 1, ", " + std::to_string(forge.times) + " times");
}

std::string line(const Redeliver& again) {
  return "the attacker delivers what " + numbered(again.step) + " sent " +
         name_of(again.recipient) + if_present(", from ", again.from) +
         if_present(", to ", again.to) +
         word(again.tampering, {"", ", without its card", ", without its frame",
                                ", with a card of its own", ", with a text of its own outside"});
}

}  // namespace

bool is_strangers(const Step& step) {
  const Forge* forge = std::get_if<Forge>(&step.action);
  return forge != nullptr && forge->from.id == Id::stranger;
}

bool passes_for_a_member(const Forge& forge, bool host_facts) {
  return !host_facts && forge.group == Id::group;
}

std::string describe(const Script& script) {
  std::string text = script.host_facts ? "  with host facts\n" : "  without host facts\n";
  if (script.phone_only) text += "  " + name_of(*script.phone_only) + " has only a phone\n";
  for (const Step& step : script.steps) {
    text += "  " + numbered(step.number) + " " +
            std::visit([](const auto& action) { return line(action); }, step.action) + "\n";
  }
  return text;
}

}  // namespace pqwrap::promises
