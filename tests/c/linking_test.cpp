#include "c/fixture.hpp"

namespace pqwrap::testing {
namespace {

TEST_F(CInterface, LinksAndRetires) {
  confirm();
  OwnedDevice laptop;
  ok(pqwrap_create("Laptop", nullptr, nullptr, nullptr, laptop.out()));
  const std::string card = card_of(laptop);
  Owned<const pqwrap_link_preview> made;
  Owned<const pqwrap_link_preview> taken;
  ok(pqwrap_prepare_link(alice, bytes(card), made.out()));
  ok(pqwrap_link(alice, bytes(card), nullptr));
  ok(pqwrap_prepare_link(laptop, made->bundle, taken.out()));
  EXPECT_STREQ(taken->number, made->number);
  Owned<const pqwrap_identity> maker;
  ok(pqwrap_link(laptop, made->bundle, maker.out()));
  EXPECT_STREQ(maker->name, "Alice");

  Owned<const pqwrap_own_devices> own;
  ok(pqwrap_get_own_devices(alice, own.out()));
  EXPECT_STREQ(own->linked[0]->name, "Laptop");
  EXPECT_STREQ(own->unheard[0]->contact, "bob");
  EXPECT_EQ(open(bob, wrap(alice, "bob", "linked")), "linked");
  EXPECT_EQ(open(laptop, wrap(bob, "alice", "to both")), "to both");

  ok(pqwrap_retire(alice, fingerprint_of(laptop).c_str()));
  EXPECT_EQ(open(bob, wrap(alice, "bob", "retired")), "retired");
  Owned<const pqwrap_news* const> news;
  ok(pqwrap_take_news(bob, news.out()));
  EXPECT_STREQ(news[0]->change, "vouched");
  EXPECT_STREQ(news[1]->change, "retired");
  Owned<const pqwrap_vouching* const> vouches;
  ok(pqwrap_get_vouches(bob, vouches.out()));
  EXPECT_EQ(vouches[0]->retired_by[0], fingerprint_of(alice));
  EXPECT_EQ(name_of(pqwrap_replace_devices(bob, "alice", bytes(card), nullptr)),
            "identity_retired");
  EXPECT_EQ(name_of(pqwrap_add_new_contact(bob, "ALICE", bytes(card), nullptr)), "name_taken");
}

}  // namespace
}  // namespace pqwrap::testing
