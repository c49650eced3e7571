// Opening, creating and replacing a home. Argon2id never runs during a turn.
#include "store/durable.hpp"
#include "store/schema.hpp"

namespace pqwrap::store {
namespace {

struct Contents {
  const BoxedKey& key;
  std::span<const Record> records;
};

Result<> write_draft(const Home& home, const Contents& contents) {
  TRY(home.start_draft());
  Database draft = TRY(Database::open(home.draft(), {}));
  draft.remove_log_on_close();
  return schema::create(draft, contents.key, contents.records);
}

Result<> write_new_file(Connection& connection, const Contents& contents) {
  const Home& home = connection.home();
  Result<> written =
      write_draft(home, contents).and_then([&] { return connection.install_draft(); });
  if (!written) home.discard_draft();
  return written.and_then([&] { return connection.attach(); });
}

// In place, which overwrites the old keys on the disk where a new file would only unlink them.
Result<> rewrite(Connection& connection, const Contents& contents) {
  TRY(connection.attach());
  Database& database = connection.database();
  const SqlTransaction transaction = TRY(begin_transaction(database, Access::write));
  TRY(schema::check_integrity(database));
  TRY(schema::fill(database, contents.key, contents.records));
  TRY(schema::write_version(database));
  TRY(connection.commit());
  connection.empty_log();
  return {};
}

Result<> establish(Connection& connection, const Contents& contents, IfExists if_exists) {
  const Turns::Turn turn = TRY(connection.take_turn());
  if (!TRY(connection.home().has_database())) return write_new_file(connection, contents);
  if (if_exists == IfExists::refuse) {
    return fail(Errc::home_exists,
                "there is already a home at " + connection.home().folder().string(),
                "use that one, or choose another folder");
  }
  TRY(Home::find(connection.home().folder()));
  Result<> rewritten = rewrite(connection, contents);
  if (rewritten || rewritten.error().code != Errc::store_damaged) return rewritten;
  connection.detach();
  return write_new_file(connection, contents);
}

Result<crypto::SecretBytes> attach_and_read_keybox(Connection& connection) {
  TRY(connection.wait_for_a_removed_log());
  Turns::Turn turn = connection.take_turn_to_read();
  TRY(connection.attach());
  TRY(connection.wait_for_migration());
  Result<crypto::SecretBytes> box = schema::read_keybox(connection.database());
  turn.reset();
  connection.sweep();  // What a process that was killed has left.
  return box;
}

}  // namespace

Result<std::unique_ptr<Store>> create(const std::filesystem::path& home, Passphrase passphrase,
                                      std::span<const Record> records, IfExists if_exists,
                                      const Timing& timing) {
  BoxedKey key = TRY(new_key(passphrase));
  auto connection = TRY(Connection::to(TRY(Home::prepare(home)), timing.patience));
  TRY(establish(*connection, {.key = key, .records = records}, if_exists));
  return make_durable(std::move(connection), std::move(key), timing);
}

Result<std::unique_ptr<Store>> open(const std::filesystem::path& home, Passphrase passphrase,
                                    const Timing& timing) {
  auto connection = TRY(Connection::to(TRY(Home::find(home)), timing.patience));
  BoxedKey key = TRY(unbox(TRY(attach_and_read_keybox(*connection)), passphrase));
  return make_durable(std::move(connection), std::move(key), timing);
}

}  // namespace pqwrap::store
