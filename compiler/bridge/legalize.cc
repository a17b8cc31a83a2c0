#include "compiler/bridge/legalize.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "compiler/bridge/function_lowering.h"
#include "compiler/builder/emitter.h"
#include "compiler/builder/movement.h"
#include "compiler/builder/symbols.h"
#include "llvm/ADT/ScopeExit.h"

namespace weir::bridge {
namespace {

constexpr llvm::StringLiteral kHintsAttribute = "weir.hints";

// The arguments' shapes for one attempt, and the example's value of each of their symbols.
struct Assumption {
  std::vector<Extents> shapes;
  std::vector<int64_t> hints;

  Extent NewSymbol(int64_t hint) {
    hints.push_back(hint);
    return Extent::Symbol(static_cast<int>(hints.size()) - 1);
  }
};

Assumption OneSymbolPerOpenDimension(const std::vector<ExampleArgument>& arguments) {
  Assumption assumption;
  for (const ExampleArgument& argument : arguments) {
    Extents shape;
    for (size_t axis = 0; axis < argument.shape.size(); ++axis) {
      const bool open =
          axis < argument.open.size() && argument.open[axis] && argument.shape[axis] > 0;
      shape.push_back(open ? assumption.NewSymbol(argument.shape[axis])
                           : Extent(argument.shape[axis]));
    }
    assumption.shapes.push_back(std::move(shape));
  }
  return assumption;
}

// Replaces each symbol by what it was found equal to, and numbers afresh those that remain.
Assumption Narrow(const Assumption& wide, const Extents& solution) {
  Assumption narrow{.shapes = wide.shapes, .hints = {}};
  Extents renamed;
  for (int symbol = 0; symbol < std::ssize(solution); ++symbol) {
    const std::optional<int> leader = solution[symbol].AsSymbol();
    if (leader == symbol) {
      renamed.push_back(narrow.NewSymbol(wide.hints[symbol]));
    } else {
      renamed.push_back(leader ? renamed[*leader] : solution[symbol]);
    }
  }
  for (Extents& shape : narrow.shapes) {
    for (Extent& size : shape) {
      size = hlo::Substitute(size, [&](int symbol) { return renamed[symbol]; });
    }
  }
  return narrow;
}

hlo::Arrays LowerBody(hlo::Emitter& emitter, mlir::func::FuncOp function,
                      const std::vector<ExampleArgument>& arguments, const ops::OpTable& table,
                      const Assumption& assumption) {
  std::vector<ops::Lowered> parameters(arguments.size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    hlo::Shape shape;
    for (const Extent& size : assumption.shapes[i]) {
      shape.push_back(hlo::Dim(size, &emitter.symbols()));
    }
    parameters[i].array = emitter.AddArgument({arguments[i].dtype, shape}, arguments[i].value);
    if (const auto& carried = arguments[i].carried_shape) {
      parameters[i].array = hlo::Reshape(emitter.Dims(arguments[i].dtype, shape.From(1)), *carried);
    }
  }

  hlo::Arrays results;
  for (const ops::Lowered& result : LowerFunction(emitter, table, function, parameters)) {
    if (result.array.is_null()) {
      Unsupported("a list or a string cannot leave a compiled program");
    }
    results.push_back(result.array);
  }
  return results;
}

// Even if it throws, `program` tells what it had assumed by then.
void Lower(mlir::func::FuncOp function, const std::vector<ExampleArgument>& arguments,
           const ops::OpTable& table, const Assumption& assumption, hlo::ExampleSymbols& symbols,
           Legalized& program) {
  hlo::Emitter emitter(function.getContext(), symbols);
  program = {.argument_shapes = assumption.shapes, .hints = assumption.hints};
  const auto note_assumptions = llvm::make_scope_exit([&] {
    const std::set<int>& specialized = emitter.specialized_arguments();
    program.guards = symbols.guards();
    program.specialized_arguments = {specialized.begin(), specialized.end()};
  });

  program.module = emitter.Finish(LowerBody(emitter, function, arguments, table, assumption));
  program.main = emitter.main();
  if (!program.hints.empty()) {
    program.main->setAttr(kHintsAttribute,
                          mlir::DenseI64ArrayAttr::get(function.getContext(), program.hints));
  }
}

// An attempt may find that symbols are equal to each other or to numbers. It is then repeated
// with fewer, so that types agree without casts and kernels know all that can be known.
void LowerWithFewestSymbols(mlir::func::FuncOp function,
                            const std::vector<ExampleArgument>& arguments,
                            const ops::OpTable& table, Legalized& program) {
  Assumption assumption = OneSymbolPerOpenDimension(arguments);
  while (true) {
    hlo::ExampleSymbols symbols;
    for (const int64_t hint : assumption.hints) {
      symbols.Add(hint);
    }
    try {
      Lower(function, arguments, table, assumption, symbols, program);
    } catch (const hlo::OpenSymbol&) {
      program.main = nullptr;
    }
    Assumption narrow =
        Narrow(assumption, symbols.SolveEqualities(static_cast<int>(assumption.hints.size())));
    if (narrow.hints.size() == assumption.hints.size()) {
      Require(program.main != nullptr, "a dimension could not be fixed");
      return;
    }
    assumption = std::move(narrow);
  }
}

}  // namespace

ExampleArgument ExampleArgument::Of(const Tensor& tensor, std::vector<bool> open) {
  return {
      .dtype = tensor.dtype(), .shape = tensor.shape(), .open = std::move(open), .value = tensor};
}

std::optional<std::vector<int64_t>> MatchShapes(
    const std::vector<std::vector<Extent>>& argument_shapes, const std::vector<hlo::Guard>& guards,
    const std::vector<std::vector<int64_t>>& shapes) {
  std::vector<int64_t> symbols;
  const auto bind = [&](const Extent& extent, int64_t size) {
    const std::optional<int> symbol = extent.AsSymbol();
    if (!symbol) {
      return extent == size;
    }
    symbols.resize(std::max<size_t>(symbols.size(), *symbol + 1));
    const int64_t before = std::exchange(symbols[*symbol], size);
    return size > 0 && (before == 0 || before == size);
  };
  const auto fits = [&](const Extents& extents, const std::vector<int64_t>& shape) {
    return std::ranges::equal(extents, shape, bind);
  };
  const Result<bool> matches = Capture([&] {
    return std::ranges::equal(argument_shapes, shapes, fits) &&
           std::ranges::all_of(guards,
                               [&](const hlo::Guard& guard) { return guard.Holds(symbols); });
  });
  return matches.ok() && *matches ? std::optional(std::move(symbols)) : std::nullopt;
}

LegalizeResult Legalize(mlir::func::FuncOp function, const std::vector<ExampleArgument>& arguments,
                        const ops::OpTable& table) {
  LegalizeResult result;
  result.status =
      Capture([&] { LowerWithFewestSymbols(function, arguments, table, result.program); });
  result.unlowerable = result.status.code() == StatusCode::kUnimplemented;
  return result;
}

}  // namespace weir::bridge
