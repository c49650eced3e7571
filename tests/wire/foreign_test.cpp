// Armor with foreign letters and figures in it, and beside broken copies of itself.
#include <format>
#include <functional>
#include <map>

#include "wire/armor_samples.hpp"

namespace pqwrap {
namespace {

using namespace testing;
using Form = std::function<std::string(const std::string&)>;

constexpr std::size_t card_size = 2392;
constexpr std::size_t first_message_size = 4756;

std::string stamp(std::size_t number) {
  return std::format("[28/02/27, 09:{:02}:{:02}] Noor: ", (number / 7) % 60, (number * 13) % 60);
}

// As a chat's export shows a text that was sent in pieces.
std::string in_messages(std::string_view text, std::size_t size,
                        const std::function<std::string(std::size_t)>& heading = stamp) {
  std::string chat;
  for (std::size_t at = 0; at < text.size(); at += size) {
    chat.append(heading(at / size)).append(text.substr(at, size)) += '\n';
  }
  return chat;
}

std::string by_line(std::string_view text, const Form& change) {
  std::string changed;
  for (std::size_t at = 0; at < text.size(); at = text.find('\n', at) + 1) {
    changed += change(std::string(text.substr(at, text.find('\n', at) - at))) + '\n';
  }
  return changed;
}

// Lines of at most 76 characters, in which no escape is divided.
std::string quoted_printable(const std::string& text) {
  std::string encoded;
  std::size_t column = 0;
  for (const char symbol : text) {
    const std::string code = symbol == '\n' ? "=0A" : std::string(1, symbol);
    if (column + code.size() > 75) {
      encoded += "=\r\n";
      column = 0;
    }
    encoded += code;
    column += code.size();
  }
  return encoded;
}

const std::map<std::string, Form>& foreign_forms() {
  static const std::map<std::string, Form> all = {
      {"cut at 160", [](auto& text) { return in_messages(text, 160); }},
      {"cut at 2000", [](auto& text) { return in_messages(text, 2000); }},
      {"cut at 4096", [](auto& text) { return in_messages(text, 4096); }},
      {"cut, with the name on a line of its own",
       [](auto& text) {
         return in_messages(text, 1000, [](auto) { return "Noor\nToday at 9:41 AM\n"; });
       }},
      {"cut, and all on one line",
       [](auto& text) { return replaced(in_messages(text, 2000), "\n", " "); }},
      {"cut, with the name clinging to the end",
       [](auto& text) { return "Noor: " + with_every(2000, "Noor: ", text); }},
      {"a link between",
       [](auto& text) {
         return with_every(
             30 * 67,
             "\n9:41 Ola: try https://files.test/s/4fTq9ZbW0xkLm2RvHy7NcPd1sGe8JaUo3iKw5X\n", text);
       }},
      {"one link in mid-line",
       [](auto& text) {
         return std::string(text).insert(700,
                                         " https://t.test/9hB2xQ7mWz4KcV1pLr8TnY5dFs3GjA6eUo0i ");
       }},
      {"stamped, then wrapped",
       [](auto& text) {
         std::size_t number = 0;
         return by_line(text,
                        [&](auto& line) { return with_every(80, "\n", stamp(++number) + line); });
       }},
      {"quoted-printable", quoted_printable},
      {"percent-encoded",
       [](auto& text) { return replaced(replaced(text, " ", "%20"), "\n", "%0D%0A"); }},
      {"html with entities for spaces",
       [](auto& text) { return replaced(replaced(text, " ", "&nbsp;"), "\n", "<br>"); }},
      {"html with places to break",
       [](auto& text) {
         return by_line(text, [](auto& line) { return with_every(30, "<wbr>", line); });
       }},
      {"json with numbered escapes",
       [](auto& text) { return R"({"body":")" + replaced(text, "\n", "\\u000a") + "\"}"; }},
      {"terminal colours",
       [](auto& text) {
         return by_line(text, [](auto& line) { return "\x1b[1;36m" + line + "\x1b[0m"; });
       }},
      {"a reply's preview before",
       [](auto& text) { return "> " + text.substr(0, 60) + "\u2026\nhere it is again:\n" + text; }},
  };
  return all;
}

TEST(Foreign, EveryFormOpensForCardsAndMessages) {
  for (std::size_t extra = 0; extra < 12; ++extra) {
    for (const Bytes& object :
         {object_of(card_size + extra, card), object_of(first_message_size + (5 * extra))}) {
      const std::string text = must(armor(object));
      for (const auto& [name, form] : foreign_forms()) {
        EXPECT_EQ(dearmor_with(form(text), Repeats::skip), std::vector<Result<Bytes>>{object})
            << name << ", " << object.size();
      }
    }
  }
}

TEST(Foreign, EveryFormOpensForPartsToo) {
  const Bytes object = object_of(first_message_size);
  for (const auto& [name, form] : foreign_forms()) {
    std::string chat;
    for (const std::string& part : must(armor_in_parts(object, 2000))) chat += form(part);
    EXPECT_EQ(dearmor_with(chat, Repeats::skip), std::vector<Result<Bytes>>{object}) << name;
  }
}

TEST(Foreign, ACutAtEveryPositionOpens) {
  for (const Bytes& object : {object_of(card_size, card), object_of(149), object_of(152)}) {
    const std::string text = must(armor(object));
    for (std::size_t at = 0; at <= text.size(); ++at) {
      const std::string chat = stamp(0) + text.substr(0, at) + '\n' + stamp(at) + text.substr(at);
      EXPECT_EQ(dearmor(chat), std::vector<Result<Bytes>>{object}) << object.size() << " at " << at;
    }
  }
}

TEST(Foreign, ALongChatOfCutMessagesOpensToItsEnd) {
  std::string chat;
  for (std::size_t number = 0; number < 200; ++number) {
    chat += in_messages(must(armor(object_of(700 + number))), 500);
  }
  const auto objects = dearmor(chat);
  ASSERT_EQ(objects.size(), 200U);
  for (std::size_t number = 0; number < 200; ++number) {
    EXPECT_EQ(must(objects[number]), object_of(700 + number));
  }
}

TEST(Foreign, WhatIsLostIsStillNamed) {
  const std::string text = must(armor(object_of(900)));
  EXPECT_EQ(outcomes(std::string(text).replace(300, 1, '\n' + stamp(0))), "malformed");
  EXPECT_EQ(outcomes("SEND ME THE PQWRAP CARD\n" + text), "ok");
}

TEST(Repeats, AnObjectComesOnceIfAsked) {
  for (const std::size_t size : {30UL, 900UL, 800'000UL}) {
    const std::string text = must(armor(object_of(size)));
    const std::string chat = text + must(armor(object_of(50))) + replaced(text, "\n", "\n> ");
    EXPECT_EQ(outcomes(chat), "ok ok ok");
    EXPECT_EQ(outcomes(chat, Repeats::skip), "ok ok");
  }
}

TEST(Repeats, ABrokenCopyBesideAWholeOneIsNoFailure) {
  for (const std::size_t size : {900UL, 800'000UL}) {
    const Bytes object = object_of(size);
    const std::string text = must(armor(object));
    std::vector<std::string> copies = {text.substr(0, 21) + "\u2026 said Noor\n",
                                       text.substr(0, 30) + "...\n", text.substr(0, 500) + '\n'};
    if (size < 1000) {
      copies.push_back(text.substr(500));
      copies.push_back(std::string(text).erase(200, 300));
      copies.push_back(std::string(text).erase(25, 1));
    }
    for (const std::string& copy : copies) {
      EXPECT_NE(outcomes(copy, Repeats::skip), "ok");
      EXPECT_EQ(only_object(copy + text, Repeats::skip), object);
      EXPECT_EQ(only_object(text + copy, Repeats::skip), object);
    }
  }
}

TEST(Repeats, ABrokenNeighbourIsNotTakenForACopy) {
  // Two messages of one session differ first in their counters.
  const Bytes first = object_of(900);
  Bytes second = first;
  second[14] ^= 1U;
  const std::string whole = must(armor(first));
  const std::string other = must(armor(second));
  for (const std::string& broken :
       {other.substr(0, 60) + '\n', other.substr(0, 500) + '\n', other.substr(500),
        replaced(other.substr(0, 500), "\n", '\n' + stamp(0)) + '\n'}) {
    EXPECT_EQ(outcomes(broken + whole, Repeats::skip), "truncated ok");
    EXPECT_EQ(outcomes(whole + broken, Repeats::skip), "ok truncated");
  }
}

TEST(Repeats, CopiesDoNotUseUpTheErrorsThatAreReported) {
  const std::string text = must(armor(object_of(100)));
  std::string chat = text;
  for (int count = 0; count < 300; ++count) chat += text.substr(0, 60) + '\n';
  EXPECT_EQ(outcomes(chat + must(armor(object_of(90))).substr(0, 99), Repeats::skip),
            "ok truncated");
}

}  // namespace
}  // namespace pqwrap
