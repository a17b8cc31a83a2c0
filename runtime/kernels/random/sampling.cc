#include "runtime/kernels/random/sampling.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>
#include <numbers>
#include <numeric>
#include <random>
#include <vector>

#include "runtime/kernels/movement.h"
#include "runtime/kernels/operands.h"
#include "runtime/kernels/random/philox.h"

namespace weir::kernels {
namespace {

constexpr int32_t kPhiloxAlgorithm = 1;
constexpr int32_t kAnyAlgorithm = 3;
constexpr int kFloatFractionBits = 23;

// What TensorFlow sets aside for each element, so that rejected samples never reach the next's.
constexpr uint64_t kReservedPerElement = 256;

Philox StreamOfSeed(const Tensor& seed) {
  Require(seed.shape() == Dims{2}, "'seed' must have shape [2], but is ", seed);
  const std::vector<int64_t> seeds = seed.ToIntegers();
  return Philox::FromStatelessSeed(seeds[0], seeds[1]);
}

Philox StreamOfKey(const Tensor& key, const Tensor& counter, const Tensor& algorithm) {
  const int64_t choice = ScalarInteger(algorithm, "alg");
  if (choice != kPhiloxAlgorithm && choice != kAnyAlgorithm) {
    Unsupported("'alg' is ", choice, ", but only Philox (", kPhiloxAlgorithm, ") is supported");
  }
  Require(key.shape() == Dims{1} && counter.rank() == 1 && counter.size() >= 2,
          "'key' must have shape [1] and 'counter' at least [2], but they are ", key, " and ",
          counter);
  return {key.scalar<uint64_t>(), counter.values<uint64_t>()[0], counter.values<uint64_t>()[1]};
}

// Where a node's random bits come from.
class Source {
 public:
  // A stateless op has its seed, or its key, counter and algorithm, from input `first_input` on.
  Source(const KernelNode& node, size_t first_input)
      : first_input_(first_input), has_seed_input_(node.attributes.Has("Tseed")) {
    if (!node.attributes.Has("seed2")) return;

    uint64_t seed = node.attributes.Get<int64_t>("seed");
    uint64_t seed2 = node.attributes.Get<int64_t>("seed2");
    if (seed == 0 && seed2 == 0) {
      std::random_device device;
      seed = uint64_t{device()} << 32 | device();
      seed2 = uint64_t{device()} << 32 | device();
    }
    state_ = std::make_shared<State>(Philox(seed, 0, seed2));
  }

  // The stream for one call. A stateful op's next call starts `blocks` later.
  Philox Reserve(const KernelContext& context, uint64_t blocks) const {
    if (state_) return state_->start.Skipped(state_->used_blocks.fetch_add(blocks));
    if (has_seed_input_) return StreamOfSeed(context.input(first_input_));
    return StreamOfKey(context.input(first_input_), context.input(first_input_ + 1),
                       context.input(first_input_ + 2));
  }

 private:
  struct State {
    explicit State(Philox stream) : start(stream) {}

    const Philox start;
    std::atomic<uint64_t> used_blocks = 0;
  };

  size_t first_input_;
  bool has_seed_input_;
  std::shared_ptr<State> state_;
};

Dims RequestedShape(const KernelContext& context) {
  return RequireRank(context.input(0), 1, "shape").ToIntegers();
}

double Uniform(Philox& stream, DType dtype) {
  constexpr int kFloat16FractionBits = 10;
  constexpr int kBfloat16FractionBits = 7;
  if (dtype == DType::kFloat64) return stream.NextWideFraction();
  if (dtype == DType::kFloat32) return stream.NextFraction(kFloatFractionBits);
  return stream.NextFraction(dtype == DType::kFloat16 ? kFloat16FractionBits
                                                      : kBfloat16FractionBits);
}

template <typename Real>
std::array<double, 2> BoxMuller(Real first, Real second) {
  constexpr Real kLeastFraction = 1e-7;
  const Real radius = std::sqrt(-2 * std::log(std::max(first, kLeastFraction)));
  const auto angle = static_cast<Real>(2 * std::numbers::pi * second);
  return {radius * std::sin(angle), radius * std::cos(angle)};
}

std::array<double, 2> TwoNormals(Philox& stream, DType dtype) {
  if (dtype == DType::kFloat64) {
    const double first = stream.NextWideFraction();
    return BoxMuller(first, stream.NextWideFraction());
  }
  const float first = stream.NextFraction(kFloatFractionBits);
  return BoxMuller(first, stream.NextFraction(kFloatFractionBits));
}

void FillUniform(Philox stream, DType dtype, std::span<double> samples) {
  for (double& sample : samples) sample = Uniform(stream, dtype);
}

// Takes normal samples that lie within `limit` of 0.
void FillNormalWithin(double limit, Philox stream, DType dtype, std::span<double> samples) {
  size_t filled = 0;
  while (filled < samples.size()) {
    for (const double sample : TwoNormals(stream, dtype)) {
      if (filled < samples.size() && std::abs(sample) < limit) samples[filled++] = sample;
    }
  }
}

void FillNormal(Philox stream, DType dtype, std::span<double> samples) {
  FillNormalWithin(std::numeric_limits<double>::infinity(), stream, dtype, samples);
}

// Each block's worth of elements draws from a stretch of the stream of its own.
void FillTruncatedNormal(Philox stream, DType dtype, std::span<double> samples) {
  constexpr double kLimit = 2;
  const size_t group = dtype == DType::kFloat64 ? Philox::kBlockWords / 2 : Philox::kBlockWords;
  for (size_t first = 0; first < samples.size(); first += group) {
    FillNormalWithin(kLimit, stream.Skipped(first * kReservedPerElement / Philox::kBlockWords),
                     dtype, samples.subspan(first, std::min(group, samples.size() - first)));
  }
}

Kernel MakeFloatSampler(const KernelNode& node, void (*fill)(Philox, DType, std::span<double>)) {
  return [source = Source(node, 1), dtype = node.attributes.Get<DType>("dtype"),
          fill](KernelContext& context) {
    Tensor samples = Tensor::Uninitialized(DType::kFloat64, RequestedShape(context));
    fill(source.Reserve(context, samples.size() * kReservedPerElement), dtype,
         samples.mutable_values<double>());
    context.SetOutput(0, Tensor::FromDoubles(dtype, samples.shape(), samples.values<double>()));
  };
}

// Integers from `least` on, in a range that is the dtype's whole one if `range` is 0.
Tensor SampleIntegers(const Source& source, const KernelContext& context, DType dtype,
                      uint64_t least, uint64_t range) {
  Tensor samples = Tensor::Uninitialized(DType::kInt64, RequestedShape(context));
  Philox stream = source.Reserve(context, samples.size() * kReservedPerElement);
  const bool is_wide = SizeOf(dtype) == sizeof(uint64_t);
  for (int64_t& sample : samples.mutable_values<int64_t>()) {
    const uint64_t bits = is_wide ? stream.NextWide() : stream.Next();
    sample = static_cast<int64_t>(least + (range == 0 ? bits : bits % range));
  }
  return Tensor::FromIntegers(dtype, samples.shape(), samples.values<int64_t>());
}

// Classes whose logits are not finite are never drawn.
void SampleClasses(Philox& stream, std::span<const double> logits, std::span<int64_t> samples) {
  double greatest = std::numeric_limits<double>::lowest();
  for (const double logit : logits) {
    if (std::isfinite(logit)) greatest = std::max(greatest, logit);
  }
  std::vector<double> cumulative;
  double total = 0;
  for (const double logit : logits) {
    if (std::isfinite(logit)) total += std::exp(logit - greatest);
    cumulative.push_back(total);
  }
  for (int64_t& sample : samples) {
    sample =
        std::upper_bound(cumulative.begin(), cumulative.end(), stream.NextWideFraction() * total) -
        cumulative.begin();
  }
}

uint64_t BlocksFor(uint64_t words) {
  return (words + Philox::kBlockWords - 1) / Philox::kBlockWords;
}

}  // namespace

Kernel MakeRandomUniform(const KernelNode& node) { return MakeFloatSampler(node, FillUniform); }

Kernel MakeRandomNormal(const KernelNode& node) { return MakeFloatSampler(node, FillNormal); }

Kernel MakeTruncatedNormal(const KernelNode& node) {
  return MakeFloatSampler(node, FillTruncatedNormal);
}

Kernel MakeRandomUniformInt(const KernelNode& node) {
  return [source = Source(node, 1)](KernelContext& context) {
    const Tensor& low = context.input(context.num_inputs() - 2);
    const int64_t least = ScalarInteger(low, "minval");
    const int64_t limit = ScalarInteger(context.input(context.num_inputs() - 1), "maxval");
    const bool is_ordered = IsUnsignedInteger(low.dtype())
                                ? static_cast<uint64_t>(least) < static_cast<uint64_t>(limit)
                                : least < limit;
    Require(is_ordered || ElementCount(RequestedShape(context)) == 0,
            "'minval' must be less than 'maxval', but they are ", least, " and ", limit);
    context.SetOutput(0, SampleIntegers(source, context, low.dtype(), least,
                                        static_cast<uint64_t>(limit) - least));
  };
}

Kernel MakeRandomUniformFullInt(const KernelNode& node) {
  return [source = Source(node, 1),
          dtype = node.attributes.Get<DType>("dtype")](KernelContext& context) {
    context.SetOutput(0, SampleIntegers(source, context, dtype, 0, 0));
  };
}

Kernel MakeRandomShuffle(const KernelNode& node) {
  return [source = Source(node, 1)](KernelContext& context) {
    const Tensor& value = context.input(0);
    if (value.size() <= 1 || value.dim(0) <= 1) return context.SetOutput(0, value);

    std::vector<int64_t> rows(value.dim(0));
    std::iota(rows.begin(), rows.end(), 0);
    Philox stream = source.Reserve(context, BlocksFor(rows.size() - 1));
    for (size_t i = 0; i + 1 < rows.size(); ++i)
      std::swap(rows[i], rows[i + stream.Next() % (rows.size() - i)]);
    context.SetOutput(0, TakeRows(value, rows));
  };
}

Kernel MakeMultinomial(const KernelNode& node) {
  return [source = Source(node, 2),
          dtype = node.attributes.Get<DType>("output_dtype")](KernelContext& context) {
    const Tensor& logits = RequireRank(context.input(0), 2, "logits");
    const int64_t classes = logits.dim(1);
    const int64_t count = ScalarInteger(context.input(1), "num_samples");
    Tensor samples(DType::kInt64, {logits.dim(0), count});
    Require(classes > 0 || samples.size() == 0, "there must be at least one class");

    const uint64_t reserved =
        BlocksFor(count) * Philox::kBlockWords * (logits.dtype() == DType::kFloat64 ? 2 : 1);
    Philox stream = source.Reserve(context, logits.dim(0) * reserved * kReservedPerElement);
    const std::vector<double> values = logits.ToDoubles();
    for (int64_t row = 0; row * count < samples.size(); ++row) {
      SampleClasses(stream, std::span(values).subspan(row * classes, classes),
                    samples.mutable_values<int64_t>().subspan(row * count, count));
    }
    context.SetOutput(0, Tensor::FromIntegers(dtype, samples.shape(), samples.values<int64_t>()));
  };
}

Kernel MakeKeyAndCounter(const KernelNode& /*node*/) {
  return [](KernelContext& context) {
    size_t output = 0;
    if (context.num_inputs() > 0) {
      const Philox stream = StreamOfSeed(context.input(0));
      context.SetOutput(output++, Tensor::Vector<uint64_t>({stream.key()}));
      context.SetOutput(output++,
                        Tensor::Vector<uint64_t>({stream.counter_low(), stream.counter_high()}));
    }
    if (output < context.num_outputs()) context.SetOutput(output, Tensor::Scalar(kPhiloxAlgorithm));
  };
}

}  // namespace weir::kernels
