#pragma once

#include <filesystem>
#include <memory>

#include "pqwrap/linking.hpp"
#include "pqwrap/stream.hpp"
#include "pqwrap/types.hpp"

namespace pqwrap {

namespace device {
class Core;
}

// Views in options are read during the call and not kept.
struct CreateOptions {
  std::string_view name;
  Kem kem = Kem::ml_kem_768;
  std::filesystem::path home;  // Empty: the device lives in memory.
  std::optional<std::string_view> passphrase;
};

struct LoadOptions {
  std::filesystem::path home;
  std::optional<std::string_view> passphrase;
};

struct RestoreOptions {
  std::string_view backup_passphrase;
  std::filesystem::path home;                  // Empty: the device lives in memory.
  std::optional<std::string_view> passphrase;  // For the restored home.
  bool replace = false;                        // Allows it to take an existing home's place.
};

struct PinOptions {
  // A new key under the name of one of the contact's devices counts as a replacement for it,
  // unless this says that it is a further device.
  bool another_device = false;
};

struct OpenOptions {
  ByteView context;  // Must equal the sender's.
  // Each of these two refuses any other sender with `untrusted_sender`: no plaintext is given, and
  // the key is kept. What the message says about devices counts all the same.
  std::optional<std::string_view> from;  // This contact, pinned or verified.
  bool verified = false;
  // Keeps a wrapped message's key, so that it opens again, with `hold`, until release().
  bool hold = false;
};

struct Outgoing {
  std::string_view to;
  ByteView plaintext;
  ByteView context;
};

struct Incoming {
  ByteView message;
  OpenOptions options;
};

struct Settings {
  Policy default_policy = Policy::automatic;
  // How many messages an epoch lasts before this side starts a rekey. Zero heals fastest.
  std::uint32_t rekey_interval = 0;
};

// An identity, its contacts and its sessions.
//
// A call makes its changes in one transaction, which is durable when it returns. A call that fails
// changes nothing, apart from these, which are committed:
// - opening records how to repair a session, on `unknown_session`, `unknown_prekey` and
//   `out_of_step`;
// - opening takes in what a sender says about its other devices, even on `untrusted_sender`;
// - add_contact() leaves the new key waiting for accept(), on `identity_changed`.
// Keys whose time is up may be deleted whatever the outcome. docs/storage.md covers a failing disk.
//
// Any number of threads may share a Device, and any number of processes a home. Contact names match
// regardless of case and Unicode normalisation, and a Signal contact also answers to its service
// id. A fingerprint may be cut to its first 16 digits or more.
class PQWRAP_API Device {
 public:
  [[nodiscard]] static Result<Device> create(const CreateOptions& options = {});
  // Fails with `passphrase_required`, quickly, if the home has one and none is given.
  [[nodiscard]] static Result<Device> load(const LoadOptions& options);
  [[nodiscard]] static Result<Device> restore(ByteView backup, const RestoreOptions& options);

  Device(Device&&) noexcept;
  Device& operator=(Device&&) noexcept;
  ~Device();

  [[nodiscard]] Identity identity() const;
  // As text. It can start sessions for at least `life`, or else 30 days.
  [[nodiscard]] Result<std::string> card(std::optional<std::chrono::days> life = {});

  // Pins a card, given as text or in binary. A key that would replace a pinned one fails with
  // `identity_changed`, and then waits for accept().
  [[nodiscard]] Result<Identity> add_contact(std::string_view name, std::string_view card,
                                             const PinOptions& options = {});
  // The same, but fails with `name_taken` if a contact answers to that name already.
  [[nodiscard]] Result<Identity> add_new_contact(std::string_view name, std::string_view card);
  // Pins a card as the contact's only device. The others are removed.
  [[nodiscard]] Result<Identity> replace_devices(std::string_view name, std::string_view card);
  // Pins a stranger under `name`, or approves a device of that contact's that is marked as changed.
  // A hand-added contact whose key is listed as a stranger joins the Signal conversation `name`.
  [[nodiscard]] Result<Identity> accept(std::string_view fingerprint, std::string_view name,
                                        const PinOptions& options = {});
  [[nodiscard]] Result<> rename(std::string_view name, std::string_view new_name);
  // Forgets a contact, or only one of its devices, with the sessions.
  [[nodiscard]] Result<> remove(std::string_view name,
                                std::optional<std::string_view> fingerprint = {});
  [[nodiscard]] Result<Contact> contact(std::string_view name) const;
  [[nodiscard]] Result<std::vector<Contact>> contacts() const;
  [[nodiscard]] Result<std::vector<Stranger>> strangers() const;

  // One for each of the contact's devices.
  [[nodiscard]] Result<std::vector<SafetyNumber>> safety_numbers(std::string_view name) const;
  // Records that the user has compared that device's safety number.
  [[nodiscard]] Result<> verify(std::string_view name, std::string_view fingerprint);

  // Linking takes the new device's card on the old one, and then the old one's bundle on the new
  // one, each as text or in binary. On each, call prepare_link(), which links nothing, and show the
  // user what it returns. Anyone can swap a card or forge a bundle, so pass the bundle on only if
  // the fingerprint is the new device's, and take it only if both show the same number. A device
  // that has shown its card in our own Signal account may be given by its fingerprint instead.
  [[nodiscard]] Result<LinkPreview> prepare_link(ByteView card_or_bundle);
  // From then on this device vouches for the other, which it returns, in its messages. A bundle
  // also brings the contacts, their trust and the policies.
  [[nodiscard]] Result<Identity> link(ByteView card_or_bundle);
  // Revokes a linked device, or this one. Each contact learns of it from our next confirmed
  // message.
  [[nodiscard]] Result<> retire(std::string_view fingerprint);
  [[nodiscard]] Result<OwnDevices> own_devices() const;
  // Every key of a contact's that was vouched for or retired, and each of a disputed contact's.
  // Those that are not trusted have the trust `changed`.
  [[nodiscard]] Result<std::vector<Vouching>> vouches() const;
  // What opened messages have changed since the last call, the oldest first. Show it to the user.
  [[nodiscard]] Result<std::vector<News>> take_news();

  // The policy of a Signal conversation. On a contact that has no address yet it binds nothing.
  [[nodiscard]] Result<> set_policy(std::string_view name, Policy policy);
  [[nodiscard]] Result<std::vector<UnhealedDevice>> unhealed_devices(std::string_view name) const;

  // Who else asks for `require` in a Signal conversation.
  [[nodiscard]] Result<std::vector<Demand>> demands(std::string_view name) const;
  // Sets aside all that `demander` asks for in that conversation, now and later, or heeds it again.
  [[nodiscard]] Result<> override_demands(std::string_view name, std::string_view demander,
                                          bool overridden = true);
  // The contact's devices that have stopped answering with pqwrap in Signal. What is written under
  // `require` probably cannot be read there.
  [[nodiscard]] Result<std::vector<Identity>> silent_devices(std::string_view name) const;
  [[nodiscard]] Result<Settings> settings() const;
  [[nodiscard]] Result<> set_default_policy(Policy policy);
  [[nodiscard]] Result<> set_rekey_interval(std::uint32_t messages);

  // For every device of the contacts named. A sealed message opens any number of times, and has
  // neither a sender nor forward secrecy.
  [[nodiscard]] Result<Bytes> seal(std::string_view to, ByteView plaintext, ByteView context = {});
  [[nodiscard]] Result<Bytes> seal(std::span<const std::string> to, ByteView plaintext,
                                   ByteView context = {});
  [[nodiscard]] Result<Encryptor> seal_stream(std::span<const std::string> to,
                                              ByteView context = {});
  // For those, and for cards that are not pinned.
  [[nodiscard]] Result<Encryptor> seal_stream_with_cards(std::span<const std::string> to,
                                                         std::span<const std::string> cards,
                                                         ByteView context = {});

  // Through sessions, so it opens once. With no session and an expired card it fails with
  // `card_expired`; an empty plaintext still goes, and the reply to it starts the session.
  [[nodiscard]] Result<Bytes> wrap(std::string_view to, ByteView plaintext, ByteView context = {});
  [[nodiscard]] Result<Bytes> wrap(std::span<const std::string> to, ByteView plaintext,
                                   ByteView context = {});
  [[nodiscard]] Result<Encryptor> wrap_stream(std::span<const std::string> to,
                                              ByteView context = {});
  // All or none, in one commit.
  [[nodiscard]] Result<std::vector<Bytes>> wrap_batch(std::span<const Outgoing> messages);

  // One message of any kind, binary or armored. The failures `unknown_session`, `unknown_prekey`
  // and `out_of_step` spend no key, but do record what is needed to repair the session.
  [[nodiscard]] Result<Opened> open(ByteView message, const OpenOptions& options = {});
  [[nodiscard]] Result<Decryptor> open_stream(const OpenOptions& options = {});
  // Each message succeeds or fails by itself, in one commit.
  [[nodiscard]] Result<std::vector<Result<Opened>>> open_batch(std::span<const Incoming> messages);
  // Gives up held keys. Those already gone are ignored.
  [[nodiscard]] Result<> release(std::span<const std::uint64_t> holds);

  // Deletes the sessions with a contact. The next message starts a new one.
  [[nodiscard]] Result<> reset(std::string_view name);
  // Deletes the prekeys, skipped keys, old sessions and held keys whose time is up. Loading,
  // wrapping and opening do so too; a host that may sit idle calls this every minute or so.
  [[nodiscard]] Result<> expire_keys();

  // The identity, contacts, trust and policy. Never sessions or prekeys.
  [[nodiscard]] Result<Bytes> backup(std::string_view passphrase) const;
  // Sets, changes or, given none, removes the home's passphrase.
  [[nodiscard]] Result<> set_passphrase(std::optional<std::string_view> passphrase);

 private:
  friend class device::Core;
  explicit Device(std::shared_ptr<device::Core> core);

  std::shared_ptr<device::Core> core_;
};

}  // namespace pqwrap
