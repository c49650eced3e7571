// The store of a device without a home: plain maps, changed in place, with a log to undo them.
#include <map>
#include <mutex>

#include "store/errors.hpp"
#include "store/store.hpp"

namespace pqwrap::store {
namespace {

using crypto::secret_copy;
using crypto::SecretBytes;

struct ByBytes {
  using is_transparent = void;
  bool operator()(ByteView left, ByteView right) const { return text_of(left) < text_of(right); }
};

using Rows = std::map<SecretBytes, SecretBytes, ByBytes>;
using Tables = std::array<Rows, 256>;

// One change, as what it takes to reverse it. Reversing allocates nothing, so it cannot fail.
struct Undo {
  Rows* rows;
  SecretBytes key;
  Rows::node_type before;  // Empty if the key was new.
};

class MemoryTransaction final : public Transaction {
 public:
  MemoryTransaction(Tables& tables, std::uint8_t& version, std::mutex& mutex, Access access)
      : tables_(tables), version_(version), lock_(mutex), access_(access) {}

  ~MemoryTransaction() override {
    for (; !log_.empty(); log_.pop_back()) {
      Undo& undo = log_.back();
      undo.rows->erase(undo.key);
      undo.rows->insert(std::move(undo.before));
    }
  }

  Result<std::optional<ByteView>> get(Table table, ByteView key) override {
    const Rows& rows = *TRY(rows_of(table, Access::read));
    const auto row = rows.find(key);
    if (row == rows.end()) return std::nullopt;
    return row->second;
  }

  Result<std::vector<Record>> list(Table table) override {
    std::vector<Record> records;
    for (const auto& [key, value] : *TRY(rows_of(table, Access::read))) {
      records.push_back({.table = table, .key = key, .value = value});
    }
    return records;
  }

  Result<> put(Table table, ByteView key, ByteView value) override {
    Rows& rows = *TRY(rows_of(table, Access::write));
    take_out(rows, key);
    rows.emplace(secret_copy(key), secret_copy(value));
    return {};
  }

  Result<> erase(Table table, ByteView key) override {
    take_out(*TRY(rows_of(table, Access::write)), key);
    return {};
  }

  Result<std::uint8_t> version() override { return raised_ ? schema_version : version_; }

  Result<> raise_version() override {
    raised_ = true;
    return {};
  }

  Result<> commit() override {
    if (!lock_) return transaction_over();
    if (raised_) version_ = schema_version;
    log_.clear();
    lock_.unlock();
    return {};
  }

 private:
  Result<Rows*> rows_of(Table table, Access needed) {
    if (!lock_) return transaction_over();
    if (needed > access_) return transaction_only_reads();
    return &tables_.at(std::to_underlying(table));
  }

  void take_out(Rows& rows, ByteView key) {
    Undo& undo = log_.emplace_back(&rows, secret_copy(key));
    undo.before = rows.extract(undo.key);
  }

  Tables& tables_;
  std::uint8_t& version_;
  bool raised_ = false;
  std::unique_lock<std::mutex> lock_;
  Access access_;
  std::vector<Undo> log_;
};

class MemoryStore final : public Store {
 public:
  MemoryStore(std::span<const Record> records, std::uint8_t version) : version_(version) {
    for (const Record& record : records) {
      tables_.at(std::to_underlying(record.table)).insert_or_assign(record.key, record.value);
    }
  }

  Result<std::unique_ptr<Transaction>> begin(Access access) override {
    return std::make_unique<MemoryTransaction>(tables_, version_, mutex_, access);
  }

  Result<> set_passphrase(Passphrase /*passphrase*/) override {
    return fail(Errc::invalid_argument, "a device in memory has no passphrase",
                "create or restore it with a home");
  }

 private:
  std::mutex mutex_;
  Tables tables_;
  std::uint8_t version_;
};

}  // namespace

std::unique_ptr<Store> create_in_memory(std::span<const Record> records, std::uint8_t version) {
  return std::make_unique<MemoryStore>(records, version);
}

}  // namespace pqwrap::store
