// What is measured in C++. Each makes its homes in `folder`.
#pragma once

#include <filesystem>

#include "race.hpp"

namespace pqwrap::bench {

struct Job {
  Samples& samples;
  std::size_t count;
  std::filesystem::path folder;
};

// Each of these runs `count` rounds.
void race_in_memory(const Job& job);
void race_durable(const Job& job);
void race_bulk(const Job& job);
void race_unlocking(const Job& job);
void split_images(const Job& job);

// Each of these sets ten times `count` in one home against `count` in each of ten homes.
void scale_messages(const Job& job);
void scale_contacts(const Job& job);
// Sets `count` recipients against a tenth of that, and so on: growth.cpp.
void scale_layer(const Job& job);

}  // namespace pqwrap::bench
