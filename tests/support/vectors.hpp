// Reading test vectors in JSON.
#pragma once

#include <fstream>
#include <nlohmann/json.hpp>

#include "support/expect.hpp"

namespace pqwrap::testing {

using Json = nlohmann::json;

// Null if the file, named from the project's root, is absent.
inline Json read_json(const std::string& path) {
  std::ifstream file(PQWRAP_SOURCE_DIR "/" + path);
  return file ? Json::parse(file) : Json();
}

inline Bytes unhex(const Json& digits) {
  const auto& text = digits.get_ref<const std::string&>();
  Bytes bytes;
  for (std::size_t index = 0; index < text.size(); index += 2) {
    bytes.push_back(static_cast<std::uint8_t>(std::stoul(text.substr(index, 2), nullptr, 16)));
  }
  return bytes;
}

// Gives out these bytes, and then zeros.
inline auto replay(Bytes bytes) {
  return [rest = std::make_shared<Bytes>(std::move(bytes))](std::span<std::uint8_t> out) {
    rest->resize(std::max(rest->size(), out.size()));
    std::copy_n(rest->begin(), out.size(), out.begin());
    rest->erase(rest->begin(), rest->begin() + std::ssize(out));
  };
}

}  // namespace pqwrap::testing
