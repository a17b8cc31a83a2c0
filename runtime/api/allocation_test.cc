// What a session's steady state asks of the heap.

#include <gtest/gtest.h>

#include <cstdlib>
#include <new>

#include "runtime/api/session.h"
#include "runtime/api/session_testing.h"

namespace {

thread_local int64_t allocations = 0;

}  // namespace

void* operator new(size_t bytes) {
  ++allocations;
  void* memory = std::malloc(bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*bytes*/) noexcept { std::free(memory); }

namespace weir {
namespace {

constexpr char kTwoOutputs[] = R"mlir(
!t = tensor<?x?xf32>
func.func @main(%x: !t) -> (!t, !t) {
  %0 = "tf.MatMul"(%x, %x) {transpose_b = true} : (!t, !t) -> !t
  %1 = "tf.Softmax"(%0) : (!t) -> !t
  return %1, %0 : !t, !t
})mlir";

TEST(AllocationTest, ARepeatedCallAllocatesNothing) {
  const auto session = OpenText(kTwoOutputs, {.threads = 2, .engine = Engine::kCompiled});
  const std::vector<Tensor> inputs = {Wave({96, 64})};
  std::vector<Tensor> outputs(2);
  for (int run = 0; run < 10; ++run) ThrowIfError(session->Run(inputs, outputs));

  const int64_t before = allocations;
  ASSERT_GT(before, 0);
  for (int run = 0; run < 10; ++run) ThrowIfError(session->Run(inputs, outputs));
  EXPECT_EQ(allocations, before);
}

TEST(AllocationTest, AnOutputThatTheCallerKeepsIsNotOverwritten) {
  const auto session = OpenText(kTwoOutputs, {.engine = Engine::kCompiled});
  std::vector<Tensor> outputs(2);
  ThrowIfError(session->Run(std::vector{Wave({4, 3})}, outputs));
  const Tensor kept = outputs[1];
  const Tensor copy = kept.Clone();

  ThrowIfError(session->Run(std::vector{Tensor(DType::kFloat32, {4, 3})}, outputs));
  EXPECT_TRUE(kept.IdenticalTo(copy));
  EXPECT_FALSE(outputs[1].IdenticalTo(copy));
}

}  // namespace
}  // namespace weir
