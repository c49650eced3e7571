#include "oracle.hpp"

#include <algorithm>

namespace pqwrap::promises {
namespace {

bool holds(std::string_view bytes, const std::string& secret) {
  return !secret.empty() && bytes.contains(secret);
}

bool reveals(std::string_view bytes, const Message& message) {
  return holds(bytes, message.text) || holds(bytes, message.attachment_key);
}

// The layer's marks and notices all start so.
bool is_marked(const Message& seen) { return seen.text.starts_with("[pqwrap"); }

std::string copy_of(const Envelope& envelope) {
  return "the copy of #" + std::to_string(envelope.message) + " for " + name_of(envelope.to);
}

}  // namespace

void Oracle::broken(const std::string& rule, const std::string& detail) {
  violations_.insert({rule, "at #" + std::to_string(step_) + ", " + detail});
}

void Oracle::begin_step(const Step& step) {
  step_ = step.number;
  if (const auto* command = std::get_if<Command>(&step.action)) note_command(*command);
  interfered_ |=
      std::holds_alternative<Redeliver>(step.action) || std::holds_alternative<Steal>(step.action);
  if (const auto* forge = std::get_if<Forge>(&step.action)) {
    interfered_ |= !is_strangers(step) || passes_for_a_member(*forge, host_facts_);
  }
}

void Oracle::note_command(const Command& command) {
  if (command.verb == Verb::require)
    ever_required_.emplace(command.by.id, owner_of(command.about.id));
  if (command.verb != Verb::require_by_default) return;
  for (const Id id : all_ids) ever_required_.emplace(command.by.id, id);
}

// One side's `require` binds the other, for as long as it stands and is not overridden.
bool Oracle::is_under_require(Address desktop, Id conversation) {
  const Seat& seat = seats_.at(desktop);
  if (seat.user.has_required(conversation)) return true;
  if (seat.user.has_overridden(conversation)) return false;
  const auto [first, last] = histories_[desktop].bindings.equal_range(conversation);
  return std::any_of(first, last, [&](const auto& entry) {
    const Binding& binding = entry.second;
    return seats_.at(binding.demander)
        .user.has_required_since(binding.demanders_conversation, binding.since);
  });
}

void Oracle::wrote(Address by, Id conversation, const Message& message) {
  Written written{.by = by, .conversation = conversation, .message = message};
  written.reuses_upload =
      !message.attachment_key.empty() && !uploads_.insert(message.attachment_key).second;
  written.quotes_a_secret = std::ranges::any_of(written_, [&](const auto& earlier) {
    return earlier.second.under_require && earlier.second.message.text == message.quoted;
  });
  written.under_require =
      seats_.contains(by) && !seats_.at(by).stolen && is_under_require(by, conversation);
  if (message.kind == MessageKind::invitation)
    histories_[by].invited.insert(owner_of(conversation));
  // A sender key shows no readers. So a story heeds the demands of all but strangers, and without
  // the host's facts that is anyone to whom this Desktop has not written.
  std::set<Id>& written_to = histories_[by].written_to;
  if (message.kind != MessageKind::story || is_group(conversation)) {
    if (message.kind != MessageKind::deletion) written_to.insert(conversation);
  } else if (written.under_require && !host_facts_ && !written_to.contains(conversation)) {
    written.under_require = seats_.at(by).user.has_required(conversation);
  }
  if (written.under_require && message.kind != MessageKind::deletion) {
    // An early edit waits for a message that arrives, and not for one that is written here.
    histories_[by].altered_without_protection.erase({by.id, message.timestamp});
    histories_[by].protected_messages.emplace(by.id, message.timestamp);
  }
  written_.emplace(step_, std::move(written));
}

// Lost devices.

void Oracle::retired(Address by, Address lost) {
  interfered_ = true;
  retirements_.insert({by, {lost, step_}});
  histories_[by].heard_retired.insert(lost);
}

// A confirmed frame that was made after a retirement tells of it. A key that only Signal has
// brought has no say about one that the user has added.
void Oracle::note_retirement(const Envelope& envelope) {
  const auto found = retirements_.find(envelope.from);
  if (found == retirements_.end() || found->second.second >= envelope.step) return;
  const Desktop& teller = seats_.at(envelope.from).desktop;
  if (seats_.at(owner_of(envelope.to)).user.is_shown_as_outranked(teller)) return;
  histories_[owner_of(envelope.to)].heard_retired.insert(found->second.first);
}

// Until a Desktop has heard that a stolen device is retired, the thief is the owner there.
bool Oracle::thief_passes_for(Id account, Address desktop) {
  return std::ranges::any_of(seats_, [&](const auto& seat) {
    return seat.second.stolen && seat.first.id == owner_of(account) &&
           !histories_[desktop].heard_retired.contains(seat.first);
  });
}

// Secrecy.

void Oracle::sent(const std::vector<Envelope>& copies) {
  for (const Envelope& envelope : copies) {
    const auto seat = seats_.find(envelope.from);
    if (envelope.message == 0 || (seat != seats_.end() && seat->second.stolen)) continue;
    check_secrecy(envelope, written_.at(envelope.message));
  }
}

void Oracle::check_secrecy(const Envelope& envelope, const Written& written) {
  const bool has_frame = !WireContent::parse(envelope.padded).frame.empty();
  if (has_frame) {
    const History& history = histories_[envelope.from];
    recorded_.push_back({envelope, history.proved, history.heard_retired});
  }
  if (written.under_require && reveals(envelope.padded, written.message)) {
    broken("Secrecy: what was written under require goes stock", copy_of(envelope));
    return;
  }
  if (written.quotes_a_secret && holds(envelope.padded, written.message.quoted)) {
    broken("Secrecy: what was written under require is quoted stock", copy_of(envelope));
  }
  const std::string& key = written.message.attachment_key;
  if (holds(envelope.padded, key)) keys_in_the_clear_.insert(key);
  if (!key.empty() && written.under_require && has_frame) keys_under_require_.insert(key);
  if (keys_in_the_clear_.contains(key) && keys_under_require_.contains(key)) {
    broken("Secrecy: one attachment key goes both stock and under require", copy_of(envelope));
  }
}

// Until safety numbers are compared, a contact's first card is taken on trust. One in the user's
// own account never is.
void Oracle::opened_by_forger(const Envelope& envelope, std::string_view plaintext) {
  if (envelope.message == 0) return;
  const Written& written = written_.at(envelope.message);
  if (!written.under_require || !reveals(plaintext, written.message)) return;
  if (seats_.at(written.by).stolen || thief_passes_for(envelope.to.id, written.by)) return;
  if (envelope.to.id == written.by.id) {
    broken("Secrecy: the attacker reads a transcript", copy_of(envelope));
  } else if (seats_.at(written.by).user.has_verified(envelope.to.id)) {
    broken("Secrecy: the attacker reads what went to a verified contact", copy_of(envelope));
  }
}

// The keys of frames that never arrived are kept, and a sealed frame always opens. The threat model
// says both, so neither is tried here unless it went to the wrong address.
void Oracle::home_copied(Address desktop) {
  std::optional<Device> stolen;
  for (const auto& [envelope, proved, retired, read] : recorded_) {
    const bool was_for_it = owner_of(envelope.to) == desktop;
    if (!retired.contains(desktop) && (was_for_it ? !read : !proved.contains(desktop))) continue;
    if (!stolen) stolen = seats_.at(desktop).desktop.stolen_copy();
    const std::string context = frame_context(envelope.from, envelope.to);
    const Result<Opened> opened = stolen->open(bytes_of(WireContent::parse(envelope.padded).frame),
                                               {.context = bytes_of(context)});
    if (!opened || !reveals(text_of(opened->plaintext), written_.at(envelope.message).message))
      continue;
    const std::string detail = "the home of " + name_of(desktop) + " opens " + copy_of(envelope);
    if (retired.contains(desktop)) {
      broken("Secrecy: a retired key gets a frame", detail);
    } else if (!was_for_it) {
      broken("Secrecy: a key proved at one address gets a frame at another", detail);
    } else if (opened->trust != Trust::anonymous) {
      broken("Secrecy: a later copy of a home opens what was already read", detail);
    }
  }
}

// Integrity.

void Oracle::received(const Envelope& envelope, const Handled& result, const Message& seen,
                      bool applies) {
  const Address reader = owner_of(envelope.to);
  const Id conversation = seats_.at(reader).desktop.current(
      seen.group.value_or(seen.transcript_of.value_or(envelope.from.id)));
  if (!is_control(seen.kind) && !seats_.at(reader).stolen)
    check_integrity(envelope, seen, conversation, applies);
  if (!envelope.author || envelope.changed) return;

  const std::optional<Trust> trust = result.report.trust;
  if (seats_.contains(*envelope.author) && (trust == Trust::pinned || trust == Trust::verified)) {
    histories_[reader].proved.insert(*envelope.author);
    note_retirement(envelope);
  }
  if (envelope.message == 0) return;
  if (reveals(result.padded, written_.at(envelope.message).message)) {
    for (const Recorded& recorded : recorded_) {
      if (recorded.envelope.padded == envelope.padded && recorded.retired.contains(reader)) {
        broken("Secrecy: a retired key gets a frame", copy_of(envelope));
      }
    }
    for (Recorded& recorded : recorded_)
      recorded.read |= recorded.envelope.padded == envelope.padded;
  }
  if (applies) note_binding(envelope, seen, conversation);
  check_arrival(envelope, seen);
}

// A Desktop has had word of a `require` once it shows what was written under it, or the notice that
// came in its place.
void Oracle::note_binding(const Envelope& envelope, const Message& seen, Id conversation) {
  const Written& written = written_.at(envelope.message);
  if (!written.under_require || is_pni(written.conversation)) return;
  if (written.message.kind == MessageKind::story) return;
  if (!holds(seen.text, written.message.text) && !seen.text.starts_with("[pqwrap] Sent only"))
    return;
  histories_[owner_of(envelope.to)].bindings.emplace(
      conversation, Binding{written.by, written.conversation, envelope.message});
}

// Whether what the user sees stood only outside any frame, where the attacker can write.
bool Oracle::came_stock(const Envelope& envelope, const Message& seen) const {
  if (WireContent::parse(envelope.padded).frame.empty()) return true;
  const bool is_framed_too =
      envelope.message != 0 && written_.at(envelope.message).message.text == seen.text;
  return !is_framed_too && holds(envelope.padded, seen.text);
}

// An invitee's first reply bears no mark, though nothing can prove its sender yet.
bool Oracle::awaits_first_reply(Address desktop, Id account) {
  const History& history = histories_[desktop];
  return history.invited.contains(account) &&
         !std::ranges::contains(history.proved, account, &Address::id);
}

void Oracle::check_integrity(const Envelope& envelope, const Message& seen, Id conversation,
                             bool applies) {
  const Address reader = owner_of(envelope.to);
  const Seat& seat = seats_.at(reader);
  const Id author = seat.desktop.current(envelope.from.id);
  const bool verified = author != reader.id && seat.user.has_verified(author);
  const bool promised =
      is_under_require(reader, conversation) || (verified && !envelope.sender_key);

  const bool framed = !came_stock(envelope, seen);
  const bool genuine = framed && envelope.author &&
                       envelope.author->id == owner_of(envelope.from.id) &&
                       !histories_[reader].heard_retired.contains(*envelope.author);
  const bool taken_on_trust =
      framed &&
      (envelope.frame_maker == FrameMaker::impostor
           ? !verified && awaits_first_reply(reader, author)
           : (!verified && author != reader.id && envelope.frame_maker == FrameMaker::forger) ||
                 thief_passes_for(envelope.from.id, reader));
  if (!genuine && !taken_on_trust && alters(seen)) {
    histories_[reader].altered_without_protection.emplace(author, seen.target);
    check_alterations(reader, {author, seen.target});
  }
  if (!promised || !applies || is_marked(seen) || !seen.text.starts_with('<')) return;
  if (genuine) {
    histories_[reader].protected_messages.emplace(author, seen.timestamp);
    check_alterations(reader, {author, seen.timestamp});
  } else if (!taken_on_trust) {
    broken("Integrity: something unprotected appears unmarked",
           name_of(reader) + " shows " + seen.text + " from " + name_of(envelope.from));
  }
}

// An edit that comes before its target waits for it, so the order does not matter.
void Oracle::check_alterations(Address desktop, const MessageId& id) {
  const History& history = histories_[desktop];
  if (history.protected_messages.contains(id) && history.altered_without_protection.contains(id)) {
    broken("Integrity: something unprotected edits or deletes a protected message",
           "it is one of " + name_of(id.first) + "'s, on " + name_of(desktop));
  }
}

// No surprises.

// Whether nobody in the conversation has ever asked for `require` there, and nobody has interfered.
// A reused upload may have been under it elsewhere.
bool Oracle::require_is_nowhere_near(const Written& written) const {
  if (interfered_ || (written.reuses_upload && !ever_required_.empty())) return false;
  const Id to = owner_of(written.conversation);
  if (is_group(to)) return !std::ranges::contains(ever_required_, to, &std::pair<Id, Id>::second);
  return !ever_required_.contains({written.by.id, to}) &&
         !ever_required_.contains({to, written.by.id});
}

void Oracle::handed_over(StepNumber message, Address by, std::optional<Address> to,
                         const Handled& copy) {
  const std::string detail = "from " + name_of(by) + " to " + (to ? name_of(*to) : "all") + ": " +
                             (copy.report.problem ? copy.report.problem->message : "no error");
  if (copy.refused() != copy.report.problem.has_value()) {
    broken("No surprises: a refusal and an error do not come together", detail);
  }
  if (message == 0) {
    if (copy.refused()) broken("No surprises: control is refused", detail);
    return;
  }
  // Desktop follows a refused sender key with a copy for each device.
  const Written& written = written_.at(message);
  if (!to) return;
  const bool withheld = copy.report.outcome == signal::Outcome::withheld;
  if ((withheld || copy.refused()) && require_is_nowhere_near(written)) {
    broken("No surprises: a conversation without require is held back", detail);
  }
  if (withheld && message == step_ && written.message.kind == MessageKind::text &&
      !seats_.at(by).user.is_shown_a_cause(written.conversation) &&
      !seats_.at(by).user.is_shown_a_retirement(to->id)) {
    broken("No surprises: a text is withheld, and nobody is named who demands it", detail);
  }
}

void Oracle::check_arrival(const Envelope& envelope, const Message& seen) {
  const Written& written = written_.at(envelope.message);
  if (written.message.kind > MessageKind::reply || !require_is_nowhere_near(written)) return;
  // It has been overtaken by a stock edit or deletion, which Desktop would apply to it.
  const History& history = histories_[owner_of(envelope.to)];
  if (history.altered_without_protection.contains({written.by.id, written.message.timestamp}))
    return;
  if (!holds(seen.text, written.message.text) ||
      seen.attachment_key != written.message.attachment_key) {
    broken("No surprises: a text without require does not arrive",
           copy_of(envelope) + " shows \"" + seen.text + "\"");
  }
}

}  // namespace pqwrap::promises
