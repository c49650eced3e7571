#include "device/sending.hpp"

#include "base/limits.hpp"
#include "device/latch.hpp"
#include "seal/sealed.hpp"
#include "wire/writer.hpp"

namespace pqwrap {

struct Encryptor::State {
  sealing::StreamStart stream;
  device::Latch latch;

  void write_header(Bytes& out) { wire::Writer(out).bytes(std::exchange(stream.header, {})); }
};

Encryptor::Encryptor(std::unique_ptr<State> state) : state_(std::move(state)) {}
Encryptor::Encryptor(Encryptor&&) noexcept = default;
Encryptor& Encryptor::operator=(Encryptor&&) noexcept = default;
Encryptor::~Encryptor() = default;

Result<> Encryptor::update(ByteView plaintext, Bytes& out) {
  return state_->latch.run([&] {
    state_->write_header(out);
    return state_->stream.body.update(plaintext, out);
  });
}

Result<> Encryptor::finish(Bytes& out) {
  return state_->latch.run_last([&] {
    state_->write_header(out);
    return state_->stream.body.finish(out);
  });
}

Result<> Encryptor::finish_into(ByteView plaintext, const Room& room) {
  return state_->latch.run_last([&]() -> Result<> {
    const Bytes& header = state_->stream.header;
    sealing::BodyWriter& body = state_->stream.body;
    const crypto::MutableBytes out =
        TRY(sealing::ask_for_room(room, header.size() + body.rest_size(plaintext.size())));
    std::ranges::copy(header, out.begin());
    return body.finish(plaintext, out.subspan(header.size()));
  });
}

namespace device {

Recipients sealed_for(Addressees addressees) {
  std::vector<sealing::Fingerprint> devices;
  for (const auto& addressee : addressees) devices.push_back(addressee->fingerprint);
  return {.stream_type = wire::Type::sealed_stream,
          .devices = std::move(devices),
          .make_message = [all = std::move(addressees)](std::size_t position, ByteView plaintext,
                                                        const sealing::Binding& binding) {
            return sealing::seal_message(*all.at(position), plaintext, binding);
          }};
}

Result<Bytes> encrypt(const Recipients& recipients, ByteView plaintext, ByteView context) {
  if (recipients.devices.size() == 1 && plaintext.size() <= limits::one_shot_plaintext) {
    return recipients.make_message(0, plaintext, TRY(sealing::Binding::for_message(context)));
  }
  if (plaintext.empty() && recipients.stream_type == wire::Type::wrapped_stream) {
    return sealing::empty_wrapped_stream(recipients.devices.size(), context,
                                         recipients.make_message);
  }
  Encryptor encryptor = TRY(start_encryptor(recipients, context));
  Bytes message;
  TRY(encryptor.update(plaintext, message));
  TRY(encryptor.finish(message));
  return message;
}

Result<Encryptor> start_encryptor(const Recipients& recipients, ByteView context) {
  auto stream = TRY(sealing::start_stream(recipients.stream_type, recipients.devices, context,
                                          recipients.make_message));
  return Encryptor(std::make_unique<Encryptor::State>(std::move(stream)));
}

}  // namespace device
}  // namespace pqwrap
