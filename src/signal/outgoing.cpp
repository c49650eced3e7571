#include "signal/outgoing.hpp"

#include "contacts/names.hpp"
#include "signal/counts.hpp"
#include "signal/evidence.hpp"
#include "signal/integrity.hpp"
#include "signal/saving.hpp"
#include "signal/secrecy.hpp"

namespace pqwrap::signal {
namespace {

using device::Transaction;

Result<Report> prepare_and(const Send& send, Transaction& transaction, const Host& host,
                           const Route* route, const Unpadded& original, const Content& content) {
  Directory& directory = transaction.directory;
  TRY(learn_own_account(directory, host, route == nullptr ? "" : route->local.account));
  const Address* remote = route == nullptr ? nullptr : &route->remote;
  Exchange exchange = TRY(Exchange::of(directory, host, Direction::sent, remote, content));
  const Requirement requirement =
      TRY(requirement_of(exchange, transaction.ledger, transaction.timelines));
  const bool required = requirement != Requirement::none;
  const std::optional<Bytes> bare =
      required ? std::nullopt : TRY(without_inside_quote(exchange, transaction.timelines));
  if (!bare) {
    return send(transaction, {.exchange = exchange,
                              .original = original,
                              .required = required,
                              .needs_approved_key = requirement == Requirement::of_a_number});
  }

  const Bytes padded = pad(*bare);
  const Unpadded rewritten = unpad(padded);
  const Content rest = read_content(rewritten.content);
  exchange = TRY(Exchange::of(directory, host, Direction::sent, remote, rest));
  return send(transaction, {.exchange = exchange, .original = rewritten, .rewritten = true});
}

}  // namespace

Result<Report> send_or_refuse(Device& device, const Host& host, const Route* route, ByteView padded,
                              const Send& send) {
  return guarded([&]() -> Result<Report> {
    const Unpadded original = unpad(padded);
    const Content content = read_content(original.content);
    const auto run = [&](const Send& work) {
      return commit_later(device, [&](Transaction& transaction) {
        return prepare_and(work, transaction, host, route, original, content);
      });
    };
    Result<Report> sent = run(send);
    if (sent || is_system_failure(sent.error()) || sent.error().code == Errc::invalid_argument)
      return sent;

    // The client keeps refused text, and may try it again under another policy.
    return run([&](Transaction& transaction, const OutgoingMessage& message) -> Result<Report> {
      if (is_private(content.kind)) {
        TRY(note_written(message, transaction.ledger, transaction.timelines));
        if (route != nullptr) {
          count_refusal(message.exchange);
          TRY(log_refusal(message.exchange, sent.error()));
        }
      }
      return Report{.outcome = Outcome::refused, .kind = content.kind, .problem = sent.error()};
    });
  });
}

Result<> note_written(const OutgoingMessage& message, Ledger& ledger, const Timelines& timelines) {
  Exchange& exchange = message.exchange;
  if (exchange.conversation().is_recorded())
    TRY(acquaint(exchange.directory(), exchange.conversation()));
  TRY(exchange.learn_names());
  if (message.required) TRY(note_written_inside(exchange, ledger));
  if (message.needs_approved_key) TRY(note_written_to_number(exchange, timelines));
  // Outside `require` our phone has a stock copy, and must be able to edit it.
  return note_shown(exchange, timelines, Timelines::ourselves(),
                    message.required ? Shown::protected_message : Shown::plain);
}

}  // namespace pqwrap::signal
