// What stands behind a Device: its store, its own identity, and the transactions on them.
#pragma once

#include <atomic>

#include "contacts/ledger.hpp"
#include "contacts/timeline.hpp"
#include "device/timekeeper.hpp"
#include "messaging/messenger.hpp"

namespace pqwrap::device {

using messaging::Environment;

struct StoredIdentity {
  Kem kem = Kem::ml_kem_768;
  crypto::KemSeed seed;
  std::string name;

  static auto fields(auto& self) { return std::tie(self.kem, self.seed, self.name); }
};

// The rooms' views of one transaction of the store, at one reading of the clock. Whoever begins it
// passes on only the parts that a function uses.
struct Transaction {
  Transaction(store::Records all, messaging::LocalDevice& local, const Moment& now)
      : records(all),
        sessions(all, now.dates),
        directory(all, sessions, now.instant, now.dates),
        messenger(all, local, directory, sessions),
        ledger(all, now.dates),
        timelines(all) {}
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;

  store::Records records;
  messaging::Sessions sessions;
  contacts::Directory directory;
  messaging::Messenger messenger;
  contacts::Ledger ledger;
  contacts::Timelines timelines;
};

// Says which failures have left something behind on purpose, and so are committed.
using KeptFailures = bool (*)(const Error&);

// What a transaction does. `write` is durable on return, and `write_later` is the Signal layer's.
enum class Intent : std::uint8_t { read, glance, write, write_later };

class Core {
 public:
  // Makes a Device of a store that holds an identity, migrating it if it is an older release's.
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

  Core(std::unique_ptr<store::Store> store, const StoredIdentity& identity, Environment environment)
      : store_(std::move(store)),
        local_(identity.kem, identity.seed, identity.name, std::move(environment)),
        timekeeper_(local_.environment()) {}

  [[nodiscard]] store::Store& store() const { return *store_; }
  [[nodiscard]] messaging::LocalDevice& local() { return local_; }
  [[nodiscard]] Timekeeper& timekeeper() { return timekeeper_; }
  [[nodiscard]] const sealing::OwnIdentity& self() const { return local_.self(); }

  // These run `work(Transaction&)`, which returns a Result, behind the exception barrier.
  template <class Work>
  [[nodiscard]] auto read(const Work& work) {
    return transact(Intent::read, work);
  }
  // See store::Access::glance.
  template <class Work>
  [[nodiscard]] auto glance(const Work& work) {
    return transact(Intent::glance, work);
  }
  // Commits if the work succeeds, or fails in a way that is `kept`.
  template <class Work>
  [[nodiscard]] auto write(const Work& work, KeptFailures kept = nullptr) {
    return transact(Intent::write, work, kept);
  }
  // Commits in memory, and sets `unsaved` if what depends on the work must wait for save().
  template <class Work>
  [[nodiscard]] auto write_later(const Work& work,
                                 std::optional<store::CommitNumber>* unsaved = nullptr) {
    return transact(Intent::write_later, work, nullptr, unsaved);
  }
  [[nodiscard]] Result<> save(store::CommitNumber first) {
    return guarded([&] { return store_->save(first); });
  }

  // Notes what the clock says, and deletes the keys whose time is surely up.
  [[nodiscard]] Result<> expire_keys(Intent writing = Intent::write);
  // The same, at most once a minute. Call it outside a transaction.
  void expire_keys_in_passing(Intent writing = Intent::write);

 private:
  template <class Work>
  auto transact(Intent intent, const Work& work, KeptFailures kept = nullptr,
                std::optional<store::CommitNumber>* unsaved = nullptr) {
    return guarded([&]() -> std::invoke_result_t<Work, Transaction&> {
      const store::Access access = access_for(intent);
      const auto stored = TRY(store_->begin(access));
      Transaction transaction(store::Records(*stored), local_, timekeeper_.now());
      auto result = work(transaction);
      if (access == store::Access::write && (result || (kept != nullptr && kept(result.error())))) {
        TRY(commit(transaction, intent, unsaved));
      }
      return result;
    });
  }

  [[nodiscard]] static store::Access access_for(Intent intent);
  [[nodiscard]] static Result<> commit(Transaction& transaction, Intent intent,
                                       std::optional<store::CommitNumber>* unsaved);

  std::unique_ptr<store::Store> store_;
  messaging::LocalDevice local_;
  Timekeeper timekeeper_;
  std::atomic<contacts::Instant> last_expiry_;
};

}  // namespace pqwrap::device
