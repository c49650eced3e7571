#include "session/ratchet.hpp"

#include "crypto/label.hpp"
#include "wire/writer.hpp"

namespace pqwrap::session {

Ratchet::Ratchet(RootKey root, Chain sending, std::uint32_t previous, Rekey rekey)
    : root_(std::move(root)),
      sending_(std::move(sending)),
      previous_(previous),
      rekey_(std::move(rekey)) {}

void Ratchet::add_beat(const Parties& parties, std::uint32_t interval, Bytes& storage,
                       Extensions& extensions) {
  // R1. The key is made only now, so that a thief of any earlier state does not have it.
  if (auto* due = std::get_if<Due>(&rekey_); due != nullptr && due->frames++ >= interval) {
    rekey_ = Offering{.key = crypto::KemSeed::random(parties.random)};
  }
  if (auto* offering = std::get_if<Offering>(&rekey_);
      offering != nullptr && offering->backoff.take_turn()) {
    storage = crypto::PrivateKey(parties.our_kem(), offering->key).public_bytes();
    extensions.offer = storage;
  }
  if (auto* answering = std::get_if<Answering>(&rekey_);
      answering != nullptr && answering->backoff.take_turn()) {
    storage = answering->ciphertext;
    extensions.answer = storage;
  }
}

Result<std::optional<NextEpoch>> Ratchet::plan(const Parties& parties, Role our_role,
                                               std::uint32_t frame_epoch,
                                               const Extensions& extensions) const {
  if (frame_epoch != position().epoch.number) return std::nullopt;

  // R2. An offer is answered only while we wait for one, so a repeated offer changes nothing.
  if (extensions.offer && std::holds_alternative<Waiting>(rekey_)) {
    const auto key = TRY(crypto::PublicKey::parse(parties.peer.kem, *extensions.offer));
    auto [answer, secret] = parties.encapsulate(key);
    Epoch epoch = derive_next(our_role, secret, key.bytes(), answer);
    return NextEpoch{.epoch = std::move(epoch), .our_answer = std::move(answer)};
  }
  // R3. The answer to our own offer gives the next epoch.
  if (const auto* offering = std::get_if<Offering>(&rekey_);
      offering != nullptr && extensions.answer) {
    const crypto::PrivateKey key(parties.our_kem(), offering->key);
    const crypto::SharedSecret secret = TRY(key.decapsulate(*extensions.answer));
    return NextEpoch{.epoch =
                         derive_next(our_role, secret, key.public_bytes(), *extensions.answer)};
  }
  return std::nullopt;
}

std::optional<Chain> Ratchet::commit(std::uint32_t frame_epoch, std::optional<NextEpoch> next) {
  if (auto* due = std::get_if<Due>(&rekey_)) ++due->frames;
  if (auto* answering = std::get_if<Answering>(&rekey_);
      answering != nullptr && frame_epoch == answering->next_sending.next.epoch.number) {
    switch_to(std::move(answering->next_sending));
    rekey_ = Due{};
  }
  if (!next) return std::nullopt;

  root_ = std::move(next->epoch.root);
  if (next->our_answer) {
    rekey_ = Answering{.ciphertext = std::move(*next->our_answer),
                       .next_sending = std::move(next->epoch.ours)};
  } else {
    switch_to(std::move(next->epoch.ours));
    rekey_ = Waiting{};
  }
  return std::move(next->epoch.theirs);
}

Epoch Ratchet::derive_next(Role our_role, const crypto::SharedSecret& secret, ByteView offer,
                           ByteView answer) const {
  const std::uint32_t number = position().epoch.number + 1;
  const auto next = crypto::derive<EpochSecret>(
      root_.expose(),
      {crypto::label("rekey"), wire::big_endian(number), secret.expose(), offer, answer});
  return {next, number, our_role};
}

void Ratchet::switch_to(Chain sending) {
  previous_ = position().counter;
  sending_ = std::move(sending);
}

}  // namespace pqwrap::session
