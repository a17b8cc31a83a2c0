#include "compiler/formats/graphdef/structural_ops.h"

#include <sstream>
#include <string>

#include "llvm/ADT/StringMap.h"

namespace weir::formats {
namespace {

struct Row {
  // Separated by spaces.
  std::string_view ops;
  std::string_view inputs;
  std::string_view outputs;
};

constexpr std::string_view kAttributes =
    "T: type, dtype: type, Tcond: type, Tin: list(type), Tout: list(type), N: int, num_outs: int";

constexpr Row kRows[] = {
    {"Switch", "data: T, pred: bool", "output_false: T, output_true: T"},
    {"RefSwitch", "data: Ref(T), pred: bool", "output_false: Ref(T), output_true: Ref(T)"},
    {"_SwitchN", "data: T, output_index: int32", "outputs: num_outs * T"},
    {"Merge", "inputs: N * T", "output: T, value_index: int32"},
    {"RefMerge", "inputs: N * T", "output: Ref(T), value_index: int32"},
    {"Enter Exit NextIteration", "data: T", "output: T"},
    {"RefEnter RefExit RefNextIteration RefIdentity", "data: Ref(T)", "output: Ref(T)"},
    {"LoopCond", "input: bool", "output: bool"},
    {"ControlTrigger", "", ""},

    {"If StatelessIf", "cond: Tcond, input: Tin", "output: Tout"},
    {"Case StatelessCase", "branch_index: int32, input: Tin", "output: Tout"},
    {"PartitionedCall StatefulPartitionedCall", "args: Tin", "output: Tout"},

    {"Variable VariableV2", "", "ref: Ref(dtype)"},
    {"IsVariableInitialized", "ref: Ref(dtype)", "is_initialized: bool"},
    {"CountUpTo", "ref: Ref(T)", "output: T"},
    {"Assign AssignAdd AssignSub", "ref: Ref(T), value: T", "output_ref: Ref(T)"},
    // Only the first input of these is listed.
    {"ScatterUpdate ScatterAdd ScatterSub ScatterMul ScatterDiv ScatterMin ScatterMax "
     "ScatterNdUpdate ScatterNdAdd ScatterNdSub ScatterNdMin ScatterNdMax StridedSliceAssign",
     "ref: Ref(T)", "output_ref: Ref(T)"},
    {"ApplyAdaMax ApplyAdadelta ApplyAdagrad ApplyAdagradDA ApplyAdagradV2 ApplyAdam ApplyAddSign "
     "ApplyCenteredRMSProp ApplyFtrl ApplyFtrlV2 ApplyGradientDescent ApplyMomentum ApplyPowerSign "
     "ApplyProximalAdagrad ApplyProximalGradientDescent ApplyRMSProp",
     "var: Ref(T)", "out: Ref(T)"},
};

llvm::StringMap<ops::Signature> ParseRows() {
  llvm::StringMap<ops::Signature> signatures;
  for (const Row& row : kRows) {
    const ops::Signature signature = ops::Signature::Parse(row.inputs, row.outputs, kAttributes);
    std::istringstream names{std::string(row.ops)};
    for (std::string name; names >> name;) signatures[name] = signature;
  }
  for (const char* name : {"While", "StatelessWhile"}) {
    signatures[name] = ops::Signature::Parse("input: T", "output: T", "T: list(type)");
  }
  return signatures;
}

}  // namespace

const ops::Signature* FindStructuralOp(std::string_view op) {
  static const auto& signatures = *new llvm::StringMap<ops::Signature>(ParseRows());
  const auto found = signatures.find(op);
  return found == signatures.end() ? nullptr : &found->second;
}

}  // namespace weir::formats
