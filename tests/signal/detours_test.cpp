// Content that names one conversation or message, and that Signal Desktop would apply to another.
#include <openssl/evp.h>

#include <map>

#include "signal/signs.hpp"
#include "world.hpp"

namespace pqwrap::signal {
namespace {

Bytes binary(std::string_view account) {
  Bytes bytes(16, 0);
  std::fill_n(bytes.begin(), 4, account == alice_id ? 0xAA : account == bob_id ? 0xBB : 0xCC);
  bytes[6] = 0x40;
  bytes[8] = 0x80;
  bytes[15] = static_cast<std::uint8_t>(account.back() - '0');
  return bytes;
}

Bytes message_id(std::string_view author, std::uint64_t time) {
  return text_field(1, author) + number_field(3, time);
}

Bytes edit_of(std::uint64_t target, const Bytes& fields) {
  return field(11, number_field(1, target) + field(2, fields));
}

Bytes deletion_of(std::uint64_t target) { return field(17, number_field(1, target)); }

Bytes admin_deletion(std::string_view author, std::uint64_t target) {
  return field(29, field(1, binary(author)) + number_field(2, target));
}

Bytes quoting(std::uint64_t target) {
  return body("yes") + timestamp(2000) + field(8, number_field(1, target) + text_field(3, secret));
}

Bytes clearing_of_group() {
  Bytes id(33);
  EVP_DecodeBlock(id.data(), bytes_of(group_id()).data(), 44);
  id.pop_back();
  return sync(field(14, field(3, id) + number_field(4, 2)));
}

struct Facts : Host {
  [[nodiscard]] std::optional<OwnAddresses> self() const override {
    return OwnAddresses{.account = std::string(alice_id)};
  }
  [[nodiscard]] std::optional<PersonFacts> person(const std::string& id) const override {
    return people.contains(id) ? std::optional(people.at(id)) : std::nullopt;
  }
  [[nodiscard]] std::optional<GroupFacts> group(const std::string& /*id*/) const override {
    return any_group;
  }

  std::map<std::string, PersonFacts> people;
  std::optional<GroupFacts> any_group;
};

class Detours : public Friends {
 protected:
  Detours() {
    alice.verify(bob);
    facts.people[alice.address.account] = {.account = alice.address.account};
  }

  Copy with_facts(const Address& from, const Bytes& padded) {
    const Route route{.local = alice.address, .remote = from};
    return copy_from(must(receive(alice.device, {}, route, padded, facts)), padded);
  }
  Copy from_phone(const Bytes& content) { return with_facts(alice.phone(), pad(content)); }

  Facts facts;
  const std::string number = phone_identity_from_bytes(Bytes(16, 1)).value();
};

TEST_F(Detours, AViewOnceReportErasesNoProtectedMessage) {
  const auto opened = [](std::uint64_t time) {
    return sync(field(11, number_field(2, time) + text_field(3, bob_id)));
  };
  bob.tell(alice, say());
  alice.overhear(bob.phone(), data(body() + timestamp(1500) + in_group()));
  EXPECT_EQ(from_phone(opened(1000)).outcome, Outcome::refused);
  EXPECT_EQ(from_phone(opened(1500)).outcome, Outcome::stock);
}

TEST_F(Detours, ATranscriptCannotBeFiledByItsPhoneNumber) {
  const Bytes forged = sync(field(
      1, text_field(1, "+15550001111") + text_field(7, number) + field(3, body() + timestamp())));
  EXPECT_TRUE(contains(from_phone(forged).padded, "+15550001111"));
  alice.require(bob_id);
  const Copy passed = from_phone(forged);
  EXPECT_EQ(passed.text(), secret);
  EXPECT_FALSE(contains(passed.padded, "+15550001111"));
}

TEST_F(Detours, AHostThatKnowsNobodyIsNotTakenAtItsWord) {
  alice.require(bob_id);
  facts.people.clear();
  EXPECT_EQ(from_phone(transcript(number, body() + timestamp())).outcome, Outcome::marked);
}

TEST_F(Detours, AReactionMustNameItsTargetsConversation) {
  alice.require(bob_id);
  bob.tell(alice, say());
  alice.overhear(bob.phone(), data(body() + timestamp(1500) + in_group()));
  const auto gestures = [](std::uint64_t target) {
    const Bytes pointer = field(1, binary(bob_id)) + number_field(2, target);
    return std::array{field(16, text_field(4, bob_id) + number_field(5, target)),
                      field(26, pointer), field(27, pointer), field(28, pointer)};
  };
  // The second target has not been seen, and may be on its way in a frame.
  for (const std::uint64_t target : {1000U, 3000U}) {
    for (const Bytes& gesture : gestures(target)) {
      EXPECT_EQ(alice.overhear(bob.phone(), data(gesture + in_group())).outcome, Outcome::refused);
      EXPECT_EQ(from_phone(transcript(carol_id, gesture)).outcome, Outcome::refused);
    }
    const Bytes poll_end = field(25, number_field(1, target));
    EXPECT_EQ(alice.overhear(bob.phone(), data(poll_end + in_group())).outcome, Outcome::refused);
  }
  for (const Bytes& gesture : gestures(1500)) {
    EXPECT_EQ(alice.overhear(bob.phone(), data(gesture + in_group())).outcome, Outcome::stock);
    EXPECT_EQ(from_phone(transcript("", gesture + in_group())).outcome, Outcome::stock);
  }
}

TEST_F(Detours, OurPhoneStillReactsToAWrappedMessageUnderAuto) {
  alice.require(carol_id);
  bob.tell(alice, say());
  const Bytes thumbs_up = field(16, text_field(4, bob_id) + number_field(5, 1000));
  EXPECT_EQ(from_phone(transcript(bob_id, thumbs_up)).outcome, Outcome::stock);
}

TEST_F(Detours, NoQuoteLetsOutWhatWasUnderRequireForItsSenderAlone) {
  alice.require(bob_id);
  alice.tell(bob, say("from now on", 900));
  alice.relax(bob_id);
  bob.tell(alice, say());
  EXPECT_FALSE(alice.send_to(bob.phone(), data(quoting(1000))).leaks());
}

TEST_F(Detours, NoQuoteLetsOutWhatAHiddenMemberWrote) {
  facts.any_group = {.members = {alice.address.account, carol.address.account}};
  bob.require(group_id());
  with_facts(bob.address, bob.send_to(alice, say_in_group()).padded);
  const Copy reply = alice.send_to(carol.phone(), data(quoting(1000) + in_group()));
  EXPECT_EQ(reply.text(), "yes");
  EXPECT_FALSE(reply.leaks());
}

TEST_F(Detours, AStrangersDemandWinsNoName) {
  facts.people[carol.address.account] = {.name = "Dave", .accepted = true};
  facts.any_group = {.members = {alice.address.account, carol.address.account}, .title = "Dave"};
  with_facts(carol.address, pad(say_in_group(texts::withheld)));
  with_facts(carol.address, pad(say(texts::withheld)));

  const Address dave{.account = "dddddddd-0000-4000-8000-000000000004", .device = 1};
  facts.people[dave.account] = {.name = "Dave", .accepted = true};
  must(send(alice.device, Mode::session, {.local = alice.address, .remote = dave}, pad(say()),
            facts));
  EXPECT_EQ(alice.contact("Dave").address, dave.account);
}

TEST_F(Detours, ABackfillCannotReplaceAMarkedBody) {
  ASSERT_EQ(alice.take_stock(bob.phone(), say()).outcome, Outcome::marked);
  const Bytes photo = field(1, field(1, text_field(15, "photo") + text_field(11, "a caption")));
  const Bytes long_text = field(2, field(1, text_field(15, "long text")));
  const Copy answer = from_phone(
      sync(field(25, field(1, message_id(bob_id, 1000)) + field(2, text_field(1, bob_id)) +
                         field(3, photo + long_text))));
  EXPECT_TRUE(contains(answer.padded, "photo"));
  EXPECT_FALSE(contains(answer.padded, "a caption"));
  EXPECT_FALSE(contains(answer.padded, "long text"));
}

TEST_F(Detours, AConversationIsNotDeletedByItsOtherAddress) {
  const Bytes clear = sync(field(22, field(2, field(1, text_field(1, number)))));
  facts.people[number] = {.account = bob.address.account, .phone_identity = number};
  EXPECT_EQ(from_phone(clear).outcome, Outcome::stock);
  bob.tell(alice, say());
  EXPECT_EQ(from_phone(clear).outcome, Outcome::refused);
  EXPECT_EQ(alice.take_stock(alice.phone(), clear).outcome, Outcome::refused);
}

TEST_F(Detours, AnEarlyDeletionIsNotForgottenAmongMany) {
  for (const std::uint64_t time : {500U, 1500U})
    alice.overhear(bob.phone(), data(body() + timestamp(time) + in_group()));
  Bytes targets = field(1, text_field(1, bob_id));
  for (std::uint64_t time = 600; time <= 1000; time += 10)
    targets = targets + field(2, message_id(bob_id, time));
  ASSERT_EQ(from_phone(sync(field(22, field(1, targets)))).outcome, Outcome::stock);
  EXPECT_EQ(bob.tell(alice, say()).outcome, Outcome::refused);
}

TEST_F(Detours, NoProtectedEditJoinsRevisionsThatAnyoneCanDelete) {
  alice.overhear(bob.phone(), say_in_group("first"));
  alice.overhear(bob.phone(), edit_of(1000, body("second") + timestamp(1001) + in_group()));
  EXPECT_EQ(bob.tell(alice, edit_of(1001, body() + timestamp(1002) + in_group())).outcome,
            Outcome::refused);
}

TEST_F(Detours, OurProtectedEditGuardsItsEarlierRevisions) {
  alice.send_to(bob, say("first"));
  alice.send_to(bob, edit_of(1000, body("second") + timestamp(1001)));
  alice.require(bob_id);
  alice.send_to(bob, edit_of(1001, body() + timestamp(1002)));
  EXPECT_EQ(from_phone(transcript(carol_id, deletion_of(1000))).outcome, Outcome::refused);
}

TEST_F(Detours, AnAdminsDeletionReachesOnlyItsOwnGroup) {
  alice.overhear(bob.phone(), say_in_group());
  const auto by_carol = [&](std::string_view author, const Bytes& place) {
    return alice.take_stock(carol.address, data(admin_deletion(author, 1000) + place)).outcome;
  };
  // Bob is a contact and Carol is not, and nothing shows the difference.
  for (const std::string_view author : {bob_id, carol_id}) {
    EXPECT_EQ(by_carol(author, {}), Outcome::refused);
    EXPECT_EQ(by_carol(author, in_group(8)), Outcome::refused);
  }
  EXPECT_EQ(by_carol(bob_id, in_group()), Outcome::stock);
}

TEST_F(Detours, AnEarlyClaimOnANumberDoesNotEscapeItsVerification) {
  alice.meet(carol);
  carol.tell(alice, receipt() + field(10, field(1, Bytes(16, 1))));
  Device dave = Client::new_device("Dave");
  must(alice.device.add_contact(number, must(dave.card())));
  must(alice.device.verify(number, dave.identity().fingerprint));
  alice.require(number);
  EXPECT_EQ(alice.send_to(carol, say()).code(), "no_card");
}

TEST_F(Detours, AGenuineEditLeavesAForgedFileUnderItsMark) {
  ASSERT_EQ(alice.take_stock(bob.phone(), data(body() + timestamp() + field(2, {}))).outcome,
            Outcome::marked);
  for (const std::uint64_t target : {1000U, 1001U}) {
    const Copy edited = bob.tell(alice, edit_of(target, body() + timestamp(target + 1)));
    EXPECT_EQ(edited.outcome, Outcome::marked);
    EXPECT_TRUE(contains(edited.padded, texts::unprotected));
    EXPECT_TRUE(read_content(unpad(edited.padded).content).edit.has_value());
  }
}

TEST_F(Detours, AnEarlyGenuineEditTakesNoForgedOriginal) {
  bob.tell(alice, say("before", 500));
  ASSERT_EQ(bob.tell(alice, edit_of(1000, body() + timestamp(1001))).outcome, Outcome::wrapped);
  EXPECT_EQ(alice.take_stock(bob.phone(), say()).outcome, Outcome::refused);
  EXPECT_EQ(alice.take_stock(bob.phone(), say("merely late", 700)).outcome, Outcome::marked);
  EXPECT_EQ(bob.tell(alice, say()).outcome, Outcome::wrapped);
}

TEST_F(Detours, AMemberWhoHasNotSpokenCannotReactFromOutside) {
  alice.require(group_id());
  bob.tell(alice, say_in_group());
  const Bytes reaction = field(16, text_field(4, bob_id) + number_field(5, 1000));
  EXPECT_EQ(alice.take_stock(carol.phone(), data(reaction)).outcome, Outcome::refused);
  EXPECT_EQ(alice.take_stock(carol.phone(), data(reaction + in_group(8))).outcome,
            Outcome::refused);

  alice.send_to(carol.phone(), say("hello", 2000));
  const Bytes to_ours = field(16, text_field(4, alice_id) + number_field(5, 2000));
  EXPECT_EQ(alice.take_stock(carol.phone(), data(to_ours)).outcome, Outcome::stock);
}

TEST_F(Detours, NoDeletionWaitsForWhatIsStillToBeWritten) {
  const std::uint64_t soon = contacts::timestamp_of(now() + std::chrono::minutes(1));
  const auto for_me = [](std::uint64_t target) {
    const std::string unknown = "dddddddd-0000-4000-8000-000000000004";
    return sync(field(
        22, field(1, field(1, text_field(1, carol_id)) + field(2, message_id(unknown, target)))));
  };
  alice.require(bob_id);
  EXPECT_EQ(from_phone(transcript(carol_id, deletion_of(soon))).outcome, Outcome::refused);
  EXPECT_EQ(from_phone(transcript(carol_id, deletion_of(soon - 70'000))).outcome, Outcome::refused);
  EXPECT_EQ(from_phone(transcript(carol_id, deletion_of(1000))).outcome, Outcome::stock);
  EXPECT_EQ(from_phone(for_me(soon)).outcome, Outcome::refused);
  EXPECT_EQ(from_phone(for_me(1000)).outcome, Outcome::stock);
}

TEST_F(Detours, ARetryThatHasLeftItsNumberNeedsAKeyThatTheUserHasChosen) {
  alice.require(number);
  ASSERT_EQ(alice.send_to({.account = number, .device = 1}, say()).code(), "no_card");
  alice.meet(carol);
  for (int attempt = 0; attempt < 2; ++attempt)
    EXPECT_EQ(alice.send_to(carol, say()).code(), "no_card");
  alice.verify(carol);
  EXPECT_EQ(alice.send_to(carol, say()).outcome, Outcome::wrapped);
  EXPECT_FALSE(alice.send_to(carol.phone(), say()).leaks());
}

TEST_F(Detours, NorDoesTheNewConversationsOwnRequireExcuseItOrItsEdits) {
  alice.require(number);
  alice.send_to({.account = number, .device = 1}, say());
  alice.meet(carol);
  alice.require(carol_id);
  EXPECT_EQ(alice.send_to(carol, say()).code(), "no_card");
  for (const std::uint64_t target : {1000U, 1001U})
    EXPECT_EQ(alice.send_to(carol, edit_of(target, body() + timestamp(target + 1))).code(),
              "no_card");
  EXPECT_EQ(alice.send_to(carol, say("new", 5000)).outcome, Outcome::wrapped);
  alice.relax(carol_id);
  EXPECT_FALSE(alice.send_to(carol.phone(), data(quoting(1002))).leaks());
}

TEST_F(Detours, NoOrderOfEditsWipesAMark) {
  ASSERT_EQ(bob.tell(alice, edit_of(1001, body() + timestamp(1002))).outcome, Outcome::wrapped);
  ASSERT_EQ(alice.take_stock(bob.phone(), say()).outcome, Outcome::marked);
  EXPECT_EQ(bob.tell(alice, edit_of(1000, body() + timestamp(1001))).outcome, Outcome::refused);
}

TEST_F(Detours, AFullTimelineForgetsNoMarkAndInventsNone) {
  bob.tell(alice, say("genuine", 500));
  alice.take_stock(bob.phone(), say());
  alice.take_stock(bob.phone(), say("forged", 1200));
  bob.tell(alice, say("late", 1100));
  for (std::uint64_t index = 0; index < 130; ++index)
    alice.overhear(bob.phone(), data(body() + timestamp(9000 - index) + in_group()));
  EXPECT_EQ(bob.tell(alice, edit_of(1000, body() + timestamp(9001))).outcome, Outcome::marked);
  EXPECT_EQ(bob.tell(alice, edit_of(1100, body() + timestamp(9002))).outcome, Outcome::wrapped);
}

TEST_F(Detours, AStrangersReactionFindsNobodysStory) {
  alice.require(group_id());
  alice.overhear(bob.phone(), story());
  const Bytes unpin =
      field(28, field(1, binary(bob_id)) + number_field(2, contacts::timestamp_of(now())));
  EXPECT_EQ(alice.take_stock(carol.phone(), data(body() + unpin)).outcome, Outcome::refused);

  alice.send_to(bob.phone(), story());
  const Bytes ours = field(1, binary(alice_id)) + number_field(2, contacts::timestamp_of(now()));
  EXPECT_EQ(alice.take_stock(carol.phone(), data(field(27, ours))).outcome, Outcome::refused);
}

TEST_F(Detours, WhatAStrangerWroteJustBeforeJoiningIsGuardedAllTheSame) {
  alice.meet(carol);
  facts.any_group = {.members = {alice.address.account}};
  carol.require(group_id());
  with_facts(carol.address, carol.send_to(alice, say_in_group()).padded);
  EXPECT_EQ(from_phone(clearing_of_group()).outcome, Outcome::stock);

  facts.any_group->members.push_back(carol.address.account);
  EXPECT_EQ(from_phone(clearing_of_group()).outcome, Outcome::refused);
  const Bytes quote =
      field(8, number_field(1, 1000) + text_field(3, secret) + text_field(5, carol_id));
  const Copy reply =
      alice.send_to(bob.phone(), data(body("yes") + timestamp(2000) + quote + in_group()));
  EXPECT_EQ(reply.text(), "yes");
  EXPECT_FALSE(reply.leaks());
}

TEST_F(Detours, AForgeryFromBeforeItsAuthorJoinedBorrowsNoSign) {
  alice.meet(carol);
  facts.any_group = {.members = {alice.address.account}};
  with_facts(carol.phone(), pad(say_in_group("forged")));
  facts.any_group->members.push_back(carol.address.account);
  with_facts(carol.address, carol.send_to(alice, say_in_group()).padded);
  EXPECT_EQ(
      must(Signs::load(alice.device, group_id())).of(carol_id, std::array{std::uint64_t{1000}}),
      Sign::disputed);
}

TEST_F(Detours, NoQuoteLetsOutWhatAMemberWithAFastClockWrote) {
  alice.meet(carol);
  const std::uint64_t ahead = contacts::timestamp_of(now() + std::chrono::seconds(2));
  carol.require(group_id());
  carol.tell(alice, data(body() + timestamp(ahead) + in_group()));
  carol.relax(group_id());
  carol.tell(alice, data(body("over") + timestamp(ahead + 1) + in_group()));
  const Bytes quote =
      field(8, number_field(1, ahead) + text_field(3, secret) + text_field(5, carol_id));
  const Copy reply =
      alice.send_to(bob.phone(), data(body("yes") + timestamp(ahead + 2) + quote + in_group()));
  EXPECT_EQ(reply.text(), "yes");
  EXPECT_FALSE(reply.leaks());
}

TEST_F(Detours, ANewMembersDemandBindsTheVeryNextMessage) {
  alice.meet(carol);
  facts.any_group = {.members = {alice.address.account, bob.address.account}};
  carol.require(group_id());
  with_facts(carol.address, carol.send_to(alice, say_in_group()).padded);
  facts.any_group->members.push_back(carol.address.account);
  EXPECT_EQ(
      must(receive_by_sender_key(alice.device, bob.phone(), pad(say_in_group()), facts)).outcome,
      Outcome::marked);
}

TEST_F(Detours, ATranscriptForANumberSpoilsTheSignThatItCouldBorrow) {
  alice.require(bob_id);
  alice.send_to(bob, say());
  from_phone(transcript(number, body("forged") + timestamp()));
  EXPECT_EQ(must(Signs::load(alice.device, std::string(bob_id)))
                .of(our_author, std::array{std::uint64_t{1000}}),
            Sign::disputed);
}

TEST_F(Detours, AMarkedMessageAndItsEditAreShownAgainAfterACrash) {
  for (int delivery = 0; delivery < 2; ++delivery) {
    EXPECT_EQ(alice.take_stock(bob.phone(), say()).outcome, Outcome::marked);
    EXPECT_EQ(bob.tell(alice, edit_of(1000, body() + timestamp(1001))).outcome, Outcome::marked);
  }
}

TEST_F(Detours, AnAdminsDeletionCannotHideInIrregularContent) {
  bob.tell(alice, say_in_group());
  const Bytes twice = data({}) + data(admin_deletion(bob_id, 1000) + in_group());
  EXPECT_EQ(alice.take_stock(carol.phone(), twice).outcome, Outcome::refused);
}

TEST_F(Detours, NorDoesOneFromWhileItsAuthorWasHidden) {
  alice.meet(carol);
  facts.any_group = {.members = {alice.address.account, carol.address.account}};
  with_facts(carol.address, carol.send_to(alice, say_in_group()).padded);
  facts.any_group->members.pop_back();
  with_facts(carol.phone(), pad(say_in_group("forged")));
  EXPECT_EQ(
      must(Signs::load(alice.device, group_id())).of(carol_id, std::array{std::uint64_t{1000}}),
      Sign::disputed);
}

TEST_F(Detours, YearsOfStockEditsCostNoProtectedOneAndNoAdminsDeletion) {
  const auto write_and_edit = [&](std::uint64_t time, std::uint64_t later, const auto& between) {
    alice.overhear(bob.phone(), data(body() + timestamp(time) + in_group()));
    between();
    ASSERT_EQ(
        alice.overhear(bob.phone(), edit_of(time, body() + timestamp(later) + in_group())).outcome,
        Outcome::stock);
  };
  for (std::uint64_t day = 1; day <= 100; ++day)
    write_and_edit(day * 10'000, (day * 10'000) + 5000, [] {});
  write_and_edit(2'000'000, 2'000'020, [&] { bob.tell(alice, say(secret, 2'000'010)); });
  EXPECT_EQ(bob.tell(alice, edit_of(2'000'010, body() + timestamp(2'000'030))).outcome,
            Outcome::wrapped);
  EXPECT_EQ(
      alice.take_stock(carol.phone(), data(admin_deletion(bob_id, 2'000'000) + in_group())).outcome,
      Outcome::stock);
}

TEST_F(Detours, AFloodOfAdminsDeletionsReachesNoOtherConversation) {
  alice.overhear(bob.phone(), data(body() + timestamp(500) + in_group()));
  bob.tell(alice, say());
  alice.overhear(bob.phone(), data(body() + timestamp(1500) + in_group(8)));
  for (const std::uint64_t time : {2000U, 3000U})
    alice.overhear(bob.phone(), data(body() + timestamp(time) + in_group()));
  alice.overhear(bob.phone(), data(body() + timestamp(4000) + in_group(8)));
  const auto delete_as_admin = [&](std::uint64_t target, const Bytes& place) {
    return alice.take_stock(carol.phone(), data(admin_deletion(bob_id, target) + place)).outcome;
  };
  delete_as_admin(500, in_group());
  for (std::uint64_t time = 2000; time <= 3000; time += 10) delete_as_admin(time, in_group());
  EXPECT_EQ(bob.tell(alice, edit_of(1000, body() + timestamp(5000))).outcome, Outcome::wrapped);
  EXPECT_EQ(bob.tell(alice, edit_of(1500, body() + timestamp(5001) + in_group(8))).outcome,
            Outcome::wrapped);
  EXPECT_EQ(delete_as_admin(4000, in_group(8) + body()), Outcome::refused);
  EXPECT_EQ(delete_as_admin(4000, in_group(8)), Outcome::stock);
  // The client would apply one of them to this.
  EXPECT_EQ(bob.tell(alice, say(secret, 2990)).outcome, Outcome::refused);
}

TEST_F(Detours, AStoryCostsItsAuthorNoEdit) {
  const std::uint64_t start = contacts::timestamp_of(now()) - 1000;
  alice.overhear(carol.phone(), story());
  for (std::uint64_t index = 0; index < 300; ++index) {
    const Bytes place = index % 2 == 0 ? in_group() : Bytes();
    alice.take_stock(carol.phone(), data(body() + timestamp(start + index) + place));
  }
  EXPECT_EQ(alice.take_stock(carol.phone(), edit_of(start + 299, body() + timestamp(start + 300)))
                .outcome,
            Outcome::stock);
}

TEST_F(Detours, AStoryBetweenTwoProtectedMessagesCanBeDeleted) {
  const std::uint64_t posted = contacts::timestamp_of(now()) - 1000;
  bob.tell(alice, say(secret, posted - 1));
  alice.overhear(bob.phone(), story());
  bob.tell(alice, say(secret, posted + 1));
  EXPECT_EQ(alice.overhear(bob.phone(), data(deletion_of(posted) + in_group())).outcome,
            Outcome::stock);
}

TEST_F(Detours, OurStoryGetsReactionsWhileAGroupIsUnderRequire) {
  const std::uint64_t posted = contacts::timestamp_of(now()) - 1000;
  alice.require(group_id());
  alice.send_to(carol.phone(), say());
  from_phone(sync(field(1, number_field(2, posted) + field(8, field(4, text_field(1, secret))) +
                               field(9, text_field(1, carol_id)))));
  const Bytes reaction = field(16, text_field(4, alice_id) + number_field(5, posted));
  EXPECT_EQ(alice.take_stock(carol.phone(), data(reaction)).outcome, Outcome::stock);
}

TEST_F(Detours, NoChangeNamesItsAuthorByANumber) {
  const Bytes targets = field(1, text_field(1, bob_id)) + field(2, message_id(number, 1000));
  EXPECT_EQ(from_phone(sync(field(22, field(1, targets)))).outcome, Outcome::refused);
}

TEST_F(Detours, ANumbersRequireSparesWhatWasWrittenElsewhereMeanwhile) {
  alice.require(number);
  alice.send_to(carol.phone(), say("plain", 1005));
  for (std::uint64_t index = 0; index < 100; ++index)
    alice.send_to({.account = number, .device = 1}, say(secret, 1000 + (10 * index)));
  EXPECT_EQ(alice.send_to(carol.phone(), edit_of(1005, body("new") + timestamp(9000))).outcome,
            Outcome::stock);
}

TEST_F(Detours, ANewMembersFirstMessageGuardsTheGroup) {
  alice.send_to(bob, say());
  facts.any_group = {.members = {alice.address.account}};
  with_facts(bob.address, bob.send_to(alice, say_in_group()).padded);
  EXPECT_EQ(from_phone(clearing_of_group()).outcome, Outcome::refused);
}

TEST_F(Detours, AStrangersClaimOnANumberDoesNotGuardIt) {
  facts.people[number] = {.phone_identity = number};
  alice.send_to({.account = number, .device = 1}, say());
  with_facts(carol.phone(), pad(receipt() + field(10, field(1, Bytes(16, 1)))));
  EXPECT_EQ(from_phone(sync(field(22, field(2, field(1, text_field(1, number)))))).outcome,
            Outcome::stock);
}

}  // namespace
}  // namespace pqwrap::signal
