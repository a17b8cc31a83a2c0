#include "tools/cli/verification.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "compiler/lite/quantize/levels.h"
#include "runtime/api/array_conversion.h"
#include "tools/cli/input_values.h"
#include "tools/cli/shapes.h"
#include "tools/cli/terminal.h"

namespace weir::cli {
namespace {

// Of an output's largest value. Deep networks gather about a tenth of it from reordered sums.
constexpr double kTolerance = 1e-3;
constexpr double kHalfTolerance = 3e-2;
// For an output that should be all zeros.
constexpr double kLeastScale = 1e-3;

std::vector<double> NumbersOf(const Tensor& tensor) {
  if (!IsComplex(tensor.dtype()) && !IsQuantized(tensor.dtype())) return tensor.ToDoubles();
  const DType part = ComponentType(tensor.dtype());
  return tensor.Reinterpreted(part, {tensor.byte_size() / SizeOf(part)}).ToDoubles();
}

std::string Scientific(double value) {
  char text[32];
  std::snprintf(text, sizeof(text), "%.3g", value);
  return text;
}

bool IsRoundingError(const Difference& difference, DType dtype) {
  if (!IsFloat(dtype) && !IsComplex(dtype)) return difference.largest == 0;
  const double tolerance = SizeOf(dtype) < SizeOf(DType::kFloat32) ? kHalfTolerance : kTolerance;
  return difference.largest <= tolerance * std::max(difference.scale, kLeastScale);
}

std::vector<Tensor> InputsFor(const Session& source, const Verification& verification) {
  std::vector<Tensor> inputs;
  for (const TensorDescription& input : source.inputs()) {
    const PartialShape* chosen = FindByName(verification.conversion.shapes, input.name);
    const Tensor* example = FindByName(verification.examples, input.name);
    if (example != nullptr && (chosen == nullptr || chosen->Admits(example->shape()))) {
      inputs.push_back(ConvertArray(*example, input.dtype));
      continue;
    }
    const std::optional<Dims> known = chosen != nullptr ? chosen->dims : input.shape;
    if (!known) Fail("the rank of input '", input.name, "' is open; add --shape or --inputs");
    Dims shape = *known;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      const int64_t declared = input.shape ? input.shape->at(axis) : PartialShape::kUnknown;
      if (shape[axis] == PartialShape::kUnknown) shape[axis] = std::max<int64_t>(declared, 1);
    }
    inputs.push_back(RandomTensor(input.dtype, shape, inputs.size()));
  }
  return inputs;
}

std::vector<Tensor> Run(Session& session, const std::vector<Tensor>& inputs) {
  std::vector<Tensor> outputs(session.outputs().size());
  ThrowIfError(session.Run(inputs, outputs));
  return outputs;
}

// Every format keeps the order of the inputs and of the outputs.
Selection SelectResult(const Session& source, const Verification& verification,
                       const std::string& key) {
  Selection selection{.signature = key};
  if (!verification.is_graph) return selection;
  for (const TensorDescription& input : source.inputs()) selection.feeds.push_back(input.name);
  for (const TensorDescription& output : source.outputs()) selection.fetches.push_back(output.name);
  return selection;
}

// Quantises or dequantises each of `tensors` whose dtype quantisation has changed to or from the
// one that is `wanted`.
std::vector<Tensor> ThroughPorts(std::vector<Tensor> tensors,
                                 const std::vector<TensorDescription>& wanted,
                                 const Verification& verification, const std::string& key) {
  const auto report =
      std::ranges::find(verification.quantized, key, &lite::SignatureReport::signature);
  if (report == verification.quantized.end()) return tensors;
  for (size_t index = 0; index < std::min(tensors.size(), wanted.size()); ++index) {
    Tensor& tensor = tensors[index];
    if (tensor.dtype() == wanted[index].dtype) continue;
    const bool is_input = IsFloat(tensor.dtype());
    const auto& ports = is_input ? report->integer_inputs : report->integer_outputs;
    const auto port = std::ranges::find(ports, wanted[index].name, &lite::IntegerPort::name);
    if (port == ports.end()) continue;
    const lite::Scheme scheme = {port->dtype, {port->scale}, {port->zero_point}};
    tensor = is_input ? Quantize(tensor, scheme) : Dequantize(tensor, scheme);
  }
  return tensors;
}

bool VerifyPart(const Verification& verification, const driver::ConvertedSignature& part,
                Table& table) {
  const auto source =
      Session::Open(verification.conversion.path, part.selection, verification.options).value();
  const std::vector<Tensor> inputs = InputsFor(*source, verification);
  const std::vector<Tensor> expected = Run(*source, inputs);
  const auto result =
      Session::Open(verification.result_path, SelectResult(*source, verification, part.key),
                    verification.options)
          .value();
  const std::vector<Tensor> got =
      ThroughPorts(Run(*result, ThroughPorts(inputs, result->inputs(), verification, part.key)),
                   source->outputs(), verification, part.key);
  Require(got.size() == expected.size(), "the result has ", got.size(), " outputs, not ",
          expected.size());

  const bool is_quantized = !verification.quantized.empty();
  const char* mismatch = is_quantized ? "quantised" : "DIFFERS";
  bool agrees = true;
  for (size_t index = 0; index < got.size(); ++index) {
    const std::string& output = source->outputs()[index].name;
    const std::string name =
        part.selection.signature.empty() ? output : StrCat(part.selection.signature, "/", output);
    if (got[index].shape() != expected[index].shape() ||
        ComponentType(got[index].dtype()) != ComponentType(expected[index].dtype())) {
      table.Add({name, ToString(expected[index]), StrCat("is ", got[index]), "", "DIFFERS"});
      agrees = false;
      continue;
    }
    const Difference difference = Compare(expected[index], got[index]);
    const bool is_close = IsRoundingError(difference, got[index].dtype());
    table.Add({name, ToString(expected[index]), Scientific(difference.largest),
               Scientific(difference.scale), is_close ? "agrees" : mismatch});
    agrees &= is_close || is_quantized;
  }
  return agrees;
}

}  // namespace

Difference Compare(const Tensor& expected, const Tensor& got) {
  Difference difference;
  if (expected.dtype() == DType::kString) {
    for (int64_t i = 0; i < expected.size(); ++i) {
      difference.largest +=
          expected.values<std::string>()[i] != got.values<std::string>()[i] ? 1 : 0;
    }
    return difference;
  }
  const std::vector<double> wanted = NumbersOf(expected);
  const std::vector<double> found = NumbersOf(got);
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (std::isfinite(wanted[i]))
      difference.scale = std::max(difference.scale, std::abs(wanted[i]));
    if (wanted[i] == found[i] || (std::isnan(wanted[i]) && std::isnan(found[i]))) continue;
    const double gap = std::abs(wanted[i] - found[i]);
    difference.largest = std::max(difference.largest, std::isnan(gap) ? HUGE_VAL : gap);
  }

  // Large 64-bit integers that differ may be one double.
  if (IsInteger(expected.dtype()) && SizeOf(expected.dtype()) == sizeof(int64_t)) {
    const std::vector<int64_t> exact = expected.ToIntegers();
    const std::vector<int64_t> others = got.ToIntegers();
    for (size_t i = 0; i < exact.size(); ++i) {
      if (wanted[i] != found[i]) continue;
      const uint64_t gap = static_cast<uint64_t>(exact[i]) - static_cast<uint64_t>(others[i]);
      difference.largest = std::max(difference.largest, static_cast<double>(std::min(gap, -gap)));
    }
  }
  return difference;
}

bool Verify(const Verification& verification, const driver::Converted& converted) {
  if (converted.needs_init)
    Unsupported("a graph whose node 'init' must run first cannot be verified");
  std::vector<driver::ConvertedSignature> parts = converted.signatures;
  if (parts.empty()) {
    parts.push_back({.selection = verification.conversion.selection});
    for (const auto& [name, shape] : verification.conversion.shapes)
      parts[0].selection.feeds.push_back(name);
  }

  Table table;
  table.Add({"output", "type", "largest difference", "largest value", ""});
  bool agrees = true;
  for (const driver::ConvertedSignature& part : parts)
    agrees &= VerifyPart(verification, part, table);
  Print(table.Format(/*indent=*/0));
  return agrees;
}

}  // namespace weir::cli
