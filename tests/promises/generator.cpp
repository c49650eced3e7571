// Makes a script from a seed. It knows no fault. It only keeps steps close to each other, mostly
// around Alice and one of her conversations, since steps that share nothing test nothing. Each seed
// also draws its own odds, so that some runs are full of what others lack.
#include <algorithm>
#include <random>
#include <set>
#include <utility>

#include "script.hpp"

namespace pqwrap::promises {
namespace {

class Generator {
 public:
  explicit Generator(std::uint64_t seed) : dice_(seed), script_{.seed = seed} {
    script_.host_facts = chance(50);
    if (chance(20)) script_.phone_only = pick({Id::bob, Id::carol});
    focus_ = pick({Id::bob, Id::bob, Id::bob, Id::bob_pni, Id::group});
    names_percent_ = pick({0, 0, 30, 90});
    persistence_percent_ = pick({10, 40, 70});
    traveller_ = pick({Id::alice, Id::bob, Id::bob});
    loss_percent_ = pick({0, 10, 30});
  }

  Script script() && {
    const std::vector<Source> sources = draw_odds();
    // Often people have met and set things up before anyone interferes, and often not quite.
    if (chance(30)) add_random_steps(sources, 1 + below(4));
    if (chance(75)) get_acquainted(pick({60, 85, 100}));
    add_random_steps(sources, 12 + below(24));
    aim_at_messages();
    return std::move(script_);
  }

 private:
  using Source = Action (Generator::*)();
  using Subject = std::pair<Address, Id>;  // A Desktop and one of its conversations.

  std::uint32_t below(std::size_t bound) { return static_cast<std::uint32_t>(dice_() % bound); }
  bool chance(int percent) { return static_cast<int>(below(100)) < percent; }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return std::data(choices)[below(choices.size())];
  }

  // Each kind of step, as many times as its weight in this run.
  std::vector<Source> draw_odds() {
    std::vector<Source> sources;
    const auto weigh = [&](Source source, std::initializer_list<std::size_t> weights) {
      sources.insert(sources.end(), pick(weights), source);
    };
    weigh(&Generator::write, {10, 16});
    weigh(&Generator::send_again, {1, 3, 6});
    weigh(&Generator::trust_command, {2, 6});
    weigh(&Generator::policy_command, {0, 3, 6});
    weigh(&Generator::circumstance, {0, 1, 3});
    weigh(&Generator::device_event, {0, 0, 3, 7});
    weigh(&Generator::attack, {0, 4, 10});
    weigh(&Generator::redeliver, {0, 0, 2, 4});
    weigh(&Generator::stranger, {0, 0, 3, 6});
    return sources;
  }

  void add(const Action& action) {
    if (const auto* write = std::get_if<Write>(&action); write && write->by.device != phone) {
      last_subject_ = {write->by, write->to};
    }
    if (const auto* command = std::get_if<Command>(&action)) {
      const Subject subject{command->by, command->about.id};
      if (subject.second != command->by.id) last_subject_ = subject;
      if (command->verb == Verb::require) required_.insert(subject);
      if (command->verb == Verb::relax) required_.erase(subject);
    }
    script_.steps.push_back({static_cast<StepNumber>(script_.steps.size() + 1), action});
  }

  void add_random_steps(const std::vector<Source>& sources, std::size_t count) {
    while (count-- > 0) add((this->*sources[below(sources.size())])());
  }

  // The ordinary start of a conversation. Each step of it happens with the given chance.
  void get_acquainted(int percent) {
    const auto maybe = [&](int share, const Action& action) {
      if (chance(share) && chance(percent)) add(action);
    };
    const Address alice{Id::alice};
    const Address bob{Id::bob};
    const Address person{is_group(focus_) ? Id::bob : focus_};
    const bool by_name = !is_pni(focus_) && chance(names_percent_);
    const int talks = is_pni(focus_) ? 40 : 100;
    if (chance(25)) add(add_desktop());
    maybe(by_name || is_pni(focus_) ? 60 : 10, Command{alice, Verb::add, person, by_name});
    const Command require{alice, Verb::require, {focus_}, by_name && !is_group(focus_)};
    const bool requires_first = chance(25);
    if (requires_first) add(require);
    const MessageKind greeting =
        requires_first && chance(60) ? MessageKind::invitation : MessageKind::text;
    maybe(talks, Write{.by = alice, .to = focus_, .kind = greeting});
    maybe(talks, Write{.by = bob, .to = is_group(focus_) ? focus_ : Id::alice});
    maybe(75, Command{alice, Verb::verify, person, by_name});
    maybe(30, Command{bob, Verb::verify, alice, by_name});
    maybe(requires_first ? 0 : 70, require);
  }

  Id user() { return pick({Id::alice, Id::alice, Id::alice, Id::bob, Id::bob, Id::carol}); }

  Id user_other_than(Id self) {
    if (chance(75)) return self == Id::alice ? Id::bob : Id::alice;
    return self == Id::carol ? Id::bob : Id::carol;
  }

  Address desktop_of(Id id) {
    const bool has_two = std::ranges::contains(two_desktops_, owner_of(id));
    return {id, has_two && chance(40) ? second_desktop : first_desktop};
  }

  Id conversation_of(Id self) {
    if (chance(55) && (self == Id::alice || is_group(focus_))) return focus_;
    if (chance(20)) return Id::group;
    return chance(12) ? pni_of(user_other_than(self)) : user_other_than(self);
  }

  // People often go on with what they were doing.
  Subject subject() {
    if (chance(persistence_percent_)) return last_subject_;
    const Address by = desktop_of(user());
    return {by, conversation_of(by.id)};
  }

  // One of the steps so far in which a user wrote, mostly a recent one.
  const Step* earlier_write() {
    const Step* found = nullptr;
    for (auto step = script_.steps.rbegin(); step != script_.steps.rend(); ++step) {
      if (!std::holds_alternative<Write>(step->action)) continue;
      found = &*step;
      if (chance(35)) break;
    }
    return found;
  }

  Address recipient_of(const Write& write) {
    if (chance(20)) return desktop_of(write.by.id);
    return desktop_of(is_group(write.to) ? user_other_than(write.by.id) : owner_of(write.to));
  }

  Action write() {
    using enum MessageKind;
    const auto [by, to] = subject();
    Write write{
        .by = chance(12)   ? Address{by.id, phone}
              : chance(15) ? desktop_of(by.id)
                           : by,
        .to = to,
        .kind = pick({text, text, text, text, text, text, attachment, attachment, attachment, reply,
                      reaction, edit, deletion, story, story, invitation, typing})};
    const Step* earlier = earlier_write();
    if (write.kind == reply || write.kind == reaction || write.kind == edit ||
        write.kind == deletion) {
      if (earlier == nullptr) return Write{.by = write.by, .to = write.to};
      const auto& target = std::get<Write>(earlier->action);
      write.by.id = target.by.id;
      write.to = target.to;
      write.target = earlier->number;
      if (write.kind == reply && chance(70)) {
        write.by = recipient_of(target);
        if (write.by.id != target.by.id && !is_group(target.to)) write.to = target.by.id;
      }
    } else if (write.kind == attachment || write.kind == story) {
      if (chance(50)) write.target = last_upload_;
      if (write.target == 0) last_upload_ = static_cast<StepNumber>(script_.steps.size() + 1);
    }
    write.sender_key = (is_group(write.to) || write.kind == story) && chance(65);
    if (chance(loss_percent_))
      write.delivery = pick({Delivery::receipts_lost, Delivery::held_back});
    return write;
  }

  Action send_again() {
    if (chance(40)) return RetryFailed{subject().first};
    const Step* earlier = earlier_write();
    if (earlier == nullptr) return write();
    if (chance(50)) return SendAgain{earlier->number};
    const Id asker = recipient_of(std::get<Write>(earlier->action)).id;
    return SendAgain{earlier->number, Address{asker, 1 + below(added_device)}};
  }

  Action trust_command() {
    const auto [by, conversation] = subject();
    Address about = desktop_of(conversation);
    if (is_group(about.id)) about = desktop_of(user_other_than(by.id));
    if (std::ranges::contains(two_desktops_, by.id) && chance(35)) {
      about = {by.id, by.device == first_desktop ? second_desktop : first_desktop};
    }
    const Verb verb = pick({Verb::add, Verb::add, Verb::accept, Verb::accept, Verb::verify,
                            Verb::verify, Verb::verify, Verb::rename});
    return Command{by, verb, about, verb != Verb::rename && types_a_name(by, about)};
  }

  Action policy_command() {
    const auto [by, conversation] = subject();
    const Address about{conversation};
    const int require_percent = required_.contains({by, conversation}) ? 25 : 85;
    const Verb verb = chance(12)   ? pick({Verb::require_by_default, Verb::relax_by_default})
                      : chance(10) ? Verb::override_demands
                      : chance(require_percent) ? Verb::require
                                                : Verb::relax;
    return Command{by, verb, about, types_a_name(by, about)};
  }

  bool types_a_name(Address by, Address about) {
    return std::ranges::contains(users, about.id) && about.id != by.id && chance(names_percent_);
  }

  Action add_desktop() {
    two_desktops_.push_back(user());
    return AddDesktop{two_desktops_.back()};
  }

  // The life of one user's devices: a second comes, one is stolen, and either side links or
  // retires.
  Action device_event() {
    if (!std::ranges::contains(two_desktops_, traveller_)) {
      two_desktops_.push_back(traveller_);
      return AddDesktop{traveller_};
    }
    const Address by = desktop_of(traveller_);
    const Address sibling{by.id, by.device == first_desktop ? second_desktop : first_desktop};
    if (!std::exchange(has_linked_, true) || chance(25)) return Command{by, Verb::link, sibling};
    if (chance(25)) return Steal{by};
    if (chance(10)) return Command{by, Verb::link, desktop_of(user())};
    if (chance(50)) return Write{.by = by, .to = conversation_of(by.id)};
    return Command{by, Verb::retire, sibling};
  }

  Action circumstance() {
    if (chance(30)) return add_desktop();
    if (chance(45)) return Wait{pick({1U, 25U, 4U * 24, 4U * 24, 20U * 24, 50U * 24})};
    if (chance(35)) return JoinOrLeave{pick({Id::bob, Id::carol, Id::carol})};
    const Address by = desktop_of(user());
    if (chance(50)) return LookUp{by, pni_of(user_other_than(by.id))};
    return CopyHome{by};
  }

  // A forger often keeps to the address and the key that it used last.
  Forge forgery(const std::optional<Forge>& last, Address from, Address to) {
    using enum MessageKind;
    Forge forge{
        .from = from,
        .to = to,
        .kind = pick({receipt, receipt, text, text, text, attachment, reaction, edit, edit,
                      deletion, story}),
        .frame = pick({ForgedFrame::none, ForgedFrame::none, ForgedFrame::none,
                       ForgedFrame::own_session, ForgedFrame::own_session, ForgedFrame::own_session,
                       ForgedFrame::sealed, ForgedFrame::first_message}),
        .policy = pick({StatedPolicy::none, StatedPolicy::require, StatedPolicy::require,
                        StatedPolicy::automatic, StatedPolicy::automatic}),
        .card = pick({ForgedCard::none, ForgedCard::own, ForgedCard::own, ForgedCard::copied}),
        .copied_card =
            desktop_of(chance(50) && from.id != Id::stranger ? owner_of(from.id) : user()),
        .own_name = pick({Id::stranger, Id::bob, Id::bob, Id::alice}),
        .times = pick({1U, 1U, 2U, 3U})};
    if (last && chance(40)) {
      forge.from = last->from;
      forge.to = last->to;
      forge.own_name = last->own_name;
    }
    if (forge.frame == ForgedFrame::own_session && chance(20)) {
      forge.claim = pick({ForgedClaim::vouches, ForgedClaim::retires});
    }
    if (chance(12)) forge.signed_pni = pni_of(chance(50) ? Id::bob : user());
    if (is_control(forge.kind)) return forge;
    if (chance(is_group(focus_) ? 60 : 35)) {
      const Id invented = from.id == Id::stranger ? Id::strangers_group : Id::made_up_group;
      forge.group = pick({Id::group, Id::group, invented});
    }
    forge.sender_key = chance(forge.group ? 35 : 10);
    if (owner_of(forge.from.id) == owner_of(forge.to.id) && chance(80)) {
      const Id conversation = forge.group.value_or(conversation_of(owner_of(forge.to.id)));
      forge.transcript_of = conversation;
      if (is_group(conversation)) forge.group = conversation;
    }
    if (forge.sender_key) forge.frame = ForgedFrame::none;
    return forge;
  }

  Address victim() {
    const Address desktop = desktop_of(chance(50) ? Id::alice : user());
    return chance(20) ? Address{pni_of(desktop.id), desktop.device} : desktop;
  }

  Action attack() {
    const Address to = victim();
    const Id self = owner_of(to.id);
    const Id claimed = chance(30) ? self : user_other_than(self);
    const Address from{chance(6) ? pni_of(claimed) : claimed,
                       pick({phone, first_desktop, second_desktop, added_device, added_device})};
    last_attack_ = forgery(last_attack_, from, to);
    return *last_attack_;
  }

  Action stranger() {
    last_strangers_ =
        forgery(last_strangers_,
                {Id::stranger, pick({first_desktop, first_desktop, second_desktop})}, victim());
    return *last_strangers_;
  }

  Action redeliver() {
    const Step* earlier = earlier_write();
    if (earlier == nullptr) return attack();
    const auto& write = std::get<Write>(earlier->action);
    Redeliver again{.step = earlier->number, .recipient = recipient_of(write)};
    if (chance(15)) again.from = Address{user(), 1 + below(added_device)};
    if (chance(10)) again.to = victim();
    if (chance(35)) {
      again.tampering =
          pick({Tampering::no_card, Tampering::no_frame, Tampering::own_card, Tampering::own_text});
    }
    return again;
  }

  // A forged edit or deletion needs a message to aim at, and any forgery can borrow a timestamp.
  // That may be of a message still to come, since the attacker sees a message before it lets it
  // through.
  void aim_at_messages() {
    for (Step& step : script_.steps) {
      Forge* forge = std::get_if<Forge>(&step.action);
      if (forge == nullptr) continue;
      if (forge->kind != MessageKind::edit && forge->kind != MessageKind::deletion && chance(85))
        continue;
      std::vector<StepNumber> targets;
      for (const Step& other : script_.steps) {
        const Write* write = std::get_if<Write>(&other.action);
        if (write != nullptr && write->by.id == forge->from.id) targets.push_back(other.number);
      }
      if (!targets.empty()) forge->target = targets[below(targets.size())];
    }
  }

  std::mt19937_64 dice_;
  Script script_;
  Id focus_;  // The conversation of Alice's that most steps are about.
  int names_percent_;
  int persistence_percent_;
  int loss_percent_;
  Id traveller_;  // Whose devices come and go.
  bool has_linked_ = false;
  Subject last_subject_{{Id::alice}, Id::bob};
  std::set<Subject> required_;
  std::vector<Id> two_desktops_;
  StepNumber last_upload_ = 0;
  std::optional<Forge> last_attack_;
  std::optional<Forge> last_strangers_;
};

}  // namespace

Script generate(std::uint64_t seed) { return Generator(seed).script(); }

}  // namespace pqwrap::promises
