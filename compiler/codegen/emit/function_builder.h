// Builds one kernel's function: its loops, and the integer arithmetic on addresses.

#ifndef WEIR_COMPILER_CODEGEN_EMIT_FUNCTION_BUILDER_H_
#define WEIR_COMPILER_CODEGEN_EMIT_FUNCTION_BUILDER_H_

#include <map>
#include <span>
#include <tuple>

#include "compiler/codegen/target/target.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"
#include "runtime/core/extent.h"

namespace weir::codegen {

// A 64-bit integer: an optional run-time value plus a constant. Keeping the two
// apart lets unrolled copies of a loop's body share their address arithmetic.
struct Index {
  Index(int64_t constant = 0) : constant(constant) {}  // NOLINT(google-explicit-constructor)
  explicit Index(mlir::Value value, int64_t constant = 0) : value(value), constant(constant) {}

  bool is_constant() const { return !value; }
  Index operator+(int64_t more) const { return Index(value, constant + more); }

  mlir::Value value;
  int64_t constant;
};

struct Address {
  mlir::Value pointer;
  // In bytes.
  int64_t displacement = 0;
};

using Values = llvm::SmallVector<mlir::Value, 12>;

// The function has the signature of KernelFunction. Arithmetic folds constants,
// and reuses an equal result that is still in scope.
class FunctionBuilder {
 public:
  FunctionBuilder(mlir::ModuleOp module, llvm::StringRef name, const Target& target);

  mlir::ImplicitLocOpBuilder& builder() { return builder_; }
  const Target& target() const { return target_; }

  Index begin() const { return Index(entry_->getArgument(2)); }
  Index end() const { return Index(entry_->getArgument(3)); }
  mlir::Value Operand(int slot);

  Index Evaluate(const Extent& extent);
  mlir::Value Materialize(const Index& index);
  mlir::Value Constant(mlir::TypedAttr value);

  Index Add(const Index& a, const Index& b);
  Index Subtract(const Index& a, const Index& b) { return Add(a, Multiply(b, -1)); }
  Index Multiply(const Index& a, const Index& b);
  // For a non-negative `a` and a positive `b`.
  Index Divide(const Index& a, const Index& b);
  Index Min(const Index& a, const Index& b);
  Index Max(const Index& a, const Index& b);
  mlir::Value Less(const Index& a, const Index& b);

  // The coordinates of position `linear` in a row-major array that has it.
  std::vector<Index> Delinearize(Index linear, std::span<const Extent> sizes);

  Address Offset(const Address& base, const Index& elements, int element_bytes);
  mlir::Value Pointer(const Address& address);
  // Memory that nothing writes while the kernel runs is `invariant`, and read once.
  mlir::Value Load(mlir::Type type, const Address& address, bool invariant);
  void Store(mlir::Value value, const Address& address);
  // Space on the stack, aligned to a cache line.
  Address Scratch(int64_t bytes);

  // Loops from `begin` by `step` while below `end`, threading `carried` through the body.
  Values For(const Index& begin, const Index& end, int64_t step, const Values& carried,
             llvm::function_ref<Values(const Index&, const Values&)> body);
  void For(const Index& begin, const Index& end, int64_t step,
           llvm::function_ref<void(const Index&)> body);
  void If(mlir::Value condition, llvm::function_ref<void()> body);
  void IfLess(const Index& a, const Index& b, llvm::function_ref<void()> body);

  // Makes the function return 1 if `condition`, a scalar, is true.
  void FailIf(mlir::Value condition);
  // Ends the function.
  void Return();

 private:
  enum class Operation {
    kAdd,
    kMultiply,
    kDivide,
    kFloorDivide,
    kMin,
    kMax,
    kOffset,
    kLoad,
    kConstant
  };
  using Key = std::tuple<Operation, const void*, const void*, int64_t>;

  mlir::Value Reuse(const Key& key, llvm::function_ref<mlir::Value()> make);
  mlir::Value AtEntry(llvm::function_ref<mlir::Value()> make);
  template <typename Op>
  mlir::Value Binary(Operation operation, mlir::Value a, mlir::Value b);

  mlir::ImplicitLocOpBuilder builder_;
  const Target& target_;
  mlir::Block* entry_;
  // The entry block holds what needs no loop, up to this op.
  mlir::Operation* entry_end_;
  std::map<Key, mlir::Value> results_;
  Address status_;
};

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_EMIT_FUNCTION_BUILDER_H_
