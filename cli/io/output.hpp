#pragma once

#include "arguments.hpp"
#include "io/new_file.hpp"

namespace pqwrap::cli {

// Where the data goes: the file that -o names, a device or pipe, or standard output.
class Output {
 public:
  // Refuses a place that the command also reads.
  explicit Output(const Arguments& arguments);

  [[nodiscard]] bool is_terminal() const { return terminal_; }

  // Finds out now whether the file can be made. Otherwise the first write does.
  void prepare();
  void write(ByteView bytes);
  // Puts a new file in its place, durably.
  void finish();
  // Like finish(), and also waits for the disk if standard output is a file, or for the reader of a
  // pipe or socket. False if that reader is not known to have taken everything.
  [[nodiscard]] bool make_durable();
  // Takes back what is not finished, where that can be done.
  void discard();

 private:
  std::string path_;
  bool replace_;
  File stream_;  // Open unless the output is a new file.
  std::optional<NewFile> file_;
  bool terminal_ = false;
  bool widened_ = false;
  bool reader_is_idle_ = false;
};

}  // namespace pqwrap::cli
