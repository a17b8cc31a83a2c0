// Elementwise ops, reductions and transforms.

#include <algorithm>
#include <bit>

#include "compiler/lite/legalize/rule.h"

namespace weir::lite {
namespace {

using enum Kind;
using Row = std::pair<llvm::StringRef, Kind>;

constexpr Row kUnaryOps[] = {
    {"Abs", kAbs},
    {"Ceil", kCeil},
    {"ComplexAbs", kComplexAbs},
    {"Cos", kCos},
    {"Elu", kElu},
    {"Exp", kExp},
    {"Floor", kFloor},
    {"Imag", kImag},
    {"Log", kLog},
    {"LogicalNot", kLogicalNot},
    {"LogSoftmax", kLogSoftmax},
    {"Neg", kNeg},
    {"Real", kReal},
    {"Relu", kRelu},
    {"Relu6", kRelu6},
    {"Rint", kRound},
    {"Round", kRound},
    {"Rsqrt", kRsqrt},
    {"Sigmoid", kLogistic},
    {"Sign", kSign},
    {"Sin", kSin},
    {"Sqrt", kSqrt},
    {"Square", kSquare},
    {"Tanh", kTanh},
};

constexpr Row kBinaryOps[] = {
    {"Add", kAdd},
    {"AddV2", kAdd},
    {"Atan2", kAtan2},
    {"BitwiseXor", kBitwiseXor},
    {"Div", kDiv},
    {"FloorMod", kFloorMod},
    {"Greater", kGreater},
    {"GreaterEqual", kGreaterEqual},
    {"Less", kLess},
    {"LessEqual", kLessEqual},
    {"LogicalAnd", kLogicalAnd},
    {"LogicalOr", kLogicalOr},
    {"Maximum", kMaximum},
    {"Minimum", kMinimum},
    {"Mul", kMul},
    {"Pow", kPow},
    {"RealDiv", kDiv},
    {"SquaredDifference", kSquaredDifference},
    {"Sub", kSub},
    {"Equal", kEqual},
    {"NotEqual", kNotEqual},
};

constexpr Row kReductions[] = {
    {"All", kReduceAll}, {"Any", kReduceAny},   {"Max", kReduceMax}, {"Mean", kMean},
    {"Min", kReduceMin}, {"Prod", kReduceProd}, {"Sum", kSum},
};

constexpr Row kSegmentReductions[] = {
    {"UnsortedSegmentMax", kUnsortedSegmentMax},
    {"UnsortedSegmentMin", kUnsortedSegmentMin},
    {"UnsortedSegmentProd", kUnsortedSegmentProd},
    {"UnsortedSegmentSum", kUnsortedSegmentSum},
};

Values Reduce(Node& n, Kind kind) {
  const bool keep_dims = n.BoolAttr("keep_dims");
  if (!IsKnown(n.In(1)) || !HasRank(n.In())) {
    return n.As(kind, {n.In(), n.Indices(1)}, {{"keep_dims", keep_dims}});
  }
  Ints axes = KnownInts(n.In(1));
  for (int64_t& axis : axes) axis = FromFront(axis, RankOf(n.In()));
  std::ranges::sort(axes);
  axes.erase(std::ranges::unique(axes).begin(), axes.end());
  return {n.Reduce(kind, n.In(), axes, keep_dims)};
}

Values SegmentReduce(Node& n, Kind kind) {
  // An empty segment gets the extreme of the kernel's type.
  OnlyIf(SizeOf(DTypeOf(n.In())) == sizeof(float), "it converts only for 32-bit types");
  return n.As(kind, {n.In(), n.Indices(1), n.Indices(2)});
}

Values ArgExtremum(Node& n, Kind kind) {
  const DType dtype = DTypeOf(n.Out()) == DType::kInt64 ? DType::kInt64 : DType::kInt32;
  const Value index = n.Op(kind, WithDType(n.Out(), dtype), {n.In(), n.Indices(1)});
  return {n.Cast(index, DTypeOf(n.Out()))};
}

Values AddN(Node& n) {
  // XNNPACK has no add_n, and nor has the quantiser.
  Value sum = n.In();
  for (const Value term : n.inputs().drop_front()) sum = n.Binary(kAdd, sum, term);
  return {sum};
}

Values FloorDiv(Node& n) {
  if (!IsFloat(DTypeOf(n.In()))) return {n.Binary(kFloorDiv, n.In(0), n.In(1))};
  // The kernel would fail on a divisor of zero.
  return {n.Unary(kFloor, n.Binary(kDiv, n.In(0), n.In(1)))};
}

// TensorFlow clamps the distance, and the kernel does not.
Values RightShift(Node& n) {
  const DType dtype = DTypeOf(n.In());
  const Value most = n.Scalar(dtype, SizeOf(dtype) * CHAR_BIT - 1);
  return {n.Binary(kRightShift, n.In(), n.Binary(kMinimum, n.Binary(kMaximum, n.In(1), 0), most))};
}

// A condition of one axis picks whole rows.
Values SelectRows(Node& n) {
  Value condition = n.In();
  if (HasRank(condition) && RankOf(condition) == 1 && RankOf(n.In(1)) > 1) {
    Sizes column = n.SizesOf(condition);
    column.resize(RankOf(n.In(1)), 1);
    condition = n.Reshape(condition, column);
  }
  return {n.Select(condition, n.In(1), n.In(2))};
}

Values Cast(Node& n) {
  OnlyIf(!n.BoolAttr("Truncate") || !IsFloat(DTypeOf(n.Out())),
         "TensorFlow Lite's cast only rounds");
  const DType from = DTypeOf(n.In());
  const DType to = DTypeOf(n.Out());
  // The kernel takes no notice of an imaginary part when it makes a flag.
  OnlyIf(!IsComplex(from) || to != DType::kBool, "TensorFlow Lite's cast drops the imaginary part");
  return {n.Cast(n.In(), to)};
}

Values Softplus(Node& n) {
  const Value tail = n.Unary(kExp, n.Unary(kNeg, n.Unary(kAbs, n.In())));
  return {n.Binary(kAdd, n.Unary(kRelu, n.In()), n.Unary(kLog, n.Binary(kAdd, tail, 1)))};
}

Values TopK(Node& n) {
  Values results = n.Ops(kTopKV2, {n.Out(0).getType(), WithDType(n.Out(1), DType::kInt32)},
                         {n.In(), n.Indices(1)});
  results[1] = n.Cast(results[1], DTypeOf(n.Out(1)));
  return results;
}

Values Bucketize(Node& n) {
  const mlir::Attribute boundaries =
      n.ops().getF32ArrayAttr(n.attributes().Get<std::vector<float>>("boundaries"));
  return n.As(kBucketize, n.In(), {{"boundaries", boundaries}});
}

// `lengths` has one entry or two.
Values RealFourier(Node& n) {
  Ints lengths = KnownInts(n.In(1));
  OnlyIf(DTypeOf(n.Out()) == DType::kComplex64, "TensorFlow Lite's rfft2d gives only complex64");
  OnlyIf(llvm::all_of(lengths,
                      [](uint64_t length) { return length > 1 && std::has_single_bit(length); }),
         "TensorFlow Lite's rfft2d takes only powers of two");
  if (lengths.size() == 2) return n.As(kRfft2d, {n.In(), n.Vector(lengths)});

  Sizes rows = n.SizesOf(n.In());
  Require(lengths.size() == 1 && !rows.empty(), "its lengths do not fit its input");
  rows.insert(rows.end() - 1, 1);
  const Value x = n.Reshape(n.In(), rows);
  rows.back() = lengths[0] / 2 + 1;
  const Value spectra = n.Op(kRfft2d, n.TensorOf(DType::kComplex64, NumbersOf(rows)),
                             {x, n.Vector(Ints{1, lengths[0]})});
  rows.erase(rows.end() - 2);
  return {n.Reshape(spectra, rows)};
}

}  // namespace

void AddMathRules(Rules& rules) {
  for (const auto& [name, kind] : kUnaryOps) {
    rules[name] = [kind](Node& n) { return n.As(kind, n.In()); };
  }
  for (const auto& [name, kind] : kBinaryOps) {
    rules[name] = [kind](Node& n) { return Values{n.Binary(kind, n.In(0), n.In(1))}; };
  }
  for (const auto& [name, kind] : kReductions) {
    rules[name] = [kind](Node& n) { return Reduce(n, kind); };
  }
  for (const auto& [name, kind] : kSegmentReductions) {
    rules[name] = [kind](Node& n) { return SegmentReduce(n, kind); };
  }
  rules["AddN"] = AddN;
  rules["ArgMax"] = [](Node& n) { return ArgExtremum(n, kArgMax); };
  rules["ArgMin"] = [](Node& n) { return ArgExtremum(n, kArgMin); };
  rules["Bucketize"] = Bucketize;
  rules["Cast"] = Cast;
  rules["ClipByValue"] = [](Node& n) {
    return Values{n.Binary(kMaximum, n.Binary(kMinimum, n.In(), n.In(2)), n.In(1))};
  };
  rules["Cumsum"] = [](Node& n) {
    return n.As(kCumsum, {n.In(), n.Indices(1)},
                {{"exclusive", n.BoolAttr("exclusive")}, {"reverse", n.BoolAttr("reverse")}});
  };
  rules["FloorDiv"] = FloorDiv;
  rules["LeakyRelu"] = [](Node& n) {
    return n.As(kLeakyRelu, n.In(), {{"alpha", n.FloatAttr("alpha")}});
  };
  rules["RFFT"] = rules["RFFT2D"] = RealFourier;
  rules["RightShift"] = RightShift;
  rules["SegmentSum"] = [](Node& n) { return n.As(kSegmentSum, {n.In(), n.Indices(1)}); };
  rules["Select"] = SelectRows;
  rules["SelectV2"] = [](Node& n) { return Values{n.Select(n.In(0), n.In(1), n.In(2))}; };
  rules["Softmax"] = [](Node& n) { return n.As(kSoftmax, n.In(), {{"beta", 1.0}}); };
  rules["Softplus"] = Softplus;
  rules["TopKV2"] = TopK;
}

}  // namespace weir::lite
