// Calls the region of a reduce, scatter, sort or map on single elements.

#ifndef WEIR_COMPILER_REFERENCE_SCALAR_BODY_H_
#define WEIR_COMPILER_REFERENCE_SCALAR_BODY_H_

#include <array>
#include <span>
#include <vector>

#include "compiler/reference/element_function.h"
#include "compiler/reference/kernels.h"
#include "compiler/reference/number.h"

namespace weir::reference {

// A body of elementwise ops runs on Numbers. Any other goes through the interpreter, far slower.
class ScalarBody {
 public:
  ScalarBody(mlir::Region& region, Scope& scope);

  // Set these before each call.
  Number& argument(size_t index) { return registers_[index]; }
  void Run();
  Number result(size_t index = 0) const { return results_[index]; }

 private:
  struct Step {
    ElementFunction function;
    std::array<size_t, 3> operands;
    size_t result;
  };

  bool Translate();
  void Interpret();

  mlir::Region& region_;
  Scope& scope_;
  bool translated_ = false;
  std::vector<Step> steps_;
  std::vector<size_t> returned_;
  std::vector<Number> registers_;
  std::vector<Number> results_;
};

}  // namespace weir::reference

#endif  // WEIR_COMPILER_REFERENCE_SCALAR_BODY_H_
