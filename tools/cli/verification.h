// weir convert --verify: runs a model and its conversion on the same inputs.

#ifndef WEIR_TOOLS_CLI_VERIFICATION_H_
#define WEIR_TOOLS_CLI_VERIFICATION_H_

#include <string>

#include "compiler/driver/convert.h"
#include "compiler/lite/quantize/options.h"
#include "runtime/api/session.h"

namespace weir::cli {

// How far apart two tensors of one shape and dtype are.
struct Difference {
  // The largest between two elements. It is infinite where only one is NaN, and counts the elements
  // that differ if they are strings.
  double largest = 0;
  // The largest finite magnitude in the expected tensor.
  double scale = 0;
};

Difference Compare(const Tensor& expected, const Tensor& got);

struct Verification {
  driver::Conversion conversion;
  SessionOptions options;
  // Inputs that are not here are made up.
  NamedTensors examples;
  std::string result_path;
  // Whether the result's inputs and outputs are nodes, which must be asked for by name.
  bool is_graph = false;
  // If the result is quantised, one for each signature. Its differences are then only printed.
  std::vector<lite::SignatureReport> quantized;
};

// Prints the difference of each output. Returns whether all are within rounding error, and throws a
// Failure if either model cannot run.
bool Verify(const Verification& verification, const driver::Converted& converted);

}  // namespace weir::cli

#endif  // WEIR_TOOLS_CLI_VERIFICATION_H_
