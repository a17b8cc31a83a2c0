#include "compiler/codegen/emit/tile_transform.h"

#include <algorithm>
#include <cmath>

#include "compiler/codegen/emit/loop_nest.h"
#include "compiler/codegen/emit/scalar_emitter.h"

namespace weir::codegen {
namespace {

using Row = std::vector<double>;

// Multiplies a small constant matrix into a column of vectors.
class MatrixProduct {
 public:
  MatrixProduct(FunctionBuilder& function, BodyEmitter& bodies, const Values& inputs, int lanes)
      : function_(function), bodies_(bodies), inputs_(inputs), lanes_(lanes) {}

  // Evaluation points come in pairs of opposite sign. That makes pairs of rows,
  // or of columns, differ only in sign at odd places, and so share their work.
  Values Apply(Matrix matrix) {
    PairColumns(matrix);
    Values outputs(matrix.size());
    for (size_t i = 0; i < matrix.size(); ++i) {
      auto [even, odd] = i + 1 < matrix.size() ? SumAndDifference(matrix[i], matrix[i + 1])
                                               : std::pair(matrix[i], matrix[i]);
      const int64_t terms = TermCount(matrix[i]);
      if (i + 1 < matrix.size() && terms > 2 && TermCount(even) + TermCount(odd) == terms) {
        const mlir::Value shared = Combination(even);
        const mlir::Value opposed = Combination(odd);
        outputs[i] = Op(ScalarOp::kAdd, shared, opposed);
        outputs[++i] = Op(ScalarOp::kSubtract, shared, opposed);
      } else {
        outputs[i] = Combination(matrix[i]);
      }
    }
    return outputs;
  }

 private:
  static int64_t TermCount(const Row& row) {
    return std::ssize(row) - std::ranges::count(row, 0.0);
  }

  // Halves of a + b and a - b.
  static std::pair<Row, Row> SumAndDifference(const Row& a, const Row& b) {
    std::pair<Row, Row> halves;
    for (size_t i = 0; i < a.size(); ++i) {
      halves.first.push_back((a[i] + b[i]) / 2);
      halves.second.push_back((a[i] - b[i]) / 2);
    }
    return halves;
  }

  void PairColumns(Matrix& matrix) {
    for (size_t j = 0; j + 1 < inputs_.size() && matrix.size() > 2; ++j) {
      if (!std::ranges::all_of(
              matrix, [&](const Row& row) { return std::abs(row[j]) == std::abs(row[j + 1]); }))
        continue;
      for (Row& row : matrix)
        std::tie(row[j], row[j + 1]) =
            std::pair((row[j] + row[j + 1]) / 2, (row[j] - row[j + 1]) / 2);
      const mlir::Value sum = Op(ScalarOp::kAdd, inputs_[j], inputs_[j + 1]);
      inputs_[j + 1] = Op(ScalarOp::kSubtract, inputs_[j], inputs_[j + 1]);
      inputs_[j++] = sum;
    }
  }

  mlir::Value Op(ScalarOp op, mlir::Value a, mlir::Value b) {
    return EmitScalarOp(function_.builder(), function_.target(), op, DType::kFloat32,
                        DType::kFloat32, {a, b});
  }

  mlir::Value Combination(const Row& factors) {
    // Starting from a term that needs no multiply makes each of the others one instruction.
    const size_t first = std::ranges::find(factors, 1.0) - factors.begin();
    mlir::Value sum = first < factors.size() ? inputs_[first] : nullptr;
    for (size_t j = 0; j < factors.size(); ++j) {
      if (j == first || factors[j] == 0) continue;
      const mlir::Value factor =
          function_.Constant(function_.builder().getF32FloatAttr(static_cast<float>(factors[j])));
      const mlir::Value term = Op(ScalarOp::kMultiply, inputs_[j], bodies_.Spread(factor, lanes_));
      sum = sum ? Op(ScalarOp::kAdd, sum, term) : term;
    }
    return sum;
  }

  FunctionBuilder& function_;
  BodyEmitter& bodies_;
  Values inputs_;
  int lanes_;
};

// Transforms the columns into scratch memory, and then its rows into the epilogue.
void EmitTile(FunctionBuilder& function, BodyEmitter& bodies, const Kernel& kernel,
              const Point& origin) {
  const auto& [vertical, horizontal] = kernel.transforms;
  const int tile_y = kernel.rank() - 4;
  const int source_y = kernel.rank() - 2;
  const int64_t width = std::ssize(horizontal[0]);
  const int vector_bytes = function.target().vector_bytes;
  const Address scratch = function.Scratch(std::ssize(vertical) * width * vector_bytes);
  auto slot = [&](const Index& y, const Index& x) {
    return function.Offset(
        scratch, function.Multiply(function.Add(function.Multiply(y, width), x), vector_bytes), 1);
  };

  mlir::Type type;
  function.For(0, width, 1, [&](const Index& x) {
    Point point = origin;
    point.coordinates[source_y + 1] = x;
    Values column;
    for (int64_t y = 0; y < std::ssize(vertical[0]); ++y) {
      point.coordinates[source_y] = y;
      column.push_back(bodies.Spread(bodies.Emit(kernel.prologue, point)[0], point.lanes));
    }
    type = column[0].getType();
    column = MatrixProduct(function, bodies, column, point.lanes).Apply(vertical);
    for (int64_t y = 0; y < std::ssize(column); ++y) function.Store(column[y], slot(y, x));
  });

  auto wanted = [&](int which) {
    return bodies.Position(kernel.prologue.statements[kernel.prologue.results[which]].access,
                           origin);
  };
  const Index wanted_columns = wanted(2);
  function.For(0, function.Min(wanted(1), std::ssize(vertical)), 1, [&](const Index& y) {
    Values row;
    for (int64_t x = 0; x < width; ++x) row.push_back(function.Load(type, slot(y, x), false));
    row = MatrixProduct(function, bodies, row, origin.lanes).Apply(horizontal);

    Point point = origin;
    point.coordinates[tile_y] = y;
    for (int64_t x = 0; x < std::ssize(row); ++x) {
      point.coordinates[tile_y + 1] = x;
      function.IfLess(x, x == 0 ? Index(1) : wanted_columns,
                      [&] { bodies.Emit(kernel.epilogue, point, row[x]); });
    }
  });
}

}  // namespace

void EmitTileTransform(FunctionBuilder& function, const Kernel& kernel) {
  BodyEmitter bodies(function, kernel);
  EmitLoopNest(function, bodies, kernel,
               [&](const Tile& tile) { EmitTile(function, bodies, kernel, tile[0]); });
}

}  // namespace weir::codegen
