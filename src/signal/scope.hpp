// The contact and the conversation that one copy of a message concerns.
#pragma once

#include "device/signal_contacts.hpp"
#include "signal/framing.hpp"
#include "signal/layer.hpp"

namespace pqwrap::signal {

using device::ContactRecord;
using device::Endpoint;
using device::Fingerprint;
using device::Transaction;

// When a conversation that we have no record of gets one.
enum class Record : std::uint8_t { never, if_room, always };

// Works on copies of the records until save(). A conversation without a record has a blank one.
class Scope {
 public:
  // For a copy to or from one device. `is_own` says that it is of our own account.
  [[nodiscard]] static Result<Scope> with(Transaction& transaction, const Address& remote,
                                          bool is_own, Record record);
  // For a message that we send by sender key.
  explicit Scope(Transaction& transaction) : transaction_(&transaction) {}

  // Finds the conversation that `content` belongs to. Call it once.
  [[nodiscard]] Result<> enter(const Content& content, Record record);
  [[nodiscard]] Result<> enter_group(const std::string& id, Record record);
  [[nodiscard]] Result<> save();

  [[nodiscard]] Transaction& transaction() const { return *transaction_; }
  [[nodiscard]] bool is_own() const { return is_own_; }
  [[nodiscard]] Place place() const { return place_; }
  [[nodiscard]] ContactRecord& contact() { return contact_; }
  [[nodiscard]] Endpoint& endpoint() { return contact_.signal.endpoints.at(endpoint_); }
  // If the content names none, the contact's.
  [[nodiscard]] ContactRecord& conversation() { return other_ ? *other_ : contact_; }

  // What a frame says: our own policy or, to our own devices, a peer's `require` as well.
  [[nodiscard]] Result<Stance> stance();
  // Whether any policy that binds us is `require`. If unnamed: in any conversation that it could
  // be.
  [[nodiscard]] Result<bool> required();
  // The same for any conversation that the contact has been part of.
  [[nodiscard]] Result<bool> required_with_contact();

  // Notes a device's word on its own policy. Only a `reliable` one can lift a demand.
  void hear(const Fingerprint& from, Statement statement, bool reliable);

 private:
  [[nodiscard]] Result<bool> is_required(const ContactRecord& conversation) const;
  [[nodiscard]] Result<bool> any_required(bool groups_only, bool with_contact) const;

  Transaction* transaction_;
  ContactRecord contact_;
  std::size_t endpoint_ = 0;
  bool is_own_ = false;
  Place place_ = Place::unnamed;
  bool could_be_any_ = true;  // If unnamed. Otherwise it is the contact's or a group's.
  std::optional<ContactRecord> other_;
};

[[nodiscard]] inline bool is_recorded(const ContactRecord& record) { return !record.name.empty(); }

[[nodiscard]] Result<ContactRecord> record_at(Transaction& transaction, const std::string& address,
                                              bool is_group, Record record);

// Turns the refusal of a send into a Report. Other errors stay errors.
[[nodiscard]] Result<Report> as_report(Result<Report> result, Kind kind);

// The lowest stamp of a frame that is made at `time`.
[[nodiscard]] std::uint64_t first_stamp_at(Time time);

enum class Direction : std::uint8_t { sent, received };

// Notes that a message of the group's went to `member`, or came from there.
void note_member(ContactRecord& group, const ContactRecord& member, Direction direction);

}  // namespace pqwrap::signal
