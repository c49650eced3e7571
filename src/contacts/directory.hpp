// The stored contacts and keys, with the indexes that find them.
#pragma once

#include <map>

#include "base/calendar.hpp"
#include "contacts/contact.hpp"
#include "contacts/news.hpp"
#include "contacts/sign_log.hpp"
#include "store/records.hpp"

namespace pqwrap::contacts {

// What the directory needs of the room that keeps sessions.
class SessionKeeper {
 public:
  virtual ~SessionKeeper() = default;

  [[nodiscard]] virtual Result<> forget(const PeerId& peer) = 0;
  // Adds the sessions of `from` to those of `into`, which must be the same device.
  [[nodiscard]] virtual Result<> merge(const PeerId& from, const PeerId& into) = 0;
};

// When a Signal conversation that has no record gets one.
enum class Recording : std::uint8_t { never, if_room, always };

// The directory within one transaction. It keeps one copy of each record that it has read, so
// pointers to them are good until erase(), and no change can undo another. flush() writes them.
class Directory {
 public:
  Directory(store::Records records, SessionKeeper& sessions, Instant now, const Dates& dates)
      : records_(records), sessions_(&sessions), now_(now), dates_(dates) {}

  // What the clock says, unless it has gone back: then the later time that we still believe.
  [[nodiscard]] Instant instant() const { return now_; }
  [[nodiscard]] Time now() const { return dates_.today; }
  [[nodiscard]] const Dates& dates() const { return dates_; }
  // Writes what was edited, and drops the claims that no address makes any more. It ends the life
  // of all pointers to records.
  [[nodiscard]] Result<> flush();

  [[nodiscard]] Result<const HomeSettings*> settings();
  [[nodiscard]] Result<HomeSettings*> edit_settings();

  // What we say about the user's other devices.
  [[nodiscard]] Result<siblings::OwnRoster> own_roster() const;
  [[nodiscard]] Result<> save(const siblings::OwnRoster& roster);
  // What contacts' devices have changed, and the user has not been shown. The oldest is first.
  [[nodiscard]] Result<std::vector<StoredNews>> news() const;
  [[nodiscard]] Result<> save(const std::vector<StoredNews>& news);

  // Contacts. Each of these gives null if there is none.
  [[nodiscard]] Result<const ContactRecord*> find(const ContactId& id);
  [[nodiscard]] Result<const ContactRecord*> find_at(std::string_view address);
  // By Signal address, or else by name.
  [[nodiscard]] Result<const ContactRecord*> find_named(std::string_view name);
  // The same, or `unknown_contact`.
  [[nodiscard]] Result<const ContactRecord*> named(std::string_view name);
  // It reads the whole table, so it is for what a user asks for, and never for a message.
  [[nodiscard]] Result<std::vector<const ContactRecord*>> all();

  // The same record, to be changed. Its name and address change only through this class.
  [[nodiscard]] ContactRecord& edit(const ContactRecord& contact);
  // A new contact, which must be given a name.
  [[nodiscard]] ContactRecord& create();
  // The conversation at an address, to be changed. If it gets no record, a blank one stands in.
  [[nodiscard]] Result<ContactRecord*> at_address(const std::string& address, Recording recording);
  // Fails with `name_taken` if another contact answers to it.
  [[nodiscard]] Result<> set_name(ContactRecord& contact, std::string_view name);
  // Forgets the contact, with its keys and their sessions.
  [[nodiscard]] Result<> erase(ContactRecord& contact);

  // How the messages of the conversation at an address have travelled. It goes with its contact.
  [[nodiscard]] Result<SignLog> sign_log(std::string_view address) const {
    return SignLog::load(records_, address);
  }

  // Notes that a message of the group's went to `member`, or came from there.
  [[nodiscard]] Result<> note_member(const ContactRecord& group, ContactRecord& member,
                                     Direction direction);
  // Those whom our latest message to the group went to, and those who have written since.
  [[nodiscard]] Result<std::vector<const ContactRecord*>> members_of(const ContactRecord& group);

  // Keys. A held one is listed under exactly one contact.
  [[nodiscard]] Result<std::optional<Peer>> find_held(const Fingerprint& fingerprint) const;
  // The held peer with the key of `peer`, under that card name or another.
  [[nodiscard]] Result<std::optional<Peer>> find_same_key(const Peer& peer) const;
  [[nodiscard]] Result<std::optional<Peer>> find_claim(const PeerId& id) const;
  [[nodiscard]] Result<std::optional<Peer>> find_stranger(const Fingerprint& fingerprint) const;
  [[nodiscard]] Result<std::vector<Peer>> held_by(const ContactRecord& contact) const;
  // The contact that holds a peer. For a stranger, the one that it seems to belong to, or null.
  [[nodiscard]] Result<const ContactRecord*> contact_of(const Peer& peer);
  // The contact that a held peer names. Unless it lists that key, the home is damaged.
  [[nodiscard]] Result<const ContactRecord*> holder_of(const Peer& held);
  // The same for the result of a search, and null if that found nothing.
  [[nodiscard]] Result<const ContactRecord*> holder_of(const std::optional<Peer>& held) {
    return held ? holder_of(*held) : nullptr;
  }
  // The contact that a card with this name passes itself off as, if there is just one.
  [[nodiscard]] Result<std::optional<ContactId>> contact_for_card(std::string_view card_name) const;

  // For changes to a held peer's or a claim's prekey. A claim lasts only while an address makes it.
  [[nodiscard]] Result<> save(const Peer& peer);
  // Lists one of the contact's keys under it, with any sessions that it has had as a stranger or as
  // another's. Nobody may hold that key.
  [[nodiscard]] Result<> hold(ContactRecord& contact, Peer peer);
  // Undoes that, and leaves the sessions.
  [[nodiscard]] Result<> let_go(ContactRecord& contact, const Fingerprint& key);
  [[nodiscard]] Result<> forget_sessions(const PeerId& peer) { return sessions_->forget(peer); }
  // Takes the key from the contact, and forgets it with its sessions if the contact held it.
  [[nodiscard]] Result<> remove_key(ContactRecord& contact, Fingerprint key);
  // Gives a held key the sessions and the prekey of the address at which it has been proved.
  [[nodiscard]] Result<> settle_claim(const ContactRecord& contact, const Fingerprint& key);

  // Identities that wait to be accepted, the oldest first.
  [[nodiscard]] Result<std::vector<Peer>> strangers() const;
  // Adds or renews one. If that makes too many, the oldest other one goes, with its sessions.
  [[nodiscard]] Result<> save_stranger(Peer stranger);

 private:
  struct Loaded {
    ContactRecord record;
    bool edited = false;
    std::optional<ContactRecord> before;  // As it is stored, once that has been edited.
  };

  [[nodiscard]] Result<const ContactRecord*> look_up(store::Table index, std::string_view key);
  [[nodiscard]] Result<> write(Loaded& loaded);
  void mark_claims_for_deletion(const Loaded& loaded);
  [[nodiscard]] Result<bool> take_room(Recording recording);
  [[nodiscard]] Result<> count_required(ContactRecord& contact, bool required);
  [[nodiscard]] Result<> index_card_name(const Peer& peer);

  store::Records records_;
  SessionKeeper* sessions_;
  Instant now_;
  Dates dates_;
  std::map<ContactId, Loaded> contacts_;
  std::optional<HomeSettings> settings_;
  bool settings_edited_ = false;
  std::vector<PeerId> claims_to_delete_;  // Each goes at flush() unless an edited contact makes it.
};

[[nodiscard]] std::unexpected<Error> identity_in_use();

}  // namespace pqwrap::contacts
