// The store of a device with a home.
#pragma once

#include "store/connection.hpp"
#include "store/keybox.hpp"

namespace pqwrap::store {

// `connection` is attached, and `key` is the one in its database.
[[nodiscard]] std::unique_ptr<Store> make_durable(std::unique_ptr<Connection> connection,
                                                  BoxedKey key, const Timing& timing);

}  // namespace pqwrap::store
