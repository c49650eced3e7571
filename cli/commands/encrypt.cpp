// seal and wrap.
#include <algorithm>
#include <functional>

#include "cards.hpp"
#include "commands/commands.hpp"
#include "home.hpp"
#include "io/input.hpp"
#include "io/output.hpp"
#include "notices.hpp"
#include "pqwrap/pqwrap.hpp"
#include "splitter.hpp"
#include "text.hpp"
#include "vouches.hpp"

namespace pqwrap::cli {
namespace {

static_assert(Input::block_size > max_one_shot_size, "the first block must show which form fits");

// The library's two ways to make a message.
struct Scheme {
  std::function<Result<Bytes>(ByteView)> whole;
  std::function<Result<Encryptor>()> stream;
};

// The input and the output, opened before anything is asked for or changed.
class Encryption {
 public:
  Encryption(const Arguments& arguments, const Console& console)
      : splitter_(arguments),
        input_(arguments.value(operand::input), console),
        output_(arguments),
        asked_for_text_(arguments.has(option::armor) || splitter_.is_asked_for()) {
    // As with --passphrase-file /dev/stdin, which could send the passphrase as the message.
    const auto secret =
        arguments.value(option::passphrase_file).and_then([](const std::string& path) {
          return status_of(path == "-" ? "/dev/stdin" : path);
        });
    if (same_file(secret, input_.file().status()) && !S_ISCHR(secret->st_mode)) {
      arguments.reject("the passphrase and the message cannot come from one file");
    }
    output_.prepare();
    if (!splitter_.is_asked_for() && (asked_for_text_ || output_.is_terminal())) armorer_.emplace();
  }

  void run(const Scheme& scheme) {
    const ByteView start = input_.read();
    // Or whoever copies the armor by lines might take the end of the typed text along.
    if (input_.file().is_terminal() && output_.is_terminal()) {
      output_.write(bytes_of(text_of(start).ends_with('\n') ? "\n" : "\n\n"));
    }
    if (start.size() <= max_one_shot_size) {
      write(must(scheme.whole(start)));
    } else if (output_.is_terminal() && !asked_for_text_) {
      throw Failure(Errc::invalid_argument, "that is too long for a terminal",
                    "write it to a file with -o FILE");
    } else {
      stream(must(scheme.stream()), start);
    }
    if (armorer_) must(armorer_->finish(text_));
    output_.write(text_);
    if (splitter_.is_asked_for()) output_.write(bytes_of(as_one_text(splitter_.split(unsplit_))));
    output_.finish();
  }

 private:
  void stream(Encryptor encryptor, ByteView start) {
    Bytes message;
    for (ByteView block = start; !block.empty(); block = input_.read()) {
      must(encryptor.update(block, message));
      write(message);
      message.clear();
    }
    must(encryptor.finish(message));
    write(message);
  }

  void write(ByteView message) {
    if (splitter_.is_asked_for()) {
      unsplit_.insert(unsplit_.end(), message.begin(), message.end());
      if (unsplit_.size() <= max_split_size) return;
      throw Failure(Errc::too_large, "the message is too long to go in parts", "send it as a file");
    }
    if (armorer_) must(armorer_->update(message, text_));
    output_.write(armorer_ ? text_ : message);
    text_.clear();
  }

  Splitter splitter_;
  Input input_;
  Output output_;
  bool asked_for_text_;
  std::optional<Armorer> armorer_;
  Bytes text_;
  Bytes unsplit_;  // Each part names the whole, so none can be written before the end.
};

// For one who gave a card's file after -r, in place of a name.
Failure with_card_advice(const Failure& failure, const std::string& name) {
  Error error = failure.error();
  const auto file = status_of(name);
  if (file && S_ISREG(file->st_mode) &&
      (error.code == Errc::no_home || error.code == Errc::unknown_contact)) {
    error.hint = concat("a card's file goes after -R, as in: pqwrap seal -R ", shell_word(name),
                        "; to wrap for it, first run: pqwrap add NAME ", shell_word(name));
  }
  return Failure(std::move(error));
}

Device load_sender(const Arguments& arguments) try {
  return load_device(arguments);
} catch (const Failure& failure) {
  throw with_card_advice(failure, arguments.required(option::recipient));
}

// Looked up before the message is typed.
std::vector<Contact> recipients(const Arguments& arguments, Device& device,
                                const Console& console) {
  std::vector<Contact> contacts;
  for (const std::string& name : arguments.values(option::recipient)) {
    try {
      contacts.push_back(contact_named(device, name));
    } catch (const Failure& failure) {
      throw with_card_advice(failure, name);
    }
  }
  mention_news(device, console);
  refuse_disputed(device, contacts);
  mention_waiting_keys(device, contacts, console);
  return contacts;
}

template <class T>
Result<T> with_advice(Result<T> result) {
  return hinted(
      hinted(
          std::move(result), Errc::card_expired,
          "send an empty message (pqwrap wrap -r NAME /dev/null) and open the reply; or use seal, "
          "which has no forward secrecy; or, if you never had a session, add a newer card; or, if "
          "the device is gone: pqwrap remove NAME --device FINGERPRINT"),
      Errc::identity_changed,
      "see the new key with: pqwrap contacts, and if it is theirs, run: pqwrap accept "
      "FINGERPRINT");
}

std::vector<std::string> read_cards(const Arguments& arguments, const Console& console) {
  std::vector<std::string> cards;
  for (const std::string& source : arguments.values(option::card)) {
    cards.push_back(read_card(source, console).binary);
  }
  return cards;
}

Result<Bytes> encrypt_whole(Encryptor encryptor, ByteView plaintext) {
  Bytes message;
  return encryptor.update(plaintext, message)
      .and_then([&] { return encryptor.finish(message); })
      .transform([&] { return std::move(message); });
}

void seal_for_cards(const Arguments& arguments, const Console& console) {
  Encryption encryption(arguments, console);
  const std::vector<std::string> cards = read_cards(arguments, console);
  encryption.run({.whole = [&](ByteView plaintext) { return seal(cards, plaintext); },
                  .stream = [&] { return seal_stream(cards); }});
}

void seal_for_contacts(const Arguments& arguments, const Console& console) {
  Encryption encryption(arguments, console);
  Device device = load_sender(arguments);
  (void)recipients(arguments, device, console);
  const auto names = arguments.values(option::recipient);
  const std::vector<std::string> cards = read_cards(arguments, console);
  const auto stream = [&] { return with_advice(device.seal_stream_with_cards(names, cards)); };
  const auto whole = [&](ByteView plaintext) {
    // A message for several devices is a stream anyway.
    return cards.empty() ? with_advice(device.seal(names, plaintext))
                         : encrypt_whole(must(stream()), plaintext);
  };
  encryption.run({.whole = whole, .stream = stream});
}

}  // namespace

int run::seal(const Arguments& arguments, const Console& console) {
  if (!arguments.has(option::recipient) && !arguments.has(option::card)) {
    arguments.reject("say whom it is for, with -r NAME or -R CARD");
  }
  if (std::ranges::contains(arguments.values(option::card), "-") &&
      arguments.value(operand::input).value_or("-") == "-") {
    arguments.reject("standard input cannot hold both a card and the message");
  }
  (arguments.has(option::recipient) ? seal_for_contacts : seal_for_cards)(arguments, console);
  return 0;
}

int run::wrap(const Arguments& arguments, const Console& console) {
  if (!arguments.has(option::recipient)) arguments.reject("say whom it is for, with -r NAME");
  Encryption encryption(arguments, console);
  Device device = load_sender(arguments);
  const std::vector<Contact> contacts = recipients(arguments, device, console);
  const auto names = arguments.values(option::recipient);
  const auto check_trust = [&] {
    if (arguments.has(option::only_verified)) insist_on_verified(device, names);
  };
  // Before the message is typed, and again after, since a device may have been added meanwhile.
  check_trust();
  encryption.run({.whole =
                      [&](ByteView plaintext) {
                        check_trust();
                        return with_advice(device.wrap(names, plaintext));
                      },
                  .stream =
                      [&] {
                        check_trust();
                        return with_advice(device.wrap_stream(names));
                      }});
  for (const Contact& contact : contacts) {
    if (std::ranges::all_of(contact.devices, &ContactDevice::confirmed)) continue;
    console.tip(concat("the session with ", contact.name,
                       " is new: it is confirmed, and fully forward secret, once you open their "
                       "answer to this"));
  }
  return 0;
}

}  // namespace pqwrap::cli
