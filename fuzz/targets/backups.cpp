// Backups: as anyone can change them, and as whoever has the passphrase can fill them.
#include "device/backup.hpp"
#include "fuzz/support/used.hpp"

namespace pqwrap::fuzz {
namespace {

class Backups final : public Target {
 public:
  Backups() : lasting_(used_.records()) {
    std::erase_if(lasting_, [](const store::Record& record) { return !is_lasting(record); });
    Party owner("owner", clocks);
    owner.restart(used_.records());
    file_ = must(owner->backup(passphrase));
  }

  [[nodiscard]] std::vector<Bytes> seeds() const override {
    std::vector<Bytes> all;
    add_variant_seeds(all, {outside, 0}, file_);
    add_variant_seeds(all, {plaintext, 4, 0, 2, 4, 10}, device::pack_records(lasting_));
    for (std::size_t index = 0; index < lasting_.size(); ++index) {
      all.push_back({one_record, 4, 0, 5, 6, 10, static_cast<std::uint8_t>(index)});
    }
    return all;
  }

 private:
  enum Mode : std::uint8_t { outside, plaintext, one_record, modes };
  static constexpr std::string_view passphrase = "words";

  static bool is_lasting(const store::Record& record) {
    return std::to_underlying(record.table) < store::first_live_table;
  }

  void test(Input& input) override {
    const std::size_t mode = input.below(modes);
    const ByteView calls = input.chunk();
    if (mode == outside) change_outside(input.variant_of(file_));
    if (mode == plaintext) restore(input.variant_of(device::pack_records(lasting_)), calls);
    if (mode == one_record) {
      Snapshot records = lasting_;
      store::Record& record = input.pick(records);
      crypto::SecretBytes& part = input.flag() ? record.key : record.value;
      const Bytes changed = input.variant_of(part);
      part.assign(changed.begin(), changed.end());
      restore(device::pack_records(records), calls);
    }
  }

  void change_outside(const Bytes& file) const {
    const Result<Device> restored = Device::restore(file, {.backup_passphrase = passphrase});
    check(restored.has_value() == same(file, file_), "just the genuine backup restores");
    if (!restored && restored.error().code != Errc::wrong_passphrase)
      check_refusal(restored.error());
  }

  void restore(ByteView packed, ByteView calls) const {
    const Result<Device> restored = Device::restore(must(device::seal_backup(packed, passphrase)),
                                                    {.backup_passphrase = passphrase});
    if (!restored) {
      check_refusal(restored.error());
      return;
    }
    must(restored->contacts());
    const auto [version, records] = must(device::unpack_records(packed));
    if (version != store::schema_version) return;
    check(same(device::pack_records(records), packed), "the records have one encoding");
    check(std::ranges::all_of(records, is_lasting), "no session or prekey comes back");
    used_.use(records, calls);
  }

  UsedDevice used_{clocks};
  Snapshot lasting_;
  Bytes file_;
};

}  // namespace

std::unique_ptr<Target> make_backups() { return std::make_unique<Backups>(); }

}  // namespace pqwrap::fuzz
