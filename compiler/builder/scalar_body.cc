#include "compiler/builder/scalar_body.h"

#include <cstddef>
#include <vector>

#include "runtime/core/status.h"

namespace weir::hlo {
namespace {

// Copies into the body the constants that it takes from outside, so that it stands alone.
void Isolate(mlir::Region& region) {
  mlir::Block& block = region.front();
  mlir::OpBuilder builder(block.front().getContext());
  for (mlir::Operation& op : block) {
    builder.setInsertionPoint(&op);
    for (mlir::OpOperand& operand : op.getOpOperands()) {
      if (operand.get().getParentBlock() == &block) {
        continue;
      }
      mlir::Operation* source = operand.get().getDefiningOp();
      Require(source != nullptr && stablehlo::KindOf(source) == OpKind::kConstant,
              "a combiner or comparator may use only its arguments and constants");
      operand.set(builder.clone(*source)->getResult(0));
    }
  }
}

Body ScalarBody(Emitter& emitter, const std::vector<ArrayType>& arguments,
                const std::vector<ArrayType>& results,
                const std::function<Arrays(const Arrays&)>& build) {
  Body body = emitter.BuildBody(arguments, build);
  Require(body.results.size() == results.size(), "a combiner must return ", results.size(),
          " values");
  for (size_t i = 0; i < results.size(); ++i) {
    Require(body.results[i].dtype() == results[i].dtype && body.results[i].rank() == 0,
            "a combiner or comparator must return a scalar of ", results[i].dtype);
  }
  Isolate(*body.region);
  return body;
}

}  // namespace

Body CombinerBody(const Arrays& inputs, const TupleCombiner& combine) {
  std::vector<ArrayType> tuple;
  for (const Array input : inputs) {
    tuple.push_back({input.dtype(), {}});
  }
  std::vector<ArrayType> arguments = tuple;
  arguments.insert(arguments.end(), tuple.begin(), tuple.end());
  return ScalarBody(Emitter::Of(inputs.front()), arguments, tuple, [&](const Arrays& scalars) {
    const auto middle = scalars.begin() + std::ssize(inputs);
    return combine(Arrays(scalars.begin(), middle), Arrays(middle, scalars.end()));
  });
}

Body ComparatorBody(const Arrays& inputs, const Comparator& less) {
  std::vector<ArrayType> arguments;
  for (const Array input : inputs) {
    arguments.insert(arguments.end(), 2, {input.dtype(), {}});
  }
  return ScalarBody(Emitter::Of(inputs.front()), arguments, {{DType::kBool, {}}},
                    [&](const Arrays& scalars) {
                      Arrays a;
                      Arrays b;
                      for (size_t i = 0; i < scalars.size(); i += 2) {
                        a.push_back(scalars[i]);
                        b.push_back(scalars[i + 1]);
                      }
                      return Arrays{less(a, b)};
                    });
}

TupleCombiner OnTuples(const Combiner& combine) {
  return
      [combine](const Arrays& a, const Arrays& b) { return Arrays{combine(a.front(), b.front())}; };
}

}  // namespace weir::hlo
