#include "module.hpp"

#include "handle.hpp"
#include "makers.hpp"

namespace {

Napi::Object initialize(Napi::Env /*env*/, Napi::Object exports) {
  using namespace pqwrap::addon;
  define(exports, "setMakers", set_makers);
  define(exports, "close", close_handle);
  define_homes(exports);
  define_contacts(exports);
  define_linking(exports);
  define_messages(exports);
  define_signal(exports);
  define_window(exports);
  return exports;
}

}  // namespace

NODE_API_MODULE(pqwrap, initialize)
