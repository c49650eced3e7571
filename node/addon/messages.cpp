// Sealing, wrapping and opening: whole, in batches and as streams.
#include "arguments.hpp"
#include "buffer.hpp"
#include "handle.hpp"
#include "module.hpp"
#include "results.hpp"
#include "wire/type.hpp"

namespace pqwrap::addon {
namespace {

using Values = std::vector<Napi::Value>;

std::vector<std::string> names_of(Napi::Value value) {
  if (value.IsString()) return {text(value, "the recipient")};
  if (!value.IsArray()) refuse("the recipient", "a name or an array of names");
  std::vector<std::string> names;
  for (const Napi::Value name : elements(value, "the recipients")) {
    names.push_back(text(name, "each recipient"));
  }
  return names;
}

std::vector<std::string> cards_of(Napi::Value value) {
  std::vector<std::string> cards;
  for (const Napi::Value card : value.IsArray() ? elements(value, "the cards") : Values{value}) {
    cards.emplace_back(text_of(Input::bytes_or_text(card, "each card").view()));
  }
  return cards;
}

Input plaintext_of(Napi::Value value) { return Input::bytes(value, "the plaintext"); }
Input message_of(Napi::Value value) { return Input::bytes_or_text(value, "the message"); }

// Owns what OpenOptions only views.
class OpenArguments {
 public:
  // From a call or a row of a batch, starting at `first`.
  template <class Row>
  OpenArguments(const Row& row, std::size_t first)
      : context_(Input::context(row[first])),
        from_(optional_text(row[first + 1], "from")),
        verified_(flag(row[first + 2], "verified")),
        hold_(flag(row[first + 3], "hold")) {}

  [[nodiscard]] OpenOptions view() const {
    return {.context = context_.view(), .from = from_, .verified = verified_, .hold = hold_};
  }

 private:
  Input context_;
  std::optional<std::string> from_;
  bool verified_;
  bool hold_;
};

std::vector<Values> rows_of(Napi::Value batch, std::size_t width) {
  std::vector<Values> rows;
  for (const Napi::Value row : elements(batch, "the batch")) {
    rows.push_back(elements(row, "each row"));
    if (rows.back().size() != width) refuse("each row", "complete");
  }
  return rows;
}

using Send = Result<Bytes> (Device::*)(std::span<const std::string>, ByteView, ByteView);

// Such a message is a stream anyway, and a stream can write into JavaScript's memory.
bool is_long(const Input& input) { return input.view().size() > max_one_shot_size; }

bool is_stream(const Input& message) {
  const auto type = wire::type_of(message.view());
  return type == wire::Type::sealed_stream || type == wire::Type::wrapped_stream;
}

Napi::Value finish_with(Napi::Env env, Encryptor& stream, ByteView plaintext) {
  Napi::Uint8Array rest;
  must(stream.finish_into(plaintext, room_in(env, rest)));
  return rest;
}

template <Send whole, auto start_stream>
Napi::Value send(Call call) {
  const auto device = device_of(call);
  const auto names = names_of(call[1]);
  const Input plaintext = plaintext_of(call[2]);
  const Input context = Input::context(call[3]);
  if (!is_long(plaintext)) {
    return reply(call.Env(), (*device.*whole)(names, plaintext.view(), context.view()));
  }
  Encryptor stream = must((*device.*start_stream)(names, context.view()));
  return finish_with(call.Env(), stream, plaintext.view());
}

template <auto method>
Napi::Value send_stream(Call call) {
  const auto device = device_of(call);
  const auto names = names_of(call[1]);
  return reply(call.Env(), (*device.*method)(names, Input::context(call[2]).view()));
}

Napi::Value seal_for_cards(Call call) {
  const auto cards = cards_of(call[0]);
  const Input plaintext = plaintext_of(call[1]);
  const Input context = Input::context(call[2]);
  if (!is_long(plaintext)) return reply(call.Env(), seal(cards, plaintext.view(), context.view()));
  Encryptor stream = must(seal_stream(cards, context.view()));
  return finish_with(call.Env(), stream, plaintext.view());
}

Napi::Value seal_stream_for_cards(Call call) {
  const auto cards = cards_of(call[0]);
  return reply(call.Env(), seal_stream(cards, Input::context(call[1]).view()));
}

Napi::Value wrap_batch(Call call) {
  const auto device = device_of(call);
  std::vector<std::tuple<std::string, Input, Input>> owners;
  for (const Values& row : rows_of(call[1], 3)) {
    owners.emplace_back(text(row[0], "the recipient"), plaintext_of(row[1]),
                        Input::context(row[2]));
  }
  std::vector<Outgoing> batch;
  batch.reserve(owners.size());
  for (const auto& [to, plaintext, context] : owners) {
    batch.push_back({.to = to, .plaintext = plaintext.view(), .context = context.view()});
  }
  return reply(call.Env(), device->wrap_batch(batch));
}

Napi::Value open(Call call) {
  const auto device = device_of(call);
  const Input message = message_of(call[1]);
  const OpenArguments options(call, 2);
  if (!is_long(message) || !is_stream(message) || options.view().hold) {
    return reply(call.Env(), device->open(message.view(), options.view()));
  }
  Decryptor stream = must(device->open_stream(options.view()));
  Napi::Uint8Array plaintext;
  const Origin origin = must(stream.finish_into(message.view(), room_in(call.Env(), plaintext)));
  must(stream.commit());
  return to_js(call.Env(), origin, plaintext);
}

Napi::Value open_stream(Call call) {
  const auto device = device_of(call);
  return reply(call.Env(), device->open_stream(OpenArguments(call, 1).view()));
}

Napi::Value open_batch(Call call) {
  const auto device = device_of(call);
  std::vector<std::pair<Input, OpenArguments>> owners;
  for (const Values& row : rows_of(call[1], 5)) {
    owners.emplace_back(message_of(row[0]), OpenArguments(row, 1));
  }
  std::vector<Incoming> batch;
  batch.reserve(owners.size());
  for (const auto& [message, options] : owners) {
    batch.push_back({.message = message.view(), .options = options.view()});
  }
  return reply(call.Env(), device->open_batch(batch));
}

Napi::Value release(Call call) {
  const auto device = device_of(call);
  std::vector<std::uint64_t> holds;
  for (const Napi::Value hold : elements(call[1], "the holds")) {
    if (!hold.IsNull()) holds.push_back(bigint(hold, "each hold"));
  }
  return reply(call.Env(), device->release(holds));
}

template <class Stream>
Napi::Value update(Call call) {
  Bytes out;
  must(object_of<Stream>(call[0])->update(Input::bytes(call[1], "each chunk").view(), out));
  return to_js(call.Env(), out);
}

Napi::Value finish_encrypting(Call call) {
  const auto stream = object_of<Encryptor>(call[0]);
  return finish_with(call.Env(), *stream, Input::bytes(call[1], "the last chunk").view());
}

// The origin, with the last of the plaintext.
Napi::Value finish_decrypting(Call call) {
  Opened last;
  static_cast<Origin&>(last) = must(object_of<Decryptor>(call[0])->finish(last.plaintext));
  return to_js(call.Env(), last);
}

Napi::Value commit(Call call) { return reply(call.Env(), object_of<Decryptor>(call[0])->commit()); }

Napi::Value inspect_object(Call call) {
  std::optional<std::uint64_t> total_size;
  if (!is_absent(call[1])) total_size = bigint(call[1], "totalSize");
  return reply(call.Env(), inspect(Input::bytes_or_text(call[0], "the object").view(), total_size));
}

Napi::Value armor_object(Call call) {
  return reply(call.Env(), armor(Input::bytes(call[0], "the object").view()));
}

Napi::Value dearmor_text(Call call) {
  const auto objects = dearmor(text_of(Input::bytes_or_text(call[0], "the text").view()));
  return to_js(call.Env(), objects);
}

Napi::Value library_version(Call call) { return to_js(call.Env(), version()); }

}  // namespace

void define_messages(Napi::Object exports) {
  define(exports, "seal", send<&Device::seal, &Device::seal_stream>);
  define(exports, "wrap", send<&Device::wrap, &Device::wrap_stream>);
  define(exports, "sealStream", send_stream<&Device::seal_stream>);
  define(exports, "wrapStream", send_stream<&Device::wrap_stream>);
  define(exports, "sealForCards", seal_for_cards);
  define(exports, "sealStreamForCards", seal_stream_for_cards);
  define(exports, "wrapBatch", wrap_batch);
  define(exports, "open", open);
  define(exports, "openStream", open_stream);
  define(exports, "openBatch", open_batch);
  define(exports, "release", release);
  define(exports, "encrypt", update<Encryptor>);
  define(exports, "decrypt", update<Decryptor>);
  define(exports, "finishEncrypting", finish_encrypting);
  define(exports, "finishDecrypting", finish_decrypting);
  define(exports, "commit", commit);
  define(exports, "inspect", inspect_object);
  define(exports, "armor", armor_object);
  define(exports, "dearmor", dearmor_text);
  define(exports, "version", library_version);
}

}  // namespace pqwrap::addon
