// What kind of value an attribute's message holds.

#ifndef WEIR_COMPILER_GRAPH_ATTRIBUTE_KINDS_H_
#define WEIR_COMPILER_GRAPH_ATTRIBUTE_KINDS_H_

#include <optional>

#include "compiler/formats/proto/graph.pb.h"
#include "compiler/ops/signature.h"

namespace weir::graph {

struct AttributeKind {
  // Nothing for an empty list and for a placeholder.
  std::optional<ops::AttrDef::Kind> kind;
  bool is_list = false;
  int list_size = 0;
};

inline AttributeKind KindOf(const proto::AttrValue& value) {
  using enum ops::AttrDef::Kind;
  const proto::AttrValue::List& list = value.list();
  const struct {
    ops::AttrDef::Kind kind;
    bool is_single;
    int list_size;
  } candidates[] = {
      {kString, value.has_s(), list.s_size()},
      {kInt, value.has_i(), list.i_size()},
      {kFloat, value.has_f(), list.f_size()},
      {kBool, value.has_b(), list.b_size()},
      {kType, value.has_type(), list.type_size()},
      {kShape, value.has_shape(), list.shape_size()},
      {kTensor, value.has_tensor(), list.tensor_size()},
      {kFunc, value.has_func(), list.func_size()},
  };
  for (const auto& [kind, is_single, list_size] : candidates) {
    if (is_single || list_size > 0) return {kind, !is_single, list_size};
  }
  // Old files leave an empty list unset.
  return {.is_list = !value.has_placeholder()};
}

}  // namespace weir::graph

#endif  // WEIR_COMPILER_GRAPH_ATTRIBUTE_KINDS_H_
