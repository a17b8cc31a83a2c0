#include "runtime/api/graph/gradient_cases.h"

#include <algorithm>
#include <random>
#include <sstream>

namespace weir::graph {

using gradients::Ints;
using gradients::Op;
using gradients::Outputs;
using gradients::Value;
using gradients::Values;

Value Example::X(const Dims& shape, Range range, DType dtype) {
  std::vector<double> numbers(ElementCount(shape) * (IsComplex(dtype) ? 2 : 1));
  // The offset keeps the elements of different inputs apart.
  const double offset = 0.37 + 0.11 * static_cast<double>(check_.xs.size());
  for (size_t index = 0; index < numbers.size(); ++index) {
    numbers[index] = range.low + (range.high - range.low) * (index + offset) / numbers.size();
  }
  std::ranges::shuffle(numbers, std::mt19937(check_.xs.size()));
  return X(Tensor::FromDoubles(ComponentType(dtype), {std::ssize(numbers)}, numbers)
               .Reinterpreted(dtype, shape));
}

Value Example::X(const Tensor& value) {
  const Attributes attributes = {{"dtype", value.dtype()},
                                 {"shape", PartialShape{Dims(value.rank(), -1)}}};
  const Output x = {&graph_->Add({"Placeholder", scope_.NewName("x"), attributes}, {})};
  check_.xs.emplace_back(x, value);
  return {scope_, x};
}

Result<GradientError> Example::Check(const Values& ys) {
  for (const Value& y : ys) check_.ys.push_back(y.output());
  return CheckGradients(graph_, check_);
}

bool Example::has_floats() const {
  for (size_t id = 0; id < graph_->size(); ++id) {
    if (std::ranges::count((*graph_)[id].types().outputs, DType::kFloat32, &TensorType::dtype) > 0)
      return true;
  }
  return false;
}

namespace {

constexpr Range kPositive = {0.6, 2.5};
constexpr Range kWithinOne = {-0.8, 0.9};

// An input of a case: a constant, or the shape of an x.
struct Operand {
  Operand(Value constant) : constant(std::move(constant)) {}  // NOLINT(google-explicit-constructor)
  Operand(Dims shape, Range range, DType dtype)
      : shape(std::move(shape)), range(range), dtype(dtype) {}

  Value constant;
  Dims shape;
  Range range;
  DType dtype = DType::kInvalid;
};

Operand X(Dims shape, Range range = {}) { return {std::move(shape), range, DType::kFloat64}; }
Operand F(Dims shape, Range range = {}) { return {std::move(shape), range, DType::kFloat32}; }
Operand C(Dims shape, Range range = {}) { return {std::move(shape), range, DType::kComplex128}; }
Operand I(int scalar) { return Value(scalar); }
Operand V(const Ints& vector) { return Value(vector); }
Operand M(Dims shape, const Ints& elements, DType dtype = DType::kInt32) {
  return Value(Tensor::FromIntegers(dtype, std::move(shape), elements));
}
Operand D(double scalar) { return Value(Tensor::Scalar(scalar)); }

// An attribute's value.
AttributeValue N(int64_t number) { return number; }
AttributeValue S(const char* text) { return std::string(text); }

class Cases {
 public:
  // A case for each of `ops`, which are separated by spaces. It checks their inexact outputs, or
  // only the first few.
  void Add(const std::string& ops, const std::vector<Operand>& operands,
           const Attributes& attributes = {}, size_t most_outputs = SIZE_MAX) {
    std::istringstream names(ops);
    for (std::string op; names >> op;) {
      Add(op, [=](Example& example) {
        Values inputs;
        for (const Operand& x : operands)
          inputs.push_back(x.constant ? x.constant : example.X(x.shape, x.range, x.dtype));
        Values ys = Outputs(op, inputs, attributes);
        std::erase_if(ys, [](const Value& y) { return !IsFloat(ComponentType(y.dtype())); });
        ys.resize(std::min(ys.size(), most_outputs));
        return ys;
      });
    }
  }

  void Add(const std::string& name, std::function<Values(Example&)> build) {
    all.push_back({StrCat(name, "_", all.size()), std::move(build)});
  }

  std::vector<GradientCase> all;
};

void AddElementwiseCases(Cases& cases) {
  cases.Add(
      "Abs Asinh Atan BesselI0 BesselI0e BesselI1 BesselI1e Ceil Cos Cosh Elu Erf Erfc Exp Expm1 "
      "Floor "
      "LeakyRelu Neg Relu Rint Round Selu Sigmoid Sign Sin Sinh Softplus Softsign Square Tan Tanh",
      {X({4})});
  cases.Add("Acos Asin Atanh Erfinv", {X({4}, kWithinOne)});
  cases.Add(
      "BesselK0 BesselK0e BesselK1 BesselK1e Digamma Inv Lgamma Log Log1p Reciprocal Rsqrt Sqrt",
      {X({3}, kPositive)});
  cases.Add("Acosh Relu6", {X({4}, {1.5, 9})});
  cases.Add("Ndtri", {X({3}, {0.1, 0.9})});
  cases.Add("Angle", {C({2})}, {{"Tout", DType::kFloat64}});
  cases.Add("ComplexAbs Imag Real", {C({2})}, {{"Tout", DType::kFloat64}});
  cases.Add("Conj Exp Log Reciprocal Sigmoid Sin Sqrt Square Tanh", {C({2})});
  cases.Add("Complex", {X({2, 1}), X({2})}, {{"Tout", DType::kComplex128}});
  cases.Add("Cast", {X({3})}, {{"DstT", DType::kFloat32}});
  cases.Add("Cast", {C({2})}, {{"DstT", DType::kFloat64}});

  cases.Add(
      "Add AddV2 Atan2 Div DivNoNan FloorDiv FloorMod Maximum Minimum Mod Mul MulNoNan RealDiv "
      "SquaredDifference Sub TruncateDiv TruncateMod Xdivy",
      {X({2, 1}, {-3, 4}), X({3})});
  cases.Add("Pow Xlog1py Xlogy", {X({2, 1}, kPositive), X({3}, kPositive)});
  cases.Add("Mul Pow RealDiv SquaredDifference", {C({2}), C({})});
  cases.Add("Polygamma Zeta", {D(2), X({3}, kPositive)});
  cases.Add("InvGrad ReciprocalGrad RsqrtGrad SigmoidGrad SqrtGrad TanhGrad",
            {X({3}, kPositive), X({3})});
  cases.Add("EluGrad LeakyReluGrad Relu6Grad ReluGrad SeluGrad", {X({4}), X({4})});
  cases.Add("AddN", {X({2}), X({2}), X({2})});
  cases.Add("AccumulateNV2", {X({2}), X({2})}, {{"shape", PartialShape{Dims{2}}}});
  cases.Add("Select", {M({2}, {1, 0}, DType::kBool), X({2, 2}), X({2, 2})});
  cases.Add("SelectV2", {M({2}, {1, 0}, DType::kBool), X({3, 1}), X({})});
  cases.Add("ClipByValue", {X({6}), X({}, {-0.6, -0.4}), X({}, {0.3, 0.5})});
}

void AddReductionCases(Cases& cases) {
  const std::string reductions = "EuclideanNorm Max Mean Min Prod Sum";
  cases.Add(reductions, {X({2, 2, 3}), V({0, -1})});
  cases.Add(reductions, {X({2, 3}), I(1)}, {{"keep_dims", true}});
  cases.Add("EuclideanNorm Prod", {C({3}), I(0)});
  cases.Add("L2Loss", {X({2, 2})});
  cases.Add("Cumprod Cumsum", {X({2, 3}), I(1)}, {{"exclusive", true}, {"reverse", true}});
  for (const char* op : {"Cumprod", "Prod"}) {
    cases.Add(StrCat(op, "OfZeros"), [op](Example& example) {
      return Outputs(op, {example.X(Tensor::Of<double>({3, 3}, {2, 0, 3, 0, 4, 0, 5, 6, 7})), 1});
    });
  }

  cases.Add("SegmentMax SegmentMean SegmentMin SegmentProd SegmentSum",
            {X({4, 2}), V({0, 0, 2, 2})});
  cases.Add("SegmentMaxV2 SegmentMinV2 SegmentProdV2 SegmentSumV2",
            {X({3, 2}), V({0, 1, 1}), I(2)});
  cases.Add("UnsortedSegmentMax UnsortedSegmentMin UnsortedSegmentProd UnsortedSegmentSum",
            {X({4, 2}), V({1, -1, 0, 1}), I(2)});
  cases.Add("SparseSegmentMean SparseSegmentSqrtN SparseSegmentSum",
            {X({3, 2}), V({0, 2, 2}), V({0, 0, 1})});
  cases.Add(
      "SparseSegmentMeanWithNumSegments SparseSegmentSqrtNWithNumSegments "
      "SparseSegmentSumWithNumSegments",
      {X({3, 2}), V({0, 2, 2}), V({0, 0, 1}), I(3)});
}

void AddLayoutCases(Cases& cases) {
  cases.Add(
      "DebugGradientIdentity DeepCopy GuaranteeConst Identity OnesLike PlaceholderWithDefault "
      "Snapshot ZerosLike",
      {X({2})});
  cases.Add("CheckNumerics CheckNumericsV2", {X({2})}, {{"message", S("")}});
  cases.Add("EnsureShape", {X({2})}, {{"shape", PartialShape{Dims{2}}}});
  cases.Add("Print", {X({2})}, {{"first_n", N(0)}});
  cases.Add("IdentityN", {X({2}), I(1), X({})});
  cases.Add("Reshape", {X({2, 3}), V({3, -1})});
  cases.Add("ExpandDims", {X({2}), I(0)});
  cases.Add("Squeeze", {X({2, 1})});
  cases.Add("ConjugateTranspose Transpose", {C({2, 1, 3}), V({2, 0, 1})});
  cases.Add("Roll", {X({2, 3}), V({1}), V({1})});
  cases.Add("BroadcastTo", {X({2, 1}), V({2, 2, 3})});
  cases.Add("Fill", {V({2, 2}), X({})});
  cases.Add("OneHot", {V({1, 0}), I(3), X({}), X({})});
  cases.Add("Tile", {X({2, 2}), V({2, 3})});
  cases.Add("Reverse", {X({2, 3}), M({2}, {0, 1}, DType::kBool)});
  cases.Add("ReverseV2", {X({2, 3}), V({1})});
  cases.Add("ReverseSequence", {X({2, 3}), M({2}, {2, 3}, DType::kInt64)}, {{"seq_dim", N(1)}});
  cases.Add("DepthToSpace SpaceToDepth", {X({1, 2, 2, 4})}, {{"block_size", N(2)}});
  cases.Add("BatchToSpace SpaceToBatch", {X({4, 1, 2, 1}), M({2, 2}, {1, 0, 0, 0})},
            {{"block_size", N(2)}});
  cases.Add("BatchToSpaceND SpaceToBatchND", {X({2, 3}), V({2}), M({1, 2}, {0, 1})});
}

void AddSlicingCases(Cases& cases) {
  cases.Add("Pack", {X({2}), X({2})}, {{"axis", N(-1)}});
  cases.Add("Unpack", {X({3, 2})}, {{"num", N(2)}, {"axis", N(1)}});
  cases.Add("ConcatV2", {X({2, 1}), X({2, 2}), I(-1)});
  cases.Add("Concat", {I(0), X({1, 2}), X({2, 2})});
  cases.Add("Split", {I(1), X({2, 4})}, {{"num_split", N(2)}}, /*most_outputs=*/1);
  cases.Add("SplitV", {X({4}), M({2}, {1, -1}, DType::kInt64), I(0)}, {{"num_split", N(2)}});
  cases.Add("Slice", {X({3, 3}), V({1, 0}), V({-1, 2})});
  cases.Add("StridedSlice", {X({2, 4}), V({1, 3}), V({2, 0}), V({1, -2})},
            {{"shrink_axis_mask", N(1)}});
  cases.Add("StridedSliceGrad", {V({5}), V({1}), V({5}), V({2}), X({2})});
  cases.Add("TensorStridedSliceUpdate", {X({5}), V({1}), V({5}), V({2}), X({2})});

  const Operand paddings = M({2, 2}, {1, 0, 1, 1});
  cases.Add("Pad", {X({2, 2}), paddings});
  cases.Add("PadV2", {X({2, 2}), paddings, X({})});
  cases.Add("MirrorPad MirrorPadGrad", {X({3, 4}), paddings}, {{"mode", S("REFLECT")}});

  cases.Add("Diag DiagPart MatrixDiag", {X({2, 2})});
  cases.Add("MatrixDiagPart", {X({2, 3})});
  cases.Add("MatrixSetDiag", {X({2, 3}), X({2})});
  cases.Add("MatrixBandPart", {X({3, 3}), M({}, {0}, DType::kInt64), M({}, {1}, DType::kInt64)});
  cases.Add("MatrixDiagV2 MatrixDiagV3", {X({2, 3}), V({0, 1}), I(3), I(3), D(0)});
  cases.Add("MatrixDiagPartV2 MatrixDiagPartV3", {X({3, 3}), V({-1, 0}), D(0)});
  cases.Add("MatrixSetDiagV2 MatrixSetDiagV3", {X({3, 3}), X({2, 3}), V({0, 1})});
}

void AddIndexingCases(Cases& cases) {
  cases.Add("Gather", {X({3, 2}), V({2, 0, 2})});
  cases.Add("GatherV2", {X({3, 2}), M({1, 3}, {2, 0, 2}), I(0)});
  cases.Add("GatherV2", {X({2, 2, 3}), M({2, 2}, {2, 2, 0, 1}), I(-1)}, {{"batch_dims", N(1)}});
  cases.Add("GatherNd", {X({3, 2}), M({3, 1}, {2, 0, 2})});
  cases.Add("ScatterNd", {M({3, 1}, {2, 0, 2}), X({3}), V({4})});
  cases.Add(
      "ScatterNdNonAliasingAdd TensorScatterAdd TensorScatterMax TensorScatterMin TensorScatterSub "
      "TensorScatterUpdate",
      {X({3, 2}), M({2, 1}, {2, 0}), X({2, 2})});
  cases.Add("DynamicPartition", {X({3, 2}), V({1, 0, 1})}, {{"num_partitions", N(2)}});
  cases.Add("DynamicStitch ParallelDynamicStitch", {V({2, 0}), V({1}), X({2, 2}), X({1, 2})});
  cases.Add("TopK", {X({2, 2, 3})}, {{"k", N(2)}});
  cases.Add("TopKV2", {X({4}), I(2)});
  cases.Add("ExtractImagePatches", {X({1, 3, 3, 1})},
            {{"ksizes", Ints{1, 2, 2, 1}},
             {"strides", Ints{1, 2, 1, 1}},
             {"rates", Ints{1, 1, 1, 1}},
             {"padding", S("SAME")}});
  cases.Add(
      "ExtractVolumePatches", {X({1, 3, 1, 2, 1})},
      {{"ksizes", Ints{1, 2, 1, 1, 1}}, {"strides", Ints{1, 1, 1, 1, 1}}, {"padding", S("SAME")}});
}

void AddLinearAlgebraCases(Cases& cases) {
  for (const bool first : {false, true}) {
    for (const bool second : {false, true}) {
      const Operand a = C(first ? Dims{2, 1} : Dims{1, 2});
      cases.Add("MatMul", {a, C({2, 2})}, {{"transpose_a", first}, {"transpose_b", second}});
      cases.Add("BatchMatMulV2", {a, C({2, 2, 2})}, {{"adj_x", first}, {"adj_y", second}});
      cases.Add("MatrixTriangularSolve", {C({2, 2}, kPositive), C({2, 1})},
                {{"adjoint", first}, {"lower", second}});
    }
    cases.Add("MatrixInverse", {C({2, 2})}, {{"adjoint", first}});
    cases.Add("MatrixSolve", {C({2, 2}), C({2, 1})}, {{"adjoint", first}});
  }
  cases.Add("BatchMatMul", {X({2, 1, 2}), X({2, 2, 3})});
  cases.Add("BatchMatMulV3", {X({2, 1, 2}), X({2, 3})}, {{"Tout", DType::kFloat64}});
  cases.Add("Einsum", {C({2, 3}), C({3, 1})}, {{"equation", S("ij,jk->ki")}});
  cases.Add("Einsum", {X({2, 2, 1, 3}), X({2, 2, 3, 2})}, {{"equation", S("a...j,...jb->...")}});
  cases.Add("Einsum", {X({2, 2, 3}), X({3, 2})}, {{"equation", S("...j,jk->...k")}});
  cases.Add("Einsum", {X({2, 3, 2})}, {{"equation", S("abc->b")}});
  cases.Add("Cross", {X({2, 3}), X({2, 3})});
  cases.Add("LogMatrixDeterminant MatrixDeterminant", {X({2, 2, 2})});
  cases.Add("Cholesky", [](Example& example) {
    const Value factor = example.X({3, 4});
    return Outputs("Cholesky", {Op("MatMul", {factor, factor}, {{"transpose_b", true}})});
  });
  cases.Add("FFT FFT2D FFT3D IFFT IFFT2D IFFT3D", {C({2, 2, 3})});
}

void AddWindowCases(Cases& cases, const std::string& name, const std::string& version,
                    const Ints& image, const Ints& filter, const Ints& output,
                    const Ints& strides) {
  const Attributes attributes = {{"strides", strides}, {"padding", S("SAME")}};
  cases.Add(name, {X(image), X(filter)}, attributes);
  cases.Add(name + "BackpropInput" + version, {V(image), X(filter), X(output)}, attributes);
  cases.Add(name + "BackpropFilter" + version, {X(image), V(filter), X(output)}, attributes);
}

void AddPoolingCases(Cases& cases, const std::string& suffix, const Ints& image, const Ints& window,
                     const Ints& output) {
  const Attributes attributes = {{"ksize", window}, {"strides", window}, {"padding", S("SAME")}};
  cases.Add(StrCat("AvgPool", suffix, " MaxPool", suffix), {F(image)}, attributes);
  cases.Add(StrCat("AvgPool", suffix, "Grad"), {V(image), F(output)}, attributes);
  cases.Add(StrCat("MaxPool", suffix, "Grad"), [=](Example& example) {
    const Value x = example.Float(image);
    return Outputs(StrCat("MaxPool", suffix, "Grad"),
                   {x, Op("MaxPool" + suffix, {x}, attributes), example.Float(output)}, attributes);
  });
}

void AddNetworkCases(Cases& cases) {
  cases.Add("LogSoftmax Softmax", {X({2, 3})});
  cases.Add("SparseSoftmaxCrossEntropyWithLogits", {X({2, 3}), V({2, 0})});
  cases.Add("SoftmaxCrossEntropyWithLogits", [](Example& example) {
    const Value logits = example.X({2, 3});
    return Outputs("SoftmaxCrossEntropyWithLogits", {logits, Op("Softmax", {example.X({2, 3})})});
  });
  cases.Add("BiasAdd BiasAddV1", {X({2, 3}), X({3})});
  cases.Add("BiasAdd", {X({1, 2, 1, 3}), X({2})}, {{"data_format", S("NCHW")}});
  cases.Add("BiasAddGrad", {X({2, 3})});

  AddWindowCases(cases, "Conv2D", "", {1, 3, 3, 2}, {2, 2, 2, 1}, {1, 2, 3, 1}, {1, 2, 1, 1});
  AddWindowCases(cases, "Conv3D", "V2", {1, 3, 2, 1, 1}, {2, 2, 1, 1, 2}, {1, 2, 2, 1, 2},
                 {1, 2, 1, 1, 1});
  AddWindowCases(cases, "DepthwiseConv2dNative", "", {1, 3, 2, 2}, {2, 2, 2, 2}, {1, 2, 1, 4},
                 {1, 2, 2, 1});
  AddPoolingCases(cases, "", {1, 3, 4, 1}, {1, 2, 2, 1}, {1, 2, 2, 1});
  AddPoolingCases(cases, "3D", {1, 3, 2, 2, 1}, {1, 2, 2, 1, 1}, {1, 2, 1, 2, 1});
  const Ints window = {1, 2, 2, 1};
  cases.Add("MaxPoolV2", {X({1, 3, 4, 1}), V(window), V(window)}, {{"padding", S("VALID")}});
  cases.Add("MaxPoolWithArgmax", {X({2, 2, 4, 1})},
            {{"ksize", window}, {"strides", window}, {"padding", S("VALID")}});

  const std::string batch_norms = "FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3";
  const Operand no_statistics = Value(Tensor(DType::kFloat32, {0}));
  const Operand statistics = Value(Tensor::Vector<float>({0.5, 2}));
  cases.Add(batch_norms, {F({2, 1, 3, 2}), F({2}), F({2}), no_statistics, no_statistics}, {},
            /*most_outputs=*/1);
  cases.Add(batch_norms, {F({2, 1, 1, 2}), F({2}), F({2}), statistics, statistics},
            {{"is_training", false}}, /*most_outputs=*/1);
  cases.Add("LRN", {F({1, 1, 2, 4})}, {{"depth_radius", N(1)}});
  cases.Add("ResizeBilinear ResizeNearestNeighbor", {F({1, 2, 3, 1}), V({3, 5})},
            {{"half_pixel_centers", true}});
}

}  // namespace

std::vector<GradientCase> GradientCases() {
  Cases cases;
  AddElementwiseCases(cases);
  AddReductionCases(cases);
  AddLayoutCases(cases);
  AddSlicingCases(cases);
  AddIndexingCases(cases);
  AddLinearAlgebraCases(cases);
  AddNetworkCases(cases);
  return cases.all;
}

}  // namespace weir::graph
