#include "compiler/formats/lite_model.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "compiler/formats/suggestion.h"
#include "compiler/formats/tflite/read_tensor.h"
#include "compiler/formats/tflite/reader.h"
#include "compiler/lite/raise/raise.h"

namespace weir::formats {
namespace {

using tflite::Entry;
using tflite::Port;

std::vector<SignatureTensor> Describe(const tflite::schema::Subgraph& subgraph,
                                      const std::vector<Port>& ports) {
  std::vector<SignatureTensor> tensors;
  for (const Port& port : ports) {
    const tflite::schema::Tensor& tensor = *subgraph.tensors()->Get(port.tensor);
    tensors.push_back({port.name, tflite::Text(tensor.name()), tflite::ReadDType(tensor.type()),
                       tflite::ReadShape(tensor).dims});
  }
  return tensors;
}

Entry PickEntry(std::vector<Entry> entries, const std::string& wanted) {
  if (wanted.empty() && entries.size() == 1) return entries[0];
  Require(!entries[0].signature.empty(), "it has no signatures, so '", wanted, "' is not one");
  std::vector<std::string> names;
  for (Entry& entry : entries) {
    if (entry.signature == (wanted.empty() ? "serving_default" : wanted)) return std::move(entry);
    names.push_back(entry.signature);
  }
  Require(!wanted.empty(), "choose a signature: ", ListNames(names));
  FailWith(StatusCode::kNotFound, "no signature '", wanted, "'", ExpectedOneOf(wanted, names));
}

// One of `ports`, or else any tensor of the subgraph. A name may add or omit ":0".
int32_t FindTensor(const tflite::schema::Subgraph& subgraph, std::vector<Port> ports,
                   const std::string& name) {
  for (const auto [index, tensor] : llvm::enumerate(tflite::Items(subgraph.tensors()))) {
    ports.push_back({tflite::Text(tensor->name()), static_cast<int32_t>(index)});
  }
  llvm::StringRef bare = name;
  bare.consume_back(":0");
  for (const std::string& spelling : {name, name + ":0", bare.str()}) {
    const auto found = std::ranges::find(ports, spelling, &Port::name);
    if (found != ports.end()) return found->tensor;
  }

  std::vector<std::string> names;
  for (const Port& port : ports) names.push_back(port.name);
  FailWith(StatusCode::kNotFound, "no tensor '", name, "'", ExpectedOneOf(name, names));
}

void ApplyFeedsAndFetches(const Selection& selection, const tflite::schema::Subgraph& subgraph,
                          Entry& entry) {
  for (const std::string& name : selection.feeds) {
    const int32_t tensor = FindTensor(subgraph, entry.inputs, name);
    const auto known = std::ranges::find(entry.inputs, tensor, &Port::tensor);
    if (known == entry.inputs.end()) {
      entry.inputs.push_back({name, tensor});
      entry.prune = true;
    } else if (known->name != name + ":0") {
      known->name = name;
    }
  }
  if (selection.fetches.empty()) return;

  std::vector<Port> outputs;
  for (const std::string& name : selection.fetches) {
    outputs.push_back({name, FindTensor(subgraph, entry.outputs, name)});
  }
  entry.prune |= !std::ranges::equal(outputs, entry.outputs, {}, &Port::tensor, &Port::tensor);
  entry.outputs = std::move(outputs);
}

class LiteModel final : public Model {
 public:
  LiteModel(tflite::File file, std::string path, mlir::MLIRContext& context)
      : Model(std::move(path)), file_(std::move(file)), context_(context) {}

 private:
  ModelSummary SummarizeOrThrow() const override {
    ModelSummary summary{.format = "TensorFlow Lite"};
    for (const Entry& entry : file_.Entries()) {
      const tflite::schema::Subgraph& subgraph = file_.subgraph(entry.subgraph);
      summary.signatures.push_back(
          {entry.signature, Describe(subgraph, entry.inputs), Describe(subgraph, entry.outputs)});
    }
    for (const tflite::schema::Subgraph* subgraph : tflite::Items(file_.model().subgraphs())) {
      for (const tflite::schema::Operator* op : tflite::Items(subgraph->operators())) {
        ++summary.op_counts[tflite::OperatorName(file_, *op)];
      }
    }
    return summary;
  }

  mlir::OwningOpRef<mlir::ModuleOp> ImportOrThrow(const Selection& selection) const override {
    Require(selection.target_nodes.empty(), "its operators have no names, and cannot be targets");
    Entry entry = PickEntry(file_.Entries(), selection.signature);
    ApplyFeedsAndFetches(selection, file_.subgraph(entry.subgraph), entry);
    entry.signature = "main";

    mlir::OwningOpRef<mlir::ModuleOp> module = tflite::Read(file_, {&entry, 1}, context_);
    ThrowIfError(lite::RaiseToTensorFlow(*module));
    return module;
  }

  tflite::File file_;
  mlir::MLIRContext& context_;
};

}  // namespace

std::unique_ptr<Model> OpenLiteModel(const std::shared_ptr<const MappedFile>& file,
                                     const std::string& path, mlir::MLIRContext& context) {
  return std::make_unique<LiteModel>(tflite::File(file->contents(), file), path, context);
}

}  // namespace weir::formats
