#include "chat/outbox.hpp"

#include "failure.hpp"
#include "text.hpp"

namespace pqwrap::cli {

void Outbox::add(ByteView object) {
  objects_.push_back(splitter_.split(object));
  const bool is_next = waiting_.empty();
  enqueue(objects_.size() - 1, waiting_.end());
  if (is_next) {
    copy_next();
  } else {
    console_->prompt(concat("#", std::to_string(objects_.size()),
                            " waits its turn; first press Enter for ", name_of(waiting_.front())));
  }
}

void Outbox::copy_next() {
  if (waiting_.empty()) return;
  const Place place = waiting_.front();
  if (clipboard_.copy(objects_[place.object][place.part])) {
    waiting_.pop_front();
    console_->prompt(concat(name_of(place), " is on the clipboard; send it",
                            waiting_.empty() ? "" : ", then press Enter"));
    return;
  }
  if (!std::exchange(explained_, true)) {
    console_->hint(
        "there is no clipboard, so copy the armor from the screen; to have one, install "
        "wl-clipboard or xclip, or give --clipboard-command");
  }
  for (const Place& shown : std::exchange(waiting_, {})) {
    print(concat("\n", objects_[shown.object][shown.part]));
  }
  print("\n");
}

void Outbox::copy_again(std::optional<std::size_t> number) {
  const std::size_t object = index_of(number);
  std::erase_if(waiting_, [&](const Place& place) { return place.object == object; });
  enqueue(object, waiting_.begin());
  copy_next();
}

void Outbox::show(std::optional<std::size_t> number) const {
  print(concat("\n", as_one_text(objects_[index_of(number)]), "\n"));
}

std::size_t Outbox::index_of(std::optional<std::size_t> number) const {
  const std::size_t index = number.value_or(objects_.size()) - 1;
  if (index >= objects_.size())
    throw Failure(Errc::invalid_argument, "this chat has made no such message");
  return index;
}

std::string Outbox::name_of(const Place& place) const {
  const std::size_t count = objects_[place.object].size();
  std::string name = concat("#", std::to_string(place.object + 1));
  if (count == 1) return name;
  return concat(name, " (part ", std::to_string(place.part + 1), " of ", std::to_string(count),
                ")");
}

void Outbox::enqueue(std::size_t object, const std::deque<Place>::iterator& before) {
  std::vector<Place> places(objects_[object].size());
  for (std::size_t part = 0; part < places.size(); ++part)
    places[part] = {.object = object, .part = part};
  waiting_.insert(before, places.begin(), places.end());
}

}  // namespace pqwrap::cli
