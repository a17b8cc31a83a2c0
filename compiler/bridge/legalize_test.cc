#include "compiler/bridge/legalize.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "compiler/dialect/registration.h"
#include "compiler/ops/builtin_ops.h"
#include "compiler/reference/interpreter.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"

namespace weir::bridge {
namespace {

using Numbers = std::vector<double>;

constexpr std::string_view kAliases = R"(
  !f = tensor<*xf32>
  !i = tensor<*xi32>
  !b = tensor<*xi1>
  !list = tensor<!tf_type.variant>
)";

Tensor Ones(const Dims& shape) {
  return Tensor::FromDoubles(DType::kFloat32, shape, Numbers(ElementCount(shape), 1));
}

class LegalizeTest : public testing::Test {
 protected:
  LegalizeTest() { LoadTensorFlowDialects(context_, ops::BuiltinOps()); }

  // Lowers @main, leaving open every dimension of each float argument.
  LegalizeResult Lower(std::string_view text, const std::vector<Tensor>& example) {
    module_ = mlir::parseSourceString<mlir::ModuleOp>(StrCat(kAliases, text), &context_);
    Require(static_cast<bool>(module_), "the test's module does not parse");
    std::vector<ExampleArgument> arguments;
    arguments.reserve(example.size());
    for (const Tensor& tensor : example) {
      arguments.push_back(
          ExampleArgument::Of(tensor, std::vector<bool>(tensor.rank(), IsFloat(tensor.dtype()))));
    }
    LegalizeResult result =
        Legalize(module_->lookupSymbol<mlir::func::FuncOp>("main"), arguments, ops::BuiltinOps());
    EXPECT_TRUE(!result.status.ok() || mlir::succeeded(mlir::verify(*result.program.module)));
    return result;
  }

  static bool Serves(const LegalizeResult& result, const std::vector<Dims>& shapes) {
    ThrowIfError(result.status);
    return MatchShapes(result.program.argument_shapes, result.program.guards, shapes).has_value();
  }

  static Tensor Compute(const LegalizeResult& result, const std::vector<Tensor>& arguments) {
    ThrowIfError(result.status);
    return reference::Run(result.program.main, arguments).value().front();
  }

  mlir::MLIRContext context_{mlir::MLIRContext::Threading::DISABLED};
  mlir::OwningOpRef<mlir::ModuleOp> module_;
};

constexpr std::string_view kSum = R"(
  func.func @main(%x: !f, %y: !f) -> !f {
    %0 = "tf.AddV2"(%x, %y) : (!f, !f) -> !f loc("sum")
    return %0 : !f
  })";

TEST_F(LegalizeTest, DimensionsThatMustAgreeShareASymbol) {
  const LegalizeResult result = Lower(kSum, {Ones({2, 3}), Ones({3})});
  EXPECT_TRUE(result.program.guards.empty());
  EXPECT_TRUE(Serves(result, {{7, 5}, {5}}));
  EXPECT_FALSE(Serves(result, {{7, 5}, {1}}));
  EXPECT_FALSE(Serves(result, {{0, 5}, {5}}));
}

TEST_F(LegalizeTest, AnErrorNamesItsNode) {
  const LegalizeResult result = Lower(kSum, {Ones({2, 3}), Ones({2})});
  EXPECT_EQ(result.status.message(), "node 'sum' (AddV2): incompatible shapes: [2,3] and [2]");
  EXPECT_FALSE(result.unlowerable);
}

TEST_F(LegalizeTest, AShapeComputedFromShapesServesEverySize) {
  const LegalizeResult result = Lower(R"(
    func.func @main(%x: !f) -> !f {
      %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> !i
      %two = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> !i
      %open = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> !i
      %shape = "tf.Shape"(%x) : (!f) -> !i
      %rows = "tf.GatherV2"(%shape, %zero, %zero) : (!i, !i, !i) -> !i
      %half = "tf.FloorDiv"(%rows, %two) : (!i, !i) -> !i
      %new = "tf.Pack"(%half, %two, %open) : (!i, !i, !i) -> !i
      %0 = "tf.Reshape"(%x, %new) : (!f, !i) -> !f
      return %0 : !f
    })",
                                      {Ones({4, 3})});
  EXPECT_TRUE(Serves(result, {{10, 7}}));
  EXPECT_FALSE(Serves(result, {{9, 7}}));
  EXPECT_EQ(Compute(result, {Ones({10, 7})}).shape(), (Dims{5, 2, 7}));
}

TEST_F(LegalizeTest, AShapeThatIsFedSpecialisesOnItsArgument) {
  const LegalizeResult result = Lower(R"(
    func.func @main(%x: !f, %shape: !i) -> !f {
      %0 = "tf.Reshape"(%x, %shape) : (!f, !i) -> !f
      return %0 : !f
    })",
                                      {Ones({6}), Tensor::Vector<int32_t>({2, -1})});
  EXPECT_EQ(result.program.specialized_arguments, std::vector{1});
  EXPECT_EQ(Compute(result, {Ones({8}), Tensor::Vector<int32_t>({2, -1})}).shape(), (Dims{2, 4}));
}

// The running sums of the rows of %x, in a list whose items have no declared shape.
constexpr std::string_view kScan = R"(
  func.func @main(%x: !f) -> !f {
    %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> !i
    %any = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> !i
    %in = "tf.TensorListFromTensor"(%x, %any) : (!f, !i) -> !list
    %n = "tf.TensorListLength"(%in) : (!list) -> !i
    %out = "tf.TensorListReserve"(%any, %n) {element_dtype = f32} : (!i, !i) -> !list
    %first = "tf.TensorListGetItem"(%in, %zero, %any) : (!list, !i, !i) -> !f
    %sum = "tf.ZerosLike"(%first) : (!f) -> !f
    %r:5 = "tf.While"(%zero, %n, %sum, %in, %out) {cond = @cond, body = @body, is_stateless = true}
        : (!i, !i, !f, !list, !list) -> (!i, !i, !f, !list, !list)
    %0 = "tf.TensorListStack"(%r#4, %any) : (!list, !i) -> !f
    return %0 : !f
  }
  func.func private @cond(%i: !i, %n: !i, %sum: !f, %in: !list, %out: !list) -> !b {
    %0 = "tf.Less"(%i, %n) : (!i, !i) -> !b
    return %0 : !b
  }
  func.func private @body(%i: !i, %n: !i, %sum: !f, %in: !list, %out: !list) -> (!i, !i, !f, !list, !list) {
    %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> !i
    %any = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> !i
    %row = "tf.TensorListGetItem"(%in, %i, %any) : (!list, !i, !i) -> !f
    %next = "tf.AddV2"(%sum, %row) : (!f, !f) -> !f
    %set = "tf.TensorListSetItem"(%out, %i, %next) : (!list, !i, !f) -> !list
    %j = "tf.AddV2"(%i, %one) : (!i, !i) -> !i
    return %j, %n, %next, %in, %set : !i, !i, !f, !list, !list
  })";

TEST_F(LegalizeTest, ALoopOverListsServesEveryLengthAndWidth) {
  const LegalizeResult result = Lower(kScan, {Ones({5, 4})});
  EXPECT_TRUE(Serves(result, {{3, 2}}));
  EXPECT_TRUE(Serves(result, {{1, 1}}));
  EXPECT_EQ(Compute(result, {Ones({3, 2})}).ToDoubles(), (Numbers{1, 1, 2, 2, 3, 3}));
}

TEST_F(LegalizeTest, ALoopThatGrowsItsStateIsLeftToTheHost) {
  const LegalizeResult result = Lower(R"(
    func.func @main(%x: !f) -> !f {
      %0 = "tf.While"(%x) {cond = @cond, body = @body, is_stateless = true} : (!f) -> !f loc("loop")
      return %0 : !f
    }
    func.func private @cond(%x: !f) -> !f {
      return %x : !f
    }
    func.func private @body(%x: !f) -> !f {
      %0 = "tf.Pack"(%x, %x) : (!f, !f) -> !f
      return %0 : !f
    })",
                                      {Ones({3})});
  EXPECT_TRUE(result.unlowerable);
  EXPECT_EQ(
      result.status.message(),
      "node 'loop' (While): a value changes from float32[3] to float32[2,3] between iterations");
}

constexpr std::string_view kBranches = R"(
  func.func @main(%index: !i, %x: !f, %y: !f) -> !f {
    %0 = "tf.Case"(%index, %x, %y) {branches = [@negate, @add], is_stateless = true} : (!i, !f, !f) -> !f
    return %0 : !f
  }
  func.func private @negate(%x: !f, %y: !f) -> !f {
    %0 = "tf.Neg"(%x) : (!f) -> !f
    return %0 : !f
  }
  func.func private @add(%x: !f, %y: !f) -> !f {
    %0 = "tf.AddV2"(%x, %y) : (!f, !f) -> !f
    return %0 : !f
  })";

TEST_F(LegalizeTest, ABranchIsChosenAtRunTime) {
  const LegalizeResult result = Lower(kBranches, {Tensor::Scalar(0), Ones({2}), Ones({2})});
  EXPECT_EQ(Compute(result, {Tensor::Scalar(0), Ones({1}), Ones({1})}).ToDoubles(), Numbers{-1});
  EXPECT_EQ(Compute(result, {Tensor::Scalar(-1), Ones({1}), Ones({1})}).ToDoubles(), Numbers{2});
}

TEST_F(LegalizeTest, AFaultInABranchThatMayNotRunIsNoError) {
  EXPECT_TRUE(Lower(kBranches, {Tensor::Scalar(0), Ones({2}), Ones({3})}).unlowerable);
}

TEST_F(LegalizeTest, RecursionIsLeftToTheHost) {
  EXPECT_TRUE(Lower(R"(
    func.func @main(%x: !f) -> !f {
      %0 = "tf.PartitionedCall"(%x) {f = @main} : (!f) -> !f
      return %0 : !f
    })",
                    {Ones({2})})
                  .unlowerable);
}

TEST_F(LegalizeTest, AListIndexIsCheckedAtRunTime) {
  const LegalizeResult result = Lower(R"(
    func.func @main(%x: !f, %i: !i) -> !f {
      %any = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> !i
      %list = "tf.TensorListFromTensor"(%x, %any) : (!f, !i) -> !list
      %0 = "tf.TensorListGetItem"(%list, %i, %any) : (!list, !i, !i) -> !f loc("read")
      return %0 : !f
    })",
                                      {Ones({3}), Tensor::Scalar(0)});
  const std::vector<Tensor> outside = {Ones({3}), Tensor::Scalar(3)};
  EXPECT_EQ(reference::Run(result.program.main, outside).status().message(),
            "node 'read' (TensorListGetItem): an index is outside the list");
}

}  // namespace
}  // namespace weir::bridge
