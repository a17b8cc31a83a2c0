#include "compiler/transforms/unroll_batch_matmul.h"

#include <cstdint>
#include <optional>

#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/batch_matmul.h"
#include "compiler/transforms/rewriting/replace_value.h"
#include "compiler/transforms/rewriting/tf_builder.h"
#include "mlir/Dialect/Traits.h"

namespace weir {
namespace {

using llvm::ArrayRef;
using llvm::SmallVector;
using mlir::RankedTensorType;
using mlir::Value;
using Matrices = mlir::TypedValue<RankedTensorType>;

// A batch of more products stays as it is.
constexpr int64_t kMaxProducts = 1 << 16;

ArrayRef<int64_t> BatchOf(Matrices x) { return x.getType().getShape().drop_back(2); }
ArrayRef<int64_t> MatrixOf(Matrices x) { return x.getType().getShape().take_back(2); }

// The number of matrices in the batch, or 0 if that is too many.
int64_t CountOf(ArrayRef<int64_t> batch) {
  int64_t count = 1;
  for (const int64_t size : batch) {
    if (size > kMaxProducts || count * size > kMaxProducts) return 0;
    count *= size;
  }
  return count;
}

SmallVector<Value> Unstack(TfBuilder& builder, Matrices x) {
  const int64_t count = CountOf(BatchOf(x));
  const ArrayRef<int64_t> matrix = MatrixOf(x);
  if (count == 1) return {builder.Reshape(x, matrix)};
  const SmallVector<mlir::Type> types(count, x.getType().clone(matrix));
  return builder.Node("Unpack", types, builder.Reshape(x, {count, matrix[0], matrix[1]}))
      ->getResults();
}

// The position within `batch` of what is at `position` once that is broadcast to `whole`.
int64_t Unbroadcast(int64_t position, ArrayRef<int64_t> whole, ArrayRef<int64_t> batch) {
  int64_t source = 0;
  int64_t stride = 1;
  for (auto [outer, size] : llvm::zip(llvm::reverse(whole), llvm::reverse(batch))) {
    source += position % outer % size * stride;
    position /= outer;
    stride *= size;
  }
  return source;
}

void Unroll(mlir::Operation* op) {
  const std::optional<BatchMatMul> product = BatchMatMul::Match(op);
  if (!product) return;
  const auto [x, y, transposes_x, transposes_y] = *product;
  SmallVector<int64_t> batch;
  if (!x.getType().hasStaticShape() || !y.getType().hasStaticShape() ||
      !mlir::OpTrait::util::getBroadcastedShape(BatchOf(x), BatchOf(y), batch) ||
      CountOf(batch) == 0) {
    return;
  }

  TfBuilder builder(op);
  const SmallVector<Value> lefts = Unstack(builder, x);
  const SmallVector<Value> rights = Unstack(builder, y);
  const int64_t count = CountOf(batch);
  const int64_t rows = MatrixOf(x)[transposes_x ? 1 : 0];
  const int64_t columns = MatrixOf(y)[transposes_y ? 0 : 1];
  SmallVector<Value> products;
  for (int64_t i = 0; i < count; ++i) {
    products.push_back(builder.Op(
        "MatMul", x.getType().clone({rows, columns}),
        {lefts[Unbroadcast(i, batch, BatchOf(x))], rights[Unbroadcast(i, batch, BatchOf(y))]},
        {{"transpose_a", builder.getBoolAttr(transposes_x)},
         {"transpose_b", builder.getBoolAttr(transposes_y)}}));
  }

  const Value stacked =
      count == 1 ? products.front()
                 : builder.Op("Pack", x.getType().clone({count, rows, columns}), products);
  batch.append({rows, columns});
  ReplaceOp(op, builder.Reshape(stacked, batch));
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateUnrollBatchMatmulPass() {
  return MakeFunctionPass({"tf-unroll-batch-matmul", "Write batched products as MatMul ops"},
                          [](mlir::func::FuncOp function) {
                            function.walk(Unroll);
                            return mlir::success();
                          });
}

}  // namespace weir
