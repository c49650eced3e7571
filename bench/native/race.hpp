// Takes raw samples. The statistics are the report's.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>

#include "pqwrap/types.hpp"

namespace pqwrap::bench {

template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

// Milliseconds, by name.
class Samples {
 public:
  template <class Work>
  void time(const std::string& name, const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
    note(name, took.count());
  }

  void note(const std::string& name, double value) {
    if (!warming_up_) series_[name].push_back(value);
  }

  void set_warming_up(bool warming_up) { warming_up_ = warming_up; }
  void print_json() const;

 private:
  std::map<std::string, std::vector<double>> series_;
  bool warming_up_ = false;
};

// Sends a plaintext and receives it. What it returns is good until the next call.
using Trip = std::function<ByteView(ByteView plaintext)>;

struct Contender {
  std::string name;
  std::size_t size;
  Trip trip;
};

struct Schedule {
  std::size_t rounds;
  std::size_t trips_per_turn;
};

[[nodiscard]] Bytes random_plaintext(std::size_t size);
// Throws unless the two are equal.
void require_same(ByteView sent, ByteView received);

// Each round gives every contender a turn, in a new order. A tenth more rounds come first, to warm
// up. Each trip is timed by itself, and checked afterwards.
void race(Samples& samples, std::vector<Contender> contenders, Schedule schedule);

}  // namespace pqwrap::bench
