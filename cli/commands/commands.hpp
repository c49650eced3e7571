// One function for each command. It returns the exit status, or throws a Failure.
#pragma once

#include "arguments.hpp"
#include "io/console.hpp"

namespace pqwrap::cli::run {

using Function = int(const Arguments& arguments, const Console& console);

Function init, card, backup, restore, passphrase;  // identity.cpp
Function add, accept, rename, reset, remove;       // contacts.cpp
Function contacts, status, policy;                 // reports.cpp
Function seal, wrap;                               // encrypt.cpp
Function link, retire;                             // link.cpp
Function chat, open, inspect, verify;              // Each in the file of its name.

}  // namespace pqwrap::cli::run
