#include "session/link.hpp"

#include <limits>

namespace pqwrap::session {
namespace {

auto order(const Session& session) { return std::tie(session.rank, session.id); }

}  // namespace

void Link::end_all() {
  while (!sessions_.empty()) end(sessions_.front().id);
  repair_ = false;
}

void Link::absorb(Link other) {
  // Only one opening is live at a time, and none once the other link has confirmed a session.
  Session* superseded = other.is_confirmed() || other.live() != nullptr ? live() : nullptr;
  if (superseded != nullptr) std::get<Initiating>(superseded->stage).live = false;
  repair_ = other.repair_ || (repair_ && !other.is_confirmed());
  std::ranges::move(other.sessions_, std::back_inserter(sessions_));
  for (const SessionId& id : other.ended_) end(id);
  trim();
}

bool Link::is_confirmed() const { return count<Confirmed>() > 0; }

std::vector<SessionId> Link::ids() const {
  std::vector<SessionId> ids = ended_;
  for (const Session& session : sessions_) ids.push_back(session.id);
  return ids;
}

bool Link::knows(const SessionId& id) const { return std::ranges::contains(ids(), id); }

Session* Link::find(const SessionId& id) {
  const auto found = std::ranges::find(sessions_, id, &Session::id);
  return found == sessions_.end() ? nullptr : &*found;
}

Session* Link::current() {
  Session* highest = nullptr;
  for (Session& session : sessions_) {
    if (session.is<Confirmed>() && (highest == nullptr || order(session) > order(*highest))) {
      highest = &session;
    }
  }
  return highest;
}

Session* Link::live() {
  const auto found = std::ranges::find_if(sessions_, [](const Session& session) {
    return session.is<Initiating>() && std::get<Initiating>(session.stage).live;
  });
  return found == sessions_.end() ? nullptr : &*found;
}

Session* Link::newest_responding() {
  const auto found =
      std::find_if(sessions_.rbegin(), sessions_.rend(), std::mem_fn(&Session::is<Responding>));
  return found == sessions_.rend() ? nullptr : &*found;
}

// Unconfirmed sessions count by their number, since anyone may have chosen their ranks.
std::uint32_t Link::next_rank() {
  const Session* highest = current();
  const std::uint64_t rank = (highest == nullptr ? 0 : std::uint64_t{highest->rank}) + 1 +
                             count<Initiating>() + count<Responding>();
  return static_cast<std::uint32_t>(
      std::min<std::uint64_t>(rank, std::numeric_limits<std::uint32_t>::max()));
}

void Link::end(SessionId id) {
  std::erase_if(sessions_, [&](const Session& session) { return session.id == id; });
  ended_.push_back(id);
  if (ended_.size() > limits::ended_sessions) ended_.erase(ended_.begin());
}

void Link::trim() {
  while (count<Initiating>() > limits::sessions_per_state) {
    end(std::ranges::find_if(sessions_, &Session::is<Initiating>)->id);
  }
  while (count<Responding>() > limits::sessions_per_state) {
    end(std::ranges::find_if(sessions_, &Session::is<Responding>)->id);
    // Forged openings may have pushed out the peer's own.
    repair_ = true;
  }
  while (count<Confirmed>() > limits::sessions_per_state) {
    const auto confirmed_first = [](const Session& session) {
      return std::tuple(!session.is<Confirmed>(), order(session));
    };
    end(std::ranges::min_element(sessions_, {}, confirmed_first)->id);
  }
}

std::unexpected<Error> unknown_session() {
  return fail(Errc::unknown_session,
              "the message is for another device, or for a session that this one has lost",
              "write to the sender, which starts a new session, and ask for it again; if they "
              "cannot read you either, reset the contact");
}

std::unexpected<Error> own_message() {
  return fail(Errc::own_message,
              "this device sent the message, and only its recipient can open it");
}

}  // namespace pqwrap::session
