// Typing rules of batch normalisation, linear algebra, Fourier transforms and random numbers.

#include <cstdint>

#include "compiler/dialect/stablehlo/op_table.h"
#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/dialect/stablehlo/rules.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/BuiltinTypes.h"
#include "runtime/core/status.h"

namespace weir::stablehlo::rules {
namespace {

constexpr int64_t kMaxFftRank = 3;

// Operands 1 to `last` must have one entry per feature of operand 0. Gives their shape.
Sizes CheckPerFeature(Typing& op, int last) {
  const int64_t features = op.shape()[op.Axis("feature_index", op.rank())];
  for (int operand = 1; operand < op.operand_count(); ++operand) {
    op.RequireSameElement(0, operand);
  }
  return Merge(op.CommonShape(1, last), features, "the statistics' shape and the feature count");
}

// The order of the square matrices in operand 0.
int64_t CheckSquare(Typing& op) {
  Require(op.rank() >= 2, "the matrix must have rank 2 or more");
  return Merge(op.shape()[op.rank() - 2], op.shape().back(), "the matrix's sides");
}

}  // namespace

void BatchNormGrad(Typing& op) {
  const Sizes features = CheckPerFeature(op, 3);
  op.Yield(Merge(op.shape(0), op.shape(4), "the operand's and the gradient's shapes"),
           op.element());
  op.Yield(features, op.element());
  op.Yield(features, op.element());
}

void BatchNormInference(Typing& op) {
  CheckPerFeature(op, 4);
  op.Yield(op.shape(), op.element());
}

void BatchNormTraining(Typing& op) {
  const Sizes features = CheckPerFeature(op, 2);
  op.Yield(op.shape(), op.element());
  op.Yield(features, op.element());
  op.Yield(features, op.element());
}

void Cholesky(Typing& op) {
  CheckSquare(op);
  op.Yield(op.shape(), op.element());
}

void Fft(Typing& op) {
  auto fft = llvm::cast<FftOp>(op.getOperation());
  const llvm::ArrayRef<int64_t> lengths = fft.fft_length();
  const auto rank = static_cast<int64_t>(lengths.size());
  Require(rank >= 1 && rank <= std::min(kMaxFftRank, op.rank()),
          "fft_length must have 1 to 3 entries, and no more than the operand has dimensions");
  Require(*llvm::min_element(lengths) >= 0, "fft_length must not be negative");
  const bool real_operand = fft.fft_type() == FftType::RFFT;
  Require(real_operand ? op.element().isF32() || op.element().isF64()
                       : ClassOf(op.element()) == kComplex,
          "the operand must be ", real_operand ? "f32 or f64" : "complex");

  Sizes full(op.shape().begin(), op.shape().end() - rank);
  full.append(lengths.begin(), lengths.end());
  Sizes half = full;
  half.back() = lengths.back() == 0 ? 0 : lengths.back() / 2 + 1;
  if (real_operand) {
    Merge(op.shape(), full, "the operand's shape and the one that fft_length gives");
    op.Yield(half, mlir::ComplexType::get(op.element()));
  } else if (fft.fft_type() == FftType::IRFFT) {
    Merge(op.shape(), half, "the operand's shape and the one that fft_length gives");
    op.Yield(full, RealPartOf(op.element()));
  } else {
    op.Yield(op.shape(), op.element());
  }
}

void Rng(Typing& op) {
  op.RequireScalar(0, "a");
  op.RequireScalar(1, "b");
  op.RequireSameElement(0, 1);
  op.RequireIndexVector(2, op.declared().getRank(), "shape");
  Require(op.Get<RngDistributionAttr>("rng_distribution").getValue() == RngDistribution::UNIFORM ||
              ClassOf(op.element()) == kFloat,
          "a normal distribution needs floats");
  op.Yield(op.declared().getShape(), op.element());
}

void RngBitGenerator(Typing& op) {
  op.Yield(op.shape(), op.element());
  Require(op.declared(1).hasStaticShape() &&
              (ClassOf(op.declared(1).getElementType()) & (kInteger | kFloat)) != 0,
          "the output must be a static tensor of integers or floats");
  op.YieldAsDeclared();
}

void TriangularSolve(Typing& op) {
  op.RequireSameElement(0, 1);
  Sizes shape = op.shape();
  const int64_t order = CheckSquare(op);
  const bool left_side = op.Flag("left_side");
  shape[op.rank() - 2] = left_side ? order : kDynamic;
  shape[op.rank() - 1] = left_side ? kDynamic : order;
  op.Yield(Merge(op.shape(1), shape, "b's shape and the one that a gives"), op.element());
}

}  // namespace weir::stablehlo::rules
