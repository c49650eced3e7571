#include "device/backup.hpp"

#include "device/core.hpp"
#include "device/input.hpp"
#include "seal/body.hpp"
#include "wire/type.hpp"

namespace pqwrap::device {
namespace {

using crypto::SecretBytes;
using store::first_live_table;
using store::Record;
using store::Table;

bool comes_before(const Record& left, const Record& right) {
  return std::tie(left.table, left.key) < std::tie(right.table, right.key);
}

std::unexpected<Error> changed() {
  return fail(Errc::authentication_failed, "the backup is damaged or cut off", "use another copy");
}

Result<> decrypt(sealing::BodyReader reader, ByteView body, SecretBytes& plaintext) {
  // The body starts with a commitment to its key.
  if (Bytes nothing; !reader.update(body.first(sealing::preamble_size), nothing)) {
    return fail(Errc::wrong_passphrase, "the passphrase does not open the backup",
                "give the one that was chosen for the backup, which need not be the home's");
  }
  const auto room = [&](std::size_t size) { return wire::Writer(plaintext).space(size); };
  if (!reader.finish(body.subspan(sealing::preamble_size), room)) return changed();
  return {};
}

Result<std::vector<Record>> lasting_records(const Transaction& transaction) {
  std::vector<Record> records;
  for (std::uint8_t number = 0; number < first_live_table; ++number) {
    for (Record& record : TRY(transaction.records.raw().list(Table{number}))) {
      records.push_back(std::move(record));
    }
  }
  return records;
}

// The records in our schema. Nothing may take a home's place that would not work in it.
Result<std::vector<Record>> try_out(const UnpackedRecords& unpacked) {
  const auto works = [](const Device& device) -> Result<std::vector<Record>> {
    TRY(device.settings());
    TRY(device.contacts());
    return Core::of(device)->read(lasting_records);
  };
  auto records =
      Core::start(store::create_in_memory(unpacked.records, unpacked.version)).and_then(works);
  if (!records) return fail(Errc::malformed, "the backup's records do not make a device");
  return records;
}

}  // namespace

Result<Backup> Backup::parse(ByteView bytes) {
  wire::Reader reader(bytes, "the backup");
  TRY(wire::expect_type(reader, wire::Type::backup));
  const store::Stretching stretching = TRY(store::Stretching::read(reader));
  if (!sealing::body_plaintext_size(reader.remaining(), 0)) {
    return reader.reject("is cut off", Errc::truncated);
  }
  return Backup{.stretching = stretching, .header = reader.consumed(), .body = reader.rest()};
}

Result<SecretBytes> Backup::open(std::string_view passphrase) const {
  SecretBytes plaintext;
  TRY(stretching.unlock<sealing::StreamKey>(passphrase, [&](sealing::StreamKey key) {
    return decrypt({std::move(key), header}, body, plaintext);
  }));
  return plaintext;
}

Result<Bytes> seal_backup(ByteView plaintext, std::string_view passphrase) {
  const store::Stretching stretching = TRY(store::Stretching::for_new(passphrase));
  Bytes backup;
  wire::Writer(backup).u8(std::to_underlying(wire::Type::backup)).bytes(stretching.encode());
  sealing::BodyWriter body(stretching.derive<sealing::StreamKey>(passphrase), backup);
  TRY(body.update(plaintext, backup));
  TRY(body.finish(backup));
  return backup;
}

SecretBytes pack_records(std::vector<Record> records) {
  std::ranges::sort(records, comes_before);
  SecretBytes plaintext;
  wire::Writer writer(plaintext);
  writer.u8(store::schema_version);
  for (const Record& record : records) {
    writer.u8(std::to_underlying(record.table)).sized(record.key).sized(record.value);
  }
  return plaintext;
}

Result<UnpackedRecords> unpack_records(ByteView plaintext) {
  wire::Reader reader(plaintext, "the backup");
  const std::uint8_t version = TRY(reader.u8());
  if (version == 0 || version > store::schema_version) {
    return fail(Errc::unsupported_version, "a newer pqwrap made the backup", "upgrade");
  }
  std::vector<Record> records;
  while (reader.remaining() > 0) {
    const std::uint8_t number = TRY(reader.u8());
    if (number >= first_live_table) return reader.reject("holds a record that is never backed up");
    Record record{.table = Table{number}};
    wire::Writer(record.key).bytes(TRY(reader.sized(plaintext.size())));
    wire::Writer(record.value).bytes(TRY(reader.sized(plaintext.size())));
    if (!records.empty() && !comes_before(records.back(), record)) {
      return reader.reject("has records out of order");
    }
    records.push_back(std::move(record));
  }
  return UnpackedRecords{.version = version, .records = std::move(records)};
}

}  // namespace pqwrap::device

namespace pqwrap {

Result<Bytes> Device::backup(std::string_view passphrase) const {
  return guarded([&]() -> Result<Bytes> {
    auto records = TRY(core_->read(device::lasting_records));
    return device::seal_backup(device::pack_records(std::move(records)), passphrase);
  });
}

Result<Device> Device::restore(ByteView backup, const RestoreOptions& options) {
  return guarded([&]() -> Result<Device> {
    Bytes storage;
    const auto parsed =
        TRY(device::Backup::parse(TRY(device::to_binary(backup, storage, "backup"))));
    const auto unpacked = TRY(device::unpack_records(TRY(parsed.open(options.backup_passphrase))));
    const auto records = TRY(device::try_out(unpacked));
    return device::Core::create(
        records, options.home, options.passphrase,
        options.replace ? store::IfExists::replace : store::IfExists::refuse);
  });
}

}  // namespace pqwrap
