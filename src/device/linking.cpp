// A Device's linking and retiring of its owner's others: docs/protocol.md, D1 to D3.
#include "contacts/bundling.hpp"
#include "contacts/choices.hpp"
#include "contacts/vouching.hpp"
#include "device/core.hpp"
#include "device/input.hpp"
#include "siblings/bundle.hpp"
#include "wire/writer.hpp"

namespace pqwrap {
namespace {

using contacts::BundleContents;
using contacts::ContactRecord;
using contacts::Directory;
using contacts::Peer;
using device::Transaction;
using siblings::OwnRoster;
using siblings::Sibling;

Identity describe(const Sibling& sibling) { return Peer::of(sibling.identity).describe(); }

// The device that a card is of. In Signal the fingerprint will do, since its card has come there.
Result<Sibling> sibling_named(Directory& directory, std::string_view input) {
  if (input.empty() ||
      input.find_first_not_of("0123456789abcdefABCDEF ") != std::string_view::npos) {
    return Sibling::of(TRY(device::read_card(input)));
  }
  const ContactRecord* own = TRY(directory.find_at(TRY(directory.settings())->own_account));
  siblings::Fingerprints shown;
  for (const Peer& peer : own == nullptr ? std::vector<Peer>() : TRY(directory.held_by(*own))) {
    shown.push_back(peer.fingerprint);
  }
  const Peer peer =
      TRY(directory.find_held(TRY(contacts::match_fingerprint(shown, input)))).value();
  if (!peer.prekey) {
    return fail(Errc::no_card, "that device's card has not come yet", "give the card itself");
  }
  return Sibling::of({.identity = peer.identity, .prekey = *peer.prekey});
}

// The roster after taking a bundle.
Result<OwnRoster> joined(OwnRoster roster, const sealing::OwnIdentity& self,
                         const BundleContents& contents) {
  for (const sealing::Fingerprint& retired : contents.retired) roster.retire(self, retired);
  TRY(roster.link(self, contents.maker));
  for (const Sibling& sibling : contents.siblings) {
    if (!roster.has_retired(sibling.fingerprint)) TRY(roster.link(self, sibling));
  }
  return roster;
}

Result<BundleContents> open_contents(const sealing::OwnIdentity& self, ByteView bundle) {
  return BundleContents::parse(TRY(siblings::open_bundle(self, bundle)));
}

// D1: the bundle holds the roster as it will be, and the contacts. Making it links nothing yet.
Result<LinkPreview> make_bundle(Transaction& transaction, const Sibling& added,
                                const crypto::Random& random) {
  const sealing::OwnIdentity& self = transaction.messenger.self();
  OwnRoster roster = TRY(transaction.directory.own_roster());
  TRY(roster.link(self, added));

  const contacts::HomeSettings& settings = *TRY(transaction.directory.settings());
  const session::OwnPrekey prekey = TRY(transaction.messenger.prekeys().current());
  BundleContents contents{.maker = Sibling::of({.identity = self.identity,
                                                .prekey = prekey.public_half(self.identity.kem)}),
                          .siblings = roster.vouched(),
                          .retired = roster.retired(),
                          .default_policy = settings.default_policy,
                          .rekey_interval = settings.rekey_interval,
                          .contacts = TRY(contacts::bundle_contacts(transaction.directory))};
  std::erase_if(contents.siblings,
                [&](const Sibling& sibling) { return sibling.fingerprint == added.fingerprint; });

  Bytes bundle = TRY(siblings::seal_bundle(TRY(sealing::Addressee::of(added.identity)),
                                           TRY(contents.encode()), random));
  return LinkPreview{.device = describe(added),
                     .number = siblings::link_number(added.fingerprint, bundle),
                     .bundle = std::move(bundle)};
}

// Our own keys may be a contact's too: in Signal, or if the user writes from one device to another.
Result<> follow_in_contacts(Directory& directory, const siblings::Fingerprints& keys) {
  for (const sealing::Fingerprint& key : keys) {
    const std::optional<Peer> held = TRY(directory.find_held(key));
    const ContactRecord* holder = TRY(directory.holder_of(held));
    if (holder != nullptr) TRY(contacts::follow_own_roster(directory, directory.edit(*holder)));
  }
  return {};
}

// D2: the new device takes the roster, the settings and the contacts, or else nothing.
Result<Identity> take_bundle(Transaction& transaction, ByteView bundle) {
  const sealing::OwnIdentity& self = transaction.messenger.self();
  Directory& directory = transaction.directory;
  const BundleContents contents = TRY(open_contents(self, bundle));
  const OwnRoster roster = TRY(joined(TRY(directory.own_roster()), self, contents));
  TRY(directory.save(roster));

  TRY(directory.edit_settings())->rekey_interval = contents.rekey_interval;
  if (contents.default_policy == Policy::require) {
    TRY(contacts::set_default_policy(directory, Policy::require));
  }
  for (const contacts::BundledContact& contact : contents.contacts) {
    TRY(contacts::take_bundled(directory, self, contact));
  }
  TRY(follow_in_contacts(directory, roster.as_told().vouched));
  TRY(follow_in_contacts(directory, roster.retired()));
  return describe(contents.maker);
}

Result<std::vector<Unheard>> list_unheard(Transaction& transaction, const OwnRoster& roster) {
  std::vector<Unheard> unheard;
  if (roster.as_told().empty()) return unheard;
  for (const ContactRecord* contact : TRY(transaction.directory.all())) {
    if (!contact->acquainted) continue;
    for (const Peer& peer : TRY(transaction.directory.held_by(*contact))) {
      if (contacts::trust_in_signal(*contact, peer.fingerprint) == Trust::changed) continue;
      const siblings::Telling telling = TRY(transaction.sessions.load(peer.id())).telling;
      if (telling.has_heard(roster)) continue;
      unheard.push_back(
          {.contact = contact->name, .device = peer.describe(), .sent = telling.was_sent(roster)});
    }
  }
  std::ranges::stable_sort(unheard, {}, &Unheard::contact);
  return unheard;
}

}  // namespace

Result<LinkPreview> Device::prepare_link(ByteView card_or_bundle) {
  // Like card(), it may have to make a prekey.
  return core_->write([&](Transaction& transaction) -> Result<LinkPreview> {
    const sealing::OwnIdentity& self = core_->self();
    const std::optional<Bytes> bundle = TRY(device::find_bundle(card_or_bundle));
    if (!bundle) {
      return make_bundle(transaction,
                         TRY(sibling_named(transaction.directory, text_of(card_or_bundle))),
                         core_->local().environment().random);
    }
    const BundleContents contents = TRY(open_contents(self, *bundle));
    TRY(joined(TRY(transaction.directory.own_roster()), self, contents));
    return LinkPreview{.device = describe(contents.maker),
                       .number = siblings::link_number(self.fingerprint, *bundle)};
  });
}

Result<Identity> Device::link(ByteView card_or_bundle) {
  return core_->write([&](Transaction& transaction) -> Result<Identity> {
    if (const std::optional<Bytes> bundle = TRY(device::find_bundle(card_or_bundle))) {
      return take_bundle(transaction, *bundle);
    }
    const Sibling added = TRY(sibling_named(transaction.directory, text_of(card_or_bundle)));
    OwnRoster roster = TRY(transaction.directory.own_roster());
    TRY(roster.link(core_->self(), added));
    TRY(transaction.directory.save(roster));
    TRY(follow_in_contacts(transaction.directory, {added.fingerprint}));
    return describe(added);
  });
}

Result<> Device::retire(std::string_view fingerprint) {
  return core_->write([&](Transaction& transaction) -> Result<> {
    OwnRoster roster = TRY(transaction.directory.own_roster());
    siblings::Fingerprints ours = roster.retired();
    ours.push_back(core_->self().fingerprint);
    for (const Sibling& sibling : roster.vouched()) ours.push_back(sibling.fingerprint);
    for (const Sibling& sibling : roster.retired_by_sibling()) ours.push_back(sibling.fingerprint);
    const sealing::Fingerprint key = TRY(contacts::match_fingerprint(std::move(ours), fingerprint));
    roster.retire(core_->self(), key);
    TRY(transaction.directory.save(roster));
    return follow_in_contacts(transaction.directory, {key});
  });
}

Result<OwnDevices> Device::own_devices() const {
  return core_->read([&](Transaction& transaction) -> Result<OwnDevices> {
    const OwnRoster roster = TRY(transaction.directory.own_roster());
    OwnDevices own{.unheard = TRY(list_unheard(transaction, roster))};
    for (const Sibling& sibling : roster.vouched()) own.linked.push_back(describe(sibling));
    for (const Sibling& sibling : roster.retired_by_sibling())
      own.doubted.push_back(describe(sibling));
    for (const sealing::Fingerprint& key : roster.retired()) own.retired.push_back(wire::hex(key));
    return own;
  });
}

Result<std::vector<Vouching>> Device::vouches() const {
  return core_->read(
      [](Transaction& transaction) { return contacts::list_vouches(transaction.directory); });
}

Result<std::vector<News>> Device::take_news() {
  // Looking first spares most calls the wait for other writers.
  const auto waiting = [](Transaction& transaction) { return transaction.directory.news(); };
  if (TRY(core_->read(waiting)).empty()) return {};
  return core_->write(
      [](Transaction& transaction) { return contacts::take_news(transaction.directory); });
}

}  // namespace pqwrap
