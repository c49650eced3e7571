// What the window in Signal Desktop asks of the layer, in the shapes of
// node/src/desktop/window/protection.ts.
#include "arguments.hpp"
#include "handle.hpp"
#include "host.hpp"
#include "module.hpp"
#include "results.hpp"
#include "signal/content/rewrite.hpp"
#include "signal/signs.hpp"
#include "signal/view.hpp"

namespace pqwrap::addon {
namespace {

template <class T>
Napi::Value list_to_js(Napi::Env env, const std::vector<T>& values,
                       Napi::Value (*convert)(Napi::Env, const T&)) {
  auto array = Napi::Array::New(env);
  for (const T& value : values) array.Set(array.Length(), convert(env, value));
  return array;
}

Napi::Value device_to_js(Napi::Env env, const signal::DeviceView& device) {
  const auto milliseconds = [](Time time) {
    return static_cast<std::uint64_t>(std::chrono::milliseconds(time.time_since_epoch()).count());
  };
  return record(env,
                {{"fingerprint", to_js(env, device.identity.fingerprint)},
                 {"name", to_js(env, device.identity.name)},
                 {"status", to_js(env, to_string(device.status))},
                 {"needsUser", boolean(env, device.needs_user)},
                 {"linked", boolean(env, device.linked)},
                 {"vouchedBy", to_js(env, device.vouched_by)},
                 {"unhealedSince", to_js(env, device.unhealed_since.transform(milliseconds))}});
}

Napi::Value person_to_js(Napi::Env env, const signal::PersonView& person) {
  return record(env, {{"address", to_js(env, person.address)},
                      {"name", to_js(env, person.name)},
                      {"reads", boolean(env, person.reads())},
                      {"devices", list_to_js(env, person.devices, device_to_js)}});
}

Napi::Value demand_to_js(Napi::Env env, const signal::DemandView& demand) {
  return record(env, {{"demander", to_js(env, demand.demander)},
                      {"name", to_js(env, demand.name)},
                      {"own", boolean(env, demand.own)},
                      {"ignored", boolean(env, demand.ignored)}});
}

std::string conversation_of(Napi::Value address) {
  return signal::canonical_account(text(address, "the conversation"));
}

// Takes the device's handle, the address, and the host's facts.
Napi::Value window_view(Call call) {
  const Napi::Env env = call.Env();
  const signal::ConversationView view =
      must(signal::view_conversation(*device_of(call), conversation_of(call[1]), JsHost(call[2])));
  return record(env, {{"state", to_js(env, to_string(view.state))},
                      {"required", boolean(env, view.required)},
                      {"weRequire", boolean(env, view.we_require)},
                      {"nobodyReads", boolean(env, view.nobody_reads)},
                      {"demands", list_to_js(env, view.demands, demand_to_js)},
                      {"people", list_to_js(env, view.people, person_to_js)},
                      {"own", view.own ? person_to_js(env, *view.own) : env.Null()},
                      {"notice", to_js(env, signal::texts::withheld)},
                      {"invitation", to_js(env, signal::texts::invite)}});
}

// Takes the device's handle, the address, and the host's facts. Gives a handle for `window_sign`.
Napi::Value window_signs(Call call) {
  return make_handle(call.Env(), must(signal::Signs::load(
                                     *device_of(call), conversation_of(call[1]), JsHost(call[2]))));
}

// Takes that handle, the author unless it is us, and then each timestamp as a bigint.
Napi::Value window_sign(Call call) {
  std::vector<std::uint64_t> timestamps;
  for (std::size_t index = 2; index < call.Length(); ++index) {
    timestamps.push_back(bigint(call[index], "a timestamp"));
  }
  const std::string author =
      signal::canonical_account(optional_text(call[1], "the author").value_or(""));
  return to_js(call.Env(), to_string(object_of<signal::Signs>(call[0])->of(author, timestamps)));
}

}  // namespace

void define_window(Napi::Object exports) {
  define(exports, "windowView", window_view);
  define(exports, "windowSigns", window_signs);
  define(exports, "windowSign", window_sign);
}

}  // namespace pqwrap::addon
