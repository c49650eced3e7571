#include "siblings/statements.hpp"

#include "wire/writer.hpp"

namespace pqwrap::siblings {

Result<Statements> Statements::parse(ByteView bytes) {
  wire::Reader reader(bytes, "the message's list of devices");
  Statements statements{.roster = TRY(Roster::read(reader))};

  const std::size_t siblings = TRY(reader.u8());
  if (siblings > limits::siblings_per_frame) return reader.reject("has too many cards");
  for (std::size_t index = 0; index < siblings; ++index) {
    const ByteView encoded = TRY(reader.sized(limits::extensions));
    // A later version may link a device with a new KEM. That must not cost us its messages.
    if (!encoded.empty() && !is_known(static_cast<Kem>(encoded.front()))) continue;
    Sibling sibling = TRY(Sibling::parse(encoded));
    if (!std::ranges::contains(statements.roster.vouched, sibling.fingerprint)) {
      return reader.reject("has a card that it does not vouch for");
    }
    statements.siblings.push_back(std::move(sibling));
  }

  const std::size_t acknowledgements = TRY(reader.u8());
  if (acknowledgements > limits::acknowledgements) return reader.reject("acknowledges too much");
  while (statements.acknowledgements.size() < acknowledgements) {
    statements.acknowledgements.push_back(TRY(reader.array<8>()));
  }
  TRY(reader.finish());
  return statements;
}

Bytes Statements::encode() const {
  if (roster.empty() && acknowledgements.empty()) return {};
  Bytes bytes = roster.encode();
  wire::Writer writer(bytes);
  writer.u8(static_cast<std::uint8_t>(siblings.size()));
  for (const Sibling& sibling : siblings) writer.sized(sibling.encode());
  writer.u8(static_cast<std::uint8_t>(acknowledgements.size()));
  for (const Acknowledgement& id : acknowledgements) writer.bytes(id);
  return bytes;
}

Statements Telling::next(const session::SessionId& session, const OwnRoster& ours) {
  Roster roster = ours.as_told();
  const Acknowledgement id = roster.id();
  // A new session may mean that the peer was restored, and has forgotten what it heard.
  if (std::exchange(session_, session) != session) {
    heard_roster_.reset();
    heard_siblings_.clear();
    backoff_ = {};
  }
  if (std::exchange(sent_roster_, id) != id) backoff_ = {};

  Statements statements{.siblings = untold(ours), .acknowledgements = std::exchange(owed_, {})};
  // A peer takes no keys from us once it has heard us retire, so they go with that news or never.
  const bool is_turn =
      !statements.siblings.empty() && (backoff_.take_turn() || ours.has_retired(ours.owner()));
  statements.siblings.resize(
      is_turn ? std::min(statements.siblings.size(), limits::siblings_per_frame) : 0);
  if (is_turn || heard_roster_ != id) statements.roster = std::move(roster);
  return statements;
}

void Telling::note_acknowledged(const session::SessionId& session, const Statements& heard,
                                const OwnRoster& ours) {
  if (session != session_ || heard.acknowledgements.empty()) return;
  const Acknowledgement id = ours.as_told().id();
  if (std::ranges::contains(heard.acknowledgements, id)) heard_roster_ = id;

  std::vector<Acknowledgement> known;
  for (const Sibling& sibling : ours.vouched()) {
    if (std::ranges::contains(heard.acknowledgements, sibling.id()) ||
        std::ranges::contains(heard_siblings_, sibling.id())) {
      known.push_back(sibling.id());
    }
  }
  heard_siblings_ = std::move(known);
}

void Telling::owe(std::span<const Acknowledgement> ids) {
  for (const Acknowledgement& id : ids) {
    if (!std::ranges::contains(owed_, id)) owed_.push_back(id);
    if (owed_.size() > limits::acknowledgements) owed_.erase(owed_.begin());
  }
}

bool Telling::was_sent(const OwnRoster& ours) const { return sent_roster_ == ours.as_told().id(); }

bool Telling::has_heard(const OwnRoster& ours) const {
  return heard_roster_ == ours.as_told().id() && untold(ours).empty();
}

std::vector<Sibling> Telling::untold(const OwnRoster& ours) const {
  std::vector<Sibling> siblings;
  for (const Sibling& sibling : ours.vouched()) {
    if (!std::ranges::contains(heard_siblings_, sibling.id())) siblings.push_back(sibling);
  }
  return siblings;
}

}  // namespace pqwrap::siblings
