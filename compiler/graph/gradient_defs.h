// The pairs of a function and its gradient in a FunctionDefLibrary. Weir's message leaves their
// field out, since running a model does not need it, so they travel among its unknown fields.

#ifndef WEIR_COMPILER_GRAPH_GRADIENT_DEFS_H_
#define WEIR_COMPILER_GRAPH_GRADIENT_DEFS_H_

#include <string>
#include <string_view>
#include <vector>

#include "compiler/formats/proto/graph.pb.h"
#include "runtime/core/status.h"

namespace weir::graph {

inline constexpr int kGradientField = 2;

// It has the same fields: the function's name, and then the gradient's.
using GradientDef = proto::Function::Output;

inline void AddGradientDef(const std::string& function, const std::string& gradient,
                           proto::Graph::Library& library) {
  GradientDef pair;
  pair.set_key(function);
  pair.set_value(gradient);
  library.mutable_unknown_fields()->AddLengthDelimited(kGradientField,
                                                       std::string_view(pair.SerializeAsString()));
}

// Throws a Failure if one is malformed.
inline std::vector<GradientDef> GradientDefsOf(const proto::Graph::Library& library) {
  using google::protobuf::UnknownField;
  std::vector<GradientDef> pairs;
  for (int index = 0; index < library.unknown_fields().field_count(); ++index) {
    const UnknownField& field = library.unknown_fields().field(index);
    if (field.number() != kGradientField) continue;
    Require(field.type() == UnknownField::TYPE_LENGTH_DELIMITED &&
                pairs.emplace_back().ParseFromString(field.length_delimited()),
            "Invalid GradientDef");
  }
  return pairs;
}

}  // namespace weir::graph

#endif  // WEIR_COMPILER_GRAPH_GRADIENT_DEFS_H_
