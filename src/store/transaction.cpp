// What the transactions of all stores have in common: they work on the cache.
#include "store/errors.hpp"
#include "store/store.hpp"

namespace pqwrap::store {

Transaction::~Transaction() {
  if (lock_) cache_->undo();
}

Result<> Transaction::check(Access needed) const {
  if (failure_) return std::unexpected(*failure_);
  if (!lock_) return transaction_over();
  if (needed == Access::write && access_ != Access::write) return transaction_only_reads();
  return {};
}

Result<Cached*> Transaction::look_up(Table table, ByteView key) {
  TRY(check(Access::read));
  Cached* cached = cache_->find(table, key);
  if (cached == nullptr) cached = TRY(fetch(table, key));
  return cached != nullptr && cached->value ? cached : nullptr;
}

Result<std::optional<ByteView>> Transaction::get(Table table, ByteView key) {
  const Cached* cached = TRY(look_up(table, key));
  if (cached == nullptr) return std::nullopt;
  return cached->value;
}

Result<std::vector<Record>> Transaction::list(Table table) {
  TRY(check(Access::read));
  std::vector<Record> records = TRY(fetch_all(table));
  const Cache::Rows& known = cache_->rows(table);
  std::erase_if(records, [&](const Record& record) { return known.contains(record.key); });
  for (const auto& [key, cached] : known) {
    if (cached.value) records.push_back({.table = table, .key = key, .value = *cached.value});
  }
  return records;
}

Result<> Transaction::put(Table table, ByteView key, ByteView value, Loss loss) {
  return change(table, key, value, loss);
}

Result<> Transaction::erase(Table table, ByteView key, Loss loss) {
  return change(table, key, std::nullopt, loss);
}

Result<> Transaction::change(Table table, ByteView key, std::optional<ByteView> value, Loss loss) {
  TRY(check(Access::write));
  // Reading the disk is worth it only where finding no difference would save a sync.
  if (loss == Loss::harmful || cache_->find(table, key) != nullptr) {
    const std::optional<ByteView> before = TRY(get(table, key));
    if (before && value ? std::ranges::equal(*before, *value) : !before && !value) return {};
  }
  cache_->change(table, key, value, loss);
  return {};
}

}  // namespace pqwrap::store
