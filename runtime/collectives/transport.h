// What carries tensors between the processes of a job.

#ifndef WEIR_RUNTIME_COLLECTIVES_TRANSPORT_H_
#define WEIR_RUNTIME_COLLECTIVES_TRANSPORT_H_

#include <cstdint>
#include <optional>

#include "runtime/core/tensor.h"

namespace weir::collectives {

struct Message {
  // Where it goes when it is posted, and where it came from when it arrives.
  int rank = 0;
  int64_t channel = 0;
  // Plain data.
  Tensor tensor;
};

// Messages from one rank to another keep their order. Calls come from any thread, but one at a
// time. Errors are thrown as a Failure.
class Transport {
 public:
  virtual ~Transport() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;

  // Starts sending, and returns at once.
  virtual void Post(Message message) = 0;

  // A message that has arrived, if any.
  virtual std::optional<Message> Poll() = 0;

  // Whether some posted message still needs this process in order to get on.
  virtual bool IsSending() = 0;

  // Leaves the job in good order, or ends all its processes. No other call may follow.
  virtual void Close() = 0;
  virtual void Abort(int exit_status) = 0;
};

}  // namespace weir::collectives

#endif  // WEIR_RUNTIME_COLLECTIVES_TRANSPORT_H_
