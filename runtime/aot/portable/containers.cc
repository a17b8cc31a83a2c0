// The parts of strings, maps and hash tables that libstdc++'s headers leave out.

#include <map>
#include <string>
#include <utility>

template class std::basic_string<char>;

namespace {

using Node = std::_Rb_tree_node_base;
using Side = Node* Node::*;

constexpr Side kLeft = &Node::_M_left;
constexpr Side kRight = &Node::_M_right;

Side Opposite(Side side) { return side == kLeft ? kRight : kLeft; }
Side SideOf(const Node* node) { return node->_M_parent->_M_left == node ? kLeft : kRight; }
bool IsRed(const Node* node) { return node != nullptr && node->_M_color == std::_S_red; }

// A red-black tree's header is the parent of its root and the other way round. Its children are
// the first and the last node, and it stands for the end.
bool IsHeader(const Node* node) {
  return IsRed(node) && (node->_M_parent == nullptr || node->_M_parent->_M_parent == node);
}

// The next node in order, towards that side.
Node* Neighbour(Node* node, Side side) {
  if (IsHeader(node)) return node->_M_right;
  if (Node* next = node->*side) {
    while (next->*Opposite(side) != nullptr) next = next->*Opposite(side);
    return next;
  }
  while (!IsHeader(node->_M_parent) && node->_M_parent->*side == node) node = node->_M_parent;
  return node->_M_parent;
}

// The pointer that leads down to `node`.
Node*& LinkTo(const Node* node, Node& header) {
  return node == header._M_parent ? header._M_parent : node->_M_parent->*SideOf(node);
}

// Makes `node` the parent of its parent.
void Lift(Node* node, Node& header) {
  Node* parent = node->_M_parent;
  const Side side = SideOf(node);
  LinkTo(parent, header) = node;
  node->_M_parent = std::exchange(parent->_M_parent, node);

  Node* inner = std::exchange(node->*Opposite(side), parent);
  parent->*side = inner;
  if (inner != nullptr) inner->_M_parent = parent;
}

void RebalanceAbove(Node* node, Node& header) {
  while (node != header._M_parent && IsRed(node->_M_parent)) {
    Node* parent = node->_M_parent;
    Node* grandparent = parent->_M_parent;
    Node* uncle = grandparent->*Opposite(SideOf(parent));
    grandparent->_M_color = std::_S_red;
    if (IsRed(uncle)) {
      parent->_M_color = uncle->_M_color = std::_S_black;
      node = grandparent;
      continue;
    }
    if (SideOf(node) != SideOf(parent)) {
      Lift(node, header);
      parent = node;
    }
    Lift(parent, header);
    parent->_M_color = std::_S_black;
    break;
  }
  header._M_parent->_M_color = std::_S_black;
}

// The paths through `node`, which may be null, have lost a black node.
void RebalanceAfterLoss(Node* node, Node* parent, Node& header) {
  while (node != header._M_parent && !IsRed(node)) {
    const Side near = parent->_M_left == node ? kLeft : kRight;
    const Side far = Opposite(near);
    if (IsRed(parent->*far)) {
      std::swap(parent->_M_color, (parent->*far)->_M_color);
      Lift(parent->*far, header);
    }
    Node* sibling = parent->*far;
    if (!IsRed(sibling->*near) && !IsRed(sibling->*far)) {
      sibling->_M_color = std::_S_red;
      node = std::exchange(parent, parent->_M_parent);
      continue;
    }
    if (!IsRed(sibling->*far)) {
      Lift(sibling->*near, header);
      sibling = parent->*far;
    }
    sibling->_M_color = std::exchange(parent->_M_color, std::_S_black);
    (sibling->*far)->_M_color = std::_S_black;
    return Lift(sibling, header);
  }
  if (node != nullptr) node->_M_color = std::_S_black;
}

}  // namespace

namespace std {

Node* _Rb_tree_increment(Node* node) noexcept { return Neighbour(node, kRight); }
Node* _Rb_tree_decrement(Node* node) noexcept { return Neighbour(node, kLeft); }

void _Rb_tree_insert_and_rebalance(bool on_left, Node* node, Node* parent, Node& header) noexcept {
  *node = {_S_red, parent, nullptr, nullptr};
  if (parent == &header) {
    header._M_parent = header._M_left = header._M_right = node;
  } else {
    const Side side = on_left ? kLeft : kRight;
    parent->*side = node;
    if (header.*side == parent) header.*side = node;
  }
  RebalanceAbove(node, header);
}

Node* _Rb_tree_rebalance_for_erase(Node* node, Node& header) noexcept {
  for (const Side end : {kLeft, kRight}) {
    if (header.*end == node) header.*end = Neighbour(node, Opposite(end));
  }

  // A node with two children gives its place to its successor, which has at most one.
  const bool has_both = node->_M_left != nullptr && node->_M_right != nullptr;
  Node* lifted = has_both ? Neighbour(node, kRight) : node;
  Node* child = lifted->_M_left != nullptr ? lifted->_M_left : lifted->_M_right;
  Node* parent = lifted->_M_parent;
  const bool was_red = IsRed(lifted);
  LinkTo(lifted, header) = child;
  if (child != nullptr) child->_M_parent = parent;

  if (has_both) {
    LinkTo(node, header) = lifted;
    *lifted = *node;
    for (Node* below : {lifted->_M_left, lifted->_M_right}) {
      if (below != nullptr) below->_M_parent = lifted;
    }
    if (parent == node) parent = lifted;
  }
  if (!was_red) RebalanceAfterLoss(child, parent, header);
  return node;
}

// FNV-1a.
size_t _Hash_bytes(const void* bytes, size_t count, size_t seed) {
  constexpr size_t kPrime = 0x100000001b3;
  for (const unsigned char byte : string_view(static_cast<const char*>(bytes), count)) {
    seed = (seed ^ byte) * kPrime;
  }
  return seed ^ seed >> 32;
}

}  // namespace std
