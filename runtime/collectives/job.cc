#include "runtime/collectives/job.h"

#include <chrono>
#include <optional>
#include <thread>

#include "runtime/core/status.h"

namespace weir::collectives {
namespace {

using std::chrono::microseconds;

constexpr int64_t kAgreementChannel = -1;
constexpr int64_t kFarewellChannel = -2;

// A transport cannot wake a thread, so it is polled: eagerly at first, as a peer is usually about
// to send, and then at leisure.
constexpr microseconds kEagerPolling{2'000};
constexpr microseconds kPollingInterval{50};
constexpr microseconds kStopCheckInterval{5'000};

}  // namespace

Job::Job(std::unique_ptr<Transport> transport) : transport_(std::move(transport)) {
  if (transport_ == nullptr) return;
  rank_ = transport_->rank();
  size_ = transport_->size();
}

void Job::Send(int target, int64_t channel, Tensor tensor) {
  const Lock lock(mutex_);
  if (target != rank_) {
    Require(transport_ != nullptr, "the job has finished");
    return transport_->Post({target, channel, std::move(tensor)});
  }
  mail_[{rank_, channel}].push_back(std::move(tensor));
  has_news_.notify_all();
}

Tensor Job::Receive(int source, int64_t channel, const StopCheck& check) {
  Lock lock(mutex_);
  std::deque<Tensor>& queue = mail_[{source, channel}];
  const std::deque<Tensor>& farewells = mail_[{source, kFarewellChannel}];
  Await(lock, [&] { return !queue.empty() || !farewells.empty(); }, check);
  Require(!queue.empty(), "rank ", source, " has finished, but rank ", rank_,
          " still expects data from it; do all ranks have the same model, flags and inputs?");

  Tensor tensor = std::move(queue.front());
  queue.pop_front();
  return tensor;
}

void Job::Flush(const StopCheck& check) {
  Lock lock(mutex_);
  Await(lock, [&] { return transport_ == nullptr || !transport_->IsSending(); }, check);
}

int64_t Job::AgreeOn(int64_t value) {
  if (size_ == 1) return value;
  if (rank_ != 0) return Receive(0, kAgreementChannel).scalar<int64_t>();

  for (int target = 1; target < size_; ++target) {
    Send(target, kAgreementChannel, Tensor::Scalar(value));
  }
  Flush();
  return value;
}

void Job::DropMail() {
  const Lock lock(mutex_);
  for (auto& [address, queue] : mail_) {
    if (address.second >= 0) queue.clear();
  }
}

void Job::Finish() {
  if (transport_ == nullptr) return;
  for (int peer = 0; peer < size_; ++peer) Send(peer, kFarewellChannel, Tensor::Scalar(true));
  for (int peer = 0; peer < size_; ++peer) Receive(peer, kFarewellChannel);
  Flush();
  std::exchange(transport_, nullptr)->Close();
}

void Job::Abort(int exit_status) {
  const Lock lock(mutex_);
  if (transport_ != nullptr) std::exchange(transport_, nullptr)->Abort(exit_status);
}

void Job::Await(Lock& lock, const std::function<bool()>& is_done, const StopCheck& check) {
  const auto start = std::chrono::steady_clock::now();
  for (Collect(); !is_done(); Collect()) {
    if (check) check();
    if (transport_ == nullptr) {
      has_news_.wait_for(lock, kStopCheckInterval);
    } else if (std::chrono::steady_clock::now() - start > kEagerPolling) {
      has_news_.wait_for(lock, kPollingInterval);
    } else {
      lock.unlock();
      std::this_thread::yield();
      lock.lock();
    }
  }
}

void Job::Collect() {
  if (transport_ == nullptr) return;
  while (std::optional<Message> message = transport_->Poll()) {
    mail_[{message->rank, message->channel}].push_back(std::move(message->tensor));
    has_news_.notify_all();
  }
}

}  // namespace weir::collectives
