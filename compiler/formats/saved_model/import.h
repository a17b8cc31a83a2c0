// Imports parts of a meta graph, with the state that they need, into the tf_saved_model dialect.

#ifndef WEIR_COMPILER_FORMATS_SAVED_MODEL_IMPORT_H_
#define WEIR_COMPILER_FORMATS_SAVED_MODEL_IMPORT_H_

#include <span>
#include <string>

#include "compiler/formats/graphdef/import.h"
#include "compiler/formats/saved_model/meta_graph.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace weir::formats {

// Each entry becomes an exported function. The saved variables that they use become mutable global
// tensors, and no others are read. Reference variables become resources. `checkpoint`, unless it is
// empty, takes the place of the model's own. Throws a Failure.
mlir::OwningOpRef<mlir::ModuleOp> ImportMetaGraph(const MetaGraph& model,
                                                  std::span<const GraphEntry> entries,
                                                  mlir::MLIRContext& context,
                                                  const std::string& checkpoint = "");

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_SAVED_MODEL_IMPORT_H_
