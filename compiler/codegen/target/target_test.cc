#include "compiler/codegen/target/target.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace weir::codegen {
namespace {

using ::testing::HasSubstr;

constexpr char kX86[] = "x86_64-linux-gnu";

TEST(TargetTest, HostRunsItsOwnCode) {
  const Target host = FindTarget("").value();
  EXPECT_GE(host.vector_bytes, 16);
  EXPECT_GT(host.l2_bytes, host.l1_bytes);
  EXPECT_TRUE(CheckHostCanRun(host).ok());
}

TEST(TargetTest, VectorsFollowTheInstructionSet) {
  const Target baseline = FindTarget("x86-64", kX86).value();
  EXPECT_EQ(baseline.vector_bytes, 16);
  EXPECT_FALSE(baseline.has_fma);

  const Target haswell = FindTarget("haswell", kX86).value();
  EXPECT_EQ(haswell.vector_bytes, 32);
  EXPECT_EQ(haswell.vector_registers, 16);
  EXPECT_TRUE(haswell.has_fma);

  const Target skylake = FindTarget("skylake-avx512", kX86).value();
  EXPECT_EQ(skylake.vector_bytes, 64);
  EXPECT_EQ(skylake.vector_registers, 32);
}

TEST(TargetTest, UnknownNamesAreRefused) {
  EXPECT_THAT(FindTarget("hazwell").status().message(), HasSubstr("unknown CPU 'hazwell'"));
  EXPECT_THAT(FindTarget("", "z80-none").status().message(), HasSubstr("unknown target"));
  EXPECT_THAT(FindTarget("i686", kX86).status().message(), HasSubstr("64-bit"));
}

TEST(TargetTest, ForeignCodeDoesNotRunHere) {
  EXPECT_THAT(CheckHostCanRun(FindTarget("", "riscv64-linux-gnu").value()).message(),
              HasSubstr("cannot run on this machine"));
}

}  // namespace
}  // namespace weir::codegen
