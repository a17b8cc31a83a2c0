// This program's sets and maps are balanced by containers.cc rather than by libstdc++.

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>
#include <vector>

namespace {

// The black nodes on each path down from `node`, which must all have as many.
int BlackHeight(const std::_Rb_tree_node_base* node) {
  if (node == nullptr) return 0;
  const bool is_red = node->_M_color == std::_S_red;
  EXPECT_FALSE(is_red && node->_M_parent->_M_color == std::_S_red);
  const int height = BlackHeight(node->_M_left);
  EXPECT_EQ(BlackHeight(node->_M_right), height);
  return height + (is_red ? 0 : 1);
}

TEST(PortableContainersTest, SetStaysOrderedAndBalanced) {
  std::minstd_rand random(1);
  for (const int range : {2, 7, 100}) {
    std::set<int> set;
    std::vector<int> sorted;
    for (int step = 0; step < 2000; ++step) {
      const int value = static_cast<int>(random() % range);
      if (std::erase(sorted, value) > 0) {
        set.erase(value);
      } else {
        set.insert(value);
        sorted.insert(std::ranges::lower_bound(sorted, value), value);
      }
      ASSERT_TRUE(std::equal(set.begin(), set.end(), sorted.begin(), sorted.end()));
      ASSERT_TRUE(std::equal(set.rbegin(), set.rend(), sorted.rbegin(), sorted.rend()));
      BlackHeight(set.end()._M_node->_M_parent);
    }
  }
}

}  // namespace
