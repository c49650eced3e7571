// Linking and retiring devices. The first argument of each call is a device's handle.
#include "arguments.hpp"
#include "handle.hpp"
#include "module.hpp"
#include "results.hpp"

namespace pqwrap::addon {
namespace {

template <auto method>
Napi::Value with_card_or_bundle(Call call) {
  const Input input = Input::bytes_or_text(call[1], "the card or bundle");
  return reply(call.Env(), (*device_of(call).*method)(input.view()));
}

Napi::Value retire(Call call) {
  return reply(call.Env(), device_of(call)->retire(text(call[1], "the fingerprint")));
}

Napi::Value own_devices(Call call) { return reply(call.Env(), device_of(call)->own_devices()); }
Napi::Value vouches(Call call) { return reply(call.Env(), device_of(call)->vouches()); }
Napi::Value take_news(Call call) { return reply(call.Env(), device_of(call)->take_news()); }

}  // namespace

void define_linking(Napi::Object exports) {
  define(exports, "prepareLink", with_card_or_bundle<&Device::prepare_link>);
  define(exports, "link", with_card_or_bundle<&Device::link>);
  define(exports, "retire", retire);
  define(exports, "ownDevices", own_devices);
  define(exports, "vouches", vouches);
  define(exports, "takeNews", take_news);
}

}  // namespace pqwrap::addon
