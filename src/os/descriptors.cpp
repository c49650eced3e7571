#include "os/descriptors.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "os/process.hpp"

namespace pqwrap::os {
namespace {

struct DatabaseInUse {
  std::size_t users = 0;
  std::list<File> parked;
};

struct DatabasesInUse {
  std::mutex mutex;  // Held while closing too, or a new user could take locks just before that.
  // By process as well, since a forked child shares its parent's open files, and their locks.
  std::map<std::pair<std::int64_t, FileId>, DatabaseInUse> all;
};

DatabasesInUse& databases_in_use() {
  // It is never destroyed, since a host's static object may close a home after ours have gone.
  static auto* const databases = new DatabasesInUse;
  return *databases;
}

SystemResult<FileId> id_at(const std::filesystem::path& path) {
  return facts_of(path).transform(
      [](const FileFacts& facts) { return FileId(facts.device, facts.number); });
}

// Adds a descriptor of the file to `files`. Taking a parked one keeps their number from growing.
std::error_code reuse_or_open(const std::filesystem::path& path, std::list<File>& parked,
                              std::list<File>& files) {
  const SystemResult<FileId> id = id_at(path);
  if (!id) return id.error();
  if (const auto found = std::ranges::find(parked, *id, &File::id); found != parked.end()) {
    files.splice(files.end(), parked, found);
    return {};
  }
  SystemResult<File> file = File::open(path, File::Mode::read);
  if (!file) return file.error();
  files.push_back(*std::move(file));
  return {};
}

}  // namespace

SystemResult<Descriptors> Descriptors::of(const std::filesystem::path& database) {
  const SystemResult<FileId> id = id_at(database);
  if (!id) return std::unexpected(id.error());
  const std::int64_t process = process_number();
  auto& [mutex, all] = databases_in_use();
  const std::scoped_lock lock(mutex);

  const auto known = all.find({process, *id});
  std::list<File> none;
  std::list<File> files;
  if (const auto error =
          reuse_or_open(database, known == all.end() ? none : known->second.parked, files)) {
    return std::unexpected(error);
  }
  // The path may lead to another file by now, so the one that is open decides.
  ++all[{process, files.front().id()}].users;
  return Descriptors(process, std::move(files));
}

Descriptors::~Descriptors() {
  if (files_.empty()) return;
  unlock_all();
  auto& [mutex, all] = databases_in_use();
  const std::scoped_lock lock(mutex);
  const auto entry = all.find({process_, database().id()});
  entry->second.parked.splice(entry->second.parked.end(), files_);
  if (--entry->second.users == 0) all.erase(entry);
}

SystemResult<const File*> Descriptors::open_beside(const std::filesystem::path& path) {
  auto& [mutex, all] = databases_in_use();
  const std::scoped_lock lock(mutex);
  if (const auto error = reuse_or_open(path, all.at({process_, database().id()}).parked, files_)) {
    return std::unexpected(error);
  }
  return &files_.back();
}

void Descriptors::unlock_all() const {
  if (process_ != process_number()) return;  // They are the parent's.
  for (const File& file : files_) file.unlock({.start = 0, .size = 0});
}

}  // namespace pqwrap::os
