#include "tools/cli/machine_peak.h"

#include <algorithm>
#include <array>
#include <vector>

#include "runtime/core/run_context.h"
#include "runtime/core/thread_pool.h"

namespace weir::cli {
namespace {

constexpr int kTrials = 20;
// Enough independent sums to hide the FMA's latency, and few enough for 16 registers.
constexpr int kSums = 12;
constexpr int64_t kSteps = 400'000;
constexpr int64_t kCachedFloats = 48 << 10;
constexpr int64_t kPasses = 400;

// Each of these returns how much it did: operations, or bytes.
template <int kLanes, bool kReads>
[[gnu::always_inline]] inline double Exercise(const float* data) {
  using Vector [[gnu::vector_size(kLanes * sizeof(float))]] = float;
  const auto* vectors = reinterpret_cast<const Vector*>(data);
  std::array<Vector, kSums> sums{};
  std::copy_n(vectors, kSums, sums.begin());
  const Vector factor = vectors[kSums];
  constexpr int64_t kStepsPerPass = kReads ? kCachedFloats / kLanes / kSums : kSteps;
  for (int64_t pass = 0; pass < (kReads ? kPasses : 1); ++pass) {
    for (int64_t step = 0; step < kStepsPerPass; ++step) {
#pragma unroll
      for (int i = 0; i < kSums; ++i) {
        sums[i] = kReads ? sums[i] + vectors[step * kSums + i] : sums[i] * factor + factor;
      }
    }
  }
  for (const Vector& sum : sums) {
    [[maybe_unused]] const volatile Vector kept = sum;
  }
  return kReads ? kPasses * kCachedFloats * sizeof(float) : 2.0 * kSteps * kSums * kLanes;
}

template <bool kReads>
[[gnu::target("avx512f"), clang::min_vector_width(512)]] double WithAvx512(const float* data) {
  return Exercise<16, kReads>(data);
}

template <bool kReads>
[[gnu::target("avx2,fma")]] double WithAvx2(const float* data) {
  return Exercise<8, kReads>(data);
}

// Over one trial of at least `least` operations, or bytes.
template <bool kReads>
double Rate(double least) {
  const std::shared_ptr<std::byte> bytes = AllocateBytes(kCachedFloats * sizeof(float));
  auto* data = reinterpret_cast<float*>(bytes.get());
  std::fill_n(data, kCachedFloats, 0.5F);

  const Clock::time_point start = Clock::now();
  double amount = 0;
  while (amount < least) {
    amount += __builtin_cpu_supports("avx512f") ? WithAvx512<kReads>(data)
              : __builtin_cpu_supports("fma")   ? WithAvx2<kReads>(data)
                                                : Exercise<4, kReads>(data);
  }
  return amount / std::chrono::duration<double>(Clock::now() - start).count();
}

template <bool kReads>
double BestRate(ThreadPool& pool) {
  std::vector<double> best(pool.size());
  pool.ParallelFor(pool.size(), [&](int64_t thread, int64_t, int) {
    for (int trial = 0; trial < kTrials; ++trial)
      best[thread] = std::max(best[thread], Rate<kReads>(1));
  });
  return std::ranges::max(best) * pool.size();
}

}  // namespace

double MeasureFlopsRate(double flops) { return Rate<false>(flops); }

MachinePeak MeasureMachinePeak(int threads) {
  ThreadPool pool(threads);
  return {BestRate<false>(pool), BestRate<true>(pool)};
}

}  // namespace weir::cli
