#include "runtime/kernels/kernel.h"

#include <cstddef>
#include <span>
#include <utility>

#include "runtime/core/status.h"
#include "runtime/core/tensor.h"

namespace weir {

const Tensor& KernelContext::input(size_t index) const {
  Require(index < inputs_.size(), "input ", index, " is missing");
  return inputs_[index];
}

std::span<const Tensor> KernelContext::inputs(size_t first, size_t count) const {
  Require(first <= inputs_.size() && count <= inputs_.size() - first,
          "the node has too few inputs");
  return inputs_.subspan(first, count);
}

Tensor KernelContext::TakeInput(size_t index) {
  Require(index < inputs_.size(), "input ", index, " is missing");
  return std::exchange(inputs_[index], Tensor());
}

void KernelContext::SetOutput(size_t index, Tensor value) {
  Require(index < outputs_.size(), "the node has no output ", index);
  outputs_[index] = std::move(value);
}

ResourceStore& KernelContext::resources() const {
  Require(environment_.resources != nullptr, "the op needs a session to hold its state");
  return *environment_.resources;
}

}  // namespace weir
