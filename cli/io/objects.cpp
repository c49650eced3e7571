#include "io/objects.hpp"

#include "text.hpp"

namespace pqwrap::cli {

Objects::Objects(Input& input, std::string_view wanted) : input_(&input) {
  const ByteView start = input.read();
  if (start.empty()) throw Failure(Errc::truncated, concat(input.file().name(), " is empty"));
  if (is_binary(start)) {
    unread_ = start;
    return;
  }
  enqueue(dearmorer_.emplace().update(text_of(start)));
  if (start.size() < Input::block_size) enqueue(dearmorer_->finish());
  if (!await_piece()) {
    throw Failure(Errc::malformed, concat(input.file().name(), " holds no pqwrap ", wanted),
                  "copy all of it, from the BEGIN line to the END line");
  }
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
