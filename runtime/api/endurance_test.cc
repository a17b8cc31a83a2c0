// A session under the load of a server.

#include <gtest/gtest.h>
#include <malloc.h>

#include <atomic>
#include <cstdint>
#include <string>
#include <thread>
#include <vector>

#include "runtime/api/session.h"
#include "runtime/api/session_testing.h"

namespace weir {
namespace {

constexpr int kThreads = 8;
constexpr int kRequests = 100'000;
constexpr int kShapes = 5;

// A cluster, and host kernels on strings and a variable.
constexpr char kService[] = R"mlir(
!ids = tensor<?xi64>
!text = tensor<?x!tf_type.string>
!count = tensor<!tf_type.resource<tensor<i64>>>
func.func @init() {
  %count = "tf.VarHandleOp"() {container = "", shared_name = "count"} : () -> !count
  %zero = "tf.Const"() {value = dense<0> : tensor<i64>} : () -> tensor<i64>
  "tf.AssignVariableOp"(%count, %zero) : (!count, tensor<i64>) -> ()
  return
}
func.func @main(%x: !ids) -> (!ids, tensor<i64>) {
  %count = "tf.VarHandleOp"() {container = "", shared_name = "count"} : () -> !count
  %one = "tf.Const"() {value = dense<1> : tensor<i64>} : () -> tensor<i64>
  "tf.AssignAddVariableOp"(%count, %one) : (!count, tensor<i64>) -> ()
  %0 = "tf.AsString"(%x) : (!ids) -> !text
  %1 = "tf.StringToNumber"(%0) : (!text) -> !ids
  %2 = "tf.Mul"(%1, %x) : (!ids, !ids) -> !ids
  %3 = "tf.ReadVariableOp"(%count) : (!count) -> tensor<i64>
  return %2, %3 : !ids, tensor<i64>
})mlir";

// Returns how many answers were wrong.
int Serve(Session& session, int requests) {
  std::atomic<int> wrong = 0;
  const auto client = [&](int64_t number) {
    std::vector<Tensor> outputs(2);
    for (int request = 0; request < requests / kThreads; ++request) {
      const size_t size = 1 + request % kShapes;
      const int64_t x = request + number;
      const Tensor input = Tensor::Vector(Dims(size, x));
      const bool ran = session.Run({&input, 1}, outputs).ok();
      if (!ran || outputs[0].ToIntegers() != Dims(size, x * x)) ++wrong;
    }
  };
  std::vector<std::jthread> clients;
  for (int number = 0; number < kThreads; ++number) clients.emplace_back(client, number);
  clients.clear();
  session.WaitForCompilations();
  return wrong;
}

int64_t HeapBytes() {
  const struct mallinfo heap = mallinfo();
  return int64_t{heap.uordblks} + heap.hblkhd;
}

TEST(EnduranceTest, AnswersAndMemoryStayTheSame) {
  const auto session = OpenText(kService, {.threads = 2, .cache_dir = FreshPath()});
  constexpr int kWarmUp = kRequests / 5;
  EXPECT_EQ(Serve(*session, kWarmUp), 0);
  const int64_t warm_bytes = HeapBytes();
  EXPECT_EQ(Serve(*session, kRequests), 0);

  // A late specialisation takes some of this. The smallest leak, 32 bytes a request, is more.
  constexpr int64_t kAllowedGrowth = int64_t{16} * kRequests;
  EXPECT_LT(HeapBytes() - warm_bytes, kAllowedGrowth);
  const NamedTensors last = session->Run({{"arg0", Tensor::Vector<int64_t>({1})}}).value();
  EXPECT_EQ(last[1].second.scalar<int64_t>(), kWarmUp + kRequests + 1);
}

}  // namespace
}  // namespace weir
