// The `tfl` ops that are a few `tf` ops, or one whose operands differ.

#include <numbers>

#include "compiler/lite/raise/rules.h"

namespace weir::lite::raise {
namespace {

using enum tfl::Kind;

// Calls `move` on the op's data as it is stored, if that is right, and else on the real numbers.
void Move(Node& node, llvm::function_ref<Value(llvm::function_ref<Value(size_t)> data)> move) {
  const llvm::StringRef activation = node.StringOption(tfl::kActivationOption);
  if (KeepsScheme(node) && (activation.empty() || activation == "NONE")) {
    node.SetStored(move([&](size_t operand) { return node.Stored(operand); }));
  } else {
    node.SetActivated(move([&](size_t operand) { return node.Real(operand); }));
  }
}

void RaiseConcatenation(Node& node) {
  Move(node, [&](llvm::function_ref<Value(size_t)> data) {
    const auto operands = llvm::seq<size_t>(node.op()->getNumOperands());
    return node.Concatenated(llvm::map_to_vector(operands, data), node.IntOption("axis"));
  });
}

// Old files have the shape among the options, and spell a scalar's as [0].
Value NewShape(Node& node) {
  const std::vector<int64_t> option = tfl::IntListOption(node.op(), "new_shape");
  if (node.Has(1) && node.DeclaredRank(1).value_or(1) == 1) return node.Stored(1);
  return node.Ints(option == Dims{0} ? Dims() : option);
}

void RaiseReshape(Node& node) {
  Move(node, [&](llvm::function_ref<Value(size_t)> data) {
    return node.Apply("Reshape", {data(0), NewShape(node)});
  });
}

void RaiseGather(Node& node) {
  Move(node, [&](llvm::function_ref<Value(size_t)> data) {
    return node.Apply("GatherV2", {data(0), node.Stored(1), node.Int(node.IntOption("axis"))},
                      {{"batch_dims", node.getI64IntegerAttr(node.IntOption("batch_dims"))}});
  });
}

void RaisePad(Node& node) {
  const std::optional<Scheme> scheme = node.ResultScheme();
  if (!scheme || !KeepsScheme(node)) {
    return node.SetReal(node.Apply("Pad", {node.Real(0), node.Stored(1)}));
  }
  const Value zero = node.Scalar(scheme->storage, static_cast<double>(scheme->zero()));
  node.SetStored(node.Apply("PadV2", {node.Stored(0), node.Stored(1), zero}));
}

// Only the rows that are read are dequantised.
void RaiseEmbeddingLookup(Node& node) {
  const auto rows = [&](Value table) {
    return node.Apply("GatherV2", {table, node.Stored(0), node.Int(0)});
  };
  const std::optional<Scheme> scheme = node.SchemeOf(1);
  if (KeepsScheme(node)) return node.SetStored(rows(node.Stored(1)));
  if (!scheme || scheme->axis > 0 || llvm::count(scheme->zeros, 0) != std::ssize(scheme->zeros)) {
    return node.SetReal(rows(node.Real(1)));
  }
  Dims shape(node.DeclaredRank(1).value_or(1), 1);
  Require(!shape.empty(), "its table is a scalar");
  shape[0] = std::ssize(scheme->scales);
  const Value scales = node.Constant(Tensor::Of(shape, scheme->scales));
  node.SetReal(node.Apply("Mul", {node.Cast(rows(node.Stored(1)), DType::kFloat32),
                                  scheme->is_per_axis() ? rows(scales) : scales}));
}

Value Softmax(Node& node, Value x) {
  const float beta = node.FloatOption("beta");
  return node.Apply("Softmax", beta == 1 ? x : node.With("Mul", x, beta));
}

Value HardSwish(Node& node, Value x) {
  const Value gate = node.Apply("Relu6", node.With("AddV2", x, 3));
  return node.With("Mul", node.Apply("Mul", {x, gate}), 1.0 / 6);
}

Value Gelu(Node& node, Value x) {
  constexpr double kCubicWeight = 0.044715;
  constexpr double kSqrtOfTwoOverPi = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
  Value odd;
  if (node.IntOption("approximate") != 0) {
    const Value cubic =
        node.With("Mul", node.Apply("Mul", {node.Apply("Square", x), x}), kCubicWeight);
    odd = node.Apply("Tanh", node.With("Mul", node.Apply("AddV2", {x, cubic}), kSqrtOfTwoOverPi));
  } else {
    odd = node.Apply("Erf", node.With("Mul", x, 1 / std::numbers::sqrt2));
  }
  return node.Apply("Mul", {node.With("Mul", x, 0.5), node.With("AddV2", odd, 1)});
}

Value Prelu(Node& node, Value x) {
  const Value negative = node.Apply("Mul", {node.With("Minimum", x, 0), node.Real(1)});
  return node.Apply("AddV2", {node.Apply("Relu", x), negative});
}

Value L2Normalized(Node& node, Value x) {
  constexpr double kLeastNorm = 1e-6;
  const Value squares = node.Apply("Sum", {node.Apply("Square", x), node.Int(-1)},
                                   {{"keep_dims", node.getBoolAttr(true)}});
  return node.Apply("RealDiv", {x, node.With("Maximum", node.Apply("Sqrt", squares), kLeastNorm)});
}

Value AsFloat32(Node& node, Value x) { return node.Cast(x, DType::kFloat32); }

// A function of the op's first operand, as real numbers.
struct Formula {
  tfl::Kind kind;
  Value (*apply)(Node& node, Value x);
};

constexpr Formula kFormulas[] = {
    {kDequantize, AsFloat32},
    {kGelu, Gelu},
    {kHardSwish, HardSwish},
    {kL2Normalization, L2Normalized},
    {kPrelu, Prelu},
    {kQuantize, AsFloat32},
    {kRelu0To1, [](Node& node, Value x) { return node.With("Minimum", node.Apply("Relu", x), 1); }},
    {kReluN1To1,
     [](Node& node, Value x) { return node.With("Minimum", node.With("Maximum", x, -1), 1); }},
    {kSoftmax, Softmax},
};

constexpr Rule kRules[] = {
    {kConcatenation, RaiseConcatenation},
    {kEmbeddingLookup, RaiseEmbeddingLookup},
    {kGather, RaiseGather},
    {kHashtableSize,
     [](Node& node) {
       const Value size = node.Apply(DType::kInt64, "LookupTableSizeV2", node.Stored(0));
       node.SetStored(node.Reshaped(size, {1}));
     }},
    {kPad, RaisePad},
    {kReshape, RaiseReshape},
};

}  // namespace

bool RaiseFormula(Node& node) {
  const tfl::Kind kind = tfl::KindOf(node.op());
  if (const Formula* formula = std::ranges::find(kFormulas, kind, &Formula::kind);
      formula != std::end(kFormulas)) {
    node.SetActivated(formula->apply(node, node.Real(0)));
    return true;
  }
  return ApplyRule(kRules, node);
}

}  // namespace weir::lite::raise
