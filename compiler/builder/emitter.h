// The Builder's other half, which knows MLIR. Only this package and code that sets up a function
// include it; lowerings never do.

#ifndef WEIR_COMPILER_BUILDER_EMITTER_H_
#define WEIR_COMPILER_BUILDER_EMITTER_H_

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/builder/array.h"
#include "compiler/builder/builder.h"
#include "compiler/builder/shape.h"
#include "compiler/builder/symbols.h"
#include "compiler/dialect/stablehlo/op_kind.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "runtime/core/tensor.h"

namespace weir::hlo {

using stablehlo::OpKind;

class Emitter;

// What the contents of an array follow from, besides constants and dimensions.
struct Dependence {
  bool on_arguments = false;
  bool on_control_flow = false;
};

struct ArrayRecord {
  Emitter* emitter = nullptr;
  mlir::Value value;
  DType dtype{};
  Shape shape;
  Arrays operands;
  Dependence dependence;
  int argument = -1;  // Its position, if it is an argument of the function.

  // What evaluation has found: the contents, or else those elements that are known as Dims.
  mutable std::optional<Tensor> contents;
  mutable std::vector<std::optional<Dim>> elements;
  mutable bool tried = false;
};

struct ArrayType {
  DType dtype{};
  Shape shape;
};

// A region that has been built, and is yet to be given to its op.
struct Body {
  std::unique_ptr<mlir::Region> region;
  Arrays results;
};

// Builds one function, @main, in a module of its own.
class Emitter final : public Builder {
 public:
  using NamedAttributes = llvm::ArrayRef<mlir::NamedAttribute>;

  // `symbols` must outlive the emitter.
  Emitter(mlir::MLIRContext* context, Symbols& symbols);

  static Emitter& Of(Builder& builder) { return static_cast<Emitter&>(builder); }
  static Emitter& Of(Array array) { return *array.record().emitter; }

  // Appends an argument. `example` is what Evaluate finds in it, if the program specialises.
  Array AddArgument(const ArrayType& type, std::optional<Tensor> example = std::nullopt);

  // Ends the function and drops its dead ops. No array may be used afterwards.
  mlir::OwningOpRef<mlir::ModuleOp> Finish(const Arrays& results);

  // The node being lowered: the location of new ops, and how its checks' messages begin.
  struct Node {
    mlir::Location location;
    std::function<std::string()> prefix;
  };
  const Node& node() const { return node_; }
  void set_node(Node node) { node_ = std::move(node); }

  // A constant that shares its storage with `value`, whose type must be `type`.
  Array ConstantFrom(mlir::ElementsAttr value, const ArrayType& type);

  // `values` as a vector of int64, to be the operand of a dynamic op.
  Array DimsCall(const Shape& values);

  Array Emit(OpKind kind, const Arrays& operands, const ArrayType& result,
             NamedAttributes attributes = {});
  Arrays EmitMany(OpKind kind, const Arrays& operands, const std::vector<ArrayType>& results,
                  NamedAttributes attributes, llvm::MutableArrayRef<Body> bodies = {});

  // Builds a region with these arguments, which returns what `build` does.
  Body BuildBody(const std::vector<ArrayType>& arguments,
                 const std::function<Arrays(const Arrays&)>& build);

  // Whether new ops go into a region, where they may run many times or never.
  bool in_region() const { return region_depth_ > 0; }

  mlir::NamedAttribute Attribute(llvm::StringRef name, mlir::Attribute value);
  mlir::NamedAttribute IntAttribute(llvm::StringRef name, int64_t value);
  mlir::NamedAttribute BoolAttribute(llvm::StringRef name, bool value);
  mlir::NamedAttribute IntsAttribute(llvm::StringRef name, const Ints& values);

  mlir::MLIRContext* context() const { return ops_.getContext(); }
  mlir::func::FuncOp main() const { return main_; }
  Symbols& symbols() const { return symbols_; }

  // The example's contents of an argument, on which the program is from now on specialised.
  Tensor SpecializeOn(int argument);
  const std::set<int>& specialized_arguments() const { return specialized_arguments_; }

 private:
  mlir::Type TypeOf(const ArrayType& type);
  ArrayRecord& Record(mlir::Value value, const ArrayType& type);

  Symbols& symbols_;
  mlir::OpBuilder ops_;
  Node node_;
  mlir::OwningOpRef<mlir::ModuleOp> module_;
  mlir::func::FuncOp main_;
  std::deque<ArrayRecord> records_;
  std::vector<std::optional<Tensor>> examples_;
  std::set<int> specialized_arguments_;
  int region_depth_ = 0;
};

ArrayType TypeOf(Array x);
std::vector<ArrayType> TypesOf(const Arrays& arrays);

// `x` with exactly this shape, which the caller has found equal to its own, perhaps by a guard.
Array Conform(Array x, const Shape& shape);

// An operand as an array of `dtype`: a scalar unless it is an Array already.
Array AsArray(Builder& builder, DType dtype, const Operand& operand);

// Each size if it is a number, and -1 if not: the form of a `slice_sizes` attribute.
Ints StaticSizes(const Shape& sizes);

// Throws Failure unless `axes` are distinct and in [0, rank).
void RequireAxes(const Ints& axes, int64_t rank);

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_BUILDER_EMITTER_H_
