// Reductions over axes and over windows.

#include <algorithm>
#include <utility>

#include "compiler/reference/kernels.h"
#include "compiler/reference/number.h"
#include "compiler/reference/scalar_body.h"
#include "compiler/reference/strided.h"
#include "runtime/core/status.h"

namespace weir::reference {
namespace {

using stablehlo::OpKind;

// How many elements are combined between two looks at the run's deadline.
constexpr int64_t kPollInterval = int64_t{1} << 20;

// The inputs and then the initial values, in the types that the body works in.
Tensors Promoted(Call& call) {
  Tensors operands;
  for (const Tensor& operand : call.operands) {
    operands.push_back(Convert(operand, call.dtype(operands.size() % call->getNumResults())));
  }
  return operands;
}

Number Sum(const Tensor& input, Number initial, int64_t origin, Cursor& window) {
  Complex total = -Complex();
  Number run = initial;
  for (int64_t i = 0; i < window.count(); ++i, window.Next()) {
    const Number term = Load(input, origin + window.offset());
    if (i > 0 && i % kTermsPerRun == 0) {
      total += std::exchange(run, term).complex();
    } else {
      run = Round(Number::OfComplex(run.complex() + term.complex()), input.dtype());
    }
  }
  return Number::OfComplex(total + run.complex());
}

// Leaves the results in the body's first arguments.
void Fold(ScalarBody& body, const Tensors& operands, int64_t origin, Cursor& window) {
  const size_t count = operands.size() / 2;
  for (size_t i = 0; i < count; ++i) {
    body.argument(i) = Load(operands[count + i], 0);
  }
  for (int64_t element = 0; element < window.count(); ++element, window.Next()) {
    for (size_t i = 0; i < count; ++i) {
      body.argument(count + i) = Load(operands[i], origin + window.offset());
    }
    body.Run();
    for (size_t i = 0; i < count; ++i) {
      body.argument(i) = body.result(i);
    }
  }
}

// Combines, for each element of `origins`, the elements of `window` counted from there.
Tensors ReduceBoxes(Call& call, const Tensors& operands, Cursor origins, Cursor window) {
  Tensors results;
  for (unsigned i = 0; i < call->getNumResults(); ++i) {
    results.push_back(Tensor::Uninitialized(call.dtype(i), call.shape(i)));
  }
  mlir::Region& region = call->getRegion(0);
  const bool is_sum =
      stablehlo::SoleOpOf(region) == OpKind::kAdd && IsFloat(ComponentType(call.dtype()));
  const int64_t poll_every = kPollInterval / (window.count() + 1) + 1;
  ScalarBody body(region, call.scope);
  for (int64_t element = 0; element < origins.count(); ++element, origins.Next()) {
    if (element % poll_every == 0) {
      call.scope.context().ThrowIfStopped();
    }
    if (is_sum) {
      body.argument(0) = Sum(operands[0], Load(operands[1], 0), origins.offset(), window);
    } else {
      Fold(body, operands, origins.offset(), window);
    }
    for (size_t i = 0; i < results.size(); ++i) {
      Store(body.argument(i), results[i], element);
    }
  }
  return results;
}

// What the window at `position` covers of the operand, without the padding.
Box Covered(Box operand, const stablehlo::Window& window, const Dims& position) {
  for (int64_t axis = 0; axis < std::ssize(window); ++axis) {
    const auto inside = [&](__int128_t index) {
      return static_cast<int64_t>(std::clamp<__int128_t>(index, 0, operand.shape[axis]));
    };
    const __int128_t start =
        __int128_t{position[axis]} * window[axis].stride - window[axis].padding_low;
    operand.Narrow(axis, inside(start), inside(start + window[axis].size) - inside(start));
  }
  return operand;
}

bool Prefers(ScalarBody& select, const Tensor& operand, int64_t selected, int64_t candidate) {
  select.argument(0) = Load(operand, selected);
  select.argument(1) = Load(operand, candidate);
  select.Run();
  return select.result().bits() != 0;
}

}  // namespace

Tensors kernels::Reduce(Call& call) {
  const Box input = Box::Of(call.operands[0].shape());
  Dims reduced = call.Integers("dimensions").vec();
  const Dims kept = OtherAxes(call.operands[0].rank(), reduced);
  reduced = OtherAxes(call.operands[0].rank(), kept);
  return ReduceBoxes(call, Promoted(call), Cursor(input.Along(kept)), Cursor(input.Along(reduced)));
}

Tensors kernels::ReduceWindow(Call& call) {
  const stablehlo::Window window = stablehlo::WindowOf(call);
  const int64_t rank = call.operands[0].rank();
  const size_t count = call->getNumResults();
  Tensors operands = Promoted(call);
  if (ElementCount(call.shape()) == 0) {
    return ReduceBoxes(call, operands, Cursor(Box::Of({0})), Cursor(Box::Of({0})));
  }
  for (size_t i = 0; i < count; ++i) {
    operands[i] = PadForWindow(operands[i], operands[count + i], window, OtherAxes(rank, {}));
  }
  Box origins = Box::Of(operands[0].shape());
  Box within = origins;
  for (int64_t axis = 0; axis < rank; ++axis) {
    origins.Narrow(axis, 0, call.shape()[axis], window[axis].stride);
    within.Narrow(axis, 0, window[axis].size, window[axis].window_dilation);
  }
  return ReduceBoxes(call, operands, Cursor(origins), Cursor(within));
}

Tensors kernels::SelectAndScatter(Call& call) {
  auto op = call.as<stablehlo::SelectAndScatterOp>();
  const stablehlo::Window window = op.window();
  const Tensor& operand = call.operands[0];
  const Box whole = Box::Of(operand.shape());
  const Tensor source = Convert(call.operands[1], call.dtype());
  Tensor result = Fill(operand.shape(), Convert(call.operands[2], call.dtype()));

  ScalarBody select(op.select(), call.scope);
  ScalarBody scatter(op.scatter(), call.scope);
  Cursor position(Box::Of(source.shape()));
  for (int64_t element = 0; element < source.size(); ++element, position.Next()) {
    call.scope.context().ThrowIfStopped();
    Cursor candidate(Covered(whole, window, position.index()));
    int64_t selected = -1;
    for (int64_t i = 0; i < candidate.count(); ++i, candidate.Next()) {
      if (selected < 0 || !Prefers(select, operand, selected, candidate.offset())) {
        selected = candidate.offset();
      }
    }
    if (selected >= 0) {
      scatter.argument(0) = Load(result, selected);
      scatter.argument(1) = Load(source, element);
      scatter.Run();
      Store(scatter.result(), result, selected);
    }
  }
  return {result};
}

}  // namespace weir::reference
