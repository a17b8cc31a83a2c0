// Lowers a function of tf ops to stablehlo, for an example call.

#ifndef WEIR_COMPILER_BRIDGE_LEGALIZE_H_
#define WEIR_COMPILER_BRIDGE_LEGALIZE_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/builder/guard.h"
#include "compiler/ops/op_table.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "runtime/core/dtype.h"
#include "runtime/core/extent.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"

namespace weir::bridge {

// One argument of the example call.
struct ExampleArgument {
  DType dtype = DType::kFloat32;
  std::vector<int64_t> shape;

  // Which dimensions to leave open, so that the program serves other sizes too. Empty means none.
  // A dimension of size 0 is never left open.
  std::vector<bool> open;

  // The contents, if the caller has them. They are read only where a shape depends on them.
  std::optional<Tensor> value;

  // If set, the argument is only a carrier of sizes: its first dimension is 0, and the tf function
  // gets the others as the contents of a tensor of this shape. So contents too can be left open.
  std::optional<std::vector<int64_t>> carried_shape;

  static ExampleArgument Of(const Tensor& tensor, std::vector<bool> open = {});
};

// A stablehlo program, and the calls for which it is right.
struct Legalized {
  // Holds the one function @main, with the arguments and results of the tf function. Its ops
  // keep the locations of their nodes.
  mlir::OwningOpRef<mlir::ModuleOp> module;
  mlir::func::FuncOp main;

  // The dimensions of each argument: numbers, or bare symbols. Open dimensions that the graph
  // needs to be equal share a symbol, and one that it needs to be of one size is that number.
  std::vector<std::vector<Extent>> argument_shapes;

  // The value of each symbol in the example call. @main carries them as `weir.hints`.
  std::vector<int64_t> hints;

  // What else must hold of the symbols. Every symbol is taken to be at least 1.
  std::vector<hlo::Guard> guards;

  // In ascending order, the arguments whose contents must equal those of the example.
  std::vector<int> specialized_arguments;
};

// The symbols' values for a call with these argument shapes, or nothing if the program is not
// right for them. The caller compares the contents of specialised arguments itself.
std::optional<std::vector<int64_t>> MatchShapes(
    const std::vector<std::vector<Extent>>& argument_shapes, const std::vector<hlo::Guard>& guards,
    const std::vector<std::vector<int64_t>>& shapes);

struct LegalizeResult {
  // An error reads "node 'x' (Op): reason".
  Status status;

  // With an error: the graph may be valid but has no stablehlo form for this call, so run it op
  // by op on the host. This covers loops and branches whose shapes vary, any fault inside a loop
  // body or a branch (which may never run), ops with no lowering, and lists that cannot be buffers.
  bool unlowerable = false;

  // With an error it has no module, and tells which calls fail in the same way.
  Legalized program;
};

// `function` has one block of tf ops with functional control flow, and is left as it is. The
// functions that it names are looked up in its module and inlined. No argument or result may be a
// string, a resource or a variant: a TensorList must live and die inside.
//
// Time is linear in the number of nodes. Many threads may legalise in one context at once, if it
// has multithreading enabled and the stablehlo dialects loaded, and nobody changes the tf module.
LegalizeResult Legalize(mlir::func::FuncOp function, const std::vector<ExampleArgument>& arguments,
                        const ops::OpTable& table);

}  // namespace weir::bridge

#endif  // WEIR_COMPILER_BRIDGE_LEGALIZE_H_
