#include "tools/cli/inspection.h"

#include <algorithm>
#include <memory>

#include "compiler/driver/context.h"
#include "compiler/ops/builtin_ops.h"

namespace weir::cli {
namespace {

// The file often says less about an output than shape inference finds.
void Refine(const std::vector<TensorDescription>& inferred,
            std::vector<SignatureTensor>& declared) {
  for (SignatureTensor& tensor : declared) {
    const auto found = std::ranges::find(inferred, tensor.name, &TensorDescription::name);
    if (found == inferred.end()) continue;
    if (!tensor.dtype) tensor.dtype = found->dtype;
    if (!tensor.shape) tensor.shape = found->shape;
  }
}

}  // namespace

Inspection Inspect(const std::string& path, const Selection& selection,
                   const SessionOptions& options) {
  const std::unique_ptr<mlir::MLIRContext> context = driver::CreateContext();
  Inspection inspection;
  inspection.summary =
      Model::Open(path, selection.tags, *context, ops::BuiltinOps()).value()->Summarize().value();

  if (!selection.signature.empty() || !selection.fetches.empty() ||
      !selection.target_nodes.empty()) {
    inspection.plans = {
        {selection.signature, Session::Describe(path, selection, options).value(), selection}};
    return inspection;
  }
  for (Signature& signature : inspection.summary.signatures) {
    Selection whole{.signature = signature.name, .tags = selection.tags};
    if (signature.name.empty()) {
      for (const SignatureTensor& output : signature.outputs) whole.fetches.push_back(output.name);
      if (whole.fetches.empty()) continue;
    }
    const Plan& plan = inspection.plans.emplace_back(
        signature.name, Session::Describe(path, whole, options), whole);
    if (plan.description.ok()) Refine(plan.description->outputs, signature.outputs);
  }
  return inspection;
}

}  // namespace weir::cli
