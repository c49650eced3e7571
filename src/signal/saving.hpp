// When the layer waits for the disk.
//
// THE RULE. Nothing leaves or is shown until all that it rests on is on disk, and nothing else
// waits for the disk.
//
// Every call of the layer commits in memory, through commit_later(). If a change that is harmful to
// lose is then still unsaved, the call's own or an earlier one's, its Report has `unsaved`. The
// host must hold the copy back until save() has succeeded. Every change is harmful to lose, except
// where the source says `Loss::harmless`:
//
// - What an open does to its session, if the key is held, and the held keys themselves. Losing it
//   is like losing the message, which sessions survive, and the host can deliver that again.
// - A conversation's counts and other notes of activity: ContactRecord::take_activity().
// - A timeline's note of a plain message, or of one that no promise guards: loss_of() in
//   integrity.cpp.
// - The evidence for a message's sign, unless it speaks against an unsealed message from someone
//   who has the layer: log_arrival() in evidence.cpp.
//
// A send is never among them. If its chain went back, a key would be used twice, and a forgotten
// offer would leave the peer's later messages unreadable. tests/power cuts the power
// at each step of a conversation.
#pragma once

#include "device/core.hpp"
#include "signal/layer.hpp"

namespace pqwrap::signal {

// Runs `work(device::Transaction&)`, which makes the Report of one copy.
template <class Work>
[[nodiscard]] Result<Report> commit_later(Device& device, const Work& work) {
  device::Core& core = *device::Core::of(device);
  core.expire_keys_in_passing(device::Intent::write_later);
  std::optional<std::uint64_t> unsaved;
  Result<Report> report = core.write_later(work, &unsaved);
  if (report) report->unsaved = unsaved;
  return report;
}

}  // namespace pqwrap::signal
