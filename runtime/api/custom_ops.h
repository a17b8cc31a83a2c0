// Lets a program define ops of its own. docs/custom-ops.md has examples.
//
//   SessionOptions options;
//   options.ops = BuiltinOpsWith([](ops::OpTable& table) {
//     table.Add("Cube").In("x: float").Out("y: float").Lower([](ops::Lowering& op) {
//       return op.Input(0) * op.Input(0) * op.Input(0);
//     });
//   }).value();

#ifndef WEIR_RUNTIME_API_CUSTOM_OPS_H_
#define WEIR_RUNTIME_API_CUSTOM_OPS_H_

#include <functional>
#include <memory>

// IWYU pragma: begin_exports
#include "compiler/builder/hlo.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"
#include "runtime/core/status.h"
#include "runtime/kernels/kernel.h"
// IWYU pragma: end_exports

namespace weir {

// A table of the built-in ops and those that `define` adds, for SessionOptions::ops. Any number of
// sessions may share it. Fails if a name is taken, if a signature is malformed, or if a new op has
// neither a lowering nor a kernel.
Result<std::shared_ptr<const ops::OpTable>> BuiltinOpsWith(
    const std::function<void(ops::OpTable&)>& define);

}  // namespace weir

#endif  // WEIR_RUNTIME_API_CUSTOM_OPS_H_
