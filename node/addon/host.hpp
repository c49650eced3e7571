// A JavaScript host's facts, for the Signal layer.
#pragma once

#include "barrier.hpp"
#include "signal/host.hpp"

namespace pqwrap::addon {

// Good for one call. `facts` is undefined, or a `Facts` of node/src/signal/host.ts. Asking runs the
// host's JavaScript, so that call must not borrow bytes from there.
class JsHost final : public signal::Host {
 public:
  explicit JsHost(Napi::Value facts) : facts_(facts) {}

  [[nodiscard]] bool is_present() const { return facts_.IsObject(); }
  [[nodiscard]] std::optional<signal::OwnAddresses> self() const override;
  [[nodiscard]] std::optional<signal::PersonFacts> person(
      const std::string& service_id) const override;
  [[nodiscard]] std::optional<signal::GroupFacts> group(const std::string& group_id) const override;

 private:
  [[nodiscard]] std::optional<Napi::Object> ask(const char* question,
                                                std::string_view subject) const;

  Napi::Value facts_;
};

// Fails while a host is answering on this thread. A call from there would wait for the transaction
// that is waiting for it.
void refuse_if_host_is_answering();

}  // namespace pqwrap::addon
