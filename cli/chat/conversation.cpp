#include "chat/conversation.hpp"

#include <algorithm>

#include "cards.hpp"
#include "commands/verify.hpp"
#include "describe.hpp"
#include "home.hpp"
#include "notices.hpp"
#include "tally.hpp"
#include "text.hpp"
#include "vouches.hpp"

namespace pqwrap::cli {
namespace {

std::string advice_for(const Contact& contact) {
  const auto is_verified = [](const ContactDevice& device) {
    return device.trust == Trust::verified;
  };
  if (contact.devices.empty()) return concat(contact.name, " has no device with pqwrap");
  // Nothing is sent to the others, so no session or comparison is owed to them.
  std::vector<ContactDevice> readers = contact.devices;
  std::erase_if(readers,
                [](const ContactDevice& device) { return device.trust == Trust::changed; });
  if (readers.empty()) {
    return concat("no device of ", contact.name, " is trusted; see why with: pqwrap contacts ",
                  shell_word(contact.name));
  }
  if (!std::ranges::all_of(readers, &ContactDevice::confirmed)) {
    return concat("greet ", contact.name,
                  " and take turns; no secrets until the session is confirmed");
  }
  if (!std::ranges::all_of(readers, is_verified)) {
    return concat("the session with ", contact.name,
                  " is confirmed; call them, and both type /verify");
  }
  return concat(contact.name, " is verified, and the session is confirmed");
}

std::string speaker_of(const Origin& origin) {
  if (origin.trust == Trust::anonymous) return "anyone (sealed)";
  const bool known = origin.sender && origin.trust != Trust::unknown;
  return concat(known ? *origin.sender : "someone", " (", to_string(origin.trust), ")");
}

}  // namespace

Conversation::Conversation(Device device, std::vector<std::string> names, Outbox& outbox,
                           const Console& console)
    : device_(std::move(device)), names_(std::move(names)), outbox_(&outbox), console_(&console) {
  if (!needs_card()) {
    mention_waiting_keys(device_, contacts(), console);
  } else if (const auto meant = similar_contact(device_, names_.front())) {
    console.hint(
        concat("did you mean ", shell_word(*meant), "? Then press Ctrl-D, and start again"));
  }
}

bool Conversation::needs_card() const {
  if (names_.size() > 1) return false;
  const Result<Contact> contact = device_.contact(names_.front());
  if (!contact && contact.error().code != Errc::unknown_contact) throw Failure(contact.error());
  // An old chat may hold the card of a device that the user has removed since.
  return !contact;
}

std::vector<Contact> Conversation::contacts() const {
  if (needs_card()) {
    throw Failure(Errc::no_card, concat("the card of ", names_.front(), " is missing"),
                  "paste it here first");
  }
  std::vector<Contact> all;
  all.reserve(names_.size());
  for (const std::string& name : names_) all.push_back(contact_named(device_, name));
  return all;
}

void Conversation::guide() {
  const auto advise = [&](const std::string& name, const std::string& advice) {
    if (std::exchange(advice_[name], advice) != advice) console_->prompt(advice);
  };
  if (needs_card()) {
    advise(names_.front(),
           concat(names_.front(), " is new: send them your card, and paste theirs here"));
    return;
  }
  for (const Contact& contact : contacts()) advise(contact.name, advice_for(contact));
}

void Conversation::send_card() { outbox_->add(own_card(device_)); }

void Conversation::send(std::string_view line) {
  mention_news(device_, *console_);
  refuse_disputed(device_, contacts());
  Result<Bytes> message = device_.wrap(names_, bytes_of(concat(line, "\n")));
  if (!message && message.error().code == Errc::card_expired) {
    outbox_->add(must(device_.wrap(names_, {})));
    message.error().hint =
        "that message is empty, and asks for a new session; your line can go once you have pasted "
        "their answer";
  }
  outbox_->add(must(
      hinted(std::move(message), Errc::identity_changed, "see the new key with: pqwrap contacts")));
}

void Conversation::receive(const Pastes::Found& found, const Show& show) {
  std::vector<Result<Bytes>> cards;
  std::vector<ByteView> messages;
  for (const Bytes& object : found.objects) {
    if (as_card(object)) {
      cards.emplace_back(object);
    } else {
      messages.emplace_back(object);
    }
  }
  const bool alone = found.objects.size() == 1;
  // They come first, since they say whose the messages are.
  try {
    take_cards(cards, alone);
  } catch (const Failure& failure) {
    console_->error(failure.error());
  }

  Tally tally(*console_, Tally::Skips::silent);
  for (std::size_t number = 0; const ByteView message : messages) {
    Result<> outcome =
        hinted(open(message, show), Errc::own_message, "copy theirs first, then paste");
    if (alone && !outcome) console_->error(outcome.error());
    if (!alone) tally.add(++number, std::move(outcome));
  }
  if (tally.finish() != 0) console_->prompt("the rest of that paste is not new");

  for (const Error& error : found.errors) {
    if (error.code == Errc::truncated) {
      console_->prompt(concat(error.message, "; paste the rest"));
    } else {
      console_->error(error);
    }
  }
}

void Conversation::take_cards(std::span<const Result<Bytes>> cards, bool alone) {
  const Identity self = device_.identity();
  if (needs_card() && !cards.empty()) {
    const Card card = choose_card(cards, *console_, self);
    const Identity pinned = must(device_.add_contact(names_.front(), card.binary));
    console_->prompt(concat("pinned ", describe(pinned), " for ", names_.front()));
    return;
  }
  // Anyone can put a card into a chat, so one that is only come across changes nothing. Adding even
  // a listed device's card would make it trusted on the user's own word.
  for (const Result<Bytes>& object : cards) {
    const Card card = must(object.and_then(as_card));
    const auto is_its_device = [&](const ContactDevice& device) {
      return device.identity.fingerprint == card.identity.fingerprint &&
             device.trust != Trust::changed;
    };
    const std::vector<Contact> all = contacts();
    const auto owner = std::ranges::find_if(all, [&](const Contact& contact) {
      return std::ranges::any_of(contact.devices, is_its_device);
    });
    if (owner != all.end()) {
      if (!alone) continue;
      console_->prompt(concat("that is the card of ", owner->name, ", which is pinned"));
      console_->hint("if the one that you have has expired, give this one to: pqwrap add NAME");
    } else if (card.identity.fingerprint != self.fingerprint) {
      console_->note(concat("the card of ", describe(card.identity),
                            " is not used; if it should be, give it to: pqwrap add NAME"),
                     {}, Tone::doubtful);
    } else if (alone) {
      console_->prompt("that is your own card");
    }
  }
}

// As in `open`, the key is given up only once the text has been shown.
Result<> Conversation::open(ByteView message, const Show& show) {
  Decryptor decryptor = must(device_.open_stream());
  Bytes plaintext;
  const Result<Origin> origin =
      decryptor.update(message, plaintext).and_then([&] { return decryptor.finish(plaintext); });
  if (!origin || !is_text(text_of(plaintext))) {
    // What its sender has said about devices counts, even if nothing can be shown.
    mention_news(device_, *console_);
    if (!origin) return std::unexpected(origin.error());
    return std::unexpected(Error{Errc::invalid_argument,
                                 "the message is not text, so it stays unopened",
                                 "give it to: pqwrap open -o FILE"});
  }
  const Tone tone = tone_of(origin->trust);
  if (tone != Tone::good) console_->note(sender_line(device_, *origin), {}, tone);
  mention_news(device_, *console_);
  show(console_->styled(speaker_of(*origin), tone), text_of(plaintext));
  if (plaintext.empty()) console_->hint("an empty message asks for a session; any answer will do");
  return decryptor.commit();
}

void Conversation::verify(const AskForLine& read) {
  for (const Contact& contact : contacts())
    compare_safety_numbers(device_, contact, *console_, read);
}

}  // namespace pqwrap::cli
