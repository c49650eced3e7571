#include "commands/commands.hpp"
#include "describe.hpp"
#include "io/objects.hpp"
#include "json.hpp"
#include "text.hpp"

namespace pqwrap::cli {
namespace {

using std::to_string;

Result<Inspection> inspect_next(Objects& objects) {
  Bytes start;
  std::uint64_t size = 0;
  for (;;) {
    const Result<ByteView> part = objects.read();
    if (!part) return std::unexpected(part.error());
    if (part->empty()) return inspect(start, size);
    if (start.empty()) {
      Result<Inspection> first = inspect(*part);
      if (!first && first.error().code == Errc::unsupported_version) return first;
    }
    if (start.size() < inspection_prefix_size)
      start.insert(start.end(), part->begin(), part->end());
    size += part->size();
  }
}

std::string recipient_text(const Recipient& recipient) {
  std::vector<std::string> parts;
  if (recipient.kem) parts.emplace_back(to_string(*recipient.kem));
  if (!recipient.hint.empty()) parts.push_back(concat("fingerprint ", recipient.hint, "..."));
  if (!recipient.session.empty()) parts.push_back(concat("session ", recipient.session));
  return joined(parts, ", ");
}

std::vector<std::string> lines_of(const Inspection& inspection) {
  std::vector<std::string> lines = {concat("kind: ", to_string(inspection.kind)),
                                    concat("size: ", to_string(inspection.size), " bytes")};
  if (inspection.plaintext_size) {
    lines.push_back(concat("plaintext: ", inspection.kind == Kind::wrapped ? "at most " : "",
                           to_string(*inspection.plaintext_size), " bytes"));
  }
  for (const Recipient& recipient : inspection.recipients) {
    lines.push_back(concat("recipient: ", recipient_text(recipient)));
  }
  if (inspection.identity) {
    lines.push_back(concat("name: ", quoted_name(*inspection.identity)));
    lines.push_back(concat("kem: ", to_string(inspection.identity->kem)));
    lines.push_back(concat("fingerprint: ", inspection.identity->fingerprint));
  }
  if (inspection.expires) lines.push_back(concat("expires: ", format_time(*inspection.expires)));
  return lines;
}

}  // namespace

int run::inspect(const Arguments& arguments, const Console& console) {
  Input input(arguments.value(operand::input), console, "the message or card");
  Objects objects(input, "message or card");
  int status = 0;
  while (objects.next()) {
    const Result<Inspection> inspection = inspect_next(objects);
    if (inspection) {
      std::vector<std::string> lines = lines_of(*inspection);
      if (!objects.alone()) lines.emplace_back();
      console.report(lines, json::inspection(*inspection));
    } else {
      console.error(inspection.error());
      status = exit_status(inspection.error().code);
    }
  }
  return status;
}

}  // namespace pqwrap::cli
