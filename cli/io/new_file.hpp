#pragma once

#include "io/file.hpp"
#include "io/process.hpp"

namespace pqwrap::cli {

// A private file that appears at its path whole or not at all. Where the file system allows, it has
// no name until then, so that not even a kill or a crash leaves part of it behind.
class NewFile {
 public:
  NewFile(std::string path, bool replace);

  void write(ByteView bytes);
  // Makes what was written durable, at the path. Later writes add to the file.
  void settle();
  // Takes back what was written since then.
  void discard();

 private:
  void publish();
  [[nodiscard]] bool link_to(const char* path) const;
  [[nodiscard]] bool rename_to_path() const;
  [[noreturn]] void fail_to_create(int number) const;

  std::string path_;
  std::string folder_;
  bool replace_;
  File file_;
  std::optional<TemporaryName> temporary_;
  bool published_ = false;
  off_t size_ = 0;
  off_t flushing_size_ = 0;
  off_t settled_size_ = 0;
};

}  // namespace pqwrap::cli
