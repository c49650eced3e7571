#pragma once

#include "device/tables.hpp"
#include "pqwrap/types.hpp"
#include "wire/record.hpp"

namespace pqwrap::device {

class Core;

// Typed records within one transaction of the store, at one moment in time.
class Transaction {
 public:
  Transaction(Core& core, store::Transaction& records, Time now)
      : core_(&core), records_(&records), now_(now) {}

  [[nodiscard]] Core& core() const { return *core_; }
  [[nodiscard]] store::Transaction& records() const { return *records_; }
  [[nodiscard]] Time now() const { return now_; }

  template <class T>
  [[nodiscard]] Result<std::optional<T>> find(Table table, ByteView key) const {
    const auto bytes = TRY(records_->get(table, key));
    if (!bytes) return std::nullopt;
    return TRY(wire::decode_record<T>(*bytes));
  }

  template <class T>
  [[nodiscard]] Result<T> find_or_default(Table table, ByteView key) const {
    return TRY(find<T>(table, key)).value_or(T{});
  }

  // For a record that another one points to.
  template <class T>
  [[nodiscard]] Result<T> get(Table table, ByteView key) const {
    std::optional<T> value = TRY(find<T>(table, key));
    if (!value) return fail(Errc::store_damaged, "a stored record is missing", "restore a backup");
    return std::move(*value);
  }

  template <class T>
  [[nodiscard]] Result<std::vector<T>> list(Table table) const {
    std::vector<T> values;
    for (const store::Record& record : TRY(records_->list(table))) {
      values.push_back(TRY(wire::decode_record<T>(record.value)));
    }
    return values;
  }

  template <class T>
  [[nodiscard]] Result<> put(Table table, ByteView key, const T& value) {
    return records_->put(table, key, wire::encode_record(value));
  }

  [[nodiscard]] Result<> erase(Table table, ByteView key) { return records_->erase(table, key); }

  // For the few failures that leave something behind on purpose. Call it after the last write.
  void commit_despite_failure() { commits_anyway_ = true; }
  [[nodiscard]] bool commits_anyway() const { return commits_anyway_; }

 private:
  Core* core_;
  store::Transaction* records_;
  Time now_;
  bool commits_anyway_ = false;
};

// Whether the store or the system failed, rather than the data or the caller.
[[nodiscard]] inline bool is_system_failure(const Error& error) {
  return std::to_underlying(error.code) / 100 == 3;
}

}  // namespace pqwrap::device
