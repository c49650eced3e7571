#include "session/link.hpp"

#include <limits>
#include <utility>

namespace pqwrap::session {
namespace {

auto order(const Session& session) { return std::tie(session.rank, session.id); }

// A2: whether neither side will send in `session` again. Until the peer has confirmed `current`, it
// may go on in an older session for any length of time.
bool is_superseded(const Session& session, const Session& current) {
  if (!current.ages.peer_confirmed) return false;
  if (const auto* initiating = std::get_if<Initiating>(&session.stage)) return !initiating->live;
  return order(session) < order(current);
}

}  // namespace

void Link::end_all() {
  while (!sessions_.empty()) end(sessions_.front().id);
  repair_ = false;
}

void Link::age(const Dates& dates) {
  const Session* highest = current();
  std::vector<SessionId> overdue;
  for (Session& session : sessions_) {
    session.inbox.age(dates);
    session.ages.epoch_since = dates.start_of(session.ages.epoch_since);
    std::optional<Time>& since = session.ages.superseded_since;
    if (!since && (highest == nullptr || !is_superseded(session, *highest))) continue;
    since = dates.start_of(since.value_or(undated));
    if (dates.has_passed(*since + limits::old_key_life)) overdue.push_back(session.id);
  }
  for (const SessionId& id : overdue) end(id);
}

std::optional<Time> Link::oldest() const {
  std::optional<Time> oldest;
  for (const Session& session : sessions_) {
    for (const std::optional<Time>& since :
         {session.inbox.oldest(), session.ages.superseded_since}) {
      if (since) oldest = std::min(*since, oldest.value_or(undated));
    }
  }
  return oldest;
}

std::optional<Time> Link::unhealed_since(Time today) const {
  if (sessions_.empty()) return std::nullopt;
  const Session& session = is_confirmed() ? *current() : sessions_.back();
  const Position& ours = session.ratchet.position();
  const std::uint64_t frames = std::uint64_t{ours.counter} + session.inbox.frames_in(ours.epoch);
  const Time since = std::min(session.ages.epoch_since, today);
  const bool is_long = today - since >= limits::healing_time || frames >= limits::healing_messages;
  return is_long ? std::optional(since) : std::nullopt;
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

Session* Link::current() { return const_cast<Session*>(std::as_const(*this).current()); }

const Session* Link::current() const {
  const Session* highest = nullptr;
  for (const Session& session : sessions_) {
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
