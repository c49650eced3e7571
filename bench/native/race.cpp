#include "race.hpp"

#include <algorithm>
#include <cstdio>
#include <random>
#include <utility>

#include "crypto/secret.hpp"

namespace pqwrap::bench {

void Samples::print_json() const {
  std::printf("{");
  const char* between = "";
  for (const auto& [name, values] : series_) {
    std::printf("%s\"%s\":[", std::exchange(between, ","), name.c_str());
    const char* comma = "";
    for (const double value : values) std::printf("%s%.6f", std::exchange(comma, ","), value);
    std::printf("]");
  }
  std::printf("}\n");
}

Bytes random_plaintext(std::size_t size) {
  Bytes plaintext(size);
  crypto::fill_random(plaintext);
  return plaintext;
}

void require_same(ByteView sent, ByteView received) {
  if (!std::ranges::equal(sent, received)) {
    throw std::runtime_error("a round trip gave the wrong plaintext");
  }
}

void race(Samples& samples, std::vector<Contender> contenders, Schedule schedule) {
  Bytes source = random_plaintext(std::ranges::max(contenders, {}, &Contender::size).size);
  std::minstd_rand order(std::random_device{}());
  const std::size_t warm_up = (schedule.rounds / 10) + 1;
  for (std::size_t round = 0; round < warm_up + schedule.rounds; ++round) {
    samples.set_warming_up(round < warm_up);
    std::ranges::shuffle(contenders, order);
    for (const Contender& contender : contenders) {
      for (std::size_t trip = 0; trip < schedule.trips_per_turn; ++trip) {
        // So that the last trip's result cannot pass for this one's.
        ++source.front();
        const ByteView sent = ByteView(source).first(contender.size);
        ByteView received;
        samples.time(contender.name, [&] { received = contender.trip(sent); });
        require_same(sent, received);
      }
    }
  }
}

}  // namespace pqwrap::bench
