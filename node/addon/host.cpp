#include "host.hpp"

#include "arguments.hpp"
#include "results.hpp"
#include "signal/address.hpp"

namespace pqwrap::addon {
namespace {

thread_local bool host_is_answering = false;

struct Answering {
  Answering() { host_is_answering = true; }
  Answering(const Answering&) = delete;
  Answering& operator=(const Answering&) = delete;
  ~Answering() { host_is_answering = false; }
};

std::string service_id_of(Napi::Value value) {
  return signal::canonical_account(text(value, "a service id"));
}

}  // namespace

std::optional<Napi::Object> JsHost::ask(const char* question, std::string_view subject) const {
  if (!is_present()) return std::nullopt;
  const Answering answering;
  const Napi::Value answer = facts_.As<Napi::Object>().Get(question).As<Napi::Function>().Call(
      {to_js(facts_.Env(), subject)});
  return answer.IsObject() ? std::optional(answer.As<Napi::Object>()) : std::nullopt;
}

std::optional<signal::OwnAddresses> JsHost::self() const {
  return ask("self", "").transform([](Napi::Object self) {
    return signal::OwnAddresses{.account = service_id_of(self.Get("account")),
                                .phone_identity = service_id_of(self.Get("phoneIdentity"))};
  });
}

std::optional<signal::PersonFacts> JsHost::person(const std::string& service_id) const {
  return ask("person", service_id).transform([](Napi::Object person) {
    const Napi::Value accepted = person.Get("accepted");
    return signal::PersonFacts{
        .account = service_id_of(person.Get("account")),
        .phone_identity = service_id_of(person.Get("phoneIdentity")),
        .name = text(person.Get("name"), "a name"),
        .accepted = is_absent(accepted) ? std::nullopt : std::optional(flag(accepted, "accepted"))};
  });
}

std::optional<signal::GroupFacts> JsHost::group(const std::string& group_id) const {
  return ask("group", group_id).transform([](Napi::Object group) {
    signal::GroupFacts facts{.title = text(group.Get("title"), "a title")};
    for (const Napi::Value member : elements(group.Get("members"), "the members")) {
      facts.members.push_back(service_id_of(member));
    }
    return facts;
  });
}

void refuse_if_host_is_answering() {
  if (!host_is_answering) return;
  throw Failure({.code = Errc::invalid_argument, .message = "a host's facts must not call pqwrap"});
}

}  // namespace pqwrap::addon
