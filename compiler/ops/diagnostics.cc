// Assertions and printing.

#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"
#include "runtime/core/status.h"
#include "runtime/kernels/text/printing.h"

namespace weir::ops {
namespace {

// A compiled assertion keeps a loop off the host, at the price of the data in its message.
Arrays LowerAssert(Lowering& op) {
  const Array condition = op.Input(0);
  Require(condition.elements() == 1, "'condition' must be a scalar, but is ", condition);
  hlo::Check(condition, "assertion failed");
  return {};
}

}  // namespace

void RegisterDiagnosticOps(OpTable& table) {
  table.Add("Assert")
      .In("condition: bool, data: T")
      .Attr("T: list(type) >= 1, summarize: int = 3")
      .Stateful()
      .Ignores("data")
      .Lower(LowerAssert)
      .Kernel(WEIR_KERNEL(MakeAssert));
  table.Add("Print")
      .In("input: T, data: U")
      .Out("output: T")
      .Attr("T: type, U: list(type), message: string = '', first_n: int = -1, summarize: int = 3")
      .Stateful()
      .Shape(SameAsInput)
      .Kernel(WEIR_KERNEL(MakePrint));
  table.Add("PrintV2")
      .In("input: string")
      .Attr("output_stream: string = 'stderr', end: string = '\n'")
      .Stateful()
      .Kernel(WEIR_KERNEL(MakePrintV2));
  table.Add("StringFormat")
      .In("inputs: T")
      .Out("output: string")
      .Attr(
          "T: list(type), template: string = '%s', placeholder: string = '%s', summarize: int = 3")
      .Shape(ScalarOutputs)
      .Kernel(WEIR_KERNEL(MakeStringFormat));
}

}  // namespace weir::ops
