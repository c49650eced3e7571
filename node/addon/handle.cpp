#include "handle.hpp"

#include <cstdint>
#include <unordered_map>

#include "arguments.hpp"
#include "host.hpp"

namespace pqwrap::addon {
namespace {

struct Slot {
  std::shared_ptr<void> object;
  const std::type_info* type = nullptr;
};

// The slots of one thread, until they are collected. process.exit() runs no finalizers, but it does
// destroy these, after all JavaScript: a device that is not closed leaves spent keys in its log.
thread_local std::unordered_map<const Slot*, std::unique_ptr<Slot>> slots;

// "pqwrap", and an address: two copies of the addon in one process must not share objects.
const napi_type_tag* slot_tag() {
  static const napi_type_tag tag{.lower = 0x707177726170,
                                 .upper = reinterpret_cast<std::uintptr_t>(&tag)};
  return &tag;
}

Slot& slot_of(Napi::Value handle) {
  refuse_if_host_is_answering();
  const auto external = handle.As<Napi::External<Slot>>();
  if (!handle.IsExternal() || !external.CheckTypeTag(slot_tag())) refuse("the handle", "pqwrap's");
  return *external.Data();
}

}  // namespace

Napi::Value make_untyped_handle(Napi::Env env, std::shared_ptr<void> object,
                                const std::type_info& type) {
  auto owned = std::make_unique<Slot>(std::move(object), &type);
  Slot* const slot = owned.get();
  slots.emplace(slot, std::move(owned));
  const auto handle = Napi::External<Slot>::New(
      env, slot, [](Napi::Env, Slot* collected) { slots.erase(collected); });
  handle.TypeTag(slot_tag());
  return handle;
}

std::shared_ptr<void> untyped_object_of(Napi::Value handle, const std::type_info& type) {
  const Slot& slot = slot_of(handle);
  if (*slot.type != type) refuse("the handle", "of another type");
  if (!slot.object) throw Failure({.code = Errc::closed, .message = "the device has been closed"});
  return slot.object;
}

Napi::Value close_handle(Call call) {
  slot_of(call[0]).object.reset();
  return call.Env().Undefined();
}

}  // namespace pqwrap::addon
