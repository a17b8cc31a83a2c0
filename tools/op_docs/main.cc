// Prints docs/ops.md from the op table.

#include <algorithm>
#include <iostream>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/ops/builtin_ops.h"
#include "runtime/core/status.h"

namespace weir::ops {
namespace {

constexpr std::string_view kIntroduction = R"(
This page is generated from the op table by `./bazelw run //tools/op_docs > docs/ops.md`.
[Adding an op](adding-an-op.md) explains the table.

| runs | means |
|---|---|
| compiled | The op is lowered to `stablehlo`, which both engines run. |
| host | A host kernel runs it, in every engine. |
| both | It is compiled where it can be. A host kernel takes the rest, such as strings. |

An input in *italics* is read while compiling, so a program is specialised on its value. `...` marks a list of
tensors. A stateful op is never folded, dropped or reordered.
)";

std::string_view HowItRuns(const OpDef& def) {
  if (def.lower_fn()) {
    return def.kernel() ? "both" : "compiled";
  }
  return def.kernel() ? "host" : "import only";
}

std::string Describe(const ArgDef& arg, bool is_shape_like) {
  const std::string_view emphasis = is_shape_like ? "*" : "";
  return StrCat(emphasis, arg.name, emphasis, arg.is_list() ? "..." : "");
}

// The attributes of a node that has one tensor for each declared input.
Attributes WithListsOfOne(const Signature& signature) {
  Attributes attributes;
  for (const ArgDef& input : signature.inputs) {
    if (!input.count_attr.empty()) {
      attributes.Set(input.count_attr, int64_t{1});
    }
    if (!input.type_list_attr.empty()) {
      attributes.Set(input.type_list_attr, std::vector{DType::kFloat32});
    }
  }
  return attributes;
}

std::string Row(const OpDef& def) {
  const Signature& signature = def.signature();
  const std::vector<InputUse> uses = def.InputUses(WithListsOfOne(signature));
  std::vector<std::string> inputs;
  for (size_t i = 0; i < signature.inputs.size(); ++i) {
    inputs.push_back(Describe(signature.inputs[i], uses[i] == InputUse::kShapeLike));
  }
  std::vector<std::string> outputs;
  for (const ArgDef& output : signature.outputs) {
    outputs.push_back(Describe(output, /*is_shape_like=*/false));
  }
  std::vector<std::string> attrs;
  for (const AttrDef& attr : signature.attrs) {
    if (!signature.IsDerived(attr.name)) {
      attrs.push_back(attr.name);
    }
  }
  return StrCat("| `", def.name(), "` | ", StrJoin(inputs, ", "), " | ", StrJoin(outputs, ", "),
                " | ", StrJoin(attrs, ", "), " | ", HowItRuns(def),
                def.is_stateful() ? ", stateful" : "", " |\n");
}

std::string Page(const OpTable& table) {
  std::map<std::string, std::string> rows_by_family;
  for (const OpDef* def : table.All()) {
    rows_by_family[def->family()] += Row(*def);
  }
  std::string page = StrCat("# Supported ops\n\nWeir knows ", table.All().size(),
                            " TensorFlow ops.", kIntroduction);
  for (const auto& [family, rows] : rows_by_family) {
    page +=
        StrCat("\n## ", family,
               "\n\n| op | inputs | outputs | attributes | runs |\n|---|---|---|---|---|\n", rows);
  }
  return page;
}

}  // namespace
}  // namespace weir::ops

int main() {
  const weir::Status status =
      weir::Capture([] { std::cout << weir::ops::Page(weir::ops::BuiltinOps()); });
  std::cerr << status.message();
  return status.ok() ? 0 : 1;
}
