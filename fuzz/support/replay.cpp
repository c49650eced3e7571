// fuzzers NAME FOLDER: runs a fuzzer's seeds, then each file in the folder. Needs no libFuzzer.
#include <cstdio>
#include <fstream>

#include "fuzz/support/target.hpp"

int main(int count, char** arguments) try {
  using namespace pqwrap;
  if (count != 3) throw std::invalid_argument("usage: fuzzers NAME FOLDER");
  const auto target = fuzz::make_target(arguments[1]);
  for (const Bytes& seed : target->seeds()) target->run(seed);
  for (const auto& file : std::filesystem::directory_iterator(arguments[2])) {
    (void)std::fprintf(stderr, "%s\n", file.path().c_str());
    std::ifstream stream(file.path(), std::ios::binary);
    target->run(Bytes(std::istreambuf_iterator<char>(stream), {}));
  }
  return 0;
} catch (const std::exception& exception) {
  (void)std::fprintf(stderr, "%s\n", exception.what());
  return 1;
}
