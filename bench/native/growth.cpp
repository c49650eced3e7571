// The Signal layer's costs that could grow faster than the job. Each is taken for one item, at two
// sizes, in a home on disk, without libsignal.
#include <deque>
#include <fstream>

#include "../../tests/signal/samples.hpp"
#include "base/limits.hpp"
#include "races.hpp"
#include "signal/content/framing.hpp"
#include "signal/layer.hpp"

namespace pqwrap::bench {
namespace {

using signal::operator+;

// A Signal device with the layer.
struct Host {
  explicit Host(std::size_t number, const std::filesystem::path& home = {})
      : address{.account = "account " + std::to_string(number), .device = 2},
        device(must(Device::create({.home = home}))) {}

  // The copy may leave after settle().
  Bytes send(const Host& to, const Bytes& content) {
    const Bytes padded = signal::pad(content);
    signal::Report report = must(signal::send(device, signal::Mode::session,
                                              {.local = address, .remote = to.address}, padded));
    if (report.problem) throw std::runtime_error(report.problem->message);
    if (!unsaved) unsaved = report.unsaved;
    return std::move(report.content).value_or(padded);
  }

  Bytes receive(const Host& from, const Bytes& copy) {
    signal::Report report =
        must(signal::receive(device, {}, {.local = address, .remote = from.address}, copy));
    if (!unsaved) unsaved = report.unsaved;
    return std::move(report.content).value_or(copy);
  }

  void settle() {
    if (const auto first = std::exchange(unsaved, std::nullopt)) must(signal::save(device, *first));
  }

  void meet(Host& other) {
    for (int round = 0; round < 3; ++round) {
      other.receive(*this, send(other, signal::receipt()));
      receive(other, other.send(*this, signal::receipt()));
    }
  }

  signal::Address address;
  Device device;
  std::optional<std::uint64_t> unsaved;
};

Bytes next_text(const Bytes& more = {}) {
  static std::uint64_t time = 1000;
  return signal::data(signal::body() + signal::timestamp(++time) + more);
}

// All that this process has passed to write() and its kin.
double bytes_written() {
  std::ifstream counts("/proc/self/io");
  std::string name;
  double count = 0;
  while (counts >> name >> count) {
    if (name == "wchar:") return count;
  }
  throw std::runtime_error("/proc/self/io does not say how much was written");
}

// Notes the time and the bytes written for each of the items that `work` handles.
template <class Work>
void per_item(const Job& job, const std::string& name, std::size_t items, const Work& work) {
  const double written = bytes_written();
  const auto start = std::chrono::steady_clock::now();
  work();
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
  job.samples.note("growth/" + name, took.count() / static_cast<double>(items));
  job.samples.note("growth/" + name + "/written-bytes",
                   (bytes_written() - written) / static_cast<double>(items));
}

// One sender, with a session to each of its recipients.
class Crowd {
 public:
  Crowd(const Job& job, std::string size, std::size_t count)
      : size_(std::move(size)), sender_(0, job.folder / ("crowd " + size_)) {
    while (recipients_.size() < count) {
      sender_.meet(recipients_.emplace_back(recipients_.size() + 1));
    }
    sender_.settle();
  }

  void send(const Job& job, const std::string& what, const Bytes& content) {
    std::vector<Bytes> copies;
    per_item(job, what + "/" + size_, recipients_.size(), [&] {
      for (const Host& recipient : recipients_) copies.push_back(sender_.send(recipient, content));
      sender_.settle();
    });
    for (std::size_t index = 0; index < copies.size(); ++index) {
      require_same(signal::pad(content), recipients_[index].receive(sender_, copies[index]));
    }
  }

 private:
  std::string size_;
  Host sender_;
  std::deque<Host> recipients_;
};

// A receiver with a home, and a sender in memory.
struct Line {
  Line(const Job& job, const std::string& name) : home(job.folder / name), receiver(1, home) {
    sender.meet(receiver);
    receiver.settle();
  }

  std::filesystem::path home;
  Host sender{0};
  Host receiver;
};

void after_lost_frames(const Job& job, const std::string& size, std::size_t lost, int round) {
  Line line(job, "lossy " + size + std::to_string(round));
  for (std::size_t frame = 0; frame < lost; ++frame) line.sender.send(line.receiver, next_text());
  line.receiver.receive(line.sender, line.sender.send(line.receiver, next_text()));
  constexpr std::size_t later = 100;
  const auto answer = [&] {
    const Bytes text = next_text();
    const Bytes copy = line.receiver.send(line.sender, text);
    line.receiver.settle();
    require_same(signal::pad(text), line.sender.receive(line.receiver, copy));
  };
  answer();
  per_item(job, "lost/" + size, later, [&] {
    for (std::size_t message = 0; message < later; ++message) answer();
  });
}

void redeliver(const Job& job, const std::string& size, std::size_t count, int round) {
  Line line(job, "backlog " + size + std::to_string(round));
  std::vector<std::pair<Bytes, Bytes>> backlog;
  while (backlog.size() < count) {
    const Bytes text = next_text();
    backlog.emplace_back(signal::pad(text), line.sender.send(line.receiver, text));
    line.receiver.receive(line.sender, backlog.back().second);
  }
  line.receiver.device = must(Device::load({.home = line.home}));
  per_item(job, "backlog/" + size, count, [&] {
    for (const auto& [text, copy] : backlog) {
      require_same(text, line.receiver.receive(line.sender, copy));
    }
  });
}

}  // namespace

void scale_layer(const Job& job) {
  Crowd few(job, "small", job.count / 10);
  Crowd many(job, "large", job.count);
  constexpr int rounds = 7;
  for (int round = 0; round <= rounds; ++round) {
    job.samples.set_warming_up(round == 0);
    for (Crowd* crowd : {&few, &many}) {
      crowd->send(job, "group", next_text(signal::in_group()));
      crowd->send(job, "unnamed", signal::new_kind());
    }
    after_lost_frames(job, "small", limits::skipped_keys / 10, round);
    after_lost_frames(job, "large", limits::skipped_keys, round);
    redeliver(job, "small", job.count, round);
    redeliver(job, "large", 10 * job.count, round);
  }
}

}  // namespace pqwrap::bench
