// Arithmetic that is written as C++ and comes out as elementwise `tf` ops.

#ifndef WEIR_COMPILER_TRANSFORMS_OPTIMIZERS_TERM_H_
#define WEIR_COMPILER_TRANSFORMS_OPTIMIZERS_TERM_H_

#include "compiler/transforms/rewriting/tf_builder.h"
#include "mlir/IR/Value.h"

namespace weir::optimizers {

// A tensor, and the builder with which to make the ops that use it. Operands broadcast.
class Term {
 public:
  Term(TfBuilder& builder, mlir::Value value) : builder_(&builder), value_(value) {}

  mlir::Value value() const { return value_; }

  // A scalar of this tensor's dtype.
  Term Constant(double number) const;

  Term Apply(llvm::StringRef op_type) const;
  Term Apply(llvm::StringRef op_type, Term other) const;

 private:
  TfBuilder* builder_;
  mlir::Value value_;
};

inline Term operator+(Term a, Term b) { return a.Apply("AddV2", b); }
inline Term operator-(Term a, Term b) { return a.Apply("Sub", b); }
inline Term operator*(Term a, Term b) { return a.Apply("Mul", b); }
inline Term operator/(Term a, Term b) { return a.Apply("Div", b); }
inline Term operator-(Term a) { return a.Apply("Neg"); }
inline Term operator+(double a, Term b) { return b.Constant(a) + b; }
inline Term operator-(double a, Term b) { return b.Constant(a) - b; }

inline Term Abs(Term a) { return a.Apply("Abs"); }
inline Term Exp(Term a) { return a.Apply("Exp"); }
inline Term Sign(Term a) { return a.Apply("Sign"); }
inline Term Sqrt(Term a) { return a.Apply("Sqrt"); }
inline Term Square(Term a) { return a.Apply("Square"); }
inline Term Max(Term a, Term b) { return a.Apply("Maximum", b); }
inline Term Pow(Term a, Term b) { return a.Apply("Pow", b); }

}  // namespace weir::optimizers

#endif  // WEIR_COMPILER_TRANSFORMS_OPTIMIZERS_TERM_H_
