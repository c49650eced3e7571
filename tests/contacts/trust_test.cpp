// The whole of trust: every state with every event, against the table in the docs.
#include "contacts/trust.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <map>
#include <regex>

namespace pqwrap::contacts {
namespace {

const std::map<std::string, KeyTrust> states{
    {"unknown", KeyTrust::unknown},     {"waiting", KeyTrust::waiting},
    {"announced", KeyTrust::announced}, {"first_use", KeyTrust::first_use},
    {"accepted", KeyTrust::accepted},   {"verified", KeyTrust::verified},
    {"vouched", KeyTrust::vouched},     {"vouched_verified", KeyTrust::vouched_verified},
    {"ousted", KeyTrust::ousted},       {"retired", KeyTrust::retired}};

const std::map<std::string, TrustEvent> users_events{
    {"card_added", TrustEvent::card_added},
    {"accepted", TrustEvent::accepted},
    {"verified", TrustEvent::verified},
    {"removed", TrustEvent::removed},
    {"another_verified", TrustEvent::another_verified}};

const std::map<std::string, TrustEvent> signals_events{
    {"first_card_seen", TrustEvent::first_card_seen},
    {"later_card_seen", TrustEvent::later_card_seen},
    {"guarded_card_seen", TrustEvent::guarded_card_seen},
    {"announcement_over", TrustEvent::announcement_over},
    {"suspended", TrustEvent::suspended}};

const std::map<std::string, TrustEvent> siblings_events{
    {"vouched_by_first_use", TrustEvent::vouched_by_first_use},
    {"vouched_by_accepted", TrustEvent::vouched_by_accepted},
    {"vouched_by_verified", TrustEvent::vouched_by_verified},
    {"ousted", TrustEvent::ousted},
    {"retired", TrustEvent::retired}};

// The words in backticks on each line of the table, whose heading comes first.
std::vector<std::vector<std::string>> documented_rows() {
  std::ifstream page(PQWRAP_SOURCE_DIR "/docs/trust.md");
  const std::regex word("`(\\w+)`");
  std::vector<std::vector<std::string>> rows;
  for (std::string line; std::getline(page, line) && (rows.empty() || !line.empty());) {
    if ((rows.empty() && !line.starts_with("| Event ↓")) || !line.contains('`')) continue;
    rows.emplace_back(std::sregex_token_iterator(line.begin(), line.end(), word, 1),
                      std::sregex_token_iterator());
  }
  return rows;
}

TEST(Trust, IsTheTableInTheDocs) {
  std::map<std::string, TrustEvent> events = users_events;
  events.insert(signals_events.begin(), signals_events.end());
  events.insert(siblings_events.begin(), siblings_events.end());
  const auto rows = documented_rows();
  ASSERT_EQ(rows.size(), events.size() + 1);
  const std::vector<std::string>& heading = rows.front();
  ASSERT_EQ(heading.size(), states.size());
  for (const auto& row : std::span(rows).subspan(1)) {
    ASSERT_EQ(row.size(), heading.size() + 1);
    for (std::size_t column = 0; column < heading.size(); ++column) {
      EXPECT_EQ(after(states.at(heading[column]), events.at(row[0])), states.at(row[column + 1]))
          << heading[column] << " after " << row[0];
    }
  }
}

TEST(Trust, TheTableLeavesNoStateOut) {
  EXPECT_FALSE(is_known(static_cast<KeyTrust>(states.size())));
}

TEST(Trust, SignalNeitherGivesNorTakesTheUsersApproval) {
  for (const auto& [name, state] : states) {
    for (const auto& [cause, event] : signals_events) {
      const KeyTrust next = after(state, event);
      EXPECT_TRUE(is_approved(state) ? next == state : !is_approved(next)) << name << ", " << cause;
    }
  }
}

}  // namespace
}  // namespace pqwrap::contacts
