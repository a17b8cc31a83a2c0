#include "compiler/codegen/passes/fold_scales.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace weir::codegen {
namespace {

using Kind = Statement::Kind;

// Folding takes memory for each channel, and a few bytes of a graph can ask for any number.
constexpr int64_t kMostChannels = 1 << 20;

// The one statement that uses `value`, once.
ValueId SoleUser(const Body& body, ValueId value) {
  ValueId user = kNoValue;
  for (ValueId i = 0; i < std::ssize(body.statements); ++i) {
    const int64_t uses = std::ranges::count(body.statements[i].operands, value);
    if (uses > 1 || (uses == 1 && user != kNoValue)) return kNoValue;
    if (uses == 1) user = i;
  }
  return user;
}

// One value per channel, if `statement` is a constant that varies along nothing else.
std::optional<std::vector<double>> ChannelValues(const Graph& graph, const Statement& statement,
                                                 int axis, int64_t channels) {
  if (statement.kind == Kind::kConstant) {
    return std::vector<double>(channels,
                               std::bit_cast<float>(static_cast<uint32_t>(statement.bits)));
  }
  const Access& access = statement.access;
  if (statement.kind != Kind::kLoad || !statement.is_direct() || !graph.IsConstant(access.buffer) ||
      !access.offset.is_constant() || !access.strides[axis].is_constant() ||
      std::ranges::count(access.strides, Extent(0)) + 1 != std::ssize(access.strides) ||
      access.strides[axis] == 0) {
    return std::nullopt;
  }
  const std::span<const float> source = graph.buffers[access.buffer].constant.values<float>();
  std::vector<double> values(channels);
  for (int64_t i = 0; i < channels; ++i) {
    values[i] = source[access.offset.constant() + i * access.strides[axis].constant()];
  }
  return values;
}

// sum * scales + shifts, which is the value of statement `last`.
struct AffineChain {
  // Returns false, changing nothing, unless the result stays finite and keeps the sum.
  bool Apply(ScalarOp op, const std::vector<double>& operand) {
    AffineChain next = *this;
    for (size_t i = 0; i < operand.size(); ++i) {
      if (op == ScalarOp::kAdd || op == ScalarOp::kSubtract) {
        next.shifts[i] += op == ScalarOp::kAdd ? operand[i] : -operand[i];
      } else {
        const double factor = op == ScalarOp::kMultiply ? operand[i] : 1 / operand[i];
        next.scales[i] *= factor;
        next.shifts[i] *= factor;
      }
      if (!std::isnormal(static_cast<float>(next.scales[i])) ||
          !std::isfinite(static_cast<float>(next.shifts[i]))) {
        return false;
      }
    }
    *this = std::move(next);
    return true;
  }

  std::vector<double> scales;
  std::vector<double> shifts;
  ValueId last;
  int length = 0;
};

AffineChain FollowChain(const Graph& graph, const Body& body, ValueId sum, int axis,
                        int64_t channels) {
  AffineChain chain{std::vector<double>(channels, 1), std::vector<double>(channels, 0), sum};
  for (ValueId user = SoleUser(body, sum); user != kNoValue; user = SoleUser(body, user)) {
    const Statement& statement = body.statements[user];
    const bool comes_first = statement.operands[0] == chain.last;
    const bool commutes = statement.op == ScalarOp::kAdd || statement.op == ScalarOp::kMultiply;
    const bool inverts = statement.op == ScalarOp::kSubtract || statement.op == ScalarOp::kDivide;
    if (statement.kind != Kind::kScalar || !(commutes || (inverts && comes_first))) break;

    const auto operand = ChannelValues(
        graph, body.statements[statement.operands[comes_first ? 1 : 0]], axis, channels);
    if (!operand || !chain.Apply(statement.op, *operand)) break;
    chain.last = user;
    ++chain.length;
  }
  return chain;
}

void FoldScales(Graph& graph, Kernel& kernel) {
  const bool contracts =
      kernel.kind == Kernel::Kind::kContract || kernel.kind == Kernel::Kind::kWinograd;
  const Permutation candidates = AxesWithRole(kernel, contracts ? Role::kColumn : Role::kParallel);
  const Body old = kernel.epilogue;
  if (kernel.combiner.results.size() != 1 || candidates.empty() ||
      old.statements[0].kind != Kind::kParameter || old.dtype(0) != DType::kFloat32) {
    return;
  }
  const auto axis = static_cast<int>(candidates.back());
  if (!kernel.axes[axis].size.is_constant()) return;
  const int64_t channels = kernel.axes[axis].size.constant();
  if (channels > kMostChannels) return;
  const AffineChain chain = FollowChain(graph, old, 0, axis, channels);
  const bool into_weights = contracts && HasStaticWeights(graph, kernel);
  const bool scaled = std::ranges::count(chain.scales, 1.0) != channels;
  if (chain.length <= (into_weights ? int{!scaled} : 2)) return;

  Body body;
  auto apply = [&](ScalarOp op, ValueId value, const std::vector<double>& values) {
    Access access =
        graph.AddConstant(Tensor::FromDoubles(DType::kFloat32, {channels}, values)).access;
    access.strides.assign(kernel.rank(), 0);
    access.strides[axis] = 1;
    return body.Scalar(op, {value, body.Load(access)});
  };
  const ValueId sum = body.Parameter(DType::kFloat32, 0);
  ValueId value = sum;
  if (scaled && into_weights)
    kernel.column_scales = Tensor::FromDoubles(DType::kFloat32, {channels}, chain.scales);
  if (scaled && !into_weights) value = apply(ScalarOp::kMultiply, value, chain.scales);
  value = apply(ScalarOp::kAdd, value, chain.shifts);

  Body rest = old;
  rest.statements[chain.last] = {.kind = Kind::kParameter, .dtype = DType::kFloat32, .bits = 1};
  body.Inline(rest, std::array{sum, value});
  body.Simplify();
  kernel.epilogue = std::move(body);
}

}  // namespace

void FoldScales(Graph& graph) {
  ForEachKernel(graph, [&](Kernel& kernel) { FoldScales(graph, kernel); });
}

}  // namespace weir::codegen
