// The store of a device without a home: a cache that holds every record, and has no disk behind it.
#include "store/errors.hpp"
#include "store/store.hpp"

namespace pqwrap::store {
namespace {

class MemoryTransaction final : public Transaction {
 public:
  MemoryTransaction(std::mutex& mutex, Cache& cache, std::uint8_t& version, Access access)
      : Transaction(std::unique_lock(mutex), cache, access), version_(&version) {}

  Result<std::uint8_t> version() override { return raised_ ? schema_version : *version_; }

  Result<> raise_version() override {
    raised_ = true;
    return {};
  }

  Result<> commit() override {
    TRY(check(Access::read));
    if (raised_) *version_ = schema_version;
    cache().commit_for_good();
    end();
    return {};
  }

  Result<std::optional<CommitNumber>> commit_later() override {
    TRY(commit());
    return std::nullopt;
  }

 private:
  Result<Cached*> fetch(Table /*table*/, ByteView /*key*/) override { return nullptr; }
  Result<std::vector<Record>> fetch_all(Table /*table*/) override { return {}; }

  std::uint8_t* version_;
  bool raised_ = false;
};

class MemoryStore final : public Store {
 public:
  MemoryStore(std::span<const Record> records, std::uint8_t version) : version_(version) {
    for (const Record& record : records) cache_.remember(record.table, record.key, record.value);
  }

  Result<std::unique_ptr<Transaction>> begin(Access access) override {
    return std::make_unique<MemoryTransaction>(mutex_, cache_, version_, access);
  }

  Result<> save(CommitNumber /*first*/) override { return {}; }

  Result<> set_passphrase(Passphrase /*passphrase*/) override {
    return fail(Errc::invalid_argument, "a device in memory has no passphrase",
                "create or restore it with a home");
  }

 private:
  std::mutex mutex_;
  Cache cache_;
  std::uint8_t version_;
};

}  // namespace

std::unique_ptr<Store> create_in_memory(std::span<const Record> records, std::uint8_t version) {
  return std::make_unique<MemoryStore>(records, version);
}

}  // namespace pqwrap::store
