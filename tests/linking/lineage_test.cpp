// The rules of D5 alone, against every sequence of statements that a thief can make.
#include "contacts/lineage.hpp"

#include <gtest/gtest.h>

#include <set>

#include "base/limits.hpp"
#include "wire/record.hpp"

namespace pqwrap::testing {
namespace {

using contacts::KeyFacts;
using contacts::Level;
using contacts::Lineage;
using sealing::Fingerprint;

constexpr Fingerprint owners_key{1};
constexpr Fingerprint stolen_key{2};
constexpr Fingerprint thiefs_first{3};
constexpr Fingerprint thiefs_second{4};
constexpr std::array thiefs_keys{stolen_key, thiefs_first, thiefs_second};

struct Said {
  Fingerprint by;
  siblings::Roster roster;
};

Lineage after(Lineage lineage, const Said& said) {
  lineage.apply_roster(said.by, said.roster, said.roster.vouched);
  return lineage;
}

bool trusts(const Lineage& lineage, const Fingerprint& fingerprint) {
  const KeyFacts* key = lineage.find(fingerprint);
  return key != nullptr && lineage.is_trusted(*key);
}

bool trusts_thief(const Lineage& lineage) {
  return std::ranges::any_of(thiefs_keys, [&](const auto& key) { return trusts(lineage, key); });
}

// The stolen key is verified, and has vouched for the owner's other one.
Lineage before_theft() {
  const Lineage lineage({{.fingerprint = stolen_key, .has_identity = true, .own = Level::verified}},
                        false);
  return after(lineage, {stolen_key, {.vouched = {owners_key}}});
}

// Each of the thief's keys vouches for, retires or leaves out each of the four.
std::vector<Said> all_the_thief_can_say() {
  std::vector<Said> all;
  for (const Fingerprint& speaker : thiefs_keys) {
    for (int choices = 1; choices < 3 * 3 * 3 * 3; ++choices) {
      Said said{.by = speaker};
      int left = choices;
      for (const Fingerprint& key : {owners_key, stolen_key, thiefs_first, thiefs_second}) {
        if (left % 3 != 0)
          (left % 3 == 1 ? said.roster.vouched : said.roster.retired).push_back(key);
        left /= 3;
      }
      if (!std::ranges::contains(said.roster.vouched, speaker)) all.push_back(std::move(said));
    }
  }
  return all;
}

// The distinct states that up to `length` of those lead to.
std::vector<Lineage> reachable(const Lineage& start, int length) {
  const std::vector<Said> statements = all_the_thief_can_say();
  std::vector states{start};
  std::set seen{wire::encode_record(start)};
  for (std::size_t done = 0; length > 0; --length) {
    for (const std::size_t end = states.size(); done < end; ++done) {
      for (const Said& said : statements) {
        Lineage next = after(states[done], said);
        if (seen.insert(wire::encode_record(next)).second) states.push_back(std::move(next));
      }
    }
  }
  return states;
}

const Said owners_retirement{owners_key, {.retired = {stolen_key}}};

TEST(Lineage, WhateverTheThiefSaidBeforeTheOwnersRetirementPutsItOut) {
  const std::vector<Lineage> states = reachable(before_theft(), 2);
  EXPECT_GT(states.size(), 1000);
  for (const Lineage& state : states) {
    Lineage heard = after(state, owners_retirement);
    ASSERT_FALSE(trusts_thief(heard));
    // Sending stops if the owner's key had lost its trust, and the thief's had not.
    ASSERT_EQ(heard.is_disputed(),
              state.is_disputed() || (!trusts(state, owners_key) && trusts_thief(state)));
    if (!heard.is_disputed()) continue;
    heard.settle(owners_key);
    ASSERT_TRUE(trusts(heard, owners_key));
    ASSERT_FALSE(trusts_thief(heard));
  }
}

TEST(Lineage, WhateverTheThiefSaysAfterwardsAtWorstStopsSending) {
  const Lineage infiltrated =
      after(after(before_theft(), {stolen_key, {.vouched = {thiefs_first}}}),
            {thiefs_first, {.vouched = {stolen_key, thiefs_second}}});
  for (Lineage state : reachable(after(infiltrated, owners_retirement), 2)) {
    ASSERT_FALSE(trusts_thief(state));
    ASSERT_NE(trusts(state, owners_key), state.is_disputed());
    if (!state.is_disputed()) continue;
    state.settle(owners_key);
    ASSERT_TRUE(trusts(after(state, {stolen_key, {.retired = {owners_key}}}), owners_key));
  }
}

TEST(Lineage, ARingOfVouchesDoesNotHideWhereItCameFrom) {
  Lineage lineage = before_theft();
  for (const Said& said : std::vector<Said>{
           {stolen_key, {.vouched = {thiefs_first}}},
           {thiefs_first, {.vouched = {stolen_key, thiefs_second}}},
           {thiefs_second, {.vouched = {owners_key, thiefs_first}, .retired = {stolen_key}}}}) {
    lineage = after(lineage, said);
  }
  ASSERT_TRUE(trusts(lineage, thiefs_second));
  EXPECT_FALSE(trusts_thief(after(lineage, owners_retirement)));
  // Nor does removing the key in the middle.
  lineage.remove(thiefs_first);
  EXPECT_FALSE(trusts_thief(after(lineage, owners_retirement)));
}

TEST(Lineage, ASiblingThatHasNotHeardOfTheTheftBringsNoThiefBack) {
  const Lineage informed = after(before_theft(), owners_retirement);
  for (const Lineage& uninformed : reachable(before_theft(), 2)) {
    for (auto [ours, theirs] : {std::pair(informed, uninformed), std::pair(uninformed, informed)}) {
      ours.merge(theirs);
      ASSERT_FALSE(trusts_thief(ours));
    }
  }
}

TEST(Lineage, HearingAStatementAgainChangesNothing) {
  for (const Said& said : all_the_thief_can_say()) {
    const Lineage once = after(before_theft(), said);
    ASSERT_EQ(after(once, said), once);
  }
}

TEST(Lineage, AKeyPinnedOnFirstUseHasNoSayBesideOneThatTheUserChose) {
  const Lineage lineage(
      {{.fingerprint = stolen_key, .has_identity = true, .own = Level::accepted},
       {.fingerprint = thiefs_first, .has_identity = true, .own = Level::first_use}},
      false);
  EXPECT_EQ(after(lineage, {thiefs_first, {.vouched = {thiefs_second}, .retired = {stolen_key}}}),
            lineage);
}

TEST(Lineage, StatementsAddNoKeyPastTheLimit) {
  Lineage lineage = before_theft();
  for (std::uint8_t count = 10; count < 200; ++count) {
    lineage = after(lineage, {stolen_key, {.vouched = {{count, 1}}, .retired = {{count, 2}}}});
  }
  EXPECT_EQ(lineage.keys().size(), limits::devices_per_contact);
  lineage = after(lineage, owners_retirement);
  EXPECT_EQ(std::ranges::count_if(lineage.keys(),
                                  [&](const KeyFacts& key) { return lineage.is_trusted(key); }),
            1);
}

}  // namespace
}  // namespace pqwrap::testing
