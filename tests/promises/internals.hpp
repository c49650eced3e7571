// The little that the model needs from behind the public interface. Nothing else in this folder
// includes an inner header, apart from the layer's own entry points.
#pragma once

#include <memory>

#include "pqwrap/pqwrap.hpp"

namespace pqwrap::promises {

// The clock and the randomness of one device. The world sets both before each step, so a device
// behaves alike in two runs that differ only in other steps.
struct Surroundings {
  Time now;
  std::uint64_t seed = 0;
  std::uint64_t step = 0;
  std::uint64_t draws = 0;
};

// The value. An error that the model does not expect ends the run with its message.
template <class T>
T expected(Result<T> result) {
  if (!result) {
    throw std::runtime_error(std::string(to_string(result.error().code)) + ": " +
                             result.error().message);
  }
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

[[nodiscard]] Device make_device(std::string_view name,
                                 const std::shared_ptr<Surroundings>& surroundings);
// What a thief has who copies the whole home now.
[[nodiscard]] Device copy_home(const Device& device, const Surroundings& surroundings);

// A first message in the name of one card's owner, made without that owner's keys.
[[nodiscard]] Bytes forge_first_message(ByteView sender_card, ByteView recipient_card,
                                        ByteView plaintext, ByteView context,
                                        const std::shared_ptr<Surroundings>& surroundings);

[[nodiscard]] std::string group_id_of(std::string_view master_key);

}  // namespace pqwrap::promises
