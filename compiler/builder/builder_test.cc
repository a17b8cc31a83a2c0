#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "compiler/builder/emitter.h"
#include "compiler/builder/hlo.h"
#include "compiler/reference/interpreter.h"
#include "mlir/IR/Verifier.h"

namespace weir::hlo {
namespace {

using enum DType;
using Numbers = std::vector<double>;

class BuilderTest : public testing::Test {
 protected:
  // An argument that holds 0, 1, 2... and all of whose dimensions are open.
  Array Counting(const Ints& dims, DType dtype = kFloat32) {
    const Tensor value = Tensor::FromIntegers(dtype, dims, AxisRange(0, ElementCount(dims)));
    Shape shape;
    for (const int64_t size : dims) {
      shape.push_back(symbols_.Add(size));
    }
    arguments_.push_back(value);
    return emitter_.AddArgument({dtype, shape}, value);
  }

  Result<std::vector<Tensor>> Finish(Array result) {
    const mlir::OwningOpRef<mlir::ModuleOp> module = emitter_.Finish({result});
    EXPECT_TRUE(mlir::succeeded(mlir::verify(*module)));
    return reference::Run(emitter_.main(), arguments_);
  }

  Numbers Compute(Array result) { return Finish(result).value().front().ToDoubles(); }

  static std::string ErrorOf(const std::function<void()>& build) {
    return Capture(build).message();
  }

  mlir::MLIRContext context_{mlir::MLIRContext::Threading::DISABLED};
  ExampleSymbols symbols_;
  Emitter emitter_{&context_, symbols_};
  std::vector<Tensor> arguments_;
};

TEST_F(BuilderTest, OperatorsBroadcastArraysNumbersAndDims) {
  const Array x = Counting({2});
  EXPECT_EQ(Compute((ExpandDims(x, 1) * 0.5) + Counting({3}) + x.dim(0)),
            (Numbers{2, 3, 4, 2.5, 3.5, 4.5}));
  EXPECT_TRUE(symbols_.guards().empty());
}

TEST_F(BuilderTest, WhatChangesNothingEmitsNothing) {
  const Array x = Counting({2, 3});
  for (const Array same :
       {Reshape(Flatten(x), x.shape()), Convert(x, kFloat32), BroadcastTo(x, x.shape()),
        Transpose(x, {0, 1}), SliceInDim(x, 0, 0, x.dim(0)), PadInDim(x, 0, 1, 0, 0)}) {
    EXPECT_TRUE(same.IsSameAs(x));
  }
}

TEST_F(BuilderTest, SlicesAndPadsAtSymbolicOffsets) {
  const Array x = Counting({5});
  EXPECT_EQ(Compute(PadInDim(SliceInDim(x, 0, x.dim(0) - 2, x.dim(0)), 9, 0, x.dim(0) / 4, 0)),
            (Numbers{9, 3, 4}));
}

TEST_F(BuilderTest, WindowsTakeSymbolicPadding) {
  const Array x = Counting({5});
  const Window window{.sizes = {2},
                      .strides = {2},
                      .padding_low = {0},
                      .padding_high = {x.dim(0) % 2},
                      .base_dilations = {},
                      .window_dilations = {}};
  EXPECT_EQ(Compute(ReduceWindow(x, 0, window, Add)), (Numbers{1, 5, 4}));
}

TEST_F(BuilderTest, TakesWithBatchAxes) {
  EXPECT_EQ(Compute(Take(Counting({2, 3}), emitter_.IntConstant(kInt32, {2, 1}, {2, 0}), 1, 1)),
            (Numbers{2, 3}));
}

TEST_F(BuilderTest, LoopsUseArraysFromOutside) {
  const Array x = Counting({3});
  const auto step = [&](Array i, const Arrays& sum) {
    return Arrays{sum[0] + (x * Convert(i, kFloat32))};
  };
  EXPECT_EQ(Compute(For(x.dim(0), {x}, step)[0]), (Numbers{0, 4, 8}));
}

TEST_F(BuilderTest, ReinterpretsComplexNumbersByTheirParts) {
  EXPECT_EQ(Compute(Imag(Bitcast(Counting({3, 2}), kComplex64))), (Numbers{1, 3, 5}));
}

TEST_F(BuilderTest, AFailedCheckEndsTheRun) {
  const Array x = Counting({3});
  Check(x < 2, "too large");
  EXPECT_EQ(Finish(x).status().message(), "too large");
}

TEST_F(BuilderTest, ShapeArithmeticStaysSymbolic) {
  const Array x = Counting({4, 6});
  const Array dims = emitter_.Dims(kInt32, x.shape());
  const Array halves = Select((dims % 2 != 0) & (dims < 0), 0, dims / 2);
  const Shape values =
      EvaluateDims(Concatenate({Flatten(ReduceProduct(dims, {0})), Reverse(halves, {0})}, 0));
  EXPECT_TRUE(KnownEqual(values, {x.elements(), x.dim(1) / 2, x.dim(0) / 2}));
  EXPECT_TRUE(symbols_.guards().empty());
}

TEST_F(BuilderTest, FloatArithmeticFixesOnlyTheDimensionThatItReads) {
  const Array x = Counting({4, 6});
  const Array width = IndexInDim(emitter_.Dims(kInt32, x.shape()), 0, 1);
  EXPECT_EQ(EvaluateDims(Convert(Convert(width, kFloat32) * 1.5, kInt32)).values(), Ints{9});
  EXPECT_EQ(symbols_.SolveEqualities(2), (Extents{x.dim(0).extent(), 6}));
}

TEST_F(BuilderTest, OnlyEvaluateSpecialisesOnAnArgument) {
  const Array sum = Counting({}, kInt32) + 2;
  EXPECT_FALSE(TryEvaluateDims(sum).has_value());
  EXPECT_TRUE(emitter_.specialized_arguments().empty());
  EXPECT_EQ(EvaluateDims(sum).values(), Ints{2});
  EXPECT_TRUE(emitter_.specialized_arguments().contains(0));
}

TEST_F(BuilderTest, BadOperandsAreRefusedWithTheirShapes) {
  const Array x = Counting({2, 3});
  EXPECT_EQ(ErrorOf([&] { MatMul(x, x); }), "inner dimensions differ: [2,3] x [2,3]");
  EXPECT_EQ(ErrorOf([&] { Transpose(x, {0, 0}); }), "axes [0,0] must be distinct and in [0, 2)");
  EXPECT_EQ(ErrorOf([&] { SliceInDim(x, 1, 2, 4); }),
            "the slice from [0,2] to [2,4] is outside [2,3]");
  EXPECT_EQ(ErrorOf([&] { Add(x, Convert(x, kInt32)); }),
            "operands must have one dtype, but are float32 and int32");
  EXPECT_EQ(ErrorOf([&] { emitter_.Zeros(kFloat32, {1L << 40, 1L << 40}); }),
            "shape [1099511627776,1099511627776] has too many elements");
}

}  // namespace
}  // namespace weir::hlo
