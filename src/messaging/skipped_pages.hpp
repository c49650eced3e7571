// A link's skipped keys, stored apart from it. They can take 100 KiB, and most messages change
// none.
#pragma once

#include "contacts/peer.hpp"
#include "session/link.hpp"
#include "store/records.hpp"

namespace pqwrap::messaging {

// The list of one link's pages. Each page is a record with a run of one session's skipped keys.
class SkippedPages {
 public:
  // Puts the stored keys into a link that has just been decoded. Later calls do nothing.
  [[nodiscard]] Result<> read(store::Records records, const contacts::PeerId& peer,
                              session::Link& link);
  // Writes the pages that have changed since, and erases those that the link no longer has.
  [[nodiscard]] Result<> write(store::Records records, const contacts::PeerId& peer,
                               session::Link& link, store::Loss loss);

  static auto fields(auto& self) { return std::tie(self.pages_); }

 private:
  using Keys = std::span<const session::SkippedKey>;

  struct Page {
    session::SessionId session{};
    session::Position first;
    // Keys are only ever appended, removed or given an earlier date, so any change shows in these.
    session::Position last;
    std::size_t count = 0;
    std::uint64_t sum_of_dates = 0;

    [[nodiscard]] static Page of(const session::SessionId& session, Keys keys);
    [[nodiscard]] Bytes key(const contacts::PeerId& peer) const;
    bool operator==(const Page&) const = default;
    static auto fields(auto& self) { return std::tie(self.session, self.first); }
  };

  std::vector<Page> pages_;
  bool is_read_ = false;
};

// Takes the skipped keys out of a link for as long as it lives.
class WithoutSkippedKeys {
 public:
  explicit WithoutSkippedKeys(session::Link& link);
  WithoutSkippedKeys(const WithoutSkippedKeys&) = delete;
  WithoutSkippedKeys& operator=(const WithoutSkippedKeys&) = delete;
  ~WithoutSkippedKeys();

 private:
  using Keys = std::vector<session::SkippedKey>;

  std::vector<std::pair<Keys*, Keys>> taken_;
};

}  // namespace pqwrap::messaging
