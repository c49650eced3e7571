#pragma once

#include "store/tables.hpp"
#include "wire/record.hpp"

namespace pqwrap::store {

// Typed records within one transaction. It is a handle, and is passed by value.
class Records {
 public:
  explicit Records(Transaction& transaction) : transaction_(&transaction) {}

  // For records that have no value, or whose keys matter.
  [[nodiscard]] Transaction& raw() const { return *transaction_; }

  template <class T>
  [[nodiscard]] Result<std::optional<T>> find(Table table, ByteView key) const {
    const auto bytes = TRY(transaction_->get(table, key));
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
    if (!value) return missing();
    return std::move(*value);
  }

  template <class T>
  [[nodiscard]] Result<std::vector<T>> list(Table table) const {
    std::vector<T> values;
    for (const Record& record : TRY(transaction_->list(table))) {
      values.push_back(TRY(wire::decode_record<T>(record.value)));
    }
    return values;
  }

  template <class T>
  [[nodiscard]] Result<> put(Table table, ByteView key, const T& value) const {
    return transaction_->put(table, key, wire::encode_record(value));
  }

  [[nodiscard]] Result<> erase(Table table, ByteView key) const {
    return transaction_->erase(table, key);
  }

  [[nodiscard]] static std::unexpected<Error> missing() {
    return fail(Errc::store_damaged, "a stored record is missing", "restore a backup");
  }

 private:
  Transaction* transaction_;
};

}  // namespace pqwrap::store
