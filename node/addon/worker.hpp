// Work on one of Node's pool of threads.
#pragma once

#include "results.hpp"

namespace pqwrap::addon {

template <class Job>
class Worker final : public Napi::AsyncWorker {
 public:
  Worker(Napi::Promise::Deferred promise, Job job)
      : AsyncWorker(promise.Env(), "pqwrap"), promise_(promise), job_(std::move(job)) {}

 private:
  void Execute() override { result_ = job_(); }

  void OnOK() override {
    try {
      promise_.Resolve(reply(Env(), std::move(result_)));
    } catch (...) {
      promise_.Reject(to_js(Env(), current_error()));
    }
  }

  void OnError(const Napi::Error& error) override { promise_.Reject(error.Value()); }

  Napi::Promise::Deferred promise_;
  Job job_;
  std::invoke_result_t<Job> result_ = std::unexpected(pqwrap::Error());
};

// A promise of the Result that `read_job(call)()` gives. The job must own all that it uses.
template <auto read_job>
Napi::Value later(Call call) {
  auto job = read_job(call);
  const auto promise = Napi::Promise::Deferred::New(call.Env());
  auto worker = std::make_unique<Worker<decltype(job)>>(promise, std::move(job));
  worker->Queue();
  std::ignore = worker.release();  // It deletes itself when done.
  return promise.Promise();
}

}  // namespace pqwrap::addon
