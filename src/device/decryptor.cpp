#include "device/core.hpp"
#include "device/latch.hpp"
#include "messaging/opening.hpp"
#include "wire/gather.hpp"

namespace pqwrap {

using device::Transaction;
using messaging::is_worth_keeping;
using messaging::KeyUse;
using wire::Type;

struct Decryptor::State {
  State(const std::shared_ptr<device::Core>& core, const OpenOptions& options)
      : core_(core),
        context_(options.context.begin(), options.context.end()),
        from_(options.from),
        verified_(options.verified) {}

  Result<> update(ByteView input, Bytes& out) {
    TRY(read_start(input));
    return stream_ ? stream_->update(input, out) : Result<>();
  }

  Result<Origin> finish(Bytes& out) {
    TRY(end_input({}));
    if (!stream_) {
      return peek_one_shot([&](std::size_t size) { return wire::Writer(out).space(size); });
    }
    TRY(stream_->finish(out));
    return stream_->origin();
  }

  Result<Origin> finish(ByteView input, const Room& room) {
    const ByteView body = TRY(end_input(input));
    if (!stream_) return peek_one_shot(room);
    TRY(stream_->finish(body, room));
    return stream_->origin();
  }

  Result<> commit() {
    if (!finished_) return fail(Errc::invalid_argument, "the message has not been read to its end");
    if (stream_ ? !stream_->has_key_to_spend() : is_sealed()) return {};
    return TRY(core())->write(
        [&](Transaction& transaction) -> Result<> {
          if (stream_) {
            TRY(stream_->spend(transaction.messenger, options()));
          } else {
            TRY(messaging::open_wrapped(transaction.messenger, start_, options(), KeyUse::spend));
          }
          return {};
        },
        is_worth_keeping);
  }

  device::Latch latch;

 private:
  [[nodiscard]] OpenOptions options() const {
    return {.context = context_, .from = from_, .verified = verified_};
  }

  [[nodiscard]] Result<std::shared_ptr<device::Core>> core() const {
    if (auto core = core_.lock()) return core;
    return fail(Errc::closed, "the device has been closed");
  }

  [[nodiscard]] Result<bool> is_stream() const {
    const Type type = TRY(wire::type_of(start_).transform_error([](Error error) {
      if (error.code == Errc::malformed)
        error.hint = "a stream takes binary only, so dearmor text first";
      return error;
    }));
    if (type == Type::card || type == Type::backup || type == Type::link_bundle)
      return wire::wrong_type(type, "a message");
    return type == Type::sealed_stream || type == Type::wrapped_stream;
  }

  [[nodiscard]] bool is_sealed() const { return wire::type_of(start_) == Type::sealed; }

  // Takes what belongs in `start_` off the front of `input`, and begins a stream once it can.
  Result<> read_start(ByteView& input) {
    if (finished_) return fail(Errc::closed, "the stream has already ended");
    if (stream_ || !wire::gather(start_, 1, input)) return {};
    if (!TRY(is_stream())) return gather_one_shot(input);
    if (!wire::gather(start_, sealing::StreamHeader::start_size, input)) return {};
    if (!wire::gather(start_, TRY(sealing::StreamHeader::size_of(start_)), input)) return {};
    return begin_stream();
  }

  // Gives what is left of the input for a stream's body.
  Result<ByteView> end_input(ByteView input) {
    TRY(read_start(input));
    finished_ = true;
    if (!stream_ && TRY(is_stream())) {
      return fail(Errc::truncated, "the stream is cut off in its header");
    }
    return input;
  }

  Result<> gather_one_shot(ByteView input) {
    if (wire::gather(start_, limits::one_shot_message + 1, input))
      return fail(Errc::too_large, "the message is too long");
    return {};
  }

  Result<> begin_stream() {
    stream_ = TRY(TRY(core())->write(
        [&](Transaction& transaction) {
          return messaging::OpenStream::begin(transaction.messenger, start_, options());
        },
        is_worth_keeping));
    start_ = Bytes();
    return {};
  }

  Result<Origin> peek_one_shot(const Room& room) {
    const auto owner = TRY(core());
    const auto peek = [&](Transaction& transaction) {
      return messaging::open_wrapped(transaction.messenger, start_, options(), KeyUse::peek);
    };
    messaging::Unwrapped peeked =
        TRY(is_sealed() ? messaging::peek_sealed(owner->self(), start_, options())
                        : owner->write(peek, is_worth_keeping));
    std::ranges::copy(peeked.content,
                      TRY(sealing::ask_for_room(room, peeked.content.size())).begin());
    return std::move(peeked.origin);
  }

  // Weak, so that closing the device lets go of its keys and its home.
  std::weak_ptr<device::Core> core_;
  Bytes context_;
  std::optional<std::string> from_;
  bool verified_;

  Bytes start_;  // A stream's header, or all of a one-shot message.
  std::optional<messaging::OpenStream> stream_;
  bool finished_ = false;
};

Decryptor::Decryptor(std::unique_ptr<State> state) : state_(std::move(state)) {}
Decryptor::Decryptor(Decryptor&&) noexcept = default;
Decryptor& Decryptor::operator=(Decryptor&&) noexcept = default;
Decryptor::~Decryptor() = default;

Result<> Decryptor::update(ByteView message, Bytes& out) {
  return state_->latch.run([&] { return state_->update(message, out); });
}

Result<Origin> Decryptor::finish(Bytes& out) {
  return state_->latch.run([&] { return state_->finish(out); });
}

Result<Origin> Decryptor::finish_into(ByteView message, const Room& room) {
  return state_->latch.run([&] { return state_->finish(message, room); });
}

Result<> Decryptor::commit() {
  return state_->latch.run_last([&] { return state_->commit(); });
}

Result<Decryptor> Device::open_stream(const OpenOptions& options) {
  return guarded([&]() -> Result<Decryptor> {
    if (options.hold) {
      return fail(Errc::invalid_argument, "a stream cannot hold a key",
                  "it keeps its key until it is committed");
    }
    core_->expire_keys_in_passing();
    return Decryptor(std::make_unique<Decryptor::State>(core_, options));
  });
}

}  // namespace pqwrap
