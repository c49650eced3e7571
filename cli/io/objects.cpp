#include "io/objects.hpp"

#include <algorithm>

#include "text.hpp"

namespace pqwrap::cli {

Failure holds_none(const Input& input, ByteView start, std::string_view wanted) {
  // Whatever an editor or a shell does to the other bytes of a binary message, these stay.
  const bool was_binary =
      std::ranges::any_of(start, [](std::uint8_t byte) { return byte > 0 && byte < '\a'; });
  return {Errc::malformed, concat(input.file().name(), " holds no pqwrap ", wanted),
          was_binary ? "if it is binary that was saved as text, ask for it again, made with -a"
                     : "copy the text as it is shown, from the BEGIN line to the END line"};
}

Objects::Objects(Input& input, std::string_view wanted) : input_(&input) {
  const ByteView start = input.read();
  if (start.empty()) throw Failure(Errc::truncated, concat(input.file().name(), " is empty"));
  if (is_binary(start)) {
    unread_ = start;
    return;
  }
  enqueue(dearmorer_.emplace(Repeats::skip).update(text_of(start)));
  const Failure none = holds_none(input, start, wanted);  // The next read replaces `start`.
  if (start.size() < Input::block_size) enqueue(dearmorer_->finish());
  if (!await_piece()) throw Failure(none);
  several_ = pieces_.size() > 1 && (!pieces_.front() || pieces_.front()->last);
}

bool Objects::next() {
  if (!dearmorer_) return ++number_ == 1;
  (void)skip();
  ++number_;
  inside_ = await_piece();
  return inside_;
}

Result<ByteView> Objects::read() {
  if (!dearmorer_) return unread_.empty() ? input_->read() : std::exchange(unread_, {});
  if (!inside_ || !await_piece()) return ByteView();

  Result<Dearmorer::Piece> piece = std::move(pieces_.front());
  pieces_.pop_front();
  inside_ = piece && !piece->last;
  if (!piece) return std::unexpected(std::move(piece).error());
  piece_ = std::move(piece->bytes);
  return piece_;
}

Result<> Objects::skip() {
  while (inside_) {
    if (auto part = read(); !part) return std::unexpected(std::move(part).error());
  }
  return {};
}

bool Objects::await_piece() {
  while (pieces_.empty() && !ended_) {
    const ByteView block = input_->read();
    ended_ = block.empty();
    enqueue(ended_ ? dearmorer_->finish() : dearmorer_->update(text_of(block)));
  }
  return !pieces_.empty();
}

void Objects::enqueue(std::vector<Result<Dearmorer::Piece>> pieces) {
  std::ranges::move(pieces, std::back_inserter(pieces_));
}

}  // namespace pqwrap::cli
