// What stands behind a Device: its store, its own identity, and what it caches.
#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "device/hold_timer.hpp"
#include "device/records.hpp"
#include "device/transaction.hpp"

namespace pqwrap::device {

// Tests put their own in the place of these.
struct Environment {
  std::function<Time()> clock = [] {
    return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  };
  std::function<RunningTime()> running_time = [] {
    return std::chrono::steady_clock::now().time_since_epoch();
  };
  crypto::Random random = crypto::fill_random;
};

class Core {
 public:
  // Makes a Device of a store that holds an identity.
  [[nodiscard]] static Result<Device> start(std::unique_ptr<store::Store> store,
                                            Environment environment = {});
  // The same for a new store with these records, in memory if `home` is empty.
  [[nodiscard]] static Result<Device> create(std::span<const store::Record> records,
                                             const std::filesystem::path& home,
                                             store::Passphrase passphrase,
                                             store::IfExists if_exists);
  [[nodiscard]] static const std::shared_ptr<Core>& of(const Device& device) {
    return device.core_;
  }

  Core(std::unique_ptr<store::Store> store, const StoredIdentity& identity,
       Environment environment);

  [[nodiscard]] store::Store& store() const { return *store_; }
  [[nodiscard]] const sealing::OwnIdentity& self() const { return self_; }
  [[nodiscard]] const Environment& environment() const { return environment_; }
  [[nodiscard]] HoldTimer& hold_timer() { return hold_timer_; }

  // Both run `work(Transaction&)`, which returns a Result, behind the exception barrier.
  template <class Work>
  [[nodiscard]] auto read(const Work& work) {
    return transact(store::Access::read, work);
  }
  // Commits if the work succeeds.
  template <class Work>
  [[nodiscard]] auto write(const Work& work) {
    return transact(store::Access::write, work);
  }

  // A peer's parsed key.
  [[nodiscard]] Result<std::shared_ptr<const sealing::Addressee>> addressee(const Peer& peer);

  [[nodiscard]] Result<> expire_keys();
  // The same, at most once a minute. Call it outside a transaction.
  void expire_keys_in_passing();

 private:
  template <class Work>
  auto transact(store::Access access, const Work& work) {
    return guarded([&]() -> std::invoke_result_t<Work, Transaction&> {
      const auto records = TRY(store_->begin(access));
      Transaction transaction(*this, *records, environment_.clock());
      auto result = work(transaction);
      const bool keeps =
          result || (transaction.commits_anyway() && !is_system_failure(result.error()));
      if (keeps && access == store::Access::write) TRY(records->commit());
      return result;
    });
  }

  std::unique_ptr<store::Store> store_;
  Environment environment_;
  sealing::OwnIdentity self_;
  HoldTimer hold_timer_;
  std::atomic<Time> last_expiry_;

  std::mutex addressees_mutex_;
  std::map<Fingerprint, std::shared_ptr<const sealing::Addressee>> addressees_;
};

}  // namespace pqwrap::device
