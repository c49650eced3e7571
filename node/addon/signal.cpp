// The Signal layer. The first argument of each call is a device's handle.
#include <array>

#include "arguments.hpp"
#include "base/limits.hpp"
#include "handle.hpp"
#include "host.hpp"
#include "makers.hpp"
#include "module.hpp"
#include "results.hpp"
#include "signal/content/rewrite.hpp"
#include "signal/layer.hpp"
#include "worker.hpp"

namespace pqwrap::addon {
namespace {

constexpr std::array<std::pair<signal::Outcome, std::string_view>, 6> outcome_names{{
    {signal::Outcome::wrapped, "wrapped"},
    {signal::Outcome::stock, "stock"},
    {signal::Outcome::withheld, "withheld"},
    {signal::Outcome::marked, "marked"},
    {signal::Outcome::refused, "refused"},
    {signal::Outcome::unreadable, "unreadable"},
}};

constexpr std::array<std::pair<signal::Kind, std::string_view>, 4> kind_names{{
    {signal::Kind::control, "control"},
    {signal::Kind::action, "action"},
    {signal::Kind::unknown, "unknown"},
    {signal::Kind::authored, "authored"},
}};

template <class T, std::size_t count>
std::string_view name_in(const std::array<std::pair<T, std::string_view>, count>& names, T value) {
  return std::ranges::find(names, value, &std::pair<T, std::string_view>::first)->second;
}

signal::Outcome outcome_of(Napi::Value name) {
  const std::string wanted = text(name, "the outcome");
  for (const auto& [outcome, known] : outcome_names) {
    if (known == wanted) return outcome;
  }
  refuse("the outcome", "one that the layer gave");
}

// What each call on one copy starts with.
struct CopyCall {
  explicit CopyCall(Call call)
      : device(device_of(call)),
        host(call[2]),
        content(host.is_present() ? Input::bytes(call[1], "the message").copied()
                                  : Input::bytes(call[1], "the message")) {}

  std::shared_ptr<Device> device;
  JsHost host;
  Input content;
};

std::string account_of(Napi::Value name) {
  return signal::canonical_account(text(name, "an address's name"));
}

signal::Address address_of(Napi::Value account, Napi::Value device) {
  return {.account = account_of(account), .device = count(device, "a device id")};
}

// Pairwise calls go on with our address and the other end's.
signal::Route route_of(Call call) {
  return {.local = address_of(call[3], call[4]), .remote = address_of(call[5], call[6])};
}

signal::Mode mode_of(Napi::Value seal) {
  return flag(seal, "the mode") ? signal::Mode::seal : signal::Mode::session;
}

Napi::Value report_to_js(Napi::Env env, Result<signal::Report> result) {
  const signal::Report report = must(std::move(result));
  const auto if_any = [&](const auto& value) {
    return value ? to_js(env, *value) : env.Undefined();
  };
  return makers_of(env).report.Call(
      {to_js(env, name_in(outcome_names, report.outcome)),
       to_js(env, name_in(kind_names, report.kind)), if_any(report.content), if_any(report.trust),
       Napi::Boolean::New(env, report.card), if_any(report.problem),
       report.hold ? Napi::BigInt::New(env, *report.hold) : env.Undefined(),
       if_any(report.unsaved)});
}

Napi::Value send(Call call) {
  const CopyCall copy(call);
  signal::Route route = route_of(call);
  route.registration = count(call[8], "a registration id");
  return report_to_js(call.Env(), signal::send(*copy.device, mode_of(call[7]), route,
                                               copy.content.view(), copy.host));
}

Napi::Value receive(Call call) {
  const CopyCall copy(call);
  const signal::ReceiveOptions options{.mode = mode_of(call[7]), .hold = flag(call[8], "hold")};
  return report_to_js(call.Env(), signal::receive(*copy.device, options, route_of(call),
                                                  copy.content.view(), copy.host));
}

auto save(Call call) {
  return [device = device_of(call), first = call[1].ToNumber().Int64Value()] {
    return signal::save(*device, static_cast<std::uint64_t>(first));
  };
}

Napi::Value release_later(Call call) {
  std::vector<std::uint64_t> holds;
  for (const Napi::Value hold : elements(call[1], "the holds")) {
    holds.push_back(bigint(hold, "each hold"));
  }
  return reply(call.Env(), signal::release(*device_of(call), holds));
}

Napi::Value retract(Call call) {
  const CopyCall copy(call);
  return reply(call.Env(), signal::retract(*copy.device, route_of(call), copy.content.view(),
                                           outcome_of(call[7])));
}

Napi::Value send_by_sender_key(Call call) {
  const CopyCall copy(call);
  return report_to_js(call.Env(),
                      signal::send_by_sender_key(*copy.device, copy.content.view(), copy.host));
}

Napi::Value receive_by_sender_key(Call call) {
  const CopyCall copy(call);
  return report_to_js(call.Env(),
                      signal::receive_by_sender_key(*copy.device, address_of(call[3], call[4]),
                                                    copy.content.view(), copy.host));
}

Napi::Value note_recipients(Call call) {
  std::vector<std::string> accounts;
  for (const Napi::Value account : elements(call[2], "the recipients")) {
    accounts.push_back(account_of(account));
  }
  const Input group = Input::bytes(call[1], "the group id");
  return reply(call.Env(), signal::note_recipients(*device_of(call), group.view(), accounts));
}

Napi::Value texts_to_js(Napi::Env env) {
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
  auto object = Napi::Object::New(env);
  for (const auto& [name, value] : named) object.Set(name, to_js(env, value));
  return object;
}

// Takes the maker of reports, and gives the layer's constants.
Napi::Value start(Call call) {
  makers_of(call.Env()).report = Napi::Persistent(call[0].As<Napi::Function>());
  auto constants = Napi::Object::New(call.Env());
  constants.Set("texts", texts_to_js(call.Env()));
  constants.Set("heldKeys", limits::held_keys);
  return constants;
}

}  // namespace

void define_signal(Napi::Object exports) {
  define(exports, "signalSend", send);
  define(exports, "signalReceive", receive);
  define(exports, "signalSave", later<save>);
  define(exports, "signalRelease", release_later);
  define(exports, "signalRetract", retract);
  define(exports, "signalSendBySenderKey", send_by_sender_key);
  define(exports, "signalReceiveBySenderKey", receive_by_sender_key);
  define(exports, "signalNoteRecipients", note_recipients);
  define(exports, "signalStart", start);
}

}  // namespace pqwrap::addon
