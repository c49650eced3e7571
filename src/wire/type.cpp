#include "wire/type.hpp"

namespace pqwrap::wire {
namespace {

std::string_view describe(Type type) {
  switch (type) {
    case Type::card:
      return "a card";
    case Type::sealed:
      return "a sealed message";
    case Type::sealed_stream:
      return "a sealed stream";
    case Type::wrapped:
      return "a wrapped message";
    case Type::wrapped_stream:
      return "a wrapped stream";
    case Type::backup:
      return "a backup";
    case Type::link_bundle:
      return "a link bundle";
  }
  return {};
}

}  // namespace

Result<Type> type_of(ByteView object) {
  if (object.empty()) return fail(Errc::truncated, "the input is empty");
  const auto type = static_cast<Type>(object.front());
  if (!describe(type).empty()) return type;
  if ((object.front() & 0xC0U) == 0x80) {
    return fail(Errc::unsupported_version, "the input is of an unknown kind or version",
                "if a newer pqwrap made it, upgrade");
  }
  return fail(Errc::malformed, "the input was not made by pqwrap");
}

Result<> expect_type(Reader& reader, Type expected) {
  const Type found = TRY(type_of(TRY(reader.bytes(1))));
  if (found != expected) return wrong_type(found, describe(expected));
  return {};
}

std::unexpected<Error> wrong_type(Type found, std::string_view wanted) {
  return fail(Errc::wrong_kind,
              std::string("this is ").append(describe(found)).append(", not ").append(wanted));
}

}  // namespace pqwrap::wire
