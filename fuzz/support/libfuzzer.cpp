// Under the name NAME_fuzzer, the program is that fuzzer.
#include <cstdlib>
#include <fstream>

#include "fuzz/support/target.hpp"

namespace {

std::unique_ptr<pqwrap::fuzz::Target> chosen;

void write_seeds(const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  std::size_t count = 0;
  for (const pqwrap::Bytes& seed : chosen->seeds()) {
    std::ofstream(folder / std::to_string(++count), std::ios::binary) << pqwrap::text_of(seed);
  }
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** arguments) {
  const std::string program = std::filesystem::path(**arguments).filename();
  chosen = pqwrap::fuzz::make_target(program.substr(0, program.rfind('_')));
  if (const char* folder = std::getenv("PQWRAP_FUZZ_SEEDS")) write_seeds(folder);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  chosen->run({bytes, size});
  return 0;
}
