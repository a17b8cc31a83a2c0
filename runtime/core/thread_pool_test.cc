#include "runtime/core/thread_pool.h"

#include <gtest/gtest.h>

#include "runtime/core/float_mode.h"

namespace weir {
namespace {

TEST(ThreadPool, CoversEachTaskOnceEitherWay) {
  ThreadPool pool(3);
  for (int count = 0; count < 300; ++count) {
    std::vector<int> visits(count);
    auto visit = [&](int64_t begin, int64_t end, int) {
      for (int64_t task = begin; task < end; ++task) ++visits[task];
    };
    pool.ParallelFor(count, visit, /*backwards=*/count % 2 == 1);
    ASSERT_EQ(visits, std::vector<int>(count, 1));
  }
}

TEST(ThreadPool, ServesNestedAndConcurrentCallers) {
  ThreadPool pool(2);
  std::atomic<int64_t> total = 0;
  auto call = [&] {
    for (int round = 0; round < 200; ++round) {
      pool.ParallelFor(4, [&](int64_t begin, int64_t end, int) {
        pool.ParallelFor(end - begin, [&](int64_t from, int64_t to, int) { total += to - from; });
      });
    }
  };
  std::thread other(call);
  call();
  other.join();
  EXPECT_EQ(total, 2 * 200 * 4);
}

TEST(ThreadPool, WorkersTakeOnTheCallersFloatMode) {
  ThreadPool pool(4);
  for (bool flush : {true, false}) {
    const ScopedFlushDenormals mode(flush);
    const uint64_t expected = GetFloatMode();
    pool.ParallelFor(64, [&](int64_t, int64_t, int) {
      std::this_thread::yield();
      EXPECT_EQ(GetFloatMode(), expected);
    });
  }
}

}  // namespace

}  // namespace weir
