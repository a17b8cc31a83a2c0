// What to quantise a TensorFlow Lite model to, and what comes of it. This includes no MLIR.

#ifndef WEIR_COMPILER_LITE_QUANTIZE_OPTIONS_H_
#define WEIR_COMPILER_LITE_QUANTIZE_OPTIONS_H_

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "runtime/core/tensor.h"

namespace weir::lite {

enum class Precision : uint8_t {
  kFloat16,  // Weights are float16.
  kDynamic,  // Weights are int8, and each layer quantises its input on each run.
  kInt8,     // Weights and activations are int8.
};

// What the float32 inputs and outputs of an int8 model become: float32, int8 or uint8.
struct Interface {
  DType inputs = DType::kFloat32;
  DType outputs = DType::kFloat32;
};

// Runs a model's only signature, on inputs in its order. It throws a Failure.
using RunModel = std::function<std::vector<Tensor>(std::span<const Tensor> inputs)>;
// Readies the bytes of a TensorFlow Lite file to be run.
using LoadModel = std::function<RunModel(const std::string& contents)>;

struct QuantizationOptions {
  Precision precision = Precision::kInt8;
  Interface interface;
  // Layers to leave in float32: a layer's name, a scope that ends in "/", or a kind of op.
  std::vector<std::string> keep_float;
  // By the name of an input, or by "SIGNATURE/NAME". samples.h says how they are laid out. int8
  // needs them unless the model has FakeQuant nodes. With any precision, they give the errors.
  std::vector<std::pair<std::string, Tensor>> samples;
  // Needed with samples.
  LoadModel load;
  // May be empty.
  std::function<void(int64_t done, int64_t total)> progress;
};

// An error is the root mean square of the difference from float32, over that of the float32 values.
struct LayerError {
  std::string name;
  std::string op;
  // When it alone is quantised, and when all the layers are.
  double own = 0;
  double accumulated = 0;
};

struct OutputError {
  std::string name;
  double error = 0;
};

// An input or an output that has become integers: real = scale * (stored - zero_point).
struct IntegerPort {
  std::string name;
  DType dtype = DType::kInt8;
  float scale = 1;
  int64_t zero_point = 0;
};

struct SignatureReport {
  std::string signature;
  // The layers that changed, in order. These two are empty without samples.
  std::vector<LayerError> layers;
  std::vector<OutputError> outputs;
  std::vector<IntegerPort> integer_inputs;
  std::vector<IntegerPort> integer_outputs;
  // For int8, the kind of each op that still computes on floats.
  std::vector<std::string> float_ops;
};

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_QUANTIZE_OPTIONS_H_
