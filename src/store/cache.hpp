// The records that a store has in memory, with the changes to them that are not on disk yet.
#pragma once

#include <map>
#include <optional>
#include <typeinfo>

#include "crypto/secret.hpp"

namespace pqwrap::store {

// The rooms that store things name the values.
enum class Table : std::uint8_t;

// What would come of it if a power cut undid a change after its call had returned. A change is
// harmful to lose unless its writer says otherwise, and why.
enum class Loss : std::uint8_t { harmless, harmful };

// Commits are counted from 1, for as long as the store is open.
using CommitNumber = std::uint64_t;

// What is known of one key.
struct Cached {
  std::optional<crypto::SecretBytes> value;  // Absent if there is no such record.
  // The object that `value` encodes, if a caller has left it here. It goes when the value changes.
  std::shared_ptr<void> decoded;
  const std::type_info* decoded_type = nullptr;

  CommitNumber unsaved_commit = 0;  // The last that changed it, until that is on disk.
  bool uncommitted = false;         // The open transaction has changed it.
};

// A copy of all unsaved changes, which take the disk to the state after one commit.
struct Unsaved {
  struct Change {
    Table table;
    crypto::SecretBytes key;
    std::optional<crypto::SecretBytes> value;
  };

  std::vector<Change> changes;
  CommitNumber through = 0;
  Loss loss = Loss::harmless;
};

// One thread at a time, and one open transaction. An old value is wiped as its change is committed.
class Cache {
 public:
  struct ByBytes {
    using is_transparent = void;
    bool operator()(ByteView left, ByteView right) const { return text_of(left) < text_of(right); }
  };
  using Rows = std::map<crypto::SecretBytes, Cached, ByBytes>;

  [[nodiscard]] const Rows& rows(Table table) const;
  // Null if nothing is known of the key.
  [[nodiscard]] Cached* find(Table table, ByteView key);
  // Notes what the disk holds under a key of which nothing is known.
  Cached& remember(Table table, ByteView key, std::optional<ByteView> value);
  // Drops all that could be read from the disk again.
  void forget_saved();
  [[nodiscard]] std::size_t saved_count() const { return size_ - unsaved_.size(); }

  // The open transaction. It ends with one of the last three.
  void change(Table table, ByteView key, std::optional<ByteView> value, Loss loss);
  [[nodiscard]] bool has_uncommitted() const { return !undo_.empty(); }
  void undo() noexcept;
  void commit_unsaved();
  // For a store that has no disk.
  void commit_for_good() noexcept;

  [[nodiscard]] CommitNumber last_commit() const { return last_commit_; }
  [[nodiscard]] bool is_unsaved(CommitNumber commit) const { return commit > settled_through_; }
  [[nodiscard]] bool has_unsaved() const { return is_unsaved(last_commit_); }
  [[nodiscard]] bool has_harmful_unsaved() const { return is_unsaved(last_harmful_commit_); }

  // These three are for use between transactions.
  [[nodiscard]] Unsaved copy_unsaved() const;
  void mark_saved(CommitNumber through) noexcept;
  // Goes back to what the disk holds.
  void drop_all() noexcept;

 private:
  struct Position {
    Table table;
    Rows::iterator row;
  };
  // What it takes to reverse the changes to one key. That allocates nothing, so it cannot fail.
  struct Undo {
    Position position;
    bool was_known = false;
    std::optional<crypto::SecretBytes> value;
  };

  [[nodiscard]] Rows& rows_of(Table table);
  void erase(const Position& position) noexcept;
  void end_transaction() noexcept;

  std::array<Rows, 256> tables_;
  std::size_t size_ = 0;

  std::vector<Undo> undo_;
  Loss loss_ = Loss::harmless;  // The worst of the open transaction's changes.

  std::vector<Position> unsaved_;
  CommitNumber last_commit_ = 0;
  CommitNumber last_harmful_commit_ = 0;
  CommitNumber settled_through_ = 0;  // Each commit up to this one has been saved or dropped.
};

}  // namespace pqwrap::store
