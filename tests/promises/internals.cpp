#include "internals.hpp"

#include "device/core.hpp"
#include "session/link.hpp"
#include "signal/layer.hpp"

namespace pqwrap::promises {
namespace {

crypto::Random random_of(const std::shared_ptr<Surroundings>& surroundings) {
  return [surroundings](crypto::MutableBytes out) {
    crypto::shake256({wire::big_endian(surroundings->seed), wire::big_endian(surroundings->step),
                      wire::big_endian(surroundings->draws++)},
                     out);
  };
}

Device start(std::span<const store::Record> records,
             const std::shared_ptr<Surroundings>& surroundings) {
  return expected(device::Core::start(
      store::create_in_memory(records),
      {.clock = [surroundings] { return surroundings->now; },
       .running_time = [surroundings] { return surroundings->now.time_since_epoch(); },
       .random = random_of(surroundings)}));
}

}  // namespace

Device make_device(std::string_view name, const std::shared_ptr<Surroundings>& surroundings) {
  const device::StoredIdentity identity{.seed = crypto::KemSeed::random(random_of(surroundings)),
                                        .name = std::string(name)};
  const std::array records{
      store::Record{.table = store::Table::identity, .value = wire::encode_record(identity)}};
  return start(records, surroundings);
}

Device copy_home(const Device& device, const Surroundings& surroundings) {
  std::vector<store::Record> records;
  const auto home = expected(device::Core::of(device)->store().begin(store::Access::read));
  for (unsigned table = 0; table < 128; ++table) {
    for (store::Record& record : expected(home->list(static_cast<store::Table>(table)))) {
      records.push_back(std::move(record));
    }
  }
  return start(records, std::make_shared<Surroundings>(surroundings));
}

Bytes forge_first_message(ByteView sender_card, ByteView recipient_card, ByteView plaintext,
                          ByteView context, const std::shared_ptr<Surroundings>& surroundings) {
  const crypto::Random random = random_of(surroundings);
  sealing::OwnIdentity forger(Kem::ml_kem_768, crypto::KemSeed::random(random), "");
  forger.identity = expected(sealing::Card::parse(sender_card)).identity;
  const sealing::Card recipient = expected(sealing::Card::parse(recipient_card));
  const sealing::Binding binding = expected(sealing::Binding::for_message(context));
  return expected(
             session::Link().send({.self = forger, .peer = recipient.identity, .random = random},
                                  {.content = plaintext, .binding = binding, .our_prekey = {}},
                                  &recipient.prekey, surroundings->now))
      .message;
}

std::string group_id_of(std::string_view master_key) {
  return signal::group_from_master_key(bytes_of(master_key)).value();
}

}  // namespace pqwrap::promises
