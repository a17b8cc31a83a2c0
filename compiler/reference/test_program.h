// StableHLO programs for tests, without MLIR's headers.

#ifndef WEIR_COMPILER_REFERENCE_TEST_PROGRAM_H_
#define WEIR_COMPILER_REFERENCE_TEST_PROGRAM_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "runtime/core/tensor.h"

namespace mlir {
class Operation;
}  // namespace mlir

namespace weir::reference {

// The constructors throw Failure for text that does not parse and verify.
class TestProgram {
 public:
  explicit TestProgram(const std::string& text);
  static TestProgram FromFile(const std::string& path);
  ~TestProgram();

  std::vector<std::string> PublicFunctions() const;
  mlir::Operation* function(const std::string& name = "main") const;
  mlir::Operation* FirstOpOfMain() const;
  bool Verifies() const;
  std::string Text() const;

  // Arguments for a function, the same every time: floats in (-2, 2), and integers in [-4, 12).
  // Every symbol has the value `symbol`.
  std::vector<Tensor> ArgumentsFor(const std::string& name, int64_t symbol) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weir::reference

#endif  // WEIR_COMPILER_REFERENCE_TEST_PROGRAM_H_
