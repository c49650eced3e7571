// The Signal layer. The first argument of each call is a device's handle.
#include <array>

#include "arguments.hpp"
#include "handle.hpp"
#include "makers.hpp"
#include "module.hpp"
#include "results.hpp"
#include "signal/layer.hpp"
#include "signal/rewrite.hpp"

namespace pqwrap::addon {
namespace {

Input content_of(Napi::Value value) { return Input::bytes(value, "the message"); }

std::string account_of(Napi::Value name) {
  return signal::canonical_account(text(name, "an address's name"));
}

signal::Address address_of(Napi::Value account, Napi::Value device) {
  return {.account = account_of(account), .device = count(device, "a device id")};
}

// Pairwise calls start with the handle, the Content, our address and the other end's.
signal::Route route_of(Call call) {
  return {.local = address_of(call[2], call[3]), .remote = address_of(call[4], call[5])};
}

signal::Mode mode_of(Napi::Value seal) {
  return flag(seal, "the mode") ? signal::Mode::seal : signal::Mode::session;
}

// In the order of `Report` in node/src/signal/native.ts. Numbers cost less here than names do.
Napi::Value report_to_js(Napi::Env env, const signal::Report& report) {
  const auto if_any = [&](const auto& value) {
    return value ? to_js(env, *value) : env.Undefined();
  };
  return makers_of(env).array.Call(
      {Napi::Number::New(env, std::to_underlying(report.outcome)),
       Napi::Number::New(env, std::to_underlying(report.kind)), if_any(report.content),
       if_any(report.trust), Napi::Boolean::New(env, report.card), if_any(report.problem),
       report.hold ? Napi::BigInt::New(env, *report.hold) : env.Undefined()});
}

Napi::Value send(Call call) {
  const Input content = content_of(call[1]);
  return report_to_js(call.Env(), must(signal::send(*device_of(call), mode_of(call[6]),
                                                    route_of(call), content.view())));
}

Napi::Value receive(Call call) {
  const Input content = content_of(call[1]);
  const signal::ReceiveOptions options{.mode = mode_of(call[6]), .hold = flag(call[7], "hold")};
  return report_to_js(
      call.Env(), must(signal::receive(*device_of(call), options, route_of(call), content.view())));
}

Napi::Value retract(Call call) {
  const Input content = content_of(call[1]);
  const auto outcome = static_cast<signal::Outcome>(count(call[6], "the outcome"));
  return reply(call.Env(),
               signal::retract(*device_of(call), route_of(call), content.view(), outcome));
}

Napi::Value send_by_sender_key(Call call) {
  const Input content = content_of(call[1]);
  return report_to_js(call.Env(),
                      must(signal::send_by_sender_key(*device_of(call), content.view())));
}

Napi::Value receive_by_sender_key(Call call) {
  const Input content = content_of(call[1]);
  const signal::Address sender = address_of(call[2], call[3]);
  return report_to_js(
      call.Env(), must(signal::receive_by_sender_key(*device_of(call), sender, content.view())));
}

Napi::Value note_recipients(Call call) {
  std::vector<std::string> accounts;
  for (const Napi::Value account : elements(call[2], "the recipients")) {
    accounts.push_back(account_of(account));
  }
  const Input group = Input::bytes(call[1], "the group id");
  return reply(call.Env(), signal::note_recipients(*device_of(call), group.view(), accounts));
}

Napi::Value texts(Call call) {
  namespace texts = signal::texts;
  constexpr std::array<std::pair<const char*, std::string_view>, 7> named{{
      {"notice", texts::notice},
      {"withheld", texts::withheld},
      {"invitation", texts::invitation},
      {"unreadable", texts::unreadable},
      {"unprotected", texts::unprotected},
      {"unconfirmed", texts::unconfirmed},
      {"newKey", texts::new_key},
  }};
  auto object = Napi::Object::New(call.Env());
  for (const auto& [name, value] : named) object.Set(name, to_js(call.Env(), value));
  return object;
}

}  // namespace

void define_signal(Napi::Object exports) {
  define(exports, "signalSend", send);
  define(exports, "signalReceive", receive);
  define(exports, "signalRetract", retract);
  define(exports, "signalSendBySenderKey", send_by_sender_key);
  define(exports, "signalReceiveBySenderKey", receive_by_sender_key);
  define(exports, "signalNoteRecipients", note_recipients);
  define(exports, "signalTexts", texts);
}

}  // namespace pqwrap::addon
