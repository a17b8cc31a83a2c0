// Works out what a model's restore op would do, without running it.

#ifndef WEIR_COMPILER_FORMATS_SAVED_MODEL_RESTORE_PLAN_H_
#define WEIR_COMPILER_FORMATS_SAVED_MODEL_RESTORE_PLAN_H_

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/formats/checkpoint/layout.h"
#include "compiler/formats/graphdef/graph.h"

namespace weir::formats {

struct SavedTable {
  // The tensor of the main graph that is the table's handle.
  std::string handle;
  std::string import_op;
  SavedTensor keys;
  SavedTensor values;
};

struct RestorePlan {
  // By VariableName. No value means that the restore op computes it, in a way that is not followed.
  std::map<std::string, std::optional<SavedTensor>, std::less<>> variables;
  std::vector<SavedTable> tables;
};

// Follows tensors from RestoreV2 nodes, through calls, to where they are assigned. That serves for
// TensorFlow 1's savers and TensorFlow 2's restore functions alike. Throws a Failure.
RestorePlan PlanRestore(const Graph& graph, std::string_view restore_op);

// The VariableName of the variable or the table that `node` makes.
std::string ResourceNameOf(const proto::Node& node);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_SAVED_MODEL_RESTORE_PLAN_H_
