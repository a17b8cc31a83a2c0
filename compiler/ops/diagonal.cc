// Ops that read, write or keep the diagonals of matrices.

#include <string>

#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

// The diagonals `lowest` to `highest` of a matrix, where 0 is the main one and 1 lies above it.
// Packed, they are the rows of a matrix, the highest first, and short ones are aligned left or
// right.
struct Band {
  int64_t lowest = 0;
  int64_t highest = 0;
  bool above_is_left = true;
  bool below_is_left = true;

  Dim Count() const { return Dim(highest) - lowest + 1; }

  // The length of the longest diagonal.
  Dim Length(const Dim& rows, const Dim& columns) const {
    return Min(rows + hlo::Min(highest, 0), columns - hlo::Max(lowest, 0));
  }

  // A single diagonal is packed as a vector.
  Shape PackedShape(const Shape& matrices) const {
    const Dim length = Length(matrices[-2], matrices[-1]);
    return Join(matrices.First(-2), lowest == highest ? Shape{length} : Shape{Count(), length});
  }

  // Where each of the diagonals `d` starts in its packed row.
  Array Indent(Array d, const Dim& rows, const Dim& columns) const {
    const Array slack =
        Length(rows, columns) - Minimum(rows + Minimum(d, 0), columns - Maximum(d, 0));
    return Select(d >= 0, above_is_left ? ZerosLike(d) : slack,
                  below_is_left ? ZerosLike(d) : slack);
  }
};

// The first version of each op knows only the main diagonal, and the second only left alignment.
Band BandOf(const Lowering& op, int k_input) {
  if (std::ssize(op.inputs()) <= k_input) return {};
  const Ints k = op.InputInts(k_input);
  Require(k.size() == 1 || k.size() == 2, "k must have one or two elements, but has ", k.size());
  Require(k.front() <= k.back(), "k must be ascending");
  Band band = {.lowest = k.front(), .highest = k.back()};
  if (op.name().ends_with("V3")) {
    const auto& align = op.Attr<std::string>("align");
    band.above_is_left = align.starts_with("LEFT");
    band.below_is_left = align.ends_with("LEFT");
  }
  return band;
}

void RequireInside(const Band& band, Array matrices) {
  for (const int64_t d : {band.lowest, band.highest}) {
    Require(d == 0 || (-matrices.dim(-2) < d && d < matrices.dim(-1)), "diagonal ", d,
            " lies outside ", matrices);
  }
}

// The row and the column of each element of a matrix of this size.
struct Coordinates {
  Coordinates(hlo::Builder& builder, const Shape& shape)
      : row(builder.Iota(DType::kInt64, shape, 0)), column(builder.Iota(DType::kInt64, shape, 1)) {}

  Array row;
  Array column;
};

// The elements at row-major `positions` within the axes of `x` from `first_axis` on.
Array TakeFlat(Array x, int64_t first_axis, Array positions) {
  const Shape flat = Join(x.shape().First(first_axis), {x.shape().From(first_axis).elements()});
  return Take(Reshape(x, flat), positions, first_axis);
}

Array SetBand(Array matrices, const Band& band, Array packed) {
  const Shape expected = band.PackedShape(matrices.shape());
  Require(packed.shape() == expected, "the diagonals must have shape ", expected, ", but are ",
          packed);
  const Coordinates at(matrices.builder(), matrices.shape().From(-2));
  const Array d = at.column - at.row;
  const Array along =
      Minimum(at.row, at.column) + band.Indent(d, matrices.dim(-2), matrices.dim(-1));
  const Array values =
      TakeFlat(packed, matrices.rank() - 2, (band.highest - d) * packed.dim(-1) + along);
  return Select((d >= band.lowest) & (d <= band.highest), values, matrices);
}

Array GetBand(Array matrices, const Band& band, const hlo::Operand& padding) {
  const Dim& rows = matrices.dim(-2);
  const Dim& columns = matrices.dim(-1);
  const Coordinates at(matrices.builder(), {band.Count(), band.Length(rows, columns)});
  const Array d = band.highest - at.row;
  const Array along = at.column - band.Indent(d, rows, columns);
  const Array row = along - Minimum(d, 0);
  const Array column = along + Maximum(d, 0);

  const Array values = TakeFlat(matrices, matrices.rank() - 2, row * columns + column);
  const Array is_inside = (along >= 0) & (row < rows) & (column < columns);
  return Reshape(Select(is_inside, values, padding), band.PackedShape(matrices.shape()));
}

// The size that MatrixDiag gives its matrices. An open one (-1) is as small as possible, and with
// both open they are square.
Shape MatrixSize(const Band& band, const Dim& length, Dim rows, Dim columns) {
  const Dim least_rows = length - hlo::Min(band.highest, 0);
  const Dim least_columns = length + hlo::Max(band.lowest, 0);
  if (rows == -1 && columns == -1) return Shape::Filled(2, Max(least_rows, least_columns));
  if (rows == -1) rows = least_rows;
  if (columns == -1) columns = least_columns;
  Require(rows >= least_rows && columns >= least_columns &&
              (rows == least_rows || columns == least_columns),
          "diagonals of length ", length, " do not fit a matrix of ", rows, " by ", columns);
  return {rows, columns};
}

Results LowerMatrixDiag(Lowering& op) {
  const Band band = BandOf(op, 1);
  const int64_t packed_rank = band.lowest == band.highest ? 1 : 2;
  const Array packed = op.InputOfMinRank(0, packed_rank);
  const bool has_options = op.inputs().size() > 1;
  const Shape size = has_options ? MatrixSize(band, packed.dim(-1), op.InputDim(2), op.InputDim(3))
                                 : Shape::Filled(2, packed.dim(-1));
  const Array padding = has_options ? op.InputOfRank(4, 0) : ScalarLike(packed, 0);
  return SetBand(BroadcastTo(padding, Join(packed.shape().First(-packed_rank), size)), band,
                 packed);
}

Results LowerMatrixDiagPart(Lowering& op) {
  const Array matrices = op.InputOfMinRank(0, 2);
  const Band band = BandOf(op, 1);
  RequireInside(band, matrices);
  return GetBand(matrices, band,
                 op.inputs().size() > 1 ? op.InputOfRank(2, 0) : ScalarLike(matrices, 0));
}

Results LowerMatrixSetDiag(Lowering& op) {
  const Array matrices = op.InputOfMinRank(0, 2);
  const Band band = BandOf(op, 2);
  RequireInside(band, matrices);
  return SetBand(matrices, band, op.Input(1));
}

// A negative count keeps that whole triangle.
Results LowerMatrixBandPart(Lowering& op) {
  const Array matrices = op.InputOfMinRank(0, 2);
  const Array below = Convert(op.InputOfRank(1, 0), DType::kInt64);
  const Array above = Convert(op.InputOfRank(2, 0), DType::kInt64);
  Check(below <= matrices.dim(-2), "num_lower exceeds the number of rows");
  Check(above <= matrices.dim(-1), "num_upper exceeds the number of columns");

  const Coordinates at(op.builder(), matrices.shape().From(-2));
  const Array d = at.column - at.row;
  return Select(((below < 0) | (-d <= below)) & ((above < 0) | (d <= above)), matrices, 0);
}

Results LowerDiag(Lowering& op) {
  const Array x = op.InputOfMinRank(0, 1);
  const Coordinates at(op.builder(), Shape::Filled(2, x.elements()));
  return Reshape(Select(at.row == at.column, Flatten(x), 0), Join(x.shape(), x.shape()));
}

Results LowerDiagPart(Lowering& op) {
  const Array x = op.InputOfMinRank(0, 2);
  const Shape half = x.shape().First(x.rank() / 2);
  Require(x.shape() == Join(half, half), "the two halves of the shape of ", x, " differ");
  const Array steps = op.builder().Iota(DType::kInt64, {half.elements()}, 0);
  return Reshape(TakeFlat(x, 0, steps * (half.elements() + 1)), half);
}

struct VersionedOp {
  std::string name;
  std::string_view inputs;
  std::string_view output;
  std::string_view later_inputs;  // Those that the second version adds,
  std::string_view shape_like;    // and which of them are shape-like.
  Results (*lower)(Lowering&);
};

void AddVersions(OpTable& table, const VersionedOp& op) {
  for (const std::string suffix : {"", "V2", "V3"}) {
    OpDef& def = table.Add(op.name + suffix).In(op.inputs).Out(op.output).Attr("T: type");
    def.Lower(op.lower);
    if (!suffix.empty()) def.In(op.later_inputs).ShapeLike(op.shape_like);
    if (suffix == "V3") {
      def.Attr("align: {'LEFT_RIGHT', 'RIGHT_LEFT', 'LEFT_LEFT', 'RIGHT_RIGHT'} = 'RIGHT_LEFT'");
    }
  }
}

}  // namespace

void RegisterDiagonalOps(OpTable& table) {
  AddVersions(table,
              {.name = "MatrixDiag",
               .inputs = "diagonal: T",
               .output = "output: T",
               .later_inputs = "k: int32, num_rows: int32, num_cols: int32, padding_value: T",
               .shape_like = "k, num_rows, num_cols",
               .lower = LowerMatrixDiag});
  AddVersions(table, {.name = "MatrixDiagPart",
                      .inputs = "input: T",
                      .output = "diagonal: T",
                      .later_inputs = "k: int32, padding_value: T",
                      .shape_like = "k",
                      .lower = LowerMatrixDiagPart});
  AddVersions(table, {.name = "MatrixSetDiag",
                      .inputs = "input: T, diagonal: T",
                      .output = "output: T",
                      .later_inputs = "k: int32",
                      .shape_like = "k",
                      .lower = LowerMatrixSetDiag});

  table.Add("MatrixBandPart")
      .In("input: T, num_lower: Tindex, num_upper: Tindex")
      .Out("band: T")
      .Attr("T: type, Tindex: index = int64")
      .Shape(SameAsInput)
      .Lower(LowerMatrixBandPart);
  table.Add("Diag").In("diagonal: T").Out("output: T").Attr("T: numeric").Lower(LowerDiag);
  table.Add("DiagPart").In("input: T").Out("diagonal: T").Attr("T: numeric").Lower(LowerDiagPart);
}

}  // namespace weir::ops
