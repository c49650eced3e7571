#include "device/input.hpp"

#include "pqwrap/armor.hpp"
#include "wire/type.hpp"

namespace pqwrap::device {
namespace {

Result<Bytes> only_one(std::vector<Result<Bytes>> found, std::string_view wanted) {
  if (found.empty())
    return fail(Errc::malformed, "the input holds no pqwrap " + std::string(wanted));
  if (found.size() > 1) {
    return fail(Errc::malformed, "the input holds more than one " + std::string(wanted),
                "give them one at a time");
  }
  return std::move(found.front());
}

}  // namespace

Result<ByteView> to_binary(ByteView input, Bytes& storage, std::string_view wanted) {
  if (input.empty() || is_binary(input)) return input;
  storage = TRY(only_one(dearmor_with(text_of(input), Repeats::skip), wanted));
  return storage;
}

Result<sealing::Card> read_card(std::string_view input) {
  if (is_binary(bytes_of(input))) return sealing::Card::parse(bytes_of(input));
  std::vector<Result<Bytes>> found = dearmor_with(input, Repeats::skip);
  const auto is_card = [](const Result<Bytes>& object) {
    return object && wire::type_of(*object) == wire::Type::card;
  };
  if (std::ranges::any_of(found, is_card)) {
    std::erase_if(found, std::not_fn(is_card));
  } else if (found.size() > 1) {
    found.resize(1);
  }
  return sealing::Card::parse(TRY(only_one(std::move(found), "card")));
}

Result<std::optional<Bytes>> find_bundle(ByteView input) {
  const auto is_bundle = [](ByteView object) {
    return wire::type_of(object) == wire::Type::link_bundle;
  };
  if (input.empty()) return fail(Errc::truncated, "the input is empty");
  if (is_binary(input)) {
    return is_bundle(input) ? std::optional(Bytes(input.begin(), input.end())) : std::nullopt;
  }
  // What cannot be read may be the bundle, and then a card beside it must not be linked instead.
  std::vector<Result<Bytes>> found = dearmor(text_of(input));
  std::erase_if(found, [&](const Result<Bytes>& object) { return object && !is_bundle(*object); });
  if (found.empty()) return std::nullopt;
  if (std::ranges::any_of(found, &Result<Bytes>::has_value)) {
    std::erase_if(found, [](const Result<Bytes>& object) { return !object; });
  }
  return TRY(only_one(std::move(found), "link bundle"));
}

}  // namespace pqwrap::device
