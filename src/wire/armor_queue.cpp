#include "wire/armor_queue.hpp"

#include "wire/armor_limits.hpp"

namespace pqwrap::wire {

BodyEnds BodyEnds::of(std::string_view digits) {
  const std::size_t check_size = std::min(digits.size(), armor_group_digits);
  return {.start = std::string(digits.substr(0, armor_line_digits)),
          .check = std::string(digits.substr(digits.size() - check_size))};
}

void PieceQueue::add_object(Bytes object, const BodyEnds& ends) {
  if (remember(ends)) push(Piece{.bytes = std::move(object), .last = true});
}

void PieceQueue::add_part(const BodyEnds& ends) {
  // The mark keeps it from passing for an object with the same body, which has not been given yet.
  remember(ends, " part");
}

void PieceQueue::add_broken(Error error, const BodyEnds& ends) {
  if (!has_seen(ends)) push(std::unexpected(std::move(error)), skips_ ? ends : BodyEnds());
}

void PieceQueue::begin_long(std::string start) {
  long_start_ = std::move(start);
  long_is_repeat_ = has_seen({.start = long_start_});
  // If this one turns out broken too, its own error says so.
  excuse_copies_of({.start = long_start_, .check = ""});
}

void PieceQueue::add_long(Result<Piece> piece, std::string_view check) {
  if (long_is_repeat_) return;
  if (piece && piece->last) remember({.start = long_start_, .check = std::string(check)});
  push(std::move(piece));
}

void PieceQueue::finish() {
  while (!waiting_.empty()) release_first();
}

bool PieceQueue::has_seen(const BodyEnds& broken) const {
  if (broken.check && seen_checks_.contains(*broken.check)) return true;
  if (!broken.start) return false;
  const auto nearest = seen_.lower_bound(*broken.start);
  return nearest != seen_.end() && nearest->starts_with(*broken.start);
}

bool PieceQueue::remember(const BodyEnds& whole, std::string_view mark) {
  if (!skips_) return true;
  if (seen_.size() == limits::remembered_bodies) {
    seen_.clear();
    seen_checks_.clear();
  }
  excuse_copies_of(whole);
  seen_checks_.insert(whole.check.value());
  return seen_.insert((whole.start.value() + whole.check.value()).append(mark)).second;
}

void PieceQueue::excuse_copies_of(const BodyEnds& whole) {
  std::erase_if(waiting_, [&](const Waiting& waiting) {
    const BodyEnds& broken = waiting.broken;
    return broken.check == whole.check || (broken.start && whole.start->starts_with(*broken.start));
  });
}

void PieceQueue::push(Result<Piece> piece, BodyEnds broken) {
  if (piece) waiting_size_ += piece->bytes.size();
  waiting_.push_back({.piece = std::move(piece), .broken = std::move(broken)});
  const auto may_be_excused = [](const BodyEnds& ends) { return ends.start || ends.check; };
  while (!waiting_.empty() &&
         (!may_be_excused(waiting_.front().broken) || waiting_.size() > limits::waiting_pieces ||
          waiting_size_ > limits::held_armor)) {
    release_first();
  }
}

void PieceQueue::release_first() {
  Result<Piece> piece = std::move(waiting_.front().piece);
  waiting_.pop_front();
  if (piece) waiting_size_ -= piece->bytes.size();
  const bool ends_object = std::exchange(inside_object_, piece && !piece->last);
  if (piece || ends_object || ++errors_ <= limits::armor_errors) ready_.push_back(std::move(piece));
}

}  // namespace pqwrap::wire
