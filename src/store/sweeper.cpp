#include "store/sweeper.hpp"

#include <condition_variable>
#include <future>
#include <map>
#include <mutex>
#include <thread>

#include "os/process.hpp"

namespace pqwrap::store {

class Sweeper::Schedule {
 public:
  // The one of this process, which lasts as long as it has a user.
  static std::shared_ptr<Schedule> shared() {
    static std::mutex mutex;
    static std::weak_ptr<Schedule> latest;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<Schedule> schedule = latest.lock();
    // A forked child has its parent's, without the thread.
    if (schedule && schedule->process_ == os::process_number()) return schedule;
    // A thread inherits its mask, and the host's handlers expect to run on the host's threads.
    const os::SignalsBlocked blocked;
    latest = schedule = std::make_shared<Schedule>();
    return schedule;
  }

  void add(const Sweeper* owner, std::chrono::milliseconds period, std::function<void()> sweep) {
    const std::scoped_lock lock(mutex_);
    const Clock::time_point due = Clock::now() + period;
    jobs_.emplace(owner, Job{.period = period, .sweep = std::move(sweep), .due = due});
    if (due >= next_due_) return;
    next_due_ = due;
    alarm_.notify_one();
  }

  void remove(const Sweeper* owner) {
    std::unique_lock lock(mutex_);
    const auto removed = jobs_.extract(owner);
    lock.unlock();
    if (removed.mapped().call.valid()) removed.mapped().call.wait();
  }

 private:
  using Clock = std::chrono::steady_clock;

  struct Job {
    std::chrono::milliseconds period;
    std::function<void()> sweep;
    Clock::time_point due;
    std::future<void> call;  // The latest.
  };

  void run(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (!stop.stop_requested()) {
      const Clock::time_point now = Clock::now();
      next_due_ = now + std::chrono::hours(1);
      for (auto& [owner, job] : jobs_) {
        if (job.due <= now) start(job, now);
        next_due_ = std::min(next_due_, job.due);
      }
      const Clock::time_point planned = next_due_;
      alarm_.wait_until(lock, stop, planned, [&] { return next_due_ < planned; });
    }
  }

  static void start(Job& job, Clock::time_point now) {
    job.due = now + job.period;
    if (job.call.valid() && job.call.wait_until(now) != std::future_status::ready) return;
    try {
      job.call = std::async(std::launch::async, job.sweep);
    } catch (const std::system_error&) {
      job.sweep();  // The process has no thread to spare.
    }
  }

  const std::int64_t process_ = os::process_number();
  std::mutex mutex_;  // Guards the next two.
  std::map<const Sweeper*, Job> jobs_;
  Clock::time_point next_due_;
  std::condition_variable_any alarm_;
  std::jthread thread_{[this](const std::stop_token& stop) { run(stop); }};
};

Sweeper::Sweeper(std::chrono::milliseconds period, std::function<void()> sweep)
    : schedule_(Schedule::shared()) {
  schedule_->add(this, period, std::move(sweep));
}

Sweeper::~Sweeper() { schedule_->remove(this); }

}  // namespace pqwrap::store
