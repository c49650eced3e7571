#include "c/results.hpp"

namespace pqwrap::c {
namespace {

pqwrap_bytes bytes_in(Arena& arena, ByteView bytes) {
  return {.data = arena.keep(bytes), .size = bytes.size()};
}

const char* unless_empty(Arena& arena, std::string_view text) {
  return text.empty() ? nullptr : to_c(arena, text);
}

std::int64_t seconds_of(std::optional<Time> time) {
  return time.value_or(Time()).time_since_epoch().count();
}

pqwrap_trust trust_of(Trust trust) { return static_cast<pqwrap_trust>(trust); }

}  // namespace

const char* to_c(Arena& arena, std::string_view text) { return arena.keep<char>(text); }

const std::uint64_t* to_c(Arena& arena, std::uint64_t number) { return arena.keep_one(number); }

const pqwrap_bytes* to_c(Arena& arena, ByteView bytes) {
  return arena.keep_one(bytes_in(arena, bytes));
}

const pqwrap_bytes* to_c(Arena& arena, const Bytes& bytes) { return to_c(arena, ByteView(bytes)); }

const pqwrap_error* to_c(Arena& arena, const Error& error) {
  return arena.keep_one(pqwrap_error{.code = static_cast<pqwrap_code>(error.code),
                                     .name = to_c(arena, to_string(error.code)),
                                     .message = to_c(arena, error.message),
                                     .hint = to_c(arena, error.hint)});
}

const pqwrap_identity* to_c(Arena& arena, const Identity& identity) {
  return arena.keep_one(pqwrap_identity{.name = to_c(arena, identity.name),
                                        .fingerprint = to_c(arena, identity.fingerprint),
                                        .kem = to_c(arena, to_string(identity.kem))});
}

const pqwrap_contact_device* to_c(Arena& arena, const ContactDevice& device) {
  return arena.keep_one(pqwrap_contact_device{.identity = to_c(arena, device.identity),
                                              .trust = trust_of(device.trust),
                                              .confirmed = device.confirmed,
                                              .prekey_expires = seconds_of(device.prekey_expires)});
}

const pqwrap_contact* to_c(Arena& arena, const Contact& contact) {
  return arena.keep_one(pqwrap_contact{.name = to_c(arena, contact.name),
                                       .devices = to_c(arena, contact.devices),
                                       .policy = to_c(arena, to_string(contact.policy)),
                                       .peer_requires = contact.peer_requires,
                                       .last_message = seconds_of(contact.last_message),
                                       .address = unless_empty(arena, contact.address),
                                       .is_group = contact.is_group,
                                       .members = to_c(arena, contact.members),
                                       .wrapped = contact.copies.wrapped,
                                       .stock = contact.copies.stock,
                                       .withheld = contact.copies.withheld,
                                       .marked = contact.marked,
                                       .refused = contact.refused});
}

const pqwrap_stranger* to_c(Arena& arena, const Stranger& stranger) {
  return arena.keep_one(pqwrap_stranger{.identity = to_c(arena, stranger.identity),
                                        .claims = to_c(arena, stranger.claims),
                                        .seen = seconds_of(stranger.seen)});
}

const pqwrap_safety_number* to_c(Arena& arena, const SafetyNumber& number) {
  return arena.keep_one(pqwrap_safety_number{.fingerprint = to_c(arena, number.fingerprint),
                                             .first = to_c(arena, number.first.identity),
                                             .first_digits = to_c(arena, number.first.digits),
                                             .second = to_c(arena, number.second.identity),
                                             .second_digits = to_c(arena, number.second.digits)});
}

const pqwrap_settings* to_c(Arena& arena, const Settings& settings) {
  return arena.keep_one(
      pqwrap_settings{.default_policy = to_c(arena, to_string(settings.default_policy)),
                      .rekey_interval = settings.rekey_interval});
}

const pqwrap_origin* to_c(Arena& arena, const Origin& origin) {
  return arena.keep_one(pqwrap_origin{.trust = trust_of(origin.trust),
                                      .sender = to_c(arena, origin.sender),
                                      .device = to_c(arena, origin.device)});
}

const pqwrap_opened* to_c(Arena& arena, const Opened& opened) {
  return arena.keep_one(pqwrap_opened{.plaintext = bytes_in(arena, opened.plaintext),
                                      .origin = to_c(arena, static_cast<const Origin&>(opened)),
                                      .hold = to_c(arena, opened.hold)});
}

const pqwrap_recipient* to_c(Arena& arena, const Recipient& recipient) {
  return arena.keep_one(
      pqwrap_recipient{.kem = recipient.kem ? to_c(arena, to_string(*recipient.kem)) : nullptr,
                       .hint = unless_empty(arena, recipient.hint),
                       .session = unless_empty(arena, recipient.session)});
}

const pqwrap_inspection* to_c(Arena& arena, const Inspection& inspection) {
  return arena.keep_one(pqwrap_inspection{.kind = to_c(arena, to_string(inspection.kind)),
                                          .size = inspection.size,
                                          .plaintext_size = to_c(arena, inspection.plaintext_size),
                                          .recipients = to_c(arena, inspection.recipients),
                                          .identity = to_c(arena, inspection.identity),
                                          .expires = seconds_of(inspection.expires)});
}

const pqwrap_link_preview* to_c(Arena& arena, const LinkPreview& preview) {
  return arena.keep_one(pqwrap_link_preview{.device = to_c(arena, preview.device),
                                            .number = to_c(arena, preview.number),
                                            .bundle = bytes_in(arena, preview.bundle)});
}

const pqwrap_unheard* to_c(Arena& arena, const Unheard& unheard) {
  return arena.keep_one(pqwrap_unheard{.contact = to_c(arena, unheard.contact),
                                       .device = to_c(arena, unheard.device),
                                       .sent = unheard.sent});
}

const pqwrap_own_devices* to_c(Arena& arena, const OwnDevices& devices) {
  return arena.keep_one(pqwrap_own_devices{.linked = to_c(arena, devices.linked),
                                           .doubted = to_c(arena, devices.doubted),
                                           .retired = to_c(arena, devices.retired),
                                           .unheard = to_c(arena, devices.unheard)});
}

const pqwrap_vouching* to_c(Arena& arena, const Vouching& vouching) {
  return arena.keep_one(pqwrap_vouching{.contact = to_c(arena, vouching.contact),
                                        .fingerprint = to_c(arena, vouching.fingerprint),
                                        .vouched_by = to_c(arena, vouching.vouched_by),
                                        .retired_by = to_c(arena, vouching.retired_by),
                                        .disputed = vouching.disputed});
}

const pqwrap_news* to_c(Arena& arena, const News& news) {
  return arena.keep_one(pqwrap_news{.contact = to_c(arena, news.contact),
                                    .change = to_c(arena, to_string(news.change)),
                                    .device = to_c(arena, news.device),
                                    .by = to_c(arena, news.by)});
}

const pqwrap_dearmored* to_c(Arena& arena, const Result<Bytes>& object) {
  if (!object) return arena.keep_one(pqwrap_dearmored{.error = to_c(arena, object.error())});
  return arena.keep_one(pqwrap_dearmored{.object = bytes_in(arena, *object)});
}

}  // namespace pqwrap::c
