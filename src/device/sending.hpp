// The choice between the one-shot form and a stream, for sealing and wrapping alike.
#pragma once

#include "pqwrap/stream.hpp"
#include "seal/identity.hpp"
#include "seal/stream.hpp"

namespace pqwrap::device {

// Some devices, and how to make a one-shot message for each.
struct Recipients {
  wire::Type stream_type;
  std::vector<sealing::Fingerprint> devices;
  sealing::MakeEntry make_message;
};

using Addressees = std::vector<std::shared_ptr<const sealing::Addressee>>;

[[nodiscard]] Recipients sealed_for(Addressees addressees);

[[nodiscard]] Result<Bytes> encrypt(const Recipients& recipients, ByteView plaintext,
                                    ByteView context);
[[nodiscard]] Result<Encryptor> start_encryptor(const Recipients& recipients, ByteView context);

}  // namespace pqwrap::device
