#include "compiler/ops/signature.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "compiler/ops/builtin_ops.h"

namespace weir::ops {
namespace {

using enum DType;
using testing::HasSubstr;

TEST(Signature, EveryBuiltinOpParses) {
  for (const OpDef* def : BuiltinOps().All()) {
    EXPECT_EQ(Capture([&] { def->signature(); }).message(), "");
  }
}

TEST(Signature, ReadsDefaultsOfEveryKind) {
  Attributes attributes;
  Signature::Parse(
      "", "",
      "a: float = -1e-3, b: list(int) = [1, -2], c: {'x,y', 'z'} = 'x,y', d: bool = true, "
      "e: {floating, int32} = DT_HALF, f: shape = { unknown_rank: true }")
      .AddDefaults(attributes);
  EXPECT_EQ(attributes.Get<float>("a"), -1e-3F);
  EXPECT_EQ(attributes.Get<std::vector<int64_t>>("b"), (Dims{1, -2}));
  EXPECT_EQ(attributes.Get<std::string>("c"), "x,y");
  EXPECT_TRUE(attributes.Get<bool>("d"));
  EXPECT_EQ(attributes.Get<DType>("e"), kFloat16);
  EXPECT_FALSE(attributes.Get<PartialShape>("f").dims.has_value());
}

TEST(Signature, DerivesCountsAndTypesFromANode) {
  const Signature signature = Signature::Parse("i: N * int32, x: N * T, r: Ref(U)", "y: Tout",
                                               "N: int, T: type, U: type, Tout: list(type)");
  Attributes attributes;
  signature.Derive({kInt32, kInt32, kBool, kBool, kString}, {kInt64, kFloat32}, attributes);
  EXPECT_EQ(attributes.Get<int64_t>("N"), 2);
  EXPECT_EQ(attributes.Get<DType>("T"), kBool);
  EXPECT_EQ(signature.InputRanges(attributes)[2].first, 4);
  EXPECT_EQ(signature.OutputDTypes(attributes), (std::vector{kInt64, kFloat32}));
}

TEST(Signature, NamesTheAttributeThatBreaksItsConstraint) {
  const Signature signature = Signature::Parse("", "", "T: index, n: int >= 2");
  const auto error = [&](const Attributes& attributes) {
    return Capture([&] { signature.Verify(attributes); }).message();
  };
  EXPECT_EQ(error({{"T", kBool}}), "attribute 'T' is bool, but must be one of int32, int64");
  EXPECT_THAT(error({{"T", kInt32}}), HasSubstr("'n' is missing"));
  EXPECT_THAT(error({{"T", kInt32}, {"n", int64_t{1}}}), HasSubstr("at least 2"));
}

TEST(OpDef, LowersNumbersButNotStrings) {
  const OpDef& reshape = *BuiltinOps().Find("Reshape");
  EXPECT_TRUE(reshape.CanLower({{"T", kFloat32}, {"Tshape", kInt32}}));
  EXPECT_FALSE(reshape.CanLower({{"T", kString}, {"Tshape", kInt32}}));
}

}  // namespace
}  // namespace weir::ops
