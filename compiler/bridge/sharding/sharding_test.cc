#include "compiler/bridge/sharding/sharding.h"

#include <string>
#include <vector>

#include "compiler/bridge/sharding/encoding.h"
#include "compiler/bridge/sharding/shardy.h"
#include "compiler/bridge/sharding/tiles.h"
#include "gtest/gtest.h"

namespace weir {
namespace {

using Numbers = std::vector<int64_t>;
using std::string_literals::operator""s;

TEST(ShardingTest, BothFormsRoundTrip) {
  for (const char* text : {
           "{replicated}",
           "{manual}",
           "{maximal device=3}",
           "{devices=[2,2]3,1,0,2}",
           "{devices=[2,1,2]0,1,2,3 last_tile_dim_replicate}",
           "{{replicated}, {maximal device=0}}",
       }) {
    const Sharding sharding = ParseSharding(text).value();
    EXPECT_EQ(ToString(sharding), text);
    EXPECT_EQ(ParseSharding(ToProto(sharding)).value(), sharding) << text;
  }
}

TEST(ShardingTest, WritesTheBytesThatTensorFlowDoes) {
  EXPECT_EQ(ToProto(Sharding()), "");
  EXPECT_EQ(ToProto(Sharding::Maximal(0)), "\x08\x01\x1a\x01\x01\x22\x01\x00"s);
  EXPECT_EQ(ToProto(Sharding::Along(1, 2, 2)), "\x08\x03\x1a\x02\x01\x02\x22\x02\x00\x01"s);
}

TEST(ShardingTest, ExpandsAnIotaAndDropsMetadata) {
  const Sharding sharding =
      ParseSharding(R"({devices=[3,2]<=[2,3]T(1,0) metadata={op_name="}"}})").value();
  EXPECT_EQ(sharding.devices(), (Numbers{0, 3, 1, 4, 2, 5}));
}

TEST(ShardingTest, FindsTheTileOfADevice) {
  const Sharding sharding = Sharding::Tiled({1, 2}, {0, 2, 1, 3}, /*copies=*/2);
  EXPECT_EQ(sharding.TileOf(2), (Numbers{0, 0}));
  EXPECT_EQ(sharding.TileOf(1), (Numbers{0, 1}));
  EXPECT_EQ(sharding.TileOf(4), std::nullopt);
  EXPECT_EQ(sharding.TileShape(Numbers{3, 5}), (Numbers{3, 3}));
}

TEST(ShardingTest, RefusesWhatIsMalformed) {
  for (const char* text : {"{devices=[2]0}", "{devices=[2]1,1}", "{devices=[0]0}", "{replicated",
                           "{maximal device=-1}", "{devices=[99999,99999]<=[99999,99999]}",
                           "{devices=[2,2]<=[2,2]T(1,1)}", "\x08\x09", "\x08\x03\x1a\x05"}) {
    EXPECT_FALSE(ParseSharding(text).ok()) << text;
  }
}

TEST(ShardingTest, ReadsShardyOverANamedMesh) {
  const Meshes meshes = {{"m", ParseMesh(R"(mesh<["x"=2, "y"=4]>)")}};
  const auto read = [&](const char* text) {
    return StrJoin(ParseShardyShardings(text, meshes), " ");
  };
  EXPECT_EQ(read(R"(sharding<@m, [{"y"}, {"x"}]>)"), "{devices=[4,2]0,4,1,5,2,6,3,7}");
  EXPECT_EQ(read(R"(sharding<@m, [{"y":(2)2, ?}p1], replicated={"x"}>)"),
            "{devices=[2,4]0,2,4,6,1,3,5,7 last_tile_dim_replicate}");
  EXPECT_EQ(read("sharding_per_value<[<@m, [{}]>, <@m, [{?}]>]>"), "{replicated} {unknown}");
  EXPECT_THROW(read(R"(sharding<@m, [{"x"}, {"x"}]>)"), Failure);
}

TEST(ShardingTest, CutsUnevenTilesAndJoinsThem) {
  const Tensor whole = Tensor::Of<int64_t>({2, 3}, {1, 2, 3, 4, 5, 6});
  const Sharding sharding = Sharding::Tiled({1, 2}, {1, 0});
  const std::vector<Tensor> tiles = {CutTile(whole, sharding, 1), CutTile(whole, sharding, 0)};
  EXPECT_EQ(tiles[1].ToIntegers(), (Numbers{3, 0, 6, 0}));
  EXPECT_TRUE(JoinTiles(tiles, sharding, whole.shape()).IdenticalTo(whole));
}

}  // namespace
}  // namespace weir
