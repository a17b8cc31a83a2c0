// Ops that work element by element.

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "compiler/reference/kernels.h"
#include "compiler/reference/number.h"
#include "compiler/reference/scalar_body.h"
#include "compiler/reference/strided.h"
#include "runtime/core/status.h"

namespace weir::reference {
namespace {

constexpr int64_t kChunk = 128;
constexpr int kBitsPerByte = 8;

}  // namespace

Tensors kernels::Elementwise(Call& call) {
  const ElementFunction function(call);
  Tensor result = Tensor::Uninitialized(call.dtype(), call.shape());
  std::array<std::array<Number, kChunk>, 3> operands;
  for (int64_t first = 0; first < result.size(); first += kChunk) {
    const auto count = static_cast<size_t>(std::min(kChunk, result.size() - first));
    for (size_t i = 0; i < call.operands.size(); ++i) {
      if (call.operands[i].rank() == 0) {
        std::fill_n(operands[i].begin(), count, Load(call.operands[i], 0));
      } else {
        Load(call.operands[i], first, std::span(operands[i]).first(count));
      }
    }
    for (size_t i = 0; i < count; ++i) {
      operands[0][i] = function(operands[0][i], operands[1][i], operands[2][i]);
    }
    Store(std::span(operands[0]).first(count), result, first);
  }
  return {result};
}

// Copies bytes, which keeps denormals and the payloads of NaNs.
Tensors kernels::Select(Call& call) {
  const std::span<const bool> predicate = call.operands[0].values<bool>();
  if (call.operands[0].rank() == 0) {
    return {call.operands[predicate[0] ? 1 : 2]};
  }
  Tensor result = Writable(std::move(call.operands[2]));
  const size_t bytes = SizeOf(result.dtype());
  for (size_t i = 0; i < predicate.size(); ++i) {
    if (predicate[i]) {
      std::memcpy(result.mutable_data() + i * bytes, call.operands[1].data() + i * bytes, bytes);
    }
  }
  return {result};
}

Tensors kernels::BitcastConvert(Call& call) {
  const Tensor& operand = call.operands[0];
  Tensor result(call.dtype(), call.shape());
  if ((operand.dtype() == DType::kBool) == (result.dtype() == DType::kBool)) {
    std::copy_n(operand.data(), operand.byte_size(), result.mutable_data());
  } else if (operand.dtype() == DType::kBool) {
    for (int64_t bit = 0; bit < operand.size(); ++bit) {
      result.mutable_data()[bit / kBitsPerByte] |= operand.data()[bit] << (bit % kBitsPerByte);
    }
  } else {
    for (int64_t bit = 0; bit < result.size(); ++bit) {
      result.mutable_data()[bit] =
          (operand.data()[bit / kBitsPerByte] >> (bit % kBitsPerByte)) & std::byte{1};
    }
  }
  return {result};
}

Tensors kernels::Map(Call& call) {
  ScalarBody body(call->getRegion(0), call.scope);
  Tensor result = Tensor::Uninitialized(call.dtype(), call.shape());
  for (int64_t element = 0; element < result.size(); ++element) {
    for (size_t i = 0; i < call.operands.size(); ++i) {
      body.argument(i) = Load(call.operands[i], element);
    }
    body.Run();
    Store(body.result(), result, element);
  }
  return {result};
}

}  // namespace weir::reference
