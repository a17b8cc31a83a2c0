// Runs host kernels in unit tests, on tensors that are written as text:
//
//   "int64[2,2] 0 1 1 0"   "float32[] 0.5"   "string[3] a||c d"

#ifndef WEIR_RUNTIME_KERNELS_KERNEL_TESTING_H_
#define WEIR_RUNTIME_KERNELS_KERNEL_TESTING_H_

#include <gtest/gtest.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/core/attributes.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/resource_store.h"

namespace weir::kernels {

Tensor ParseTensor(std::string_view text);

// The tensors in the form above, separated by "; ". Floats have six digits.
std::string Describe(const std::vector<Tensor>& tensors);

struct TestOperand {
  // NOLINTBEGIN(google-explicit-constructor)
  TestOperand(const char* text) : tensor(ParseTensor(text)) {}
  TestOperand(Tensor tensor) : tensor(std::move(tensor)) {}
  // NOLINTEND(google-explicit-constructor)

  Tensor tensor;
};

struct TestNode {
  KernelFactory factory;
  std::string_view op;
  size_t outputs = 1;
  Attributes attributes;
};

// Each test has a session's state to itself.
class KernelTest : public testing::Test {
 protected:
  // Throws Failure as the kernel does.
  std::vector<Tensor> Call(const TestNode& node, const std::vector<TestOperand>& operands = {});

  // A description of the outputs, or the message of the Failure.
  std::string Show(const TestNode& node, const std::vector<TestOperand>& operands = {});

  KernelEnvironment& environment() { return environment_; }

 private:
  ResourceStore resources_;
  KernelEnvironment environment_ = {.resources = &resources_};
};

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_KERNEL_TESTING_H_
