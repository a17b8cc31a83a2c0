// The processes that run one model together, and the mail between their threads.

#ifndef WEIR_RUNTIME_COLLECTIVES_JOB_H_
#define WEIR_RUNTIME_COLLECTIVES_JOB_H_

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "runtime/collectives/transport.h"
#include "runtime/core/tensor.h"

namespace weir::collectives {

// Called now and then during a wait, which it may end by throwing.
using StopCheck = std::function<void()>;

// Each process is a rank. The tensors that one rank sends to another, or to itself, on one channel
// arrive in order. Channels are any numbers that are not negative.
//
// Safe for concurrent use. Errors are thrown as a Failure. A rank that cannot go on must call
// Abort, or the others wait for it until its process ends.
class Job {
 public:
  // Without a transport, this process is the only rank.
  explicit Job(std::unique_ptr<Transport> transport = nullptr);

  int rank() const { return rank_; }
  int size() const { return size_; }

  // Whether other ranks may still be waiting for this one.
  bool has_peers() const { return transport_ != nullptr; }

  // Never waits. The tensor is plain data, which nobody may change afterwards.
  void Send(int target, int64_t channel, Tensor tensor);

  // Fails if `source` finishes without having sent it.
  Tensor Receive(int source, int64_t channel, const StopCheck& check = {});

  // Waits until what was sent no longer needs this rank, which may then turn to computing.
  void Flush(const StopCheck& check = {});

  // Rank 0's `value`. Every rank must call it, from one thread at a time.
  int64_t AgreeOn(int64_t value);

  // Drops what has arrived but was not received, as after a run that failed.
  void DropMail();

  // Returns once every rank has called it, and so has succeeded. Nothing may be sent afterwards.
  void Finish();

  // Ends every process of the job. Returns only if this is the only rank, or the job has finished.
  void Abort(int exit_status);

 private:
  using Lock = std::unique_lock<std::mutex>;

  void Await(Lock& lock, const std::function<bool()>& is_done, const StopCheck& check);
  void Collect();

  std::unique_ptr<Transport> transport_;
  int rank_ = 0;
  int size_ = 1;

  // Guards the transport too.
  std::mutex mutex_;
  std::condition_variable has_news_;
  // By source and channel.
  std::map<std::pair<int, int64_t>, std::deque<Tensor>> mail_;
};

}  // namespace weir::collectives

#endif  // WEIR_RUNTIME_COLLECTIVES_JOB_H_
