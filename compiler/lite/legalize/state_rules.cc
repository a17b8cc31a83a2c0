// Variables, tables, random numbers, and ops that compute nothing.

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/lite/legalize/rule.h"
#include "llvm/Support/xxhash.h"

namespace weir::lite {
namespace {

using enum Kind;

// A .tflite file cannot fail on purpose, print, or free a variable.
constexpr llvm::StringRef kDropped[] = {"Assert", "DestroyResourceOp", "NoOp", "PrintV2"};
constexpr llvm::StringRef kForwarding[] = {
    "CheckNumerics",   "CheckNumericsV2", "DebugIdentity",
    "DeepCopy",        "EnsureShape",     "GuaranteeConst",
    "Identity",        "IdentityN",       "PlaceholderWithDefault",
    "PreventGradient", "Print",           "Snapshot",
    "StopGradient",
};

// State without a shared name belongs to its node.
std::string SharedName(const Node& n) {
  const llvm::StringRef name = n.TextAttr("shared_name");
  return (name.empty() ? tf::NodeName(n.op()) : name).str();
}

Values Variable(Node& n) {
  const std::string name = SharedName(n);
  return n.As(kVarHandle, {},
              {{"container", n.TextAttr("container")}, {"shared_name", llvm::StringRef(name)}});
}

Values VariableShape(Node& n) {
  const Type unknown = mlir::UnrankedTensorType::get(n.ops().getF32Type());
  const mlir::TensorType held = tf_type::SubtypeOf(n.In().getType());
  return n.As(kShape, n.Op(kReadVariable, held ? held : unknown, n.In()));
}

Values Table(Node& n) {
  const DType keys = n.attributes().Get<DType>("key_dtype");
  const DType values = n.attributes().Get<DType>("value_dtype");
  OnlyIf(std::minmax(keys, values) == std::minmax(DType::kString, DType::kInt64),
         "TensorFlow Lite's tables map only strings to int64, or int64 to strings");
  const auto type = [&](DType dtype) {
    return mlir::TypeAttr::get(tf::ElementType(dtype, n.ops().getContext()));
  };
  // Functions find the same table by its number.
  constexpr uint64_t kPositive = std::numeric_limits<int32_t>::max();
  const uint64_t id =
      llvm::xxh3_64bits(StrCat(n.TextAttr("container").str(), "/", SharedName(n))) & kPositive;
  return {n.Op(kHashtable, WithShape(n.Out(), {1}), {},
               {{"table_id", id}, {"key_dtype", type(keys)}, {"value_dtype", type(values)}})};
}

Values TableSize(Node& n) {
  return {n.Reshape(n.Op(kHashtableSize, n.TensorOf(DType::kInt64, {1}), n.In()), Ints{})};
}

Values Random(Node& n, Kind kind) {
  const DType dtype = DTypeOf(n.Out());
  OnlyIf(kind == kMultinomial || dtype == DType::kFloat32,
         "TensorFlow Lite's random numbers are float32");
  Values operands(n.inputs());
  operands.back() = n.AsInt32(operands.back());
  return n.As(kind, operands, {{"seed", n.IntAttr("seed")}, {"seed2", n.IntAttr("seed2")}});
}

}  // namespace

void AddStateRules(Rules& rules) {
  for (const llvm::StringRef name : kDropped) rules[name] = [](Node& /*node*/) { return Values(); };
  for (const llvm::StringRef name : kForwarding) {
    rules[name] = [](Node& n) { return Values(n.inputs().take_front(n.op()->getNumResults())); };
  }
  rules["AssignVariableOp"] = [](Node& n) { return n.As(kAssignVariable, n.inputs()); };
  rules["HashTableV2"] = Table;
  rules["InitializeTableV2"] =
      rules["LookupTableImportV2"] = [](Node& n) { return n.As(kHashtableImport, n.inputs()); };
  rules["LookupTableFindV2"] = [](Node& n) { return n.As(kHashtableFind, n.inputs()); };
  rules["LookupTableSizeV2"] = TableSize;
  rules["Multinomial"] = [](Node& n) { return Random(n, kMultinomial); };
  rules["RandomStandardNormal"] = [](Node& n) { return Random(n, kRandomStandardNormal); };
  rules["RandomUniform"] = [](Node& n) { return Random(n, kRandomUniform); };
  rules["ReadVariableOp"] = [](Node& n) { return n.As(kReadVariable, n.In()); };
  rules["VarHandleOp"] = Variable;
  rules["VariableShape"] = VariableShape;
}

}  // namespace weir::lite
