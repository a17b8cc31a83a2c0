#include <array>
#include <deque>
#include <memory>
#include <mutex>
#include <numeric>
#include <thread>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "runtime/collectives/job.h"
#include "runtime/collectives/team.h"

namespace weir::collectives {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Numbers = std::vector<int64_t>;

// Joins ranks that are threads of the test.
struct Wire {
  std::mutex mutex;
  std::vector<std::deque<Message>> inboxes;
};

class WireEnd final : public Transport {
 public:
  WireEnd(Wire& wire, int rank) : wire_(wire), rank_(rank) {}

  int rank() const override { return rank_; }
  int size() const override { return static_cast<int>(wire_.inboxes.size()); }
  bool IsSending() override { return false; }
  void Close() override {}
  void Abort(int /*exit_status*/) override {}

  void Post(Message message) override {
    const std::scoped_lock lock(wire_.mutex);
    wire_.inboxes[message.rank].push_back({rank_, message.channel, message.tensor.Clone()});
  }

  std::optional<Message> Poll() override {
    const std::scoped_lock lock(wire_.mutex);
    std::deque<Message>& inbox = wire_.inboxes[rank_];
    if (inbox.empty()) return std::nullopt;
    Message message = inbox.front();
    inbox.pop_front();
    return message;
  }

 private:
  Wire& wire_;
  int rank_;
};

std::vector<Status> RunRanks(int count, const std::function<void(Job&)>& body) {
  Wire wire{.inboxes = std::vector<std::deque<Message>>(count)};
  std::vector<Status> outcomes(count);
  std::vector<std::thread> threads;
  for (int rank = 0; rank < count; ++rank) {
    threads.emplace_back([&, rank] {
      Job job(std::make_unique<WireEnd>(wire, rank));
      outcomes[rank] = Capture([&] { body(job); });
      job.Finish();
    });
  }
  for (std::thread& thread : threads) thread.join();
  return outcomes;
}

void RunDevices(Job& job, int count, const std::function<void(Team&, int)>& body) {
  const RunContext context;
  Traffic traffic;
  Team team(job, count, context, traffic);
  std::vector<int> devices(count);
  std::iota(devices.begin(), devices.end(), 0);
  std::erase_if(devices, [&](int device) { return !team.IsLocal(device); });
  team.RunEach(devices, [&](int device) { body(team, device); });
}

// Each device d brings [10 d, 10 d + 1].
std::vector<Numbers> Perform(const Exchange& exchange, int ranks) {
  std::vector<Numbers> results(exchange.sources.size());
  const auto play = [&](Team& team, int device) {
    const Numbers own = {10L * device, 10L * device + 1};
    results[device] = team.Perform(exchange, device, Tensor::Vector(own)).ToIntegers();
  };
  const auto count = static_cast<int>(results.size());
  for (const Status& status : RunRanks(ranks, [&](Job& job) { RunDevices(job, count, play); })) {
    EXPECT_TRUE(status.ok()) << status.message();
  }
  return results;
}

TEST(TeamTest, ExchangesAlikeHoweverDevicesAreDealt) {
  const std::vector<Numbers> pairs = {{2, 0}, {1, 3}, {2, 0}, {1, 3}};
  for (const int ranks : {1, 2, 3, 5}) {
    EXPECT_EQ(Perform({.sources = pairs, .shape = {4}}, ranks)[0], (Numbers{20, 21, 0, 1}));
    EXPECT_THAT(Perform({.sources = pairs, .scatters = true, .shape = {2}}, ranks),
                ElementsAre(Numbers{21, 1}, Numbers{10, 30}, Numbers{20, 0}, Numbers{11, 31}));
    EXPECT_THAT(Perform({.sources = {{1}, {Exchange::kNoSource}}, .shape = {2}}, ranks),
                ElementsAre(Numbers{10, 11}, Numbers{0, 0}));
  }
}

TEST(TeamTest, PublishesToRanksWithoutAHolder) {
  std::array<int64_t, 3> seen{};
  RunRanks(3, [&](Job& job) {
    const RunContext context;
    Traffic traffic;
    Team team(job, 2, context, traffic);
    const std::array holders = {1};
    const Tensor own = team.IsLocal(1) ? Tensor::Scalar<int64_t>(7) : Tensor();
    team.Publish(holders, own);
    seen[job.rank()] = team.Collect(holders, own).scalar<int64_t>() + job.AgreeOn(job.rank());
  });
  EXPECT_THAT(seen, ElementsAre(7, 7, 7));
}

// Device 0 waits for device 1, which does `instead` of sending.
std::string ErrorWhenPeer(int ranks, const std::function<void(Team&)>& instead) {
  const auto play = [&](Team& team, int device) {
    if (device == 1) return instead(team);
    team.Perform({.sources = {{1}, {1}}}, 0, Tensor::Scalar(1.0F));
  };
  return RunRanks(ranks, [&](Job& job) { RunDevices(job, 2, play); })[0].message();
}

TEST(TeamTest, NobodyWaitsForADeviceThatIsGone) {
  EXPECT_EQ(ErrorWhenPeer(1, [](Team&) { Fail("bad input"); }), "bad input");
  EXPECT_THAT(ErrorWhenPeer(1, [](Team& team) { team.Retire(1); }), HasSubstr("has finished"));
  EXPECT_THAT(ErrorWhenPeer(2, [](Team&) {}), HasSubstr("rank 1 has finished"));
}

}  // namespace
}  // namespace weir::collectives
