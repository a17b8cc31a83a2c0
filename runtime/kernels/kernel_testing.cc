#include "runtime/kernels/kernel_testing.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/core/text.h"
#include "runtime/kernels/kernel.h"

namespace weir::kernels {

Tensor ParseTensor(std::string_view text) {
  const size_t open = text.find('[');
  const size_t close = text.find(']');
  const std::optional<DType> dtype = DTypeFromName(text.substr(0, open));
  if (!dtype || close == std::string_view::npos) Fail("'", text, "' is not a tensor");

  Dims shape;
  std::istringstream dims(std::string(text.substr(open + 1, close - open - 1)));
  for (std::string dim; std::getline(dims, dim, ',');) shape.push_back(std::stoll(dim));

  const bool is_text = dtype == DType::kString;
  std::vector<std::string> words;
  std::istringstream values(std::string(text.substr(std::min(close + 2, text.size()))));
  for (std::string word; std::getline(values, word, is_text ? '|' : ' ');) words.push_back(word);
  if (is_text) {
    words.resize(ElementCount(shape));
    return Tensor::Of(shape, words);
  }
  std::vector<double> numbers;
  for (const std::string& word : words) numbers.push_back(std::stod(word));
  return Tensor::FromDoubles(*dtype, shape, numbers);
}

std::string Describe(const std::vector<Tensor>& tensors) {
  std::ostringstream text;
  for (const Tensor& tensor : tensors) {
    text << (&tensor == tensors.data() ? "" : "; ") << ToString(tensor);
    if (tensor.dtype() == DType::kString) {
      text << (tensor.size() > 0 ? " " : "") << StrJoin(tensor.values<std::string>(), "|");
    } else if (IsFloat(tensor.dtype())) {
      for (const double value : tensor.ToDoubles()) text << ' ' << value;
    } else if (IsPlainData(tensor.dtype())) {
      for (const int64_t value : tensor.ToIntegers()) text << ' ' << value;
    }
  }
  return text.str();
}

std::vector<Tensor> KernelTest::Call(const TestNode& node,
                                     const std::vector<TestOperand>& operands) {
  std::vector<Tensor> inputs;
  for (const TestOperand& operand : operands) inputs.push_back(operand.tensor);
  std::vector<Tensor> outputs(node.outputs);
  const RunContext run;
  KernelContext context(inputs, outputs, environment_, run);
  node.factory({.name = "node", .op = node.op, .attributes = node.attributes})(context);
  return outputs;
}

std::string KernelTest::Show(const TestNode& node, const std::vector<TestOperand>& operands) {
  const Result<std::vector<Tensor>> outputs = Capture([&] { return Call(node, operands); });
  return outputs.ok() ? Describe(*outputs) : outputs.status().message();
}

}  // namespace weir::kernels
