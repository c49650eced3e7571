#include "seal/binding.hpp"

#include "base/limits.hpp"
#include "wire/writer.hpp"

namespace pqwrap::sealing {

Result<Binding> Binding::for_message(ByteView context) { return join({0x00}, context); }

Result<Binding> Binding::for_entry(std::uint16_t recipients, ByteView context) {
  const auto count = wire::big_endian(recipients);
  return join({0x01, count[0], count[1]}, context);
}

Result<Binding> Binding::join(Bytes purpose, ByteView context) {
  if (context.size() > limits::context_size)
    return fail(Errc::too_large, "the context is too long");
  wire::Writer(purpose).bytes(context);
  return Binding(std::move(purpose));
}

std::unexpected<Error> not_authentic() {
  return fail(Errc::authentication_failed,
              "the message was changed or cut on its way, or was made for another context",
              "ask the sender for it again");
}

}  // namespace pqwrap::sealing
