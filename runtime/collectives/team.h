// The logical devices of one run, dealt over the ranks of a job, and how they exchange tensors.

#ifndef WEIR_RUNTIME_COLLECTIVES_TEAM_H_
#define WEIR_RUNTIME_COLLECTIVES_TEAM_H_

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include "runtime/collectives/job.h"
#include "runtime/core/run_context.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"

namespace weir::collectives {

// The one step of communication that every collective comes down to: each device gets a piece from
// each of its sources, and lays them end to end.
struct Exchange {
  // Stands for a piece of zeros.
  static constexpr int64_t kNoSource = -1;

  // For each device, the same number of sources.
  std::vector<std::vector<int64_t>> sources;
  // If set, a sender cuts its tensor into that many equal pieces, and a device gets the piece whose
  // number is its own place among its sources. Otherwise a piece is the whole tensor.
  bool scatters = false;
  // Of the result.
  Dims shape;
};

// What devices have sent to other devices, on this rank or another.
struct Traffic {
  std::atomic<int64_t> messages{0};
  std::atomic<int64_t> bytes{0};
};

// Every rank makes a team of the same size, and runs the devices that are its own on threads.
// Errors are thrown as a Failure. After one, the waits of all the team's threads end.
class Team {
 public:
  Team(Job& job, int device_count, const RunContext& context, Traffic& traffic);

  // Neighbouring devices share a rank. If there are more ranks than devices, the last have none.
  int RankOf(int device) const;
  bool IsLocal(int device) const { return RankOf(device) == job_.rank(); }
  int local_device_count() const;

  // Calls `body` with each of `numbers`, side by side. Throws the team's first error.
  void RunEach(std::span<const int> numbers, const std::function<void(int)>& body);

  // Plays the part of the local `device`, which brings `tensor`.
  Tensor Perform(const Exchange& exchange, int device, const Tensor& tensor);

  // Gives every rank a tensor that each of `holders` has. All ranks make the same calls for these
  // holders, in the same order; one that has a holder passes its tensor as `own`.
  void Publish(std::span<const int> holders, const Tensor& own);
  Tensor Collect(std::span<const int> holders, const Tensor& own);
  void Flush();

  // Says that `device` will send nothing more, so that waiting for it is an error.
  void Retire(int device) { retired_[device] = true; }

  // Throws if the run was stopped, or another thread of the team has failed.
  void ThrowIfStopped() const;

 private:
  void Send(int rank, int64_t channel, const Tensor& tensor);
  Tensor Receive(int source, int device);
  bool HasHolder(int rank, std::span<const int> holders) const;

  Job& job_;
  int device_count_;
  const RunContext& context_;
  Traffic& traffic_;
  std::vector<std::atomic<bool>> retired_;

  std::atomic<bool> has_failed_{false};
  std::mutex error_mutex_;
  Status first_error_;
};

}  // namespace weir::collectives

#endif  // WEIR_RUNTIME_COLLECTIVES_TEAM_H_
