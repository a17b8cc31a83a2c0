// Functions, and the messages that define graphs and ops.

#include <algorithm>
#include <cstring>
#include <utility>

#include "compiler/formats/graphdef/attributes.h"
#include "compiler/formats/proto/parse.h"
#include "compiler/formats/proto/tensors.h"
#include "compiler/graph/function.h"
#include "runtime/api/c/graphs.h"
#include "tensorflow/c/c_api_experimental.h"

namespace weir::c {
namespace {

// In an OpDef. Weir's message leaves it out, since running a model does not need it.
constexpr int kDescriptionField = 6;

void FillArgument(const ops::ArgDef& arg, proto::OpSignature::Arg& message) {
  message.set_name(arg.name);
  if (arg.dtype) message.set_type(formats::ToDataType(*arg.dtype));
  message.set_type_attr(arg.type_attr);
  message.set_type_list_attr(arg.type_list_attr);
  message.set_number_attr(arg.count_attr);
  message.set_is_ref(arg.is_ref);
}

proto::OpSignature MessageOf(const ops::OpDef& definition) {
  const ops::Signature& signature = definition.signature();
  proto::OpSignature message;
  message.set_name(definition.name());
  message.set_is_stateful(definition.is_stateful());
  for (const ops::ArgDef& arg : signature.inputs) FillArgument(arg, *message.add_input_arg());
  for (const ops::ArgDef& arg : signature.outputs) FillArgument(arg, *message.add_output_arg());
  for (const ops::AttrDef& attr : signature.attrs) {
    proto::OpSignature::AttrDeclaration& declaration = *message.add_attr();
    declaration.set_name(attr.name);
    declaration.set_type(graph::KindOf(attr));
    if (attr.default_value)
      *declaration.mutable_default_value() = formats::ExportAttribute(*attr.default_value);
  }
  return message;
}

char* CopyText(const std::string& text, size_t* length) {
  *length = text.size();
  return strdup(text.c_str());
}

}  // namespace

graph::FunctionRef ParseFunction(std::string_view bytes) {
  auto function = std::make_shared<proto::Function>();
  Require(function->ParseFromString(bytes), "Invalid FunctionDef");
  return function;
}

}  // namespace weir::c

using namespace weir;     // NOLINT(google-build-using-namespace)
using namespace weir::c;  // NOLINT(google-build-using-namespace)

void TF_GraphToGraphDef(TF_Graph* graph, TF_Buffer* buffer, TF_Status* status) {
  WithGraph(graph, status, [&](graph::Graph& graph) {
    std::string bytes;
    Require(graph.Snapshot()->SerializeToString(&bytes), "a GraphDef cannot hold more than 2 GB");
    FillBuffer(bytes, buffer);
  });
}

void TF_GraphVersions(TF_Graph* graph, TF_Buffer* buffer, TF_Status* status) {
  WithGraph(graph, status, [&](graph::Graph& graph) {
    FillBuffer(graph.Snapshot()->versions().SerializeAsString(), buffer);
  });
}

void TF_GraphGetOpDef(TF_Graph* graph, const char* op_type, TF_Buffer* buffer, TF_Status* status) {
  WithGraph(graph, status, [&](graph::Graph& graph) {
    const ops::OpDef* definition = graph.library().Get(op_type).definition;
    const proto::OpSignature message =
        definition ? MessageOf(*definition) : graph.library().FindFunction(op_type)->signature();
    FillBuffer(message.SerializeAsString(), buffer);
  });
}

TF_Buffer* TF_GetAllOpList() {
  proto::MetaGraph::Info::OpList list;
  for (const ops::OpDef* definition : graph::AllOps()) *list.add_op() = MessageOf(*definition);
  return NewBuffer(list.SerializeAsString());
}

const char* TF_GraphDebugString(TF_Graph* graph, size_t* length) {
  return WithGraph(graph, nullptr, [&](graph::Graph& graph) {
    return CopyText(formats::PrintAsText(*graph.Snapshot()), length);
  });
}

char* TF_FunctionDebugString(TF_Function* function, size_t* length) {
  std::string text;
  std::ignore = google::protobuf::TextFormat::PrintToString(*function->message, &text);
  return CopyText(text, length);
}

TF_Function* TF_GraphToFunction(const TF_Graph* graph, const char* name, unsigned char append_hash,
                                int num_operations, const TF_Operation* const* operations,
                                int num_inputs, const TF_Output* inputs, int num_outputs,
                                const TF_Output* outputs, const char* const* output_names,
                                const TF_FunctionOptions* options, const char* description,
                                TF_Status* status) {
  return TF_GraphToFunctionWithControlOutputs(
      graph, name, append_hash, num_operations, operations, num_inputs, inputs, num_outputs,
      outputs, output_names, 0, nullptr, nullptr, options, description, status);
}

TF_Function* TF_GraphToFunctionWithControlOutputs(
    const TF_Graph* graph, const char* name, unsigned char append_hash, int num_operations,
    const TF_Operation* const* operations, int num_inputs, const TF_Output* inputs, int num_outputs,
    const TF_Output* outputs, const char* const* output_names, int num_control_outputs,
    const TF_Operation* const* control_outputs, const char* const* control_output_names,
    const TF_FunctionOptions* /*options*/, const char* description, TF_Status* status) {
  return WithGraph(graph, status, [&](graph::Graph& graph) {
    graph::FunctionParts parts = {
        .name = TextOf(name),
        .append_hash = append_hash != 0,
        .inputs = ToOutputs(inputs, num_inputs),
        .outputs = ToOutputs(outputs, num_outputs),
        .control_outputs = ToNodes(control_outputs, num_control_outputs),
        .output_names = ListOf<std::string>(output_names, num_outputs, TextOf),
        .control_output_names =
            ListOf<std::string>(control_output_names, num_control_outputs, TextOf)};
    if (num_operations >= 0) parts.body = ToNodes(operations, num_operations);

    const std::shared_ptr<proto::Function> function = MakeFunction(graph, parts);
    if (!TextOf(description).empty()) {
      function->mutable_signature()->mutable_unknown_fields()->AddLengthDelimited(
          kDescriptionField, std::string_view(description));
    }
    return new TF_Function{function};
  });
}

TF_Function* TF_FunctionImportFunctionDef(const void* proto, size_t length, TF_Status* status) {
  return Guard(status, [&] { return new TF_Function{ParseFunction(BytesOf(proto, length))}; });
}

void TF_DeleteFunction(TF_Function* function) { delete function; }

const char* TF_FunctionName(TF_Function* function) {
  return graph::NameOf(*function->message).c_str();
}

void TF_FunctionToFunctionDef(TF_Function* function, TF_Buffer* buffer, TF_Status* status) {
  Guard(status, [&] { FillBuffer(function->message->SerializeAsString(), buffer); });
}

void TF_FunctionSetAttrValueProto(TF_Function* function, const char* name, const void* proto,
                                  size_t length, TF_Status* status) {
  Guard(status, [&] {
    const auto changed = std::make_shared<proto::Function>(*function->message);
    const auto present = std::ranges::find(*changed->mutable_attr(), name, &proto::Attr::key);
    proto::Attr& attr = present != changed->mutable_attr()->end() ? *present : *changed->add_attr();
    attr.set_key(name);
    Require(attr.mutable_value()->ParseFromString(BytesOf(proto, length)),
            "Unparseable AttrValue proto");
    function->earlier_messages.push_back(std::exchange(function->message, changed));
  });
}

void TF_FunctionGetAttrValueProto(TF_Function* function, const char* name, TF_Buffer* buffer,
                                  TF_Status* status) {
  Guard(status, [&] {
    const auto& attributes = function->message->attr();
    const auto attr = std::ranges::find(attributes, name, &proto::Attr::key);
    Require(attr != attributes.end(), "Function '", TF_FunctionName(function),
            "' has no attr named '", name, "'.");
    FillBuffer(attr->value().SerializeAsString(), buffer);
  });
}

void TF_GraphCopyFunction(TF_Graph* graph, const TF_Function* function, const TF_Function* gradient,
                          TF_Status* status) {
  WithGraph(graph, status, [&](graph::Graph& graph) {
    Require(function != nullptr, "the function is null");
    if (gradient == nullptr) return graph.AddFunction(function->message);
    graph.Atomically([&] {
      graph.AddFunction(function->message);
      graph.AddFunction(gradient->message);
      graph.SetGradient(graph::NameOf(*function->message), graph::NameOf(*gradient->message));
    });
  });
}

void TF_GraphRemoveFunction(TF_Graph* graph, const char* name, TF_Status* status) {
  WithGraph(graph, status, [&](graph::Graph& graph) { graph.RemoveFunction(name); });
}

int TF_GraphNumFunctions(TF_Graph* graph) {
  return WithGraph(graph, nullptr, [&](graph::Graph& graph) {
    return static_cast<int>(graph.library().functions().size());
  });
}

int TF_GraphGetFunctions(TF_Graph* graph, TF_Function** functions, int capacity,
                         TF_Status* status) {
  return WithGraph(graph, status, [&](graph::Graph& graph) {
    int count = 0;
    for (const graph::FunctionRef& function : graph.library().functions()) {
      if (count < capacity) functions[count++] = new TF_Function{function};
    }
    return count;
  });
}
