// What a home holds: the box of its key, the entries of its slots, and the records in those.
#include "crypto/aead.hpp"
#include "crypto/label.hpp"
#include "fuzz/support/used.hpp"
#include "store/cipher.hpp"

namespace pqwrap::fuzz {
namespace {

template <class T>
void check_codec(ByteView bytes) {
  const Result<T> value = wire::decode_record<T>(bytes);
  if (!value) {
    check(value.error().code == Errc::store_damaged, "what is no record is damage");
    return;
  }
  // A date that is out of range is brought into it, so the first encoding may differ.
  const crypto::SecretBytes encoded = wire::encode_record(*value);
  check(encoded.size() == bytes.size() &&
            same(wire::encode_record(must(wire::decode_record<T>(encoded))), encoded),
        "a record keeps its size, and has one encoding once it has been read");
}

// The other tables hold plain ids, or types that only their own source file knows.
void check_codec_of(const store::Record& record) {
  using store::Table;
  const store::Table table = record.table;
  if (table == Table::identity) check_codec<device::StoredIdentity>(record.value);
  if (table == Table::settings) check_codec<contacts::HomeSettings>(record.value);
  if (table == Table::contacts) check_codec<contacts::ContactRecord>(record.value);
  if (table == Table::peers || table == Table::strangers || table == Table::claims)
    check_codec<contacts::Peer>(record.value);
  if (table == Table::prekeys) check_codec<session::Prekeys>(record.value);
  if (table == Table::links) check_codec<messaging::StoredLink>(record.value);
  if (table == Table::timelines) check_codec<contacts::Timeline>(record.value);
  if (table == Table::roster) check_codec<siblings::OwnRoster>(record.value);
  if (table == Table::news) check_codec<std::vector<contacts::StoredNews>>(record.value);
  if (table == Table::held) check_codec<messaging::HeldKey>(record.value);
}

class Records final : public Target {
 public:
  Records() {
    wire::Writer(entry_).bytes(place_).sized(bytes_of("key")).sized(bytes_of("value")).u8(0);
    slot_ = slot_around(entry_);
  }

  [[nodiscard]] std::vector<Bytes> seeds() const override {
    std::vector<Bytes> all;
    add_variant_seeds(all, {box, 0, 0}, boxes_[0].box);
    add_variant_seeds(all, {box, 1, 1}, boxes_[1].box);
    add_variant_seeds(all, {slot}, slot_);
    add_variant_seeds(all, {entry}, entry_);
    for (std::size_t index = 0; index < used_.records().size(); ++index) {
      const auto which = static_cast<std::uint8_t>(index);
      add_variant_seeds(all, {record, which, 6, 0, 12, 13, 5, 2, 11}, used_.records()[index].value);
    }
    for (std::uint8_t call = 0; call < UsedDevice::kinds_of_call; ++call) {
      all.push_back({record, 0, 1, call});
    }
    return all;
  }

 private:
  enum Mode : std::uint8_t { box, slot, entry, record, modes };

  void test(Input& input) override {
    const std::size_t mode = input.below(modes);
    if (mode == box) open_box(input);
    if (mode == slot) open_slot(input.variant_of(slot_));
    if (mode == entry) read_entry(input.variant_of(entry_));
    if (mode == record) use_record(input);
  }

  void open_box(Input& input) const {
    const bool locked = input.flag();
    const store::BoxedKey& genuine = boxes_.at(locked ? 1 : 0);
    const bool mends_checksum = input.flag();
    Bytes bytes = input.variant_of(genuine.box);
    if (mends_checksum && bytes.size() >= 8) {
      bytes.resize(bytes.size() - 8);
      bytes = seed(bytes, crypto::prefix<8>(crypto::sha256({bytes})));
    }
    const bool is_genuine = same(bytes, genuine.box);
    const auto bare = store::unbox({bytes.begin(), bytes.end()}, std::nullopt);
    check(!bare || (bytes.size() == 41 && same(bare->key.expose(), ByteView(bytes).subspan(1, 32))),
          "only a bare key opens without a passphrase");
    check(!is_genuine || testing::outcome(bare) == (locked ? "passphrase_required" : "ok"),
          "a box asks for its passphrase");
    const auto opened = store::unbox({bytes.begin(), bytes.end()}, "words");
    check(opened ? same(bytes, boxes_[1].box) && same(opened->key.expose(), boxes_[1].key.expose())
                 : !(locked && is_genuine),
          "a passphrase opens just the genuine box");
  }

  // As docs/storage.md gives it, but for any plaintext.
  [[nodiscard]] Bytes slot_around(ByteView plaintext) const {
    using Key = crypto::AeadKey;
    Bytes content = testing::pattern(24);
    const auto content_key = crypto::derive<Key>(key_.expose(), {crypto::label("store content")});
    crypto::Aead aead(crypto::derive<Key>(content_key.expose(), {content}));
    aead.seal({}, {place_}, {plaintext},
              wire::Writer(content).space(plaintext.size() + crypto::tag_size));
    return content;
  }

  void open_slot(const Bytes& content) const {
    check(testing::outcome(cipher_.open(place_, content)) ==
              (content == slot_ ? "ok" : "store_damaged"),
          "just the genuine slot opens");
  }

  void read_entry(const Bytes& plaintext) const {
    const Result<store::Entry> read = cipher_.open(place_, slot_around(plaintext));
    if (!read) {
      check(read.error().code == Errc::store_damaged, "a bad entry is named as damage");
      return;
    }
    Bytes again;
    wire::Writer(again).bytes(read->next).sized(read->key).sized(read->value);
    check(text_of(plaintext).starts_with(text_of(again)), "an entry has one encoding");
    const Bytes sealed = cipher_.seal(place_, *read);
    check(same(must(cipher_.open(place_, sealed)).value, read->value), "an entry comes back");
    check(!cipher_.open({}, sealed), "an entry opens in no other place");
  }

  void use_record(Input& input) const {
    Snapshot records = used_.records();
    store::Record& chosen = input.pick(records);
    const ByteView calls = input.chunk();
    const Bytes value = input.variant_of(chosen.value);
    chosen.value.assign(value.begin(), value.end());
    check_codec_of(chosen);
    used_.use(records, calls);
  }

  UsedDevice used_{clocks};
  store::StoreKey key_ = store::StoreKey::random();
  store::Cipher cipher_{key_};
  store::Place place_ = cipher_.place_of(store::Table::identity, {});
  std::array<store::BoxedKey, 2> boxes_{must(store::new_key({})), must(store::new_key("words"))};
  Bytes entry_;
  Bytes slot_;
};

}  // namespace

std::unique_ptr<Target> make_records() { return std::make_unique<Records>(); }

}  // namespace pqwrap::fuzz
