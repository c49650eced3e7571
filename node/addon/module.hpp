// The parts of the addon. node/src/native.ts declares what they export.
#pragma once

#include <napi.h>

namespace pqwrap::addon {

void define_homes(Napi::Object exports);
void define_contacts(Napi::Object exports);
void define_linking(Napi::Object exports);
void define_messages(Napi::Object exports);
void define_signal(Napi::Object exports);
void define_window(Napi::Object exports);

}  // namespace pqwrap::addon
