// Runs one race for bench/main.ts, and prints its samples as JSON.
#include <cstdio>

#include "floors.hpp"
#include "races.hpp"

namespace {

using namespace pqwrap::bench;

void run(const std::vector<std::string>& arguments) {
  const std::map<std::string, void (*)(const Job&)> races{
      {"memory", race_in_memory},   {"durable", race_durable}, {"bulk", race_bulk},
      {"unlock", race_unlocking},   {"images", split_images},  {"messages", scale_messages},
      {"contacts", scale_contacts}, {"layer", scale_layer}};
  if (arguments == std::vector<std::string>{"versions"}) {
    floors::print_versions();
    return;
  }
  if (arguments.size() != 3 || !races.contains(arguments[0])) {
    throw std::runtime_error(
        "usage: bench_races memory|durable|bulk|unlock|images|messages|contacts|layer COUNT "
        "EMPTY-FOLDER");
  }
  Samples samples;
  races.at(arguments[0])({samples, std::stoul(arguments[1]), arguments[2]});
  samples.print_json();
}

}  // namespace

int main(int argc, char** argv) try {
  run({argv + 1, argv + argc});
  return 0;
} catch (const std::exception& error) {
  (void)std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
