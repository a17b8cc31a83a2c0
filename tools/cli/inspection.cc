#include "tools/cli/inspection.h"

#include <algorithm>
#include <memory>

#include "compiler/driver/context.h"
#include "compiler/ops/builtin_ops.h"
#include "runtime/api/library_session.h"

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

std::vector<SignatureTensor> ListTensors(const weir_tensors& tensors) {
  std::vector<SignatureTensor> listed;
  for (const auto& [name, dtype, shape] : DescribeTensors(tensors)) {
    listed.push_back({.name = name, .tensor = name, .dtype = dtype, .shape = shape});
  }
  return listed;
}

Inspection InspectLibrary(const LibraryFile& library) {
  Inspection inspection = {{.format = "compiled library"}};
  for (const weir_signature& signature : library.signatures()) {
    inspection.summary.signatures.push_back(
        {signature.name, ListTensors(signature.inputs), ListTensors(signature.outputs)});
  }
  return inspection;
}

}  // namespace

Inspection Inspect(const std::string& path, const Selection& selection,
                   const SessionOptions& options) {
  if (IsLibraryFile(path)) return InspectLibrary(LibraryFile(path));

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
    Selection whole = selection;
    whole.signature = signature.name;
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
