#include "search.hpp"

#include <algorithm>
#include <utility>

namespace pqwrap::promises {
namespace {

Script without(Script script, bool (*unwanted)(const Step&)) {
  std::erase_if(script.steps, unwanted);
  return script;
}

// All that users do with each other. The stranger may know the date, the user's own devices, and
// the default policy, which holds for its own conversation too.
bool is_about_contacts(const Step& step) {
  if (const auto* command = std::get_if<Command>(&step.action)) {
    return command->verb != Verb::require_by_default && command->verb != Verb::relax_by_default &&
           command->verb < Verb::link;
  }
  return !is_strangers(step) && !std::holds_alternative<Wait>(step.action) &&
         !std::holds_alternative<AddDesktop>(step.action) &&
         !std::holds_alternative<Steal>(step.action);
}

bool has_false_member(const Script& script) {
  return std::ranges::any_of(script.steps, [&](const Step& step) {
    return is_strangers(step) &&
           passes_for_a_member(std::get<Forge>(step.action), script.host_facts);
  });
}

std::optional<std::string> difference(const Observations& real, const Observations& otherwise) {
  const auto [ours, theirs] = std::ranges::mismatch(real, otherwise);
  if (ours == real.end() && theirs == otherwise.end()) return std::nullopt;
  return "at " + (ours == real.end() ? "the end, nothing" : *ours) + "; otherwise " +
         (theirs == otherwise.end() ? "nothing" : *theirs);
}

// The same action with one detail set to the plainest choice, in each way that there is.
template <class Kind, class... Details>
std::vector<Action> with_plain(const Kind& action, Details Kind::*... details) {
  const auto with = [&](auto detail) {
    Kind plainer = action;
    plainer.*detail = Kind{}.*detail;
    return Action(plainer);
  };
  return {with(details)...};
}

std::vector<Action> plainer(const Action& action) {
  if (const auto* write = std::get_if<Write>(&action)) {
    return with_plain(*write, &Write::kind, &Write::target, &Write::sender_key, &Write::delivery);
  }
  if (const auto* forge = std::get_if<Forge>(&action)) {
    return with_plain(*forge, &Forge::kind, &Forge::target, &Forge::group, &Forge::transcript_of,
                      &Forge::signed_pni, &Forge::sender_key, &Forge::frame, &Forge::policy,
                      &Forge::card, &Forge::claim, &Forge::times);
  }
  if (const auto* again = std::get_if<Redeliver>(&action)) {
    return with_plain(*again, &Redeliver::from, &Redeliver::to, &Redeliver::tampering);
  }
  if (const auto* command = std::get_if<Command>(&action))
    return with_plain(*command, &Command::by_name);
  return {};
}

}  // namespace

// The promise about strangers compares runs. Users must notice the same without the stranger, and
// the stranger the same if the users know nobody.
Violations check(const Script& script) {
  Run real = run(script);
  if (std::ranges::none_of(script.steps, is_strangers) || has_false_member(script) ||
      real.stranger_addressed) {
    return std::move(real.violations);
  }
  if (auto found = difference(real.by_users, run(without(script, is_strangers)).by_users)) {
    real.violations.emplace("Strangers: a stranger affects another conversation", *found);
  }
  if (auto found =
          difference(real.by_stranger, run(without(script, is_about_contacts)).by_stranger)) {
    real.violations.emplace("Strangers: a stranger learns about the user's contacts", *found);
  }
  return std::move(real.violations);
}

Script shrink(Script script, const std::string& rule) {
  const auto keep_if_failing = [&](Script candidate) {
    if (describe(candidate) == describe(script) || !check(candidate).contains(rule)) return false;
    script = std::move(candidate);
    return true;
  };
  for (std::string before; std::exchange(before, describe(script)) != describe(script);) {
    Script all_on_desktops = script;
    all_on_desktops.phone_only.reset();
    keep_if_failing(std::move(all_on_desktops));
    for (auto size = std::ssize(script.steps) / 2; size > 0; size /= 2) {
      for (auto end = std::ssize(script.steps); end > 0; end -= size) {
        Script candidate = script;
        const auto first = candidate.steps.begin();
        candidate.steps.erase(first + std::max<std::ptrdiff_t>(end - size, 0), first + end);
        keep_if_failing(std::move(candidate));
      }
    }
    for (std::size_t index = 0; index < script.steps.size(); ++index) {
      for (std::size_t way = 0; way < plainer(script.steps[index].action).size(); ++way) {
        Script candidate = script;
        candidate.steps[index].action = plainer(script.steps[index].action)[way];
        keep_if_failing(std::move(candidate));
      }
    }
  }
  return script;
}

}  // namespace pqwrap::promises
