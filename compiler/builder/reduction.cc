#include "compiler/builder/reduction.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "compiler/builder/builder.h"
#include "compiler/builder/elementwise.h"
#include "compiler/builder/emitter.h"
#include "compiler/builder/movement.h"
#include "compiler/builder/scalar_body.h"
#include "compiler/builder/sliding_window.h"
#include "runtime/core/status.h"

namespace weir::hlo {
namespace {

Arrays OfOneShape(const Arrays& inputs) {
  Require(!inputs.empty(), "at least one input is needed");
  Arrays arrays;
  for (const Array input : inputs) {
    if (input.shape() != inputs.front().shape()) {
      Fail("inputs must have one shape, but are ", inputs.front(), " and ", input);
    }
    arrays.push_back(Conform(input, inputs.front().shape()));
  }
  return arrays;
}

Arrays WithIdentities(const Arrays& inputs, const Arrays& identities) {
  Require(identities.size() == inputs.size(), "each input needs an identity");
  Arrays operands = OfOneShape(inputs);
  for (size_t i = 0; i < inputs.size(); ++i) {
    Require(identities[i].rank() == 0 && identities[i].dtype() == inputs[i].dtype(),
            "an identity must be a scalar of ", inputs[i].dtype());
    operands.push_back(identities[i]);
  }
  return operands;
}

std::vector<ArrayType> TypesWithShape(const Arrays& inputs, const Shape& shape) {
  std::vector<ArrayType> types;
  for (const Array input : inputs) {
    types.push_back({input.dtype(), shape});
  }
  return types;
}

SlidingWindow OverAllAxes(const Window& window, int64_t rank) {
  SlidingWindow sliding{.axes = AxisRange(0, rank),
                        .sizes = window.sizes,
                        .strides = window.strides,
                        .padding_low = window.padding_low,
                        .padding_high = window.padding_high,
                        .base_dilations = window.base_dilations,
                        .window_dilations = window.window_dilations};
  sliding.Complete();
  return sliding;
}

}  // namespace

Array Reduce(Array x, const Operand& identity, const Ints& axes, const Combiner& combine) {
  return Reduce(Arrays{x}, Arrays{AsArray(x.builder(), x.dtype(), identity)}, axes,
                OnTuples(combine))
      .front();
}

Arrays Reduce(const Arrays& inputs, const Arrays& identities, const Ints& axes,
              const TupleCombiner& combine) {
  const Arrays operands = WithIdentities(inputs, identities);
  const Array first = inputs.front();
  RequireAxes(axes, first.rank());
  if (axes.empty()) {
    return inputs;
  }
  Ints sorted = axes;
  std::ranges::sort(sorted);

  Emitter& emitter = Emitter::Of(first);
  Body body = CombinerBody(inputs, combine);
  return emitter.EmitMany(OpKind::kReduce, operands,
                          TypesWithShape(inputs, first.shape().Pick(OtherAxes(axes, first.rank()))),
                          emitter.IntsAttribute("dimensions", sorted), body);
}

Array ReduceSum(Array x, const Ints& axes) { return Reduce(x, 0, axes, Add); }
Array ReduceProduct(Array x, const Ints& axes) { return Reduce(x, 1, axes, Mul); }
Array ReduceMax(Array x, const Ints& axes) {
  return Reduce(x, x.builder().Lowest(x.dtype()), axes, Maximum);
}
Array ReduceMin(Array x, const Ints& axes) {
  return Reduce(x, x.builder().Highest(x.dtype()), axes, Minimum);
}
Array ReduceAll(Array x, const Ints& axes) {
  return Reduce(Convert(x, DType::kBool), 1, axes, And);
}
Array ReduceAny(Array x, const Ints& axes) { return Reduce(Convert(x, DType::kBool), 0, axes, Or); }

Array KeepDims(Array reduced, const Ints& axes) {
  const int64_t rank = reduced.rank() + std::ssize(axes);
  RequireAxes(axes, rank);
  Shape shape = Shape::Filled(rank, 1);
  int64_t next = 0;
  for (const int64_t axis : OtherAxes(axes, rank)) {
    shape[axis] = reduced.dim(next++);
  }
  return Reshape(reduced, shape);
}

Array ReduceWindow(Array x, const Operand& identity, const Window& window,
                   const Combiner& combine) {
  return ReduceWindow(Arrays{x}, Arrays{AsArray(x.builder(), x.dtype(), identity)}, window,
                      OnTuples(combine))
      .front();
}

Arrays ReduceWindow(const Arrays& inputs, const Arrays& identities, const Window& window,
                    const TupleCombiner& combine) {
  Arrays operands = WithIdentities(inputs, identities);
  SlidingWindow sliding = OverAllAxes(window, inputs.front().rank());
  const Shape shape = sliding.Positions(inputs.front().shape());
  for (size_t i = 0; i < inputs.size(); ++i) {
    operands[i] = sliding.ApplySymbolicPadding(operands[i], identities[i]);
  }
  sliding.ClearSymbolicPadding();

  Emitter& emitter = Emitter::Of(inputs.front());
  Body body = CombinerBody(inputs, combine);
  return emitter.EmitMany(OpKind::kReduceWindow, operands, TypesWithShape(inputs, shape),
                          {emitter.IntsAttribute("window_dimensions", window.sizes),
                           emitter.IntsAttribute("window_strides", sliding.strides),
                           emitter.IntsAttribute("base_dilations", sliding.base_dilations),
                           emitter.IntsAttribute("window_dilations", sliding.window_dilations),
                           sliding.PaddingAttribute(emitter)},
                          body);
}

Array SelectAndScatter(Array x, Array source, const Operand& identity, const Window& window,
                       const Combiner& select, const Combiner& combine) {
  Require(window.base_dilations.empty() && window.window_dilations.empty(),
          "select_and_scatter takes no dilations");
  const SlidingWindow sliding = OverAllAxes(window, x.rank());
  const Shape positions = sliding.Positions(x.shape());
  if (source.dtype() != x.dtype() || source.shape() != positions) {
    Fail("expected one value for each of ", positions, " windows, but got ", source);
  }

  Emitter& emitter = Emitter::Of(x);
  std::array<Body, 2> bodies = {
      ComparatorBody(
          {x}, [&](const Arrays& a, const Arrays& b) { return select(a.front(), b.front()); }),
      CombinerBody({x}, OnTuples(combine))};
  return emitter
      .EmitMany(OpKind::kSelectAndScatter,
                {x, Conform(source, positions), AsArray(emitter, x.dtype(), identity)}, {TypeOf(x)},
                {emitter.IntsAttribute("window_dimensions", window.sizes),
                 emitter.IntsAttribute("window_strides", sliding.strides),
                 sliding.PaddingAttribute(emitter)},
                bodies)
      .front();
}

Arrays Sort(const Arrays& inputs, int64_t axis, const Comparator& less) {
  const Arrays operands = OfOneShape(inputs);
  Emitter& emitter = Emitter::Of(inputs.front());
  Body body = ComparatorBody(inputs, less);
  return emitter.EmitMany(
      OpKind::kSort, operands, TypesOf(operands),
      {emitter.IntAttribute("dimension", CanonicalAxis(axis, inputs.front().rank())),
       emitter.BoolAttribute("is_stable", true)},
      body);
}

}  // namespace weir::hlo
