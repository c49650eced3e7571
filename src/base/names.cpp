// The stable names of the public enumerations.
#include <array>
#include <utility>

#include "base/result.hpp"
#include "pqwrap/linking.hpp"
#include "pqwrap/message.hpp"

namespace pqwrap {
namespace {

template <std::size_t Size>
std::string_view name_at(const std::array<const char*, Size>& names, auto value) {
  return std::to_underlying(value) < Size ? names.at(std::to_underlying(value)) : "";
}

}  // namespace

std::string_view to_string(Kem kem) {
  return name_at(std::array{"", "ml-kem-768", "ml-kem-1024", "x-wing"}, kem);
}

std::string_view to_string(Trust trust) {
  return name_at(std::array{"anonymous", "unknown", "unconfirmed", "pinned", "verified", "changed"},
                 trust);
}

std::string_view to_string(Policy policy) { return name_at(std::array{"auto", "require"}, policy); }

std::string_view to_string(Kind kind) {
  return name_at(std::array{"card", "sealed", "sealed-stream", "wrapped", "wrapped-stream",
                            "backup", "link-bundle"},
                 kind);
}

std::string_view to_string(Change change) {
  return name_at(std::array{"vouched", "retired", "dropped", "disputed", "reported"}, change);
}

Result<Kem> parse_kem(std::string_view name) {
  for (const Kem kem : {Kem::ml_kem_768, Kem::ml_kem_1024, Kem::x_wing}) {
    if (name == to_string(kem)) return kem;
  }
  return fail(Errc::invalid_argument, "there is no such KEM",
              "use ml-kem-768, ml-kem-1024 or x-wing");
}

Result<Policy> parse_policy(std::string_view name) {
  for (const Policy policy : {Policy::automatic, Policy::require}) {
    if (name == to_string(policy)) return policy;
  }
  return fail(Errc::invalid_argument, "there is no such policy", "use auto or require");
}

std::string_view version() { return PQWRAP_VERSION; }

}  // namespace pqwrap
