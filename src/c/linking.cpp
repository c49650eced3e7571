// Linking and retiring devices.
#include "c/call.hpp"

using namespace pqwrap;
using namespace pqwrap::c;

const pqwrap_error* pqwrap_prepare_link(pqwrap_device* device, pqwrap_bytes card_or_bundle,
                                        const pqwrap_link_preview** preview) {
  return report(preview, [&] {
    return self(device).prepare_link(view(card_or_bundle, "the card or bundle"));
  });
}

const pqwrap_error* pqwrap_link(pqwrap_device* device, pqwrap_bytes card_or_bundle,
                                const pqwrap_identity** linked) {
  return attempt(
      [&] {
        const Identity other = must(self(device).link(view(card_or_bundle, "the card or bundle")));
        if (linked != nullptr) *linked = publish(other);
      },
      linked);
}

const pqwrap_error* pqwrap_retire(pqwrap_device* device, const char* fingerprint) {
  return attempt([&] { must(self(device).retire(text(fingerprint, "the fingerprint"))); });
}

const pqwrap_error* pqwrap_get_own_devices(pqwrap_device* device,
                                           const pqwrap_own_devices** devices) {
  return report(devices, [&] { return self(device).own_devices(); });
}

const pqwrap_error* pqwrap_get_vouches(pqwrap_device* device, const pqwrap_vouching* const** list) {
  return report(list, [&] { return self(device).vouches(); });
}

const pqwrap_error* pqwrap_take_news(pqwrap_device* device, const pqwrap_news* const** list) {
  return report(list, [&] { return self(device).take_news(); });
}
