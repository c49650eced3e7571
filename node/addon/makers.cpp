#include "makers.hpp"

#include <memory>
#include <stdexcept>

namespace pqwrap::addon {

Makers& makers_of(Napi::Env env) {
  auto* makers = env.GetInstanceData<Makers>();
  if (makers == nullptr) throw std::logic_error("the addon was loaded without its package");
  return *makers;
}

Napi::Value set_makers(Call call) {
  const auto keep = [&](std::size_t index) {
    return Napi::Persistent(call[index].As<Napi::Function>());
  };
  auto makers = std::make_unique<Makers>(keep(0), keep(1));
  const std::unique_ptr<Makers> earlier(call.Env().GetInstanceData<Makers>());
  call.Env().SetInstanceData(makers.release());
  return call.Env().Undefined();
}

}  // namespace pqwrap::addon
