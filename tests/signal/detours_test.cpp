// Content that names one conversation or message, and that Signal Desktop would apply to another.
#include "detours.hpp"

#include "signal/signs.hpp"

namespace pqwrap::signal {
namespace {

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

TEST_F(Detours, AForgeryFromWhileItsAuthorWasHiddenBorrowsNoSign) {
  alice.meet(carol);
  facts.any_group = {.members = {alice.address.account, carol.address.account}};
  with_facts(carol.address, carol.send_to(alice, say_in_group()).padded);
  facts.any_group->members.pop_back();
  with_facts(carol.phone(), pad(say_in_group("forged")));
  EXPECT_EQ(
      must(Signs::load(alice.device, group_id())).of(carol_id, std::array{std::uint64_t{1000}}),
      Sign::disputed);
}

TEST_F(Detours, NoChangeNamesItsAuthorByANumber) {
  const Bytes targets = field(1, text_field(1, bob_id)) + field(2, message_id(number, 1000));
  EXPECT_EQ(from_phone(sync(field(22, field(1, targets)))).outcome, Outcome::refused);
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
