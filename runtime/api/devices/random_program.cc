#include "runtime/api/devices/random_program.h"

#include <algorithm>
#include <array>
#include <random>
#include <utility>

#include "compiler/bridge/sharding/sharding.h"
#include "compiler/builder/collectives.h"
#include "compiler/builder/emitter.h"
#include "compiler/builder/hlo.h"
#include "compiler/formats/portable_stablehlo.h"
#include "compiler/reference/interpreter.h"

namespace weir::devices {
namespace {

using hlo::Array;
using hlo::Arrays;
using hlo::Ints;

constexpr int kSteps = 6;
constexpr int64_t kLongestAxis = 9;
constexpr int64_t kMostElements = 1500;
constexpr int64_t kModulus = 17;
constexpr std::array kPartitionCounts = {2, 3, 4, 4, 6, 8};

class Generator {
 public:
  explicit Generator(uint32_t seed)
      : random_(seed),
        dtype_(seed % 2 == 0 ? DType::kInt32 : DType::kFloat32),
        partitions_(kPartitionCounts[Below(kPartitionCounts.size())]),
        emitter_(&context_, symbols_) {}

  RandomProgram Run() {
    Arrays values = {Input(RandomShape(Between(1, 4)))};
    while (values.size() <= kSteps) {
      const Array x = values[Chance(4) ? Below(values.size()) : values.size() - 1];
      const Array next = Step(x.rank() == 0 ? Broadcast(x) : x, /*may_nest=*/true);
      if (next.elements() > 0 && next.elements() <= kMostElements) values.push_back(next);
    }
    const mlir::OwningOpRef<mlir::ModuleOp> module = emitter_.Finish(values);
    std::vector<Tensor> results = reference::Run(emitter_.main(), arguments_).value();
    return {formats::PrintPortableStablehlo(*module), arguments_, std::move(results)};
  }

 private:
  // The standard's distributions differ between libraries.
  int64_t Below(size_t count) { return static_cast<int64_t>(random_() % count); }
  int64_t Between(int64_t low, int64_t high) { return low + Below(high - low + 1); }
  bool Chance(int one_in) { return Below(one_in) == 0; }

  Ints Permutation(int64_t count) {
    Ints order = hlo::AxisRange(0, count);
    for (int64_t i = 1; i < count; ++i) std::swap(order[i], order[Below(i + 1)]);
    return order;
  }

  Ints Numbers(int64_t count, int64_t low, int64_t high) {
    Ints numbers(count);
    std::ranges::generate(numbers, [&] { return Between(low, high); });
    return numbers;
  }

  Ints RandomShape(int64_t rank) { return Numbers(rank, 1, rank > 3 ? 5 : kLongestAxis); }

  // Deals the prime factors of `count` over `places` numbers.
  Ints Factors(int64_t count, int64_t places) {
    Ints factors(places, 1);
    for (int64_t prime = 2; count > 1; ++prime) {
      for (; count % prime == 0; count /= prime) factors[Below(places)] *= prime;
    }
    return factors;
  }

  Array Shard(Array x) {
    if (x.rank() == 0) return x;
    Ints tiles = Factors(partitions_, x.rank() + (Chance(3) ? 1 : 0));
    tiles.resize(x.rank());
    const Ints devices = Chance(2) ? Permutation(partitions_) : hlo::AxisRange(0, partitions_);
    Sharding sharding = Sharding::Tiled(tiles, devices, partitions_ / ElementCount(tiles));
    if (has_devices_ && Chance(10)) sharding = Sharding::Maximal(Below(partitions_));
    has_devices_ = true;
    return hlo::ShardingCall(hlo::kShardingTarget, x, ToString(sharding), x.shape());
  }

  // An argument or a constant.
  Array Input(const Ints& shape, DType dtype, int64_t low, int64_t high) {
    const Tensor value =
        Tensor::FromIntegers(dtype, shape, Numbers(ElementCount(shape), low, high));
    const bool is_constant = Chance(3);
    if (!is_constant) arguments_.push_back(value);
    const Array x = is_constant ? emitter_.Constant(value) : emitter_.AddArgument({dtype, shape});
    return has_devices_ && Chance(3) ? x : Shard(x);
  }

  // The sum makes padding differ from zero.
  Array Input(const Ints& shape) { return Input(shape, dtype_, -4, 4) + 1; }

  Array Step(Array x, bool may_nest) {
    static constexpr std::array kOps = {
        &Generator::Elementwise, &Generator::Transpose,   &Generator::Reshape, &Generator::Slice,
        &Generator::Pad,         &Generator::Broadcast,   &Generator::Reduce,  &Generator::ArgMax,
        &Generator::Dot,         &Generator::Convolve,    &Generator::Pool,    &Generator::Take,
        &Generator::GatherBoxes, &Generator::AlongOneAxis};
    const Array y = may_nest && Chance(8) ? Nest(x) : (this->*kOps[Below(kOps.size())])(x);
    const Array small = (Chance(2) ? Shard(y) : y) % kModulus + 1;
    return Chance(4) ? Shard(small) : small;
  }

  Array Nest(Array x) {
    const auto again = [&](Array y) {
      return Arrays{(y + ReduceSum(Step(y, /*may_nest=*/false), y)) % kModulus};
    };
    if (Chance(2)) {
      return hlo::For(2, {x}, [&](Array, const Arrays& state) { return again(state[0]); })[0];
    }
    const Array total = hlo::ReduceSum(x, hlo::AxisRange(0, x.rank()));
    return hlo::If(total % 2 == 0, [&] { return again(x); }, [&] { return Arrays{Shard(-x)}; })[0];
  }

  // The sum of all of `x`, in the shape of `like`.
  static Array ReduceSum(Array x, Array like) {
    return FullLike(like, hlo::ReduceSum(x, hlo::AxisRange(0, x.rank())));
  }

  Array Elementwise(Array x) {
    const Array other = Input(x.shape().values());
    const Array index = emitter_.Iota(dtype_, x.shape(), Below(x.rank()));
    return Select(x > other, x * other, index);
  }

  Array Transpose(Array x) { return hlo::Transpose(x, Permutation(x.rank())); }
  Array Reshape(Array x) { return hlo::Reshape(x, Factors(x.elements().value(), Between(1, 4))); }

  Array Slice(Array x) {
    Ints starts;
    Ints limits;
    for (const int64_t size : x.shape().values()) {
      starts.push_back(Below(size / 2 + 1) % size);
      limits.push_back(Between(starts.back() + 1, size));
    }
    return hlo::Slice(x, starts, limits, Numbers(x.rank(), 1, 3));
  }

  Array Pad(Array x) {
    const Ints low = Numbers(x.rank(), -1, 3);
    const Ints high = Numbers(x.rank(), 0, 2);
    return hlo::Pad(x, 5, low, high, Numbers(x.rank(), 0, Chance(3) ? 1 : 0));
  }

  Array Broadcast(Array x) {
    const int64_t axis = Below(x.rank() + 1);
    return BroadcastInDim(x, x.shape().Inserted(axis, Between(1, 5)),
                          hlo::OtherAxes({axis}, x.rank() + 1));
  }

  Array Reduce(Array x) {
    Ints axes = Permutation(x.rank());
    axes.resize(Between(1, x.rank()));
    std::ranges::sort(axes);
    return Chance(2) ? hlo::Reduce(x, Below(2), axes, hlo::Add) : ReduceMax(x - kModulus, axes);
  }

  Array ArgMax(Array x) {
    const int64_t axis = Below(x.rank());
    const auto better = [](const Arrays& a, const Arrays& b) {
      const Array keeps = (a[0] > b[0]) | ((a[0] == b[0]) & (a[1] < b[1]));
      return Arrays{Select(keeps, a[0], b[0]), Select(keeps, a[1], b[1])};
    };
    return hlo::Reduce({x, emitter_.Iota(dtype_, x.shape(), axis)},
                       {emitter_.Lowest(dtype_), ScalarLike(x, 0)}, {axis}, better)[1];
  }

  Array Dot(Array x) {
    Ints shared = Permutation(x.rank());
    shared.resize(Between(1, x.rank()));
    const auto count = std::ssize(shared);
    const int64_t batch = Below(count);
    const Array other = Input(x.shape().Pick(shared).Inserted(count, Between(1, 6)).values());
    return DotGeneral(x, other,
                      {Ints(shared.begin(), shared.begin() + batch), hlo::AxisRange(0, batch),
                       Ints(shared.begin() + batch, shared.end()), hlo::AxisRange(batch, count)});
  }

  Array Convolve(Array x) {
    while (x.rank() < 3) x = Broadcast(x);
    const int64_t spatial = x.rank() - 2;
    const int64_t features = x.dim(-1).value();
    const int64_t groups = Factors(features, 2).front();
    Ints filter = Numbers(spatial, 1, spatial > 2 ? 2 : 3);
    filter.push_back(features / groups);
    filter.push_back(groups * Between(1, 3));
    return Convolution(x, Input(filter),
                       {.axes = hlo::ConvolutionAxes::ChannelsLast(spatial),
                        .strides = Numbers(spatial, 1, 2),
                        .padding_low = Numbers(spatial, 0, 2),
                        .padding_high = Numbers(spatial, 0, 3),
                        .lhs_dilations = Numbers(spatial, 1, Chance(5) ? 2 : 1),
                        .rhs_dilations = Numbers(spatial, 1, 2),
                        .feature_groups = groups});
  }

  Array Pool(Array x) {
    const hlo::Window window = {.sizes = Numbers(x.rank(), 1, x.rank() > 3 ? 2 : 3),
                                .strides = Numbers(x.rank(), 1, 2),
                                .padding_low = Numbers(x.rank(), 0, 1),
                                .padding_high = Numbers(x.rank(), 0, 1)};
    return ReduceWindow(x, 0, window, hlo::Add);
  }

  // Some of the indices are out of range.
  Array Take(Array x) {
    const int64_t axis = Below(x.rank());
    const int64_t batch = Below(axis + 1);
    const Ints shape = x.shape().First(batch).Inserted(batch, Between(1, 5)).values();
    return hlo::Take(x, Input(shape, DType::kInt32, -1, x.dim(axis).value()), axis, batch);
  }

  Array GatherBoxes(Array x) {
    Ints sizes = x.shape().values();
    for (int64_t& size : sizes) size = Chance(2) ? 1 : Between(1, size);
    const Array starts = Input({x.rank(), Between(1, 5)}, DType::kInt64, -1, kLongestAxis);
    return Gather(x, starts,
                  {.offset_dims = hlo::AxisRange(0, x.rank()),
                   .start_index_map = Permutation(x.rank()),
                   .index_vector_dim = 0},
                  sizes);
  }

  // Ops that need all of one axis.
  Array AlongOneAxis(Array x) {
    const int64_t axis = Below(x.rank());
    const Array start = Input({}, DType::kInt32, 0, 3);
    const Array part = DynamicSliceInDim(Reverse(x, {axis}), axis, start, CeilDiv(x.dim(axis), 2));
    const Array both = hlo::Concatenate({part, DynamicUpdateInDim(x, part, axis, start)}, axis);
    return hlo::Sort({both}, axis, [](const Arrays& a, const Arrays& b) { return a[0] < b[0]; })[0];
  }

  std::mt19937 random_;
  DType dtype_;
  int64_t partitions_;
  // Whether a sharding has named all the partitions yet.
  bool has_devices_ = false;
  mlir::MLIRContext context_{mlir::MLIRContext::Threading::DISABLED};
  hlo::ExampleSymbols symbols_;
  hlo::Emitter emitter_;
  std::vector<Tensor> arguments_;
};

}  // namespace

RandomProgram MakeRandomProgram(uint32_t seed) { return Generator(seed).Run(); }

}  // namespace weir::devices
