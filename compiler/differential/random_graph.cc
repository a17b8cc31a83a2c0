#include "compiler/differential/random_graph.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>
#include <utility>

#include "compiler/ops/builtin_ops.h"
#include "compiler/ops/lowering.h"

namespace weir {
namespace {

using hlo::Array;
using hlo::Arrays;
using hlo::Dim;
using hlo::Ints;
using hlo::Shape;

constexpr int64_t kMaxElements = 20'000;
constexpr int64_t kMaxRank = 5;
constexpr int kMinSteps = 3;
constexpr int kMaxSteps = 14;
constexpr int kOtherSizesTried = 4;

// A value whose elements are typically larger is squashed before it is used again.
constexpr double kMaxMagnitude = 6;

// Around the widths of vectors and register tiles.
constexpr std::array<int64_t, 14> kSizes = {1, 1, 2, 2, 3, 3, 4, 5, 7, 8, 9, 16, 17, 35};

struct Node {
  Array array;
  double magnitude = 1;
  bool is_exact = false;
};

class Generator {
 public:
  Generator(mlir::MLIRContext* context, uint64_t seed)
      : random_(seed), emitter_(context, symbols_) {}

  RandomGraph Run() {
    nodes_.push_back({.array = Argument(FirstShape()), .magnitude = 1, .is_exact = true});
    const int64_t steps = Between(kMinSteps, kMaxSteps);
    while (std::ssize(nodes_) <= steps) {
      Step();
    }
    Arrays results = {nodes_.back().array};
    for (const Node& node : nodes_) {
      if (OneIn(6)) {
        results.push_back(node.array);
      }
    }

    RandomGraph graph{.module = emitter_.Finish(results), .main = emitter_.main(), .calls = {}};
    graph.main->setAttr("weir.hints",
                        mlir::DenseI64ArrayAttr::get(emitter_.context(), symbols_.hints()));
    graph.calls.push_back(Call(symbols_.hints()));
    AddCallsAtOtherSizes(graph);
    return graph;
  }

 private:
  // The standard's distributions differ between libraries, so these use the engine directly.
  int64_t Between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(random_() % (high - low + 1));
  }
  bool OneIn(int64_t n) { return Between(1, n) == 1; }
  int64_t AnySize() { return kSizes.at(Between(0, kSizes.size() - 1)); }
  int64_t AnyAxis(Array x) { return Between(0, x.rank() - 1); }
  std::string Pick(std::initializer_list<const char*> names) {
    return *(names.begin() + Between(0, std::ssize(names) - 1));
  }
  int64_t Hint(const Dim& size) const { return size.extent().Evaluate(symbols_.hints()); }

  Tensor Numbers(const Dims& shape, double scale) {
    constexpr int64_t kSteps = 1 << 12;
    std::vector<double> values(ElementCount(shape));
    std::ranges::generate(
        values, [&] { return scale * static_cast<double>(Between(-kSteps, kSteps)) / kSteps; });
    return Tensor::FromDoubles(DType::kFloat32, shape, values);
  }

  Shape FirstShape() {
    const bool is_generic = OneIn(3);
    Shape shape;
    for (int64_t rank = Between(1, 4); rank > 0; --rank) {
      const int64_t size = std::min(AnySize(), kMaxElements / Hint(shape.elements()));
      shape.push_back(is_generic && OneIn(2) ? symbols_.Add(size) : Dim(size));
    }
    return shape;
  }

  Array Argument(const Shape& shape) {
    argument_shapes_.push_back(shape);
    return emitter_.AddArgument({DType::kFloat32, shape});
  }

  Array Weights(const Shape& shape, const Dim& inputs) {
    return emitter_.Constant(Numbers(shape.values(), 2 / std::sqrt(Hint(inputs))));
  }

  Array Integers(const Shape& values) { return emitter_.Dims(DType::kInt32, values); }
  Array Integer(int64_t value) { return emitter_.Scalar(DType::kInt32, value); }

  Array Op(std::string_view name, const Arrays& inputs, Attributes attributes = {}) {
    const ops::OpDef& def = *ops::BuiltinOps().Find(name);
    std::vector<DType> dtypes;
    for (const Array input : inputs) {
      dtypes.push_back(input.dtype());
    }
    def.signature().DeriveFromInputs(dtypes, attributes);
    def.signature().AddDefaults(attributes);
    return ops::LowerNode(emitter_, def, attributes, ops::Results(inputs).values()).front().array;
  }

  // Something that broadcasts against `x`: an earlier value if one fits, or else a new one.
  Node Partner(Array x) {
    const auto fits = [&](const Shape& shape) {
      return llvm::all_of(llvm::seq(-std::min(shape.rank(), x.rank()), int64_t{0}),
                          [&](int64_t axis) {
                            return KnownEqual(shape[axis], x.dim(axis)) ||
                                   KnownEqual(shape[axis], 1) || KnownEqual(x.dim(axis), 1);
                          });
    };
    if (const Node& earlier = nodes_[Between(0, std::ssize(nodes_) - 1)];
        fits(earlier.array.shape())) {
      return earlier;
    }
    Shape shape;
    for (const Dim& size : x.shape().From(Between(0, x.rank()))) {
      shape.push_back((size.is_constant() || size.extent().AsSymbol()) && !OneIn(3) ? size
                                                                                    : Dim(1));
    }
    return {.array = shape.is_static() && OneIn(2) ? emitter_.Constant(Numbers(shape.values(), 1))
                                                   : Argument(shape),
            .magnitude = 1,
            .is_exact = true};
  }

  Node Unary(const Node& x) {
    if (OneIn(2)) {
      return {Op(Pick({"Relu", "Relu6", "Neg", "Abs"}), {x.array}), x.magnitude, x.is_exact};
    }
    return {Op(Pick({"Tanh", "Sigmoid", "Erf", "Sin", "Softsign", "Softmax"}), {x.array})};
  }

  Node Binary(const Node& x) {
    const Node y = Partner(x.array);
    const Arrays operands = OneIn(2) ? Arrays{x.array, y.array} : Arrays{y.array, x.array};
    const bool is_exact = x.is_exact && y.is_exact;
    if (is_exact && OneIn(3)) {
      return {Op("SelectV2", {Op("Greater", operands), operands[1], Op("Neg", {operands[0]})}), 1,
              true};
    }
    if (OneIn(4)) {
      return {Op(Pick({"Maximum", "Minimum"}), operands), std::max(x.magnitude, y.magnitude),
              is_exact};
    }
    if (OneIn(3)) {
      return {Op("Mul", operands), x.magnitude * y.magnitude};
    }
    return {Op(Pick({"AddV2", "Sub"}), operands), x.magnitude + y.magnitude};
  }

  Node Reduction(const Node& x) {
    Ints axes = hlo::AxisRange(0, x.array.rank());
    const int64_t certain = AnyAxis(x.array);
    std::erase_if(axes, [&](int64_t axis) { return axis != certain && !OneIn(3); });
    const std::string name =
        Pick({"Mean", "Max", "Min",
              Hint(x.array.shape().Pick(axes).elements()) <= kMaxMagnitude ? "Sum" : "Mean"});
    return {Op(name, {x.array, Integers(axes)}, {{"keep_dims", OneIn(2)}}),
            x.magnitude * (name == "Sum" ? 3 : 1), x.is_exact && (name == "Max" || name == "Min")};
  }

  Node Position(const Node& x) {
    if (!x.is_exact) {
      return Reduction(x);
    }
    const Array position = Op(Pick({"ArgMax", "ArgMin"}), {x.array, Integer(AnyAxis(x.array))});
    return {Op("Cast", {position}, {{"DstT", DType::kFloat32}}), kMaxMagnitude + 1, true};
  }

  Node Product(const Node& x) {
    if (x.array.rank() < 2) {
      return Binary(x);
    }
    const Dim& depth = x.array.dim(-1);
    if (OneIn(3) || !depth.is_constant()) {
      const Array product =
          Op("BatchMatMulV2", {x.array, Op("Tanh", {x.array})}, {{"adj_y", true}});
      return {Op("RealDiv", {product, emitter_.Scalar(DType::kFloat32, depth)}), x.magnitude};
    }
    return {Op("BatchMatMulV2", {x.array, Weights({depth, AnySize()}, depth)}), x.magnitude};
  }

  Node Window(const Node& x) {
    if (x.array.rank() != 4 || !x.array.dim(3).is_constant()) {
      return Product(x);
    }
    const Dim& channels = x.array.dim(3);
    const int64_t size = Between(1, 3);
    const int64_t stride = Between(1, 2);
    const bool fits = std::min(Hint(x.array.dim(1)), Hint(x.array.dim(2))) >= size;
    Attributes attributes = {{"strides", Ints{1, stride, stride, 1}},
                             {"padding", Pick({"SAME", fits ? "VALID" : "SAME"})}};
    if (OneIn(4)) {
      attributes.Set("ksize", Ints{1, size, size, 1});
      return {Op(Pick({"MaxPool", "AvgPool"}), {x.array}, attributes), x.magnitude};
    }
    if (OneIn(3)) {
      return {
          Op("DepthwiseConv2dNative",
             {x.array, Weights({size, size, channels, Between(1, 2)}, size * size)}, attributes),
          x.magnitude};
    }
    return {
        Op("Conv2D", {x.array, Weights({size, size, channels, AnySize()}, channels * size * size)},
           attributes),
        x.magnitude};
  }

  Array Transposed(Array x) {
    Ints permutation = hlo::AxisRange(0, x.rank());
    for (int64_t axis = 1; axis < x.rank(); ++axis) {
      std::swap(permutation[axis], permutation[Between(0, axis)]);
    }
    return Op("Transpose", {x, Integers(permutation)});
  }

  // Merges two neighbouring axes, or splits one.
  Array Reshaped(Array x) {
    const int64_t axis = AnyAxis(x);
    if (axis > 0 && OneIn(2)) {
      return Op("Reshape", {x, Integers(x.shape().Without(axis).With(axis - 1, -1))});
    }
    const int64_t factor = std::gcd(x.dim(axis).constant().value_or(1), Between(1, 8));
    return Op("Reshape",
              {x, Integers(x.shape().With(axis, -1).Inserted(axis + Between(0, 1), factor))});
  }

  Array Sliced(Array x) {
    Shape begin;
    Shape end;
    Shape strides;
    for (const Dim& size : x.shape()) {
      const int64_t margin = OneIn(2) ? (Hint(size) - 1) / 2 : 0;
      begin.push_back(Between(0, margin));
      end.push_back(size - Between(0, margin));
      strides.push_back(OneIn(3) ? Between(2, 3) : 1);
    }
    return Op("StridedSlice", {x, Integers(begin), Integers(end), Integers(strides)});
  }

  Array Padded(Array x) {
    Ints amounts(x.rank() * 2);
    std::ranges::generate(amounts, [&] { return OneIn(3) ? Between(1, 2) : 0; });
    return Op("Pad", {x, emitter_.IntConstant(DType::kInt32, {x.rank(), 2}, amounts)});
  }

  Array Gathered(Array x) {
    const int64_t axis = AnyAxis(x);
    Ints indices(AnySize());
    std::ranges::generate(indices,
                          [&] { return Between(0, x.dim(axis).constant().value_or(1) - 1); });
    return Op("GatherV2", {x, Integers(indices), Integer(axis)});
  }

  Array Reversed(Array x) { return Op("ReverseV2", {x, Integers({AnyAxis(x)})}); }
  Array Joined(Array x) { return Op("ConcatV2", {x, Op("Neg", {x}), Integer(AnyAxis(x))}); }
  Array Tiled(Array x) {
    return Op("Tile", {x, Integers(Shape::Filled(x.rank(), 1).With(AnyAxis(x), 3))});
  }

  Node Movement(const Node& x) {
    constexpr std::array kMoves = {
        &Generator::Transposed, &Generator::Transposed, &Generator::Reshaped, &Generator::Reshaped,
        &Generator::Sliced,     &Generator::Sliced,     &Generator::Padded,   &Generator::Gathered,
        &Generator::Reversed,   &Generator::Joined,     &Generator::Tiled};
    return {(this->*kMoves.at(Between(0, kMoves.size() - 1)))(x.array), x.magnitude, x.is_exact};
  }

  void Step() {
    constexpr std::array kSteps = {
        &Generator::Unary,    &Generator::Binary,   &Generator::Binary,   &Generator::Binary,
        &Generator::Movement, &Generator::Movement, &Generator::Movement, &Generator::Reduction,
        &Generator::Position, &Generator::Product,  &Generator::Window,   &Generator::Window};
    Node x = OneIn(4) ? nodes_[Between(0, std::ssize(nodes_) - 1)] : nodes_.back();
    if (x.array.rank() == 0) {
      x.array = Op("ExpandDims", {x.array, Integer(0)});
    }
    Node next = (this->*kSteps.at(Between(0, kSteps.size() - 1)))(x);
    if (next.magnitude > kMaxMagnitude) {
      next = {Op("Tanh", {next.array})};
    }
    if (Hint(next.array.elements()) <= kMaxElements && next.array.rank() <= kMaxRank) {
      nodes_.push_back(next);
    }
  }

  std::vector<Tensor> Call(const Ints& symbols) {
    std::vector<Tensor> arguments;
    for (const Shape& shape : argument_shapes_) {
      Dims dims;
      for (const Dim& size : shape) {
        dims.push_back(size.extent().Evaluate(symbols));
      }
      arguments.push_back(Numbers(dims, 1));
    }
    return arguments;
  }

  void AddCallsAtOtherSizes(RandomGraph& graph) {
    for (int tried = 0; tried < kOtherSizesTried && !symbols_.hints().empty(); ++tried) {
      Ints sizes = symbols_.hints();
      int64_t& changed = sizes[Between(0, std::ssize(sizes) - 1)];
      changed = Between(1, changed + 9);
      if (std::ranges::all_of(symbols_.guards(),
                              [&](const hlo::Guard& guard) { return guard.Holds(sizes); })) {
        graph.calls.push_back(Call(sizes));
      }
    }
  }

  std::mt19937_64 random_;
  hlo::ExampleSymbols symbols_;
  hlo::Emitter emitter_;
  std::vector<Node> nodes_;
  std::vector<Shape> argument_shapes_;
};

}  // namespace

RandomGraph MakeRandomGraph(mlir::MLIRContext* context, uint64_t seed) {
  return Generator(context, seed).Run();
}

}  // namespace weir
