// The part of `weir convert` that quantises a TensorFlow Lite model.

#ifndef WEIR_TOOLS_CLI_QUANTIZATION_H_
#define WEIR_TOOLS_CLI_QUANTIZATION_H_

#include <optional>
#include <vector>

#include "compiler/driver/convert_tflite.h"
#include "compiler/lite/quantize/options.h"
#include "runtime/api/session_options.h"
#include "tools/cli/arguments.h"

namespace weir::cli {

FlagGroup QuantizationFlags();

class Quantization {
 public:
  // Reads the flags and the samples. Throws a Misuse or a Failure.
  Quantization(const Arguments& arguments, const SessionOptions& engine, bool is_for_tflite);

  // The step that quantises, and shows its progress. It is empty without --quantize, and refers to
  // this.
  driver::TfliteStep Step();

  // What that step has found.
  const std::vector<lite::SignatureReport>& reports() const { return reports_; }
  void PrintReports() const;

 private:
  std::optional<lite::QuantizationOptions> options_;
  bool lists_layers_;
  std::vector<lite::SignatureReport> reports_;
};

}  // namespace weir::cli

#endif  // WEIR_TOOLS_CLI_QUANTIZATION_H_
