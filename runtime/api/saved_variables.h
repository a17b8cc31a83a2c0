// Moves a session's variables and tables to and from checkpoints.

#ifndef WEIR_RUNTIME_API_SAVED_VARIABLES_H_
#define WEIR_RUNTIME_API_SAVED_VARIABLES_H_

#include <string>

#include "compiler/formats/checkpoint/layout.h"
#include "compiler/formats/selection.h"
#include "runtime/executor/program.h"
#include "runtime/kernels/resource_store.h"

namespace weir {

// Errors are thrown as a Failure.
class SavedVariables {
 public:
  // Reads the model's graph, to learn under which keys its own saver keeps each variable.
  SavedVariables(const std::string& path, const Selection& selection);

  // Whether an import takes the selection's checkpoint. It makes constants of the variables that
  // nothing writes, so that only it can restore those.
  bool is_imported() const { return is_imported_; }

  // Writes the checkpoint that the model started from, with what `resources` holds laid over it.
  void Save(const ResourceStore& resources, const std::string& prefix) const;

  // Gives the variables that `program` uses their values from the selection's checkpoint.
  void Restore(const executor::Program& program, ResourceStore& resources) const;

 private:
  formats::CheckpointLayout layout_;
  bool is_imported_ = false;
};

}  // namespace weir

#endif  // WEIR_RUNTIME_API_SAVED_VARIABLES_H_
