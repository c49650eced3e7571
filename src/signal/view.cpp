#include "signal/view.hpp"

#include "contacts/address.hpp"
#include "contacts/pinning.hpp"
#include "signal/outgoing.hpp"

namespace pqwrap::signal {
namespace {

using contacts::KeyAtDevice;
using contacts::KeyTrust;
using contacts::LayerPresence;
using contacts::Peer;

// A key that has yet to be proved at its address counts, as it does for sealing: one receipt from
// there, which the user does not see, makes it a reader.
bool is_reader(const SignalDevice& device, const std::optional<KeyAtDevice>& key, bool required) {
  return may_read(trust_in(device, key, Mode::seal), required);
}

// Whether the statements of its owner's devices have ended a key's trust.
bool has_lost_trust(KeyTrust trust) {
  return trust == KeyTrust::retired || trust == KeyTrust::ousted;
}

DeviceStatus status_of(const ContactRecord& account, const SignalDevice& device,
                       const KeyAtDevice& key) {
  if (device.layer != LayerPresence::present) return DeviceStatus::silent;
  if (key.trust == Trust::changed) return DeviceStatus::waiting;
  if (key.trust == Trust::verified) return DeviceStatus::verified;
  const bool is_new = account.trust_of(key.peer.fingerprint) == KeyTrust::announced;
  return is_new ? DeviceStatus::announced : DeviceStatus::pinned;
}

ConversationState state_of(const ConversationView& view, bool is_group, bool knows_everyone) {
  std::vector<DeviceView> devices;
  for (const PersonView& person : view.people) {
    devices.insert(devices.end(), person.devices.begin(), person.devices.end());
  }
  const auto any = [&](bool DeviceView::* flag) { return std::ranges::any_of(devices, flag); };
  // Outside `require` a group's messages go by sender key, whoever has the layer.
  if (!view.required && (is_group || !(any(&DeviceView::reads) || any(&DeviceView::needs_user)))) {
    return ConversationState::none;
  }
  if (view.own) devices.insert(devices.end(), view.own->devices.begin(), view.own->devices.end());
  if (view.nobody_reads || any(&DeviceView::needs_user)) return ConversationState::attention;
  if (!view.required) return ConversationState::wrapped;
  const bool all_verified = std::ranges::all_of(devices, [](const DeviceView& device) {
    return !device.reads || device.status == DeviceStatus::verified;
  });
  return all_verified && knows_everyone ? ConversationState::verified : ConversationState::inside;
}

class Viewer {
 public:
  Viewer(Directory& directory, const messaging::Sessions& sessions, const Host& host)
      : directory_(directory), sessions_(sessions), host_(host) {}

  Result<ConversationView> run(const std::string& address) {
    const contacts::HomeSettings& home = *TRY(directory_.settings());
    own_account_ =
        home.own_account.empty() ? host_.self().value_or(OwnAddresses{}).account : home.own_account;
    const ContactRecord& conversation = *TRY(record_at(address));
    const contacts::ConversationPolicy& policy = conversation.policy;
    view_.we_require =
        policy.inherited || policy.chosen.value_or(home.default_policy) == Policy::require;
    view_.required = policy.is_required(home.default_policy) ||
                     TRY(shows_required_key(directory_, conversation));
    for (const contacts::Demand& demand : policy.demands) TRY(add_demand(policy, demand));

    const bool is_group = contacts::is_group_id(address);
    const std::optional<GroupFacts> group = is_group ? host_.group(address) : std::nullopt;
    // Only the host knows whom a group's next message will go to.
    const bool knows_everyone = !is_group || group.has_value();
    const std::vector<std::string> others =
        is_group ? group.value_or(GroupFacts{}).members : std::vector{address};
    for (const std::string& other : others) {
      // In a note to self, our own account is the other end.
      if (other != own_account_ || !is_group) view_.people.push_back(TRY(person_at(other)));
    }
    if (address == own_account_) {
      view_.state = state_of(view_, false, true);
      view_.own = std::move(view_.people.back());
      view_.people.clear();
      return std::move(view_);
    }
    if (!own_account_.empty()) view_.own = TRY(person_at(own_account_));
    view_.nobody_reads =
        view_.required && knows_everyone && std::ranges::none_of(view_.people, &PersonView::reads);
    view_.state = state_of(view_, is_group, knows_everyone);
    return std::move(view_);
  }

 private:
  // A blank one stands in where there is none.
  Result<const ContactRecord*> record_at(const std::string& address) {
    return directory_.at_address(address, Recording::never);
  }

  // The name that Signal's own window shows, which the user knows best there.
  [[nodiscard]] std::string name_of(const ContactRecord& account) const {
    const std::optional<PersonFacts> facts = host_.person(account.address);
    if (facts && !facts->name.empty()) return facts->name;
    return account.is_recorded() ? account.name : account.address;
  }

  // The user overrides an account, so each is listed once, however many devices it has.
  Result<> add_demand(const contacts::ConversationPolicy& policy, const contacts::Demand& demand) {
    if (demand.membership == contacts::Membership::outsider ||
        std::ranges::contains(view_.demands, demand.account, &DemandView::demander)) {
      return {};
    }
    view_.demands.push_back({.demander = demand.account,
                             .name = name_of(*TRY(record_at(demand.account))),
                             .own = demand.account == own_account_,
                             .ignored = !policy.binds(demand)});
    return {};
  }

  Result<PersonView> person_at(const std::string& address) {
    const ContactRecord& account = *TRY(record_at(address));
    PersonView person{.address = address, .name = name_of(account)};
    for (const SignalDevice& device : account.devices) {
      const std::optional<KeyAtDevice> key = TRY(key_at(directory_, account, device));
      if (key) person.devices.push_back(TRY(pinned_key(account, device, *key)));
      if (!TRY(awaits_user(directory_, account, device)) ||
          has_lost_trust(account.trust_of(device.waiting.value()))) {
        continue;
      }
      std::optional<Peer> waiting = TRY(directory_.find_held(device.waiting.value()));
      if (!waiting) waiting = TRY(directory_.find_stranger(device.waiting.value()));
      person.devices.push_back({.identity = waiting.value().describe(),
                                .status = key ? DeviceStatus::changed : DeviceStatus::waiting,
                                .needs_user = true});
    }
    for (const contacts::ContactKey& key : account.keys) {
      if (!key.held || !has_lost_trust(key.trust)) continue;
      // In a dispute even a retired key may be the owner's, so the user can verify any of them.
      const DeviceStatus status = account.lineage.is_disputed()    ? DeviceStatus::disputed
                                  : key.trust == KeyTrust::retired ? DeviceStatus::retired
                                                                   : DeviceStatus::dropped;
      person.devices.push_back(
          {.identity = TRY(directory_.find_held(key.fingerprint)).value().describe(),
           .status = status,
           .needs_user = status != DeviceStatus::retired});
    }
    if (account.is_own) TRY(note_linked(person));
    return person;
  }

  Result<> note_linked(PersonView& own) {
    const siblings::OwnRoster roster = TRY(directory_.own_roster());
    for (const siblings::Sibling& sibling : roster.vouched()) {
      for (DeviceView& device : own.devices) {
        if (device.identity.fingerprint == wire::hex(sibling.fingerprint)) device.linked = true;
      }
    }
    return {};
  }

  // The name of the device on whose word a key has its trust, unless it has as much by itself.
  Result<std::optional<std::string>> voucher_of(const ContactRecord& account,
                                                const contacts::Fingerprint& key) {
    const contacts::KeyFacts* facts = account.lineage.find(key);
    if (facts == nullptr || facts->lent <= facts->own) return std::nullopt;
    for (const contacts::Fingerprint& voucher : facts->vouched_by) {
      if (!account.lineage.in_good_standing(voucher)) continue;
      if (const auto peer = TRY(directory_.find_held(voucher))) return peer->identity.name;
    }
    return std::nullopt;
  }

  Result<DeviceView> pinned_key(const ContactRecord& account, const SignalDevice& device,
                                const KeyAtDevice& key) {
    const DeviceStatus status = status_of(account, device, key);
    const messaging::StoredLink stored = TRY(sessions_.load(key.peer.id()));
    const std::optional<std::string> voucher = TRY(voucher_of(account, key.peer.fingerprint));
    return DeviceView{.identity = key.peer.describe(),
                      .status = status,
                      .reads = is_reader(device, key, view_.required),
                      // Outside `require` a silent device gets stock, and so misses nothing.
                      .needs_user = status == DeviceStatus::announced ||
                                    status == DeviceStatus::waiting ||
                                    (status == DeviceStatus::silent && view_.required),
                      .vouched_by = voucher,
                      .unhealed_since = stored.link.unhealed_since(directory_.now())};
  }

  Directory& directory_;
  const messaging::Sessions& sessions_;
  const Host& host_;
  std::string own_account_;
  ConversationView view_;
};

}  // namespace

std::string_view to_string(ConversationState state) {
  constexpr std::array names{"none", "wrapped", "inside", "verified", "attention"};
  return names.at(std::to_underlying(state));
}

std::string_view to_string(DeviceStatus status) {
  constexpr std::array names{"verified", "pinned",  "new",     "waiting", "changed",
                             "silent",   "retired", "dropped", "disputed"};
  return names.at(std::to_underlying(status));
}

bool PersonView::reads() const { return std::ranges::any_of(devices, &DeviceView::reads); }

Result<ConversationView> view_conversation(Device& device, const std::string& address,
                                           const Host& host) {
  return device::Core::of(device)->glance([&](device::Transaction& transaction) {
    return Viewer(transaction.directory, transaction.sessions, host).run(address);
  });
}

Result<bool> has_reader(Directory& directory, const ContactRecord& account, bool required) {
  for (const SignalDevice& device : account.devices) {
    if (is_reader(device, TRY(key_at(directory, account, device)), required)) return true;
  }
  return false;
}

}  // namespace pqwrap::signal
