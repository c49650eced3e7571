// What users hand in, in binary or as text.
#pragma once

#include "seal/card.hpp"

namespace pqwrap::device {

// The binary form of one object. It borrows from `input`, or from `storage` if that was armored.
[[nodiscard]] Result<ByteView> to_binary(ByteView input, Bytes& storage,
                                         std::string_view wanted = "message");
// Text may hold other things beside the one card.
[[nodiscard]] Result<sealing::Card> read_card(std::string_view input);
// The link bundle in the input, if there is one. Text may hold other things too, such as the card
// that it answers.
[[nodiscard]] Result<std::optional<Bytes>> find_bundle(ByteView input);

}  // namespace pqwrap::device
