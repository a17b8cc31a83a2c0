// Ops that pass elements on, or move them by a fixed pattern. The gradient moves them back.

#include <span>
#include <utility>

#include "compiler/gradients/rule.h"

namespace weir::gradients {
namespace {

// The ops of a row undo each other, given the same attributes and further inputs.
constexpr std::pair<const char*, const char*> kInverses[] = {
    {"BatchToSpace", "SpaceToBatch"}, {"BatchToSpaceND", "SpaceToBatchND"},
    {"DepthToSpace", "SpaceToDepth"}, {"Diag", "DiagPart"},
    {"MirrorPad", "MirrorPadGrad"},
};

Rule Applying(const std::string& other) {
  return [other](const Backward& op) {
    Values inputs = op.xs();
    inputs[0] = op.dy();
    return Values{op.Similar(other, inputs)};
  };
}

Values ConcatenationGradient(const Value& gradient, std::span<const Value> parts,
                             const Value& axis) {
  if (parts.size() == 1) return {gradient};
  Values axis_and_shapes = {Int32(axis)};
  for (const Value& part : parts) axis_and_shapes.push_back(ShapeOf(part));
  Values pieces;
  for (const Value& offset : Outputs("ConcatOffset", axis_and_shapes)) {
    pieces.push_back(Op("Slice", {gradient, offset, axis_and_shapes[pieces.size() + 1]}));
  }
  return pieces;
}

Value Concatenate(Values parts, const Value& axis) {
  if (parts.size() == 1) return parts.front();
  parts.push_back(axis);
  return Op("ConcatV2", parts);
}

void AddJoiningRules(RuleTable& table) {
  Add(table, "Pack", [](const Backward& op) {
    return op.SimilarOutputs("Unpack", {op.dy()}, {{"num", op.Attr<int64_t>("N")}});
  });
  Add(table, "Unpack", [](const Backward& op) { return Values{op.Similar("Pack", op.dys())}; });
  Add(table, "ConcatV2", [](const Backward& op) {
    return ConcatenationGradient(op.dy(), std::span(op.xs()).first(op.xs().size() - 1),
                                 op.xs().back());
  });
  Add(table, "Concat", [](const Backward& op) {
    Values gradients = ConcatenationGradient(op.dy(), std::span(op.xs()).subspan(1), op.x());
    gradients.emplace(gradients.begin());
    return gradients;
  });
  Add(table, "Split", [](const Backward& op) { return Values{{}, Concatenate(op.dys(), op.x())}; });
  Add(table, "SplitV", [](const Backward& op) { return Values{Concatenate(op.dys(), op.x(2))}; });
}

// Rows of two: the first from `left`, the second from `right`.
Value Pairs(const Value& left, const Value& right) {
  return Op("Pack", {left, right}, {{"axis", int64_t{1}}});
}

Values PaddingGradient(const Backward& op) {
  const Value before = Op("Unpack", {Int32(op.x(1))}, {{"num", int64_t{2}}, {"axis", int64_t{1}}});
  const Value inner = Op("Slice", {op.dy(), before, ShapeOf(op.x())});
  if (op.op() == "Pad") return {inner};
  return {inner, {}, SumOfAll(op.dy() - Op("Pad", {inner, op.x(1)}))};
}

Values TileGradient(const Backward& op) {
  const Value copies_apart = Op("Reshape", {Pairs(Int32(op.x(1)), ShapeOf(op.x())), Ints{-1}});
  return {
      ReshapeLike(Sum(Op("Reshape", {op.dy(), copies_apart}), Iota(RankOf(op.x())) * 2), op.x())};
}

void AddSlicingRules(RuleTable& table) {
  Add(table, "Slice", [](const Backward& op) {
    const Value before = Int32(op.x(1));
    return Values{Op("Pad", {op.dy(), Pairs(before, ShapeOf(op.x()) - ShapeOf(op.y()) - before)})};
  });
  Add(table, "StridedSlice", [](const Backward& op) {
    const Value shape = Cast(ShapeOf(op.x()), op.x(1).dtype());
    return Values{op.Similar("StridedSliceGrad", {shape, op.x(1), op.x(2), op.x(3), op.dy()})};
  });
  Add(table, "StridedSliceGrad", [](const Backward& op) {
    return Values{{}, {}, {}, {}, op.Similar("StridedSlice", {op.dy(), op.x(1), op.x(2), op.x(3)})};
  });
  Add(table, "TensorStridedSliceUpdate", [](const Backward& op) {
    const Value kept =
        op.Similar(op.op(), {op.dy(), op.x(1), op.x(2), op.x(3), ZerosLike(op.x(4))});
    const Value replaced = op.Similar("StridedSlice", {op.dy(), op.x(1), op.x(2), op.x(3)});
    return Values{kept, {}, {}, {}, Unbroadcast(replaced, op.x(4))};
  });
  Add(table, "Pad PadV2", PaddingGradient);
}

void AddDiagonalRules(RuleTable& table) {
  Add(table, "MatrixDiag", Applying("MatrixDiagPart"));
  Add(table, "MatrixDiagPart",
      [](const Backward& op) { return Values{Op("MatrixSetDiag", {ZerosLike(op.x()), op.dy()})}; });
  Add(table, "MatrixSetDiag", [](const Backward& op) {
    return Values{Op(op.op(), {op.dy(), ZerosLike(op.x(1))}), Op("MatrixDiagPart", {op.dy()})};
  });

  // These take a band of diagonals. As in TensorFlow, the padding value gets no gradient.
  for (const std::string version : {"V2", "V3"}) {
    const auto diagonals = [version](const Backward& op, const Value& band) {
      return op.Similar("MatrixDiagPart" + version, {op.dy(), band, ScalarLike(op.dy(), 0)});
    };
    Add(table, "MatrixDiag" + version,
        [=](const Backward& op) { return Values{diagonals(op, op.x(1))}; });
    Add(table, "MatrixDiagPart" + version, [=](const Backward& op) {
      return Values{op.Similar("MatrixSetDiag" + version, {ZerosLike(op.x()), op.dy(), op.x(1)})};
    });
    Add(table, "MatrixSetDiag" + version, [=](const Backward& op) {
      return Values{op.Similar(op.op(), {op.dy(), ZerosLike(op.x(1)), op.x(2)}),
                    diagonals(op, op.x(2))};
    });
  }
}

void AddLayoutRules(RuleTable& table) {
  Add(table, "Reshape ExpandDims Squeeze",
      [](const Backward& op) { return Values{ReshapeLike(op.dy(), op.x())}; });
  Add(table, "Transpose ConjugateTranspose", [](const Backward& op) {
    return Values{Op(op.op(), {op.dy(), Op("InvertPermutation", {op.x(1)})})};
  });
  Add(table, "Roll",
      [](const Backward& op) { return Values{Op("Roll", {op.dy(), -op.x(1), op.x(2)})}; });
  Add(table, "BroadcastTo",
      [](const Backward& op) { return Values{Unbroadcast(op.dy(), op.x())}; });
  Add(table, "Fill", [](const Backward& op) { return Values{{}, SumOfAll(op.dy())}; });
  Add(table, "Tile", TileGradient);

  for (const char* name : {"MatrixBandPart", "Reverse", "ReverseSequence", "ReverseV2"})
    Add(table, name, Applying(name));
  for (const auto& [one, other] : kInverses) {
    Add(table, one, Applying(other));
    Add(table, other, Applying(one));
  }
}

}  // namespace

void AddArrayRules(RuleTable& table) {
  Add(table,
      "CheckNumerics CheckNumericsV2 DebugGradientIdentity DeepCopy EnsureShape GuaranteeConst "
      "Identity PlaceholderWithDefault Print ReadVariableOp RefIdentity Snapshot",
      [](const Backward& op) { return Values{op.dy()}; });
  Add(table, "IdentityN", [](const Backward& op) {
    Values gradients;
    for (int index = 0; index < std::ssize(op.xs()); ++index)
      gradients.push_back(op.has_dy(index) ? op.dy(index) : Value());
    return gradients;
  });
  Add(table, "OnesLike StopGradient ZerosLike", [](const Backward& /*op*/) { return Values(); });

  AddLayoutRules(table);
  AddJoiningRules(table);
  AddSlicingRules(table);
  AddDiagonalRules(table);
}

}  // namespace weir::gradients
