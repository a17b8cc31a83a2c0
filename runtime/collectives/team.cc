#include "runtime/collectives/team.h"

#include <algorithm>
#include <cstring>
#include <thread>

#include "runtime/core/float_mode.h"

namespace weir::collectives {
namespace {

// The receiver of what is published.
constexpr int kEveryRank = -1;

int64_t ChannelOf(int source, int target) {
  constexpr int kBitsPerDevice = 32;
  return int64_t{source} << kBitsPerDevice | (target - kEveryRank);
}

Tensor PieceFor(const Exchange& exchange, int target, const Tensor& tensor) {
  Tensor flat = tensor.Reshaped({tensor.size()});
  if (!exchange.scatters) return flat;

  const std::vector<int64_t>& group = exchange.sources[target];
  const int64_t place = std::ranges::find(group, target) - group.begin();
  const int64_t length = tensor.size() / std::ssize(group);
  return flat.Rows(place * length, (place + 1) * length);
}

}  // namespace

Team::Team(Job& job, int device_count, const RunContext& context, Traffic& traffic)
    : job_(job),
      device_count_(device_count),
      context_(context),
      traffic_(traffic),
      retired_(device_count) {}

int Team::RankOf(int device) const {
  return static_cast<int>(int64_t{device} * std::min(job_.size(), device_count_) / device_count_);
}

int Team::local_device_count() const {
  int count = 0;
  for (int device = 0; device < device_count_; ++device) count += IsLocal(device) ? 1 : 0;
  return count;
}

void Team::RunEach(std::span<const int> numbers, const std::function<void(int)>& body) {
  const auto attempt = [&](const std::function<void()>& action) {
    const Status status = Capture(action);
    const std::scoped_lock lock(error_mutex_);
    if (!status.ok() && !has_failed_.exchange(true)) first_error_ = status;
  };
  const auto run = [&, mode = GetFloatMode()](int number) {
    SetFloatMode(mode);
    attempt([&] { body(number); });
  };

  std::vector<std::thread> threads;
  attempt([&] {
    for (size_t i = 1; i < numbers.size(); ++i) threads.emplace_back(run, numbers[i]);
  });
  if (!numbers.empty()) run(numbers.front());
  for (std::thread& thread : threads) thread.join();

  const std::scoped_lock lock(error_mutex_);
  ThrowIfError(first_error_);
}

Tensor Team::Perform(const Exchange& exchange, int device, const Tensor& tensor) {
  for (int target = 0; target < device_count_; ++target) {
    if (target != device && std::ranges::count(exchange.sources[target], device) > 0) {
      Send(RankOf(target), ChannelOf(device, target), PieceFor(exchange, target, tensor));
    }
  }

  const std::vector<int64_t>& sources = exchange.sources[device];
  Tensor result = Tensor::Uninitialized(tensor.dtype(), exchange.shape);
  const int64_t piece_bytes = result.byte_size() / std::ssize(sources);
  std::byte* next = result.mutable_data();
  for (const int64_t source : sources) {
    if (source == Exchange::kNoSource) {
      next = std::fill_n(next, piece_bytes, std::byte{0});
      continue;
    }
    const Tensor piece = source == device ? PieceFor(exchange, device, tensor)
                                          : Receive(static_cast<int>(source), device);
    Require(piece.dtype() == result.dtype() && piece.byte_size() == piece_bytes, "device ", device,
            " has ", tensor, " for a collective, but device ", source, " sent ", piece);
    next = std::copy_n(piece.data(), piece_bytes, next);
  }
  Flush();
  return result;
}

void Team::Publish(std::span<const int> holders, const Tensor& own) {
  if (!IsLocal(holders.front())) return;
  for (int rank = 0; rank < job_.size(); ++rank) {
    if (!HasHolder(rank, holders)) Send(rank, ChannelOf(holders.front(), kEveryRank), own);
  }
}

Tensor Team::Collect(std::span<const int> holders, const Tensor& own) {
  return HasHolder(job_.rank(), holders) ? own : Receive(holders.front(), kEveryRank);
}

void Team::Flush() {
  job_.Flush([&] { ThrowIfStopped(); });
}

void Team::ThrowIfStopped() const {
  context_.ThrowIfStopped();
  if (has_failed_) FailWith(StatusCode::kCancelled, "another device has failed");
}

void Team::Send(int rank, int64_t channel, const Tensor& tensor) {
  ++traffic_.messages;
  traffic_.bytes += tensor.byte_size();
  job_.Send(rank, channel, tensor);
}

Tensor Team::Receive(int source, int device) {
  return job_.Receive(RankOf(source), ChannelOf(source, device), [&] {
    ThrowIfStopped();
    // What a device on another rank has sent may still be on its way.
    Require(!retired_[source] || !IsLocal(source), "device ", device,
            " waits in a collective for device ", source, ", which has finished");
  });
}

bool Team::HasHolder(int rank, std::span<const int> holders) const {
  return std::ranges::any_of(holders, [&](int holder) { return RankOf(holder) == rank; });
}

}  // namespace weir::collectives
