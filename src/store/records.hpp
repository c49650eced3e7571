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

  // The same as find(), but decoded only once for as long as the record stays the same.
  template <class T>
  [[nodiscard]] Result<std::shared_ptr<const T>> view(Table table, ByteView key) const {
    Cached* cached = TRY(transaction_->look_up(table, key));
    if (cached == nullptr) return nullptr;
    if (!holds<T>(*cached)) leave(*cached, TRY(decode<T>(*cached)));
    return std::static_pointer_cast<const T>(cached->decoded);
  }

  // The same as find(), for a record that is read far more often than it is written.
  template <class T>
  [[nodiscard]] Result<std::optional<T>> copy(Table table, ByteView key) const {
    const std::shared_ptr<const T> shared = TRY(view<T>(table, key));
    if (!shared) return std::nullopt;
    return *shared;
  }

  // The same as find(), but it takes away the object that give_back() left, if that is still there.
  // So a call that changes the object and then fails leaves only the record, which is as it was.
  template <class T>
  [[nodiscard]] Result<std::optional<T>> borrow(Table table, ByteView key) const {
    Cached* cached = TRY(transaction_->look_up(table, key));
    if (cached == nullptr) return std::nullopt;
    if (!holds<T>(*cached) || cached->decoded.use_count() > 1) return TRY(decode<T>(*cached));
    return std::move(*std::static_pointer_cast<T>(std::exchange(cached->decoded, nullptr)));
  }

  // Spares the next borrow() its decoding. `value` must be just what the record now holds.
  template <class T>
  [[nodiscard]] Result<> give_back(Table table, ByteView key, T value) const {
    if (Cached* cached = TRY(transaction_->look_up(table, key))) leave(*cached, std::move(value));
    return {};
  }

  template <class T>
  [[nodiscard]] Result<> put(Table table, ByteView key, const T& value,
                             Loss loss = Loss::harmful) const {
    return transaction_->put(table, key, wire::encode_record(value), loss);
  }

  [[nodiscard]] Result<> erase(Table table, ByteView key, Loss loss = Loss::harmful) const {
    return transaction_->erase(table, key, loss);
  }

  [[nodiscard]] static std::unexpected<Error> missing() {
    return fail(Errc::store_damaged, "a stored record is missing", "restore a backup");
  }

 private:
  template <class T>
  [[nodiscard]] static bool holds(const Cached& cached) {
    return cached.decoded && *cached.decoded_type == typeid(T);
  }
  template <class T>
  [[nodiscard]] static Result<T> decode(const Cached& cached) {
    return wire::decode_record<T>(cached.value.value());
  }
  template <class T>
  static void leave(Cached& cached, T value) {
    cached.decoded = std::make_shared<T>(std::move(value));
    cached.decoded_type = &typeid(T);
  }

  Transaction* transaction_;
};

}  // namespace pqwrap::store
