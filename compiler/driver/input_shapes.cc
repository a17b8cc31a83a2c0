#include "compiler/driver/input_shapes.h"

#include <algorithm>

#include "compiler/dialect/tf/values.h"
#include "compiler/driver/describe.h"
#include "compiler/formats/suggestion.h"

namespace weir::driver {
namespace {

// What both shapes allow.
PartialShape Narrow(const TensorDescription& input, PartialShape given) {
  if (!input.shape || !given.dims) return {input.shape ? input.shape : given.dims};
  Dims dims = *given.dims;
  bool fits = dims.size() == input.shape->size();
  for (auto [size, declared] : llvm::zip(dims, *input.shape)) {
    fits &= size == declared || std::min(size, declared) == PartialShape::kUnknown;
    size = std::max(size, declared);
  }
  Require(fits, "input '", input.name, "' should have shape ", *input.shape, ", not ", given);
  return {dims};
}

}  // namespace

void NarrowInputs(mlir::func::FuncOp function,
                  std::span<const std::pair<std::string, PartialShape>> shapes) {
  const std::vector<TensorDescription> inputs = DescribeInputs(function);
  std::vector<std::string> names;
  for (const TensorDescription& input : inputs) names.push_back(input.name);

  for (const auto& [name, shape] : shapes) {
    const size_t index = std::ranges::find(names, name) - names.begin();
    if (index == names.size()) Fail("no input '", name, "'", ExpectedOneOf(name, names));
    mlir::Value argument = function.getArgument(index);
    argument.setType(tf::ToTensorType(Narrow(inputs[index], shape),
                                      mlir::getElementTypeOrSelf(argument.getType())));
  }
  function.setType(mlir::FunctionType::get(
      function.getContext(), function.front().getArgumentTypes(), function.getResultTypes()));
}

}  // namespace weir::driver
