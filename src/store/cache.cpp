#include "store/cache.hpp"

#include <bit>
#include <utility>

namespace pqwrap::store {

using crypto::secret_copy;

const Cache::Rows& Cache::rows(Table table) const { return tables_.at(std::to_underlying(table)); }

Cache::Rows& Cache::rows_of(Table table) { return tables_.at(std::to_underlying(table)); }

Cached* Cache::find(Table table, ByteView key) {
  Rows& rows = rows_of(table);
  const auto row = rows.find(key);
  return row == rows.end() ? nullptr : &row->second;
}

Cached& Cache::remember(Table table, ByteView key, std::optional<ByteView> value) {
  const auto [row, is_new] = rows_of(table).insert_or_assign(
      secret_copy(key), Cached{.value = value.transform(secret_copy)});
  size_ += is_new ? 1 : 0;
  return row->second;
}

void Cache::forget_saved() {
  for (Rows& rows : tables_) {
    size_ -= std::erase_if(rows, [](const auto& row) {
      return row.second.unsaved_commit == 0 && !row.second.uncommitted;
    });
  }
}

void Cache::change(Table table, ByteView key, std::optional<ByteView> value, Loss loss) {
  // All that can fail comes before anything changes.
  std::optional<crypto::SecretBytes> copy = value.transform(secret_copy);
  if (undo_.size() == undo_.capacity()) undo_.reserve((2 * undo_.size()) + 1);
  Rows& rows = rows_of(table);
  auto row = rows.find(key);
  const bool was_known = row != rows.end();
  if (!was_known) {
    row = rows.try_emplace(secret_copy(key)).first;
    ++size_;
  }

  Cached& cached = row->second;
  if (!std::exchange(cached.uncommitted, true)) {
    undo_.emplace_back(Position{.table = table, .row = row}, was_known, std::move(cached.value));
  }
  cached.value = std::move(copy);
  cached.decoded.reset();
  loss_ = std::max(loss_, loss);
}

void Cache::undo() noexcept {
  for (Undo& undo : undo_) {
    Cached& cached = undo.position.row->second;
    cached = {.value = std::move(undo.value), .unsaved_commit = cached.unsaved_commit};
    if (!undo.was_known) erase(undo.position);
  }
  end_transaction();
}

void Cache::commit_unsaved() {
  if (undo_.empty()) return;
  unsaved_.reserve(std::bit_ceil(unsaved_.size() + undo_.size()));
  ++last_commit_;
  if (loss_ == Loss::harmful) last_harmful_commit_ = last_commit_;
  for (const Undo& undo : undo_) {
    Cached& cached = undo.position.row->second;
    cached.uncommitted = false;
    if (std::exchange(cached.unsaved_commit, last_commit_) == 0) unsaved_.push_back(undo.position);
  }
  end_transaction();
}

void Cache::commit_for_good() noexcept {
  for (const Undo& undo : undo_) {
    Cached& cached = undo.position.row->second;
    cached.uncommitted = false;
    if (!cached.value) erase(undo.position);
  }
  end_transaction();
}

Unsaved Cache::copy_unsaved() const {
  Unsaved unsaved{.through = last_commit_,
                  .loss = has_harmful_unsaved() ? Loss::harmful : Loss::harmless};
  for (const auto& [table, row] : unsaved_) {
    unsaved.changes.push_back({.table = table,
                               .key = secret_copy(row->first),
                               .value = row->second.value.transform(secret_copy)});
  }
  return unsaved;
}

void Cache::mark_saved(CommitNumber through) noexcept {
  settled_through_ = std::max(settled_through_, through);
  std::erase_if(unsaved_, [&](const Position& position) {
    CommitNumber& commit = position.row->second.unsaved_commit;
    if (commit <= through) commit = 0;
    return commit == 0;
  });
}

void Cache::drop_all() noexcept {
  mark_saved(last_commit_);
  forget_saved();
}

void Cache::erase(const Position& position) noexcept {
  rows_of(position.table).erase(position.row);
  --size_;
}

void Cache::end_transaction() noexcept {
  undo_.clear();
  loss_ = Loss::harmless;
}

}  // namespace pqwrap::store
