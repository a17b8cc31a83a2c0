#include "runtime/executor/executor.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <string>
#include <thread>
#include <vector>

#include "runtime/core/thread_pool.h"

namespace weir::executor {
namespace {

using ::testing::HasSubstr;

Operand Constant(int index) { return {Operand::Source::kConstant, index}; }
Operand Copy(int index) { return {Operand::Source::kRegister, index}; }
Operand Last(int index) { return {Operand::Source::kLastUse, index}; }

int32_t Number(const KernelContext& call, int index) { return call.input(index).scalar<int32_t>(); }

Kernel MakeTestKernel(const KernelNode& node) {
  if (node.op == "Add") {
    return [](KernelContext& call) {
      call.SetOutput(0, Tensor::Scalar(Number(call, 0) + Number(call, 1)));
    };
  }
  if (node.op == "Less") {
    return [](KernelContext& call) {
      call.SetOutput(0, Tensor::Scalar(Number(call, 0) < Number(call, 1)));
    };
  }
  if (node.op == "IsExclusive") {
    return
        [](KernelContext& call) { call.SetOutput(0, Tensor::Scalar(call.input(0).exclusive())); };
  }
  Fail("bad attributes");
}

// Doubles even numbers, and has no compiled form for odd ones.
class Doubler : public ClusterRunner {
  bool Run(int, std::span<const Tensor> arguments, std::span<Tensor> results, bool,
           const RunContext&) override {
    const int32_t value = arguments[0].scalar<int32_t>();
    if (value % 2 != 0) return false;
    results[0] = Tensor::Scalar(2 * value);
    return true;
  }
};

class ExecutorTest : public ::testing::Test {
 protected:
  enum NodeIndex { kAdd, kLess, kIsExclusive, kBroken, kFlow };
  enum ConstantIndex { kOne, kTen };
  enum FunctionIndex { kIncrement, kBelowTen, kIdentity, kMain };

  ExecutorTest() {
    for (const char* op : {"Add", "Less", "IsExclusive", "Broken", "Flow"}) {
      program_.nodes.push_back({.name = StrCat("my_", op), .op = op});
    }
    program_.constants = {Tensor::Scalar(1), Tensor::Scalar(10)};
    program_.clusters = {"doubler"};
    Define({{.target = kAdd, .operands = {Last(0), Constant(kOne)}}}, {Last(1)});
    Define({{.target = kLess, .operands = {Last(0), Constant(kTen)}}}, {Last(1)});
    Define({}, {Last(0)});
  }

  // Adds a function of one argument, each of whose instructions has one result.
  void Define(std::vector<Instruction> instructions, std::vector<Operand> results) {
    int32_t registers = 1;
    for (Instruction& instruction : instructions) {
      instruction.first_result = registers++;
      instruction.result_count = 1;
    }
    program_.functions.push_back({"f", 1, registers, std::move(instructions), std::move(results)});
  }

  void DefineFlow(Opcode opcode, std::vector<Operand> operands, std::vector<int32_t> callees) {
    const int32_t target = opcode == Opcode::kCluster ? 0 : kFlow;
    Define({{.opcode = opcode, .target = target, .operands = operands, .callees = callees}},
           {Last(1)});
  }

  Result<std::vector<Tensor>> Call(const Tensor& argument, const RunContext& context = {}) {
    return Capture([&] {
      program_.Verify();
      const Executor executor(
          program_, [](std::string_view) { return &MakeTestKernel; }, {}, clusters_);
      std::vector<Tensor> results(program_.functions[kMain].results.size());
      executor.Run(kMain, {&argument, 1}, results, context);
      return results;
    });
  }

  template <typename T>
  int32_t Answer(T argument) {
    return Call(Tensor::Scalar(argument)).value()[0].template scalar<int32_t>();
  }

  Program program_;
  Doubler clusters_;
};

TEST_F(ExecutorTest, LoopRunsUntilItsConditionFails) {
  DefineFlow(Opcode::kWhile, {Last(0)}, {kBelowTen, kIncrement});
  EXPECT_EQ(Answer(3), 10);
  EXPECT_EQ(Answer(12), 12);
}

TEST_F(ExecutorTest, PredicateIsTrueUnlessZeroOrEmpty) {
  DefineFlow(Opcode::kIf, {Last(0), Constant(kTen)}, {kIncrement, kIdentity});
  EXPECT_EQ(Answer(0.5F), 11);
  EXPECT_EQ(Answer(false), 10);
  EXPECT_EQ(Answer(std::string()), 10);
  EXPECT_EQ(Call(Tensor(DType::kBool, {1})).value()[0].scalar<int32_t>(), 11);
}

TEST_F(ExecutorTest, CaseOutOfRangeTakesTheLastBranch) {
  DefineFlow(Opcode::kCase, {Last(0), Constant(kTen)}, {kIncrement, kIdentity});
  EXPECT_EQ(Answer(0), 11);
  EXPECT_EQ(Answer(-1), 10);
  EXPECT_EQ(Answer(2), 10);
}

TEST_F(ExecutorTest, DeclinedClusterTakesItsFallback) {
  DefineFlow(Opcode::kCluster, {Last(0)}, {kIncrement});
  EXPECT_EQ(Answer(4), 8);
  EXPECT_EQ(Answer(5), 6);
}

TEST_F(ExecutorTest, TensorIsUnsharedAtItsLastUse) {
  Define({{.target = kAdd, .operands = {Last(0), Constant(kOne)}},
          {.target = kIsExclusive, .operands = {Copy(1)}},
          {.target = kIsExclusive, .operands = {Last(1)}}},
         {Last(2), Last(3)});
  const std::vector<Tensor> results = Call(Tensor::Scalar(1)).value();
  EXPECT_FALSE(results[0].scalar<bool>());
  EXPECT_TRUE(results[1].scalar<bool>());
}

TEST_F(ExecutorTest, ErrorNamesItsNode) {
  Define({{.target = kBroken}}, {Last(1)});
  EXPECT_EQ(Call(Tensor::Scalar(1)).status().message(),
            "node 'my_Broken' (Broken): bad attributes");
}

TEST_F(ExecutorTest, EndlessRecursionIsRefused) {
  DefineFlow(Opcode::kCall, {Last(0)}, {kMain});
  EXPECT_EQ(Call(Tensor::Scalar(1)).status().code(), StatusCode::kResourceExhausted);
}

TEST_F(ExecutorTest, DeadlineAndCancellationStopAnEndlessLoop) {
  DefineFlow(Opcode::kWhile, {Last(0)}, {kIdentity, kIdentity});
  const RunContext hurried = {.deadline = Clock::now() + std::chrono::milliseconds(5)};
  EXPECT_EQ(Call(Tensor::Scalar(1), hurried).status().code(), StatusCode::kDeadlineExceeded);

  std::atomic<bool> cancelled = false;
  const std::jthread canceller([&] { cancelled = true; });
  EXPECT_EQ(Call(Tensor::Scalar(1), {.cancelled = &cancelled}).status().code(),
            StatusCode::kCancelled);
}

TEST_F(ExecutorTest, WaveSharesAnOperandThatItsLastKernelConsumes) {
  Define({{.target = kAdd, .operands = {Copy(0), Constant(kOne)}},
          {.joins_wave = true, .target = kAdd, .operands = {Last(0), Constant(kTen)}}},
         {Last(1), Last(2)});
  ThreadPool pool(2);
  const std::vector<Tensor> results = Call(Tensor::Scalar(5), {.pool = &pool}).value();
  EXPECT_EQ(results[0].scalar<int32_t>(), 6);
  EXPECT_EQ(results[1].scalar<int32_t>(), 15);
}

TEST_F(ExecutorTest, CallOfTheWrongArityIsRefused) {
  DefineFlow(Opcode::kCall, {Last(0), Constant(kOne)}, {kIdentity});
  EXPECT_THAT(Call(Tensor::Scalar(1)).status().message(), HasSubstr("does not fit its call"));
}

TEST_F(ExecutorTest, StoredProgramReadsBackAndTruncatedOneIsRefused) {
  DefineFlow(Opcode::kWhile, {Last(0)}, {kBelowTen, kIncrement});
  program_.nodes[kAdd].attributes = {{"alpha", 0.25F},
                                     {"flags", std::vector<bool>{true, false}},
                                     {"shapes", std::vector<PartialShape>{{}, {Dims{-1, 2}}}}};
  std::string bytes;
  ByteWriter writer([&](std::string_view part) { bytes += part; });
  program_.Write(writer);

  ByteReader reader(bytes, nullptr);
  program_ = Program::Read(reader);
  EXPECT_EQ(Answer(3), 10);
  const Attributes& attributes = program_.nodes[kAdd].attributes;
  EXPECT_EQ(attributes.Get<float>("alpha"), 0.25F);
  EXPECT_EQ(attributes.Get<std::vector<bool>>("flags"), (std::vector<bool>{true, false}));
  EXPECT_EQ(attributes.Get<std::vector<PartialShape>>("shapes"),
            (std::vector<PartialShape>{{}, {Dims{-1, 2}}}));

  for (size_t length = 0; length < bytes.size(); length += 7) {
    ByteReader cut(std::string_view(bytes).substr(0, length), nullptr);
    EXPECT_THROW(Program::Read(cut), Failure);
  }
}

TEST(WaveTimerTest, OnlySeveralSlowKernelsGoSideBySide) {
  using std::chrono::microseconds;
  const auto pays = [](std::vector<std::chrono::nanoseconds> times) {
    WaveTimer timer;
    timer.Record(times);
    return timer.pays();
  };
  EXPECT_TRUE(pays({microseconds(500), microseconds(400)}));
  EXPECT_FALSE(pays({microseconds(5000), microseconds(2)}));
  EXPECT_FALSE(pays({microseconds(3), microseconds(2)}));
}

}  // namespace
}  // namespace weir::executor
