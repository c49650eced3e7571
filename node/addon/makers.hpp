// JavaScript functions that make values for the addon. node/src/native.ts has them. One call to
// such a function costs less than setting two properties through Node-API.
#pragma once

#include "barrier.hpp"

namespace pqwrap::addon {

struct Makers {
  Napi::FunctionReference error;  // A class.
  Napi::FunctionReference opened;
  Napi::FunctionReference report;  // Set by node/src/signal/native.ts.
};

[[nodiscard]] Makers& makers_of(Napi::Env env);
// The TypeScript face calls it first.
Napi::Value set_makers(Call call);

}  // namespace pqwrap::addon
