// Sealing, wrapping and opening, whole and as streams.
#include <variant>

#include "c/call.hpp"

using namespace pqwrap;
using namespace pqwrap::c;

struct pqwrap_stream {
  std::variant<Encryptor, Decryptor> direction;
};

namespace {

std::vector<std::string> names_of(const char* const* to, std::size_t count) {
  std::vector<std::string> names;
  for (const char* name : array(to, count, "the recipients")) {
    names.emplace_back(text(name, "a recipient"));
  }
  return names;
}

std::vector<std::string> cards_of(const pqwrap_bytes* cards, std::size_t count) {
  std::vector<std::string> texts;
  for (const pqwrap_bytes card : array(cards, count, "the cards")) {
    texts.emplace_back(text_of(view(card, "a card")));
  }
  return texts;
}

ByteView plaintext_of(pqwrap_bytes plaintext) { return view(plaintext, "the plaintext"); }
ByteView context_of(pqwrap_bytes context) { return view(context, "the context"); }

OpenOptions options_of(pqwrap_bytes context, const char* from, unsigned flags) {
  return {.context = context_of(context),
          .from = optional_text(from),
          .verified = (flags & PQWRAP_ONLY_VERIFIED) != 0,
          .hold = (flags & PQWRAP_HOLD) != 0};
}

template <class Start>
const pqwrap_error* start_stream(pqwrap_stream** stream, Start start) {
  return produce(stream, [&] { return new pqwrap_stream{must(start())}; });
}

std::variant<Encryptor, Decryptor>& direction_of(pqwrap_stream* stream) {
  if (stream == nullptr) refuse("the stream");
  return stream->direction;
}

}  // namespace

const pqwrap_error* pqwrap_seal(pqwrap_device* device, const char* const* to, size_t count,
                                pqwrap_bytes plaintext, pqwrap_bytes context,
                                const pqwrap_bytes** message) {
  return report(message, [&] {
    return self(device).seal(names_of(to, count), plaintext_of(plaintext), context_of(context));
  });
}

const pqwrap_error* pqwrap_seal_for_cards(const pqwrap_bytes* cards, size_t count,
                                          pqwrap_bytes plaintext, pqwrap_bytes context,
                                          const pqwrap_bytes** message) {
  return report(message, [&] {
    return seal(cards_of(cards, count), plaintext_of(plaintext), context_of(context));
  });
}

const pqwrap_error* pqwrap_wrap(pqwrap_device* device, const char* const* to, size_t count,
                                pqwrap_bytes plaintext, pqwrap_bytes context,
                                const pqwrap_bytes** message) {
  return report(message, [&] {
    return self(device).wrap(names_of(to, count), plaintext_of(plaintext), context_of(context));
  });
}

const pqwrap_error* pqwrap_open(pqwrap_device* device, pqwrap_bytes message, pqwrap_bytes context,
                                const char* from, unsigned flags, const pqwrap_opened** opened) {
  return report(opened, [&] {
    check_flags(flags, PQWRAP_ONLY_VERIFIED | PQWRAP_HOLD);
    return self(device).open(view(message, "the message"), options_of(context, from, flags));
  });
}

const pqwrap_error* pqwrap_release(pqwrap_device* device, const uint64_t* holds, size_t count) {
  return attempt([&] { must(self(device).release(array(holds, count, "the holds"))); });
}

const pqwrap_error* pqwrap_inspect(pqwrap_bytes object, uint64_t total_size,
                                   const pqwrap_inspection** inspection) {
  return report(inspection, [&] {
    return inspect(view(object, "the object"),
                   total_size == 0 ? std::nullopt : std::optional(total_size));
  });
}

const pqwrap_error* pqwrap_armor(pqwrap_bytes object, const pqwrap_bytes** text) {
  return produce(text, [&] { return publish(bytes_of(must(armor(view(object, "the object"))))); });
}

const pqwrap_error* pqwrap_dearmor(pqwrap_bytes text, const pqwrap_dearmored* const** list) {
  return produce(list, [&] { return publish(dearmor(text_of(view(text, "the text")))); });
}

const pqwrap_error* pqwrap_seal_stream(pqwrap_device* device, const char* const* to, size_t count,
                                       pqwrap_bytes context, pqwrap_stream** stream) {
  return start_stream(
      stream, [&] { return self(device).seal_stream(names_of(to, count), context_of(context)); });
}

const pqwrap_error* pqwrap_seal_stream_for_cards(const pqwrap_bytes* cards, size_t count,
                                                 pqwrap_bytes context, pqwrap_stream** stream) {
  return start_stream(stream,
                      [&] { return seal_stream(cards_of(cards, count), context_of(context)); });
}

const pqwrap_error* pqwrap_wrap_stream(pqwrap_device* device, const char* const* to, size_t count,
                                       pqwrap_bytes context, pqwrap_stream** stream) {
  return start_stream(
      stream, [&] { return self(device).wrap_stream(names_of(to, count), context_of(context)); });
}

const pqwrap_error* pqwrap_open_stream(pqwrap_device* device, pqwrap_bytes context,
                                       const char* from, unsigned flags, pqwrap_stream** stream) {
  return start_stream(stream, [&] {
    check_flags(flags, PQWRAP_ONLY_VERIFIED);
    return self(device).open_stream(options_of(context, from, flags));
  });
}

const pqwrap_error* pqwrap_stream_update(pqwrap_stream* stream, pqwrap_bytes input,
                                         const pqwrap_bytes** output) {
  return produce(output, [&] {
    Bytes out;
    const auto update = [&](auto& each) { return each.update(view(input, "the input"), out); };
    must(std::visit(update, direction_of(stream)));
    return publish(out);
  });
}

const pqwrap_error* pqwrap_stream_finish(pqwrap_stream* stream, const pqwrap_bytes** output,
                                         const pqwrap_origin** origin) {
  const auto finish = [&] {
    if (output == nullptr) refuse("the place for the result");
    Bytes out;
    std::optional<Origin> found;
    if (auto* decryptor = std::get_if<Decryptor>(&direction_of(stream))) {
      found = must(decryptor->finish(out));
    } else {
      must(std::get<Encryptor>(stream->direction).finish(out));
    }
    std::unique_ptr<const pqwrap_bytes, void (*)(const void*)> last(publish(out), pqwrap_free);
    if (origin != nullptr && found) *origin = publish(*found);
    *output = last.release();
  };
  return attempt(finish, output, origin);
}

const pqwrap_error* pqwrap_stream_commit(pqwrap_stream* stream) {
  return attempt([&] {
    auto* decryptor = std::get_if<Decryptor>(&direction_of(stream));
    if (decryptor == nullptr) refuse("the stream", "must be one that opens a message");
    must(decryptor->commit());
  });
}

void pqwrap_stream_close(pqwrap_stream* stream) { delete stream; }
