// Prints kernels. The text is also their identity, so it leaves nothing out
// that an emitter reads.

#include <bit>
#include <sstream>

#include "compiler/codegen/graph/kernel.h"

namespace weir::codegen {
namespace {

constexpr std::array kKindNames = {"map", "reduce", "contract", "winograd", "transform", "compare"};
constexpr std::array kRoleNames = {"group", "parallel", "column", "tile", "serial", "reduce"};
constexpr std::array kStatementNames = {"constant", "parameter", "index", "",
                                        "load",     "store",     "check"};
constexpr std::array kOpNames = {
    "abs",        "bitcast",    "cbrt",     "ceil",   "convert",  "convert_whole",
    "cos",        "clz",        "exp",      "expm1",  "floor",    "is_finite",
    "log",        "log1p",      "logistic", "negate", "not",      "popcount",
    "round_away", "round_even", "rsqrt",    "sign",   "sin",      "sqrt",
    "tan",        "tanh",       "add",      "and",    "atan2",    "at_least",
    "at_most",    "divide",     "max",      "min",    "multiply", "or",
    "power",      "remainder",  "shl",      "sar",    "shr",      "subtract",
    "xor",        "eq",         "ne",       "lt",     "le",       "gt",
    "ge",         "select"};
static_assert(kOpNames.size() == static_cast<size_t>(ScalarOp::kSelect) + 1);

std::string Describe(const Statement& statement) {
  using Kind = Statement::Kind;
  std::string text = statement.kind == Kind::kScalar
                         ? kOpNames[static_cast<int>(statement.op)]
                         : kStatementNames[static_cast<int>(statement.kind)];
  text += StrCat(' ', statement.dtype);
  if (statement.kind == Kind::kConstant || statement.kind == Kind::kParameter) {
    text += StrCat(' ', statement.bits);
  }
  if (statement.touches_memory()) text += StrCat(" @", statement.access.buffer);
  if (statement.has_access()) {
    text += StrCat(" +", statement.access.offset, ' ', statement.access.strides);
  }
  for (size_t i = 0; i < statement.operands.size(); ++i) {
    if (statement.operands[i] == kNoValue) continue;
    text += StrCat(statement.touches_memory() && i == 0 ? " at %" : " %", statement.operands[i]);
  }
  return text;
}

std::string Describe(std::string_view name, const Body& body) {
  if (body.statements.empty()) return "";
  std::string text =
      StrCat("  ", name, body.results.empty() ? "" : " -> %", StrJoin(body.results, " %"), '\n');
  for (size_t i = 0; i < body.statements.size(); ++i) {
    text += StrCat("    %", i, " = ", Describe(body.statements[i]), '\n');
  }
  return text;
}

std::string DescribeSchedule(const Kernel& kernel) {
  std::string text;
  if (kernel.lanes > 1)
    text += StrCat("  lanes ", kernel.lanes, " along ", kernel.vector_axis, '\n');
  if (kernel.panel_width > 0) {
    text += StrCat("  panels of ", kernel.panel_width, " every ", kernel.panel_stride, '\n');
  }
  if (const ContractionTiles& tiles = kernel.tiles; tiles.rows > 0) {
    text += StrCat("  tiles ", tiles.rows, 'x', tiles.vectors, ", ", tiles.tall_count, " of ",
                   tiles.count, " tall, ", tiles.tiles_per_task, 'x', tiles.strips_per_task,
                   " a task, prefetch ", tiles.prefetches, '\n');
  }
  return text;
}

}  // namespace

std::string_view ToString(Kernel::Kind kind) { return kKindNames[static_cast<int>(kind)]; }

std::string ToString(const Kernel& kernel) {
  std::string text(ToString(kernel.kind));
  for (const Axis& axis : kernel.axes) {
    text += StrCat(' ', kRoleNames[static_cast<int>(axis.role)], '(', axis.size);
    if (axis.block != 0) text += StrCat(" block ", axis.block);
    if (axis.unroll != 1) text += StrCat(" unroll ", axis.unroll);
    text += ')';
  }
  text += '\n' + DescribeSchedule(kernel);
  for (const Matrix& matrix : kernel.transforms) {
    for (const std::vector<double>& row : matrix) text += StrCat("  [", StrJoin(row, " "), ']');
    if (!matrix.empty()) text += '\n';
  }
  return text + Describe("initial", kernel.initial) + Describe("prologue", kernel.prologue) +
         Describe("combiner", kernel.combiner) + Describe("epilogue", kernel.epilogue);
}

}  // namespace weir::codegen
