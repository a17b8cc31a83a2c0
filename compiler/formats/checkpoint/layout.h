// Where a model's state lies in its checkpoint.

#ifndef WEIR_COMPILER_FORMATS_CHECKPOINT_LAYOUT_H_
#define WEIR_COMPILER_FORMATS_CHECKPOINT_LAYOUT_H_

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/core/text.h"

namespace weir::formats {

// A tensor of the checkpoint, as Checkpoint::Read takes it.
struct SavedTensor {
  std::string key;
  std::string slice;
  // Whether it is reshaped to suit its variable.
  bool reshaped = false;
};

// One name for the variable or the table that a container and a shared name stand for.
inline std::string VariableName(std::string_view container, std::string_view shared_name) {
  return container.empty() ? std::string(shared_name) : StrCat(container, ":", shared_name);
}

struct CheckpointLayout {
  struct Table {
    SavedTensor keys;
    SavedTensor values;
  };

  // A variable that the model's saver does not list goes by its own name.
  SavedTensor PlaceOf(const std::string& variable) const {
    const auto found = variables.find(variable);
    return found == variables.end() ? SavedTensor{.key = variable} : found->second;
  }

  // The checkpoint that the model starts from; empty if there is none.
  std::string prefix;
  // Both by VariableName.
  std::map<std::string, SavedTensor, std::less<>> variables;
  std::map<std::string, Table, std::less<>> tables;
};

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_CHECKPOINT_LAYOUT_H_
