// The order matters here: a message's plaintext is written and made durable, and only then is its
// key given up. Whatever fails before that leaves the message openable.
#include <map>

#include "commands/commands.hpp"
#include "describe.hpp"
#include "home.hpp"
#include "io/objects.hpp"
#include "io/output.hpp"
#include "io/terminal.hpp"
#include "json.hpp"
#include "notices.hpp"
#include "tally.hpp"
#include "text.hpp"
#include "vouches.hpp"

namespace pqwrap::cli {
namespace {

// Text for a terminal is held until all of it is known to be authentic, and fit to show.
constexpr std::size_t longest_shown = std::size_t{1024} * 1024;

std::string for_terminal(std::string_view text) {
  if (!is_text(text)) {
    throw Failure(Errc::invalid_argument, "the message is not text, so it stays unopened",
                  "write it to a file with -o FILE");
  }
  return indented(text, screen_columns());
}

// As after a copy in text mode. Random bytes hardly ever look so.
bool has_only_crlf(std::string_view bytes) {
  std::size_t at = bytes.find('\n');
  if (at == std::string_view::npos) return false;
  while (at != std::string_view::npos && at > 0 && bytes[at - 1] == '\r')
    at = bytes.find('\n', at + 1);
  return at == std::string_view::npos;
}

using Owners = std::map<std::string, std::string>;

Owners owners_by_fingerprint(const Device& device) {
  Owners owners;
  for (const Contact& contact : must(device.contacts())) {
    for (const ContactDevice& one : contact.devices) {
      owners.emplace(one.identity.fingerprint, contact.name);
    }
  }
  return owners;
}

// Opens the messages of one input, one after another.
class Opener {
 public:
  Opener(Device& device, const OpenOptions& options, bool keep, Output& output,
         const Console& console)
      : device_(&device), options_(options), keep_(keep), output_(&output), console_(&console) {}

  // Throws if the output fails, since no later message could be written either.
  Result<> open(Objects& objects) try {
    start_.clear();
    plaintext_.clear();
    size_ = 0;
    Result<Decryptor> decryptor = device_->open_stream(options_);
    if (!decryptor) return std::unexpected(decryptor.error());
    const Result<Origin> origin = decrypt(objects, *decryptor);
    if (origin) return deliver(*origin, *decryptor);
    // What a refused sender has said about devices counts all the same.
    mention_news(*device_, *console_);
    output_->discard();
    // Damage to the armor is the cause of whatever else went wrong.
    return objects.skip().and_then(
        [&]() -> Result<> { return std::unexpected(explain(origin.error())); });
  } catch (const Failure&) {
    mention_news(*device_, *console_);
    throw;
  }

  // Says what has become of the keys.
  void conclude() const {
    if (spent_) console_->tip("a wrapped message will not open again, so keep what you need");
    if (!kept_) return;
    if (!keep_)
      console_->hint(
          "the reader has not taken all the plaintext yet, so the key of what it lacks is kept");
    console_->hint(
        "a kept key stays until you open its message without --keep, or for 50 days after you open "
        "a later one; a first message's, until 32 days after your card expires");
  }

 private:
  Result<Origin> decrypt(Objects& objects, Decryptor& decryptor) {
    for (;;) {
      const Result<ByteView> part = objects.read();
      if (!part) return std::unexpected(part.error());
      if (part->empty()) return decryptor.finish(plaintext_);
      if (start_.empty()) start_.assign(part->begin(), part->end());
      if (auto done = decryptor.update(*part, plaintext_); !done)
        return std::unexpected(done.error());
      pass_on();
    }
  }

  void pass_on() {
    if (!output_->is_terminal()) {
      output_->write(plaintext_);
      size_ += plaintext_.size();
      plaintext_.clear();
    } else if (plaintext_.size() > longest_shown) {
      throw Failure(Errc::invalid_argument,
                    "the message is too long for a terminal, so it stays unopened",
                    "write it to a file with -o FILE");
    }
  }

  Result<> deliver(const Origin& origin, Decryptor& decryptor) {
    pass_on();
    // A sealed message has no key to give up, so its reader need not wait for the disk.
    const bool has_key = origin.trust != Trust::anonymous;
    bool spend = has_key && !keep_;
    const auto name_sender = [&] {
      console_->note(sender_line(*device_, origin),
                     json::opened(origin, size_ + plaintext_.size(), !spend),
                     tone_of(origin.trust));
      mention_new_start(origin);
      if (has_key) mention_news(*device_, *console_);
    };
    if (output_->is_terminal()) {
      const std::string shown = for_terminal(text_of(plaintext_));
      name_sender();
      output_->write(bytes_of(shown));
    } else {
      if (!spend) output_->finish();
      spend = spend && output_->make_durable();
      name_sender();
    }
    kept_ = kept_ || (has_key && !spend);
    if (!spend) return {};
    // The output stays even if the commit fails: a failing disk may have spent the key anyway.
    return decryptor.commit().transform([&] { spent_ = true; }).transform_error([](Error error) {
      error.message += "; the plaintext was written all the same";
      return error;
    });
  }

  // Anyone can forge a new start, so our text keeps to the old session until it is confirmed.
  void mention_new_start(const Origin& origin) const {
    if (!console_->attended() || origin.trust != Trust::unconfirmed) return;
    const Contact contact = must(device_->contact(origin.sender.value()));
    if (!device_of(contact, origin.device.value().fingerprint).confirmed) return;
    console_->tip(
        "if they have started over, your next reply will not open, so make it an empty one");
  }

  // Adds what the outside of the message shows, and the commands that help.
  Error explain(Error error) {
    const Result<Inspection> outside = inspect(start_);
    if (error.code == Errc::wrong_kind && outside) {
      error.hint = concat(outside->kind == Kind::card ? "pin it with: " : "give it to: ",
                          in_words(outside->kind).command);
    }
    if (exit_status(error.code) == exit_status(Errc::malformed) && has_only_crlf(text_of(start_))) {
      error.hint = "it is binary that was saved as text; ask for it again, made with -a";
    }
    if (error.code == Errc::wrong_recipient && outside) {
      if (const auto name = sealed_for(*outside)) {
        return {Errc::own_message, concat("this message is sealed for ", *name, ", not for you"),
                "only its recipients can open it, not even its sender"};
      }
    }
    return error;
  }

  // A sealed message names no sender, so one for a contact is taken to be our own.
  std::optional<std::string> sealed_for(const Inspection& outside) {
    if (outside.kind != Kind::sealed && outside.kind != Kind::sealed_stream) return std::nullopt;
    if (!owners_) owners_ = owners_by_fingerprint(*device_);
    for (const Recipient& recipient : outside.recipients) {
      const auto found = owners_->lower_bound(recipient.hint);
      if (found != owners_->end() && found->first.starts_with(recipient.hint)) return found->second;
    }
    return std::nullopt;
  }

  Device* device_;
  OpenOptions options_;
  bool keep_;
  Output* output_;
  const Console* console_;
  std::optional<Owners> owners_;  // Read once, since a paste may hold thousands of our own.
  Bytes start_;
  Bytes plaintext_;  // Not yet written.
  std::uint64_t size_ = 0;
  bool spent_ = false;
  bool kept_ = false;
};

int open_all(Opener& opener, Objects& objects, const Console& console) {
  Tally tally(console, Tally::Skips::reported);
  try {
    while (objects.next()) {
      Result<> outcome = opener.open(objects);
      if (!outcome &&
          (objects.alone() || exit_status(outcome.error().code) == exit_status(Errc::io))) {
        throw Failure(outcome.error());
      }
      tally.add(objects.number(), std::move(outcome));
    }
  } catch (const Failure&) {
    (void)tally.finish();
    throw;
  }
  return tally.finish();
}

}  // namespace

int run::open(const Arguments& arguments, const Console& console) {
  Input input(arguments.value(operand::input), console, "the message");
  Output output(arguments);
  // Spares a person a second paste.
  if (input.file().is_terminal()) output.prepare();
  Device device = load_device(arguments);
  const auto from = arguments.value(option::from);
  if (from) (void)contact_named(device, *from);

  Objects objects(input, "message");
  Opener opener(device, {.from = from, .verified = arguments.has(option::verified)},
                arguments.has(option::keep), output, console);
  const int status = open_all(opener, objects, console);
  opener.conclude();
  return status;
}

}  // namespace pqwrap::cli
