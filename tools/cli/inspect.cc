// weir inspect

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "compiler/formats/files/output_file.h"
#include "tools/cli/call.h"
#include "tools/cli/command.h"
#include "tools/cli/graph_page.h"
#include "tools/cli/inspection.h"
#include "tools/cli/json.h"
#include "tools/cli/model_flags.h"
#include "tools/cli/progress_bar.h"
#include "tools/cli/terminal.h"

namespace weir::cli {
namespace {

using llvm::json::OStream;

constexpr Flag kFlags[] = {kJson, kHtml, kNoProfile};
constexpr size_t kLineWidth = 100;

std::string Counted(size_t count, std::string_view noun) {
  return StrCat(count, " ", noun, count == 1 ? "" : "s");
}

void PrintSignature(const Signature& signature) {
  Table table;
  const auto add = [&](const char* role, const SignatureTensor& tensor) {
    table.Add({role, tensor.name, FormatType(tensor.dtype, tensor.shape),
               signature.name.empty() || tensor.tensor == tensor.name ? "" : tensor.tensor});
  };
  for (const SignatureTensor& input : signature.inputs) add("input", input);
  for (const SignatureTensor& output : signature.outputs) add("output", output);
  Print("\n", signature.name.empty() ? "Likely inputs and outputs" : "Signature ",
        Printable(signature.name), "\n", table.Format());
}

void PrintOpCounts(const std::map<std::string, int64_t>& op_counts) {
  std::vector<std::pair<std::string, int64_t>> counts(op_counts.begin(), op_counts.end());
  std::ranges::stable_sort(counts, std::greater(), [](const auto& count) { return count.second; });
  Print("\nOps, in the whole file\n");
  std::string line = " ";
  for (const auto& [op, count] : counts) {
    const std::string entry = StrCat(" ", count, " ", Printable(op), ",");
    if (line.size() + entry.size() > kLineWidth) Print(std::exchange(line, " "), "\n");
    line += entry;
  }
  line.pop_back();
  Print(line, "\n");
}

// One row for all the nodes that have the same op and the same reason.
void AddNodes(const char* role, const std::vector<NodeDescription>& nodes, Table& table) {
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> groups;
  for (const NodeDescription& node : nodes) groups[{node.op, node.reason}].push_back(node.node);
  for (const auto& [kind, names] : groups) {
    const std::string others = names.size() > 1 ? StrCat(" and ", names.size() - 1, " more") : "";
    table.Add({role, kind.first, StrCat(kind.second, " ('", names[0], "'", others, ")")});
  }
}

void PrintPlan(const Plan& plan) {
  Print("\nHow ", plan.signature.empty() ? "it" : Printable(plan.signature), " runs\n");
  if (!plan.description.ok()) {
    return Print("  cannot be imported: ", Printable(plan.description.status().message()), "\n");
  }
  Table table;
  for (const ClusterDescription& cluster : plan.description->clusters) {
    table.Add({"compiled", cluster.name,
               StrCat(Counted(cluster.nodes.size(), "node"), ", ", Counted(cluster.inputs, "input"),
                      ", ", Counted(cluster.outputs, "output"))});
  }
  AddNodes("on the host", plan.description->host_nodes, table);
  AddNodes("UNSUPPORTED", plan.description->unsupported_nodes, table);
  Print(table.Format());
  if (plan.description->unsupported_nodes.empty()) Print("  every op is supported\n");
}

void PrintInspection(const Inspection& inspection) {
  const ModelSummary& summary = inspection.summary;
  Print(summary.format, summary.tags.empty() ? "" : ", tagged ",
        Printable(StrJoin(summary.tags, ",")), "\n");
  std::ranges::for_each(summary.signatures, PrintSignature);
  if (!summary.op_counts.empty()) PrintOpCounts(summary.op_counts);
  std::ranges::for_each(inspection.plans, PrintPlan);
}

void WriteTensor(OStream& json, const SignatureTensor& tensor) {
  using llvm::json::Value;
  json.attribute("name", JsonText(tensor.name));
  json.attribute("tensor", JsonText(tensor.tensor));
  json.attribute("dtype", tensor.dtype ? Value(StrCat(*tensor.dtype)) : nullptr);
  json.attribute("shape", tensor.shape ? Value(*tensor.shape) : nullptr);
}

void WriteSignature(OStream& json, const Signature& signature) {
  json.attribute("name", JsonText(signature.name));
  WriteObjects(json, "inputs", signature.inputs, WriteTensor);
  WriteObjects(json, "outputs", signature.outputs, WriteTensor);
}

void WriteCluster(OStream& json, const ClusterDescription& cluster) {
  json.attribute("name", JsonText(cluster.name));
  WriteStrings(json, "nodes", cluster.nodes);
}

void WriteNode(OStream& json, const NodeDescription& node) {
  json.attribute("node", JsonText(node.node));
  json.attribute("op", JsonText(node.op));
  json.attribute("reason", JsonText(node.reason));
}

void WritePlan(OStream& json, const Plan& plan) {
  json.attribute("signature", JsonText(plan.signature));
  if (!plan.description.ok()) {
    return json.attribute("error", JsonText(plan.description.status().message()));
  }
  WriteObjects(json, "clusters", plan.description->clusters, WriteCluster);
  WriteObjects(json, "host_nodes", plan.description->host_nodes, WriteNode);
  WriteObjects(json, "unsupported_nodes", plan.description->unsupported_nodes, WriteNode);
}

void WriteInspection(OStream& json, const Inspection& inspection) {
  json.attribute("format", inspection.summary.format);
  WriteStrings(json, "tags", inspection.summary.tags);
  WriteObjects(json, "signatures", inspection.summary.signatures, WriteSignature);
  json.attributeObject("op_counts", [&] {
    for (const auto& [op, count] : inspection.summary.op_counts)
      json.attribute(JsonText(op), count);
  });
  WriteObjects(json, "plans", inspection.plans, WritePlan);
}

// The one that `weir run` would take, or else the first that can be imported.
const Plan& PlanToDraw(const std::vector<Plan>& plans) {
  Require(!plans.empty(), "there is nothing to draw; name the tensors to fetch");
  return *std::ranges::max_element(plans, {}, [](const Plan& plan) {
    return std::pair(plan.description.ok(), plan.signature == "serving_default");
  });
}

void InspectModel(const Arguments& arguments) {
  const Inspection inspection = WithProgress("Importing", [&] {
    return Inspect(arguments.model(), SelectionOf(arguments), SessionOptionsOf(arguments));
  });
  if (arguments.Has(kHtml)) {
    formats::WriteFile(arguments.Text(kHtml),
                       GraphPage(arguments, PlanToDraw(inspection.plans).selection));
  }
  if (arguments.Has(kJson)) {
    Print(JsonObject([&](OStream& json) { WriteInspection(json, inspection); }));
  } else {
    PrintInspection(inspection);
  }

  const auto failed = [](const Plan& plan) { return !plan.description.ok(); };
  if (!inspection.plans.empty() && std::ranges::all_of(inspection.plans, failed)) {
    Throw(inspection.plans[0].description.status());
  }
}

}  // namespace

Command InspectCommand() {
  return {
      .name = "inspect",
      .summary = "show a model's inputs, outputs and ops, and how it would run",
      .synopsis = "MODEL [SELECTION] [--json] [--html FILE]",
      .examples =
          "  weir inspect saved_model/\n"
          "  weir inspect frozen.pb --fetch logits --json\n"
          "  weir inspect saved_model/ --html graph.html\n",
      .flags = {SelectionFlags(), {"Report", kFlags}, InputFlags(), EngineFlags()},
      .run = InspectModel,
  };
}

}  // namespace weir::cli
