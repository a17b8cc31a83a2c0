#include "tools/fuzz/model_targets.h"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "compiler/driver/context.h"
#include "compiler/formats/model.h"
#include "compiler/formats/numpy/array_files.h"
#include "compiler/formats/proto/parse.h"
#include "compiler/formats/proto/tensors.h"
#include "compiler/ops/builtin_ops.h"
#include "llvm/ADT/StringExtras.h"
#include "runtime/api/session.h"
#include "tools/fuzz/message_mutator.h"

namespace weir::fuzz {
namespace {

namespace fs = std::filesystem;

// A mutated loop may be endless.
constexpr std::chrono::seconds kLongestRun{2};
constexpr int64_t kOpenSize = 2;

// Ones, since they make valid sizes and divisors.
Tensor MakeUp(const TensorDescription& input) {
  Dims shape = input.shape.value_or(Dims{kOpenSize});
  std::ranges::replace(shape, PartialShape::kUnknown, kOpenSize);
  if (!IsPlainData(input.dtype)) return {input.dtype, shape};
  const Tensor one = Tensor::FromIntegers(input.dtype, {}, Dims{1});
  Tensor tensor = Tensor::Uninitialized(input.dtype, shape);
  for (int64_t i = 0; i < tensor.size(); ++i) tensor.CopyElements(i, one, 0, 1);
  return tensor;
}

// The first signature, or else all the likely outputs.
Selection SelectAll(const std::string& path) {
  const std::unique_ptr<mlir::MLIRContext> context = driver::CreateContext();
  const ModelSummary summary =
      Model::Open(path, {}, *context, ops::BuiltinOps()).value()->Summarize().value();
  if (summary.signatures.empty()) return {};

  const Signature& first = summary.signatures.front();
  Selection selection = {.signature = first.name};
  if (first.name.empty()) {
    for (const SignatureTensor& output : first.outputs) selection.fetches.push_back(output.name);
  }
  return selection;
}

void Run(const std::string& path, const SessionOptions& options) {
  const std::unique_ptr<Session> session = Session::Open(path, SelectAll(path), options).value();
  std::vector<Tensor> inputs;
  for (const TensorDescription& input : session->inputs()) inputs.push_back(MakeUp(input));
  std::vector<Tensor> outputs(session->outputs().size());
  ThrowIfError(session->Run(inputs, outputs, {.deadline = Clock::now() + kLongestRun}));
}

void Interpret(std::string_view input, const Scratch& scratch) {
  Run(scratch.Write(input, {"model"}), {.threads = 1, .engine = Engine::kReference});
}

void Compile(std::string_view input, const Scratch& scratch) {
  Run(scratch.Write(input, {"model"}), {.threads = 1, .engine = Engine::kCompiled, .fold = false});
}

void InterpretSavedModel(std::string_view input, const Scratch& scratch) {
  Run(scratch.Write(input, {"saved_model.pb", "variables/variables.index",
                            "variables/variables.data-00000-of-00001"}),
      {.threads = 1, .engine = Engine::kReference});
}

proto::Graph GraphIn(const std::string& path) {
  Require(path.ends_with(".pb") || path.ends_with(".pbtxt"), "not a graph");
  return formats::ParseModel(ContentsOf(path)).message->meta_graphs(0).graph_def();
}

// With its sample inputs as constants, their values and shapes can be mutated too.
proto::Graph WithInputs(proto::Graph graph, const formats::NamedArrays& inputs) {
  for (const auto& [name, value] : inputs) {
    for (proto::Node& node : *graph.mutable_node()) {
      if (node.op() != "Placeholder" || node.name() != name.substr(0, name.find(':'))) continue;
      node.set_op("Const");
      node.clear_attr();
      proto::Attr& dtype = *node.add_attr();
      dtype.set_key("dtype");
      dtype.mutable_value()->set_type(formats::ToDataType(value.dtype()));
      proto::Attr& constant = *node.add_attr();
      constant.set_key("value");
      formats::FillTensor(value, *constant.mutable_value()->mutable_tensor());
    }
  }
  return graph;
}

Inputs BinarySeeds(const std::string& path) { return {GraphIn(path).SerializeAsString()}; }

Inputs TextSeeds(const std::string& path) {
  return {path.ends_with(".pbtxt") ? ContentsOf(path) : formats::PrintAsText(GraphIn(path))};
}

Inputs RunnableSeeds(const std::string& path) {
  const proto::Graph graph = GraphIn(path);
  const auto inputs = formats::ReadNpz(fs::path(path).replace_filename("inputs.npz"));
  return {WithInputs(graph, inputs.value()).SerializeAsString(), graph.SerializeAsString()};
}

Inputs SavedModelSeeds(const std::string& path) {
  Require(path.ends_with("/saved_model.pb"), "not a SavedModel");
  const std::string prefix = fs::path(path).replace_filename("variables/variables");
  // Without the fields that Weir skips, it is a fraction of the size.
  proto::SavedModel model = *formats::ParseModel(ContentsOf(path)).message;
  model.DiscardUnknownFields();
  return {StrCat(model.SerializeAsString(), kNextFile,
                 JoinFiles({prefix + ".index", prefix + ".data-00000-of-00001"}))};
}

Inputs MlirSeeds(const std::string& path) {
  if (!path.ends_with(".mlir")) return {};
  // The tests of passes hold several modules each.
  const std::string text = ContentsOf(path);
  Inputs modules;
  for (const llvm::StringRef part : llvm::split(text, "// -----")) modules.push_back(part.str());
  return modules;
}

Inputs TfliteSeeds(const std::string& path) {
  return path.ends_with(".tflite") ? Inputs{ContentsOf(path)} : Inputs();
}

template <typename Message>
std::string MutateFirstFile(std::string_view input, Random& random) {
  const auto [first, rest] = SplitFirstFile(input);
  Message message;
  Require(message.ParseFromString(first), "not a message");
  MutateMessage(message, random);
  return StrCat(message.SerializeAsString(), rest);
}

constexpr Target kTargets[] = {
    {"graphdef", BinarySeeds, Interpret},
    {"graphdef_text", TextSeeds, Interpret},
    {"saved_model", SavedModelSeeds, InterpretSavedModel, MutateFirstFile<proto::SavedModel>},
    {"mlir", MlirSeeds, Interpret},
    {"tflite", TfliteSeeds, Interpret},
    {"run", RunnableSeeds, Interpret, MutateFirstFile<proto::Graph>},
    {"compile", RunnableSeeds, Compile, MutateFirstFile<proto::Graph>},
};

}  // namespace

std::span<const Target> ModelTargets() { return kTargets; }

}  // namespace weir::fuzz
