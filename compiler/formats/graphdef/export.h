// Exports a module of TensorFlow's dialects as a GraphDef.

#ifndef WEIR_COMPILER_FORMATS_GRAPHDEF_EXPORT_H_
#define WEIR_COMPILER_FORMATS_GRAPHDEF_EXPORT_H_

#include <cstdint>
#include <string>

#include "mlir/IR/BuiltinOps.h"
#include "runtime/core/status.h"

namespace weir::formats {

enum class Encoding : uint8_t { kBinary, kText };

// Returns the file's contents. @main becomes the graph, with nodes named as its inputs, outputs and
// control outputs are in `tf.entry_function`. A public @init becomes a node "init", and the other
// functions the library. `module` is first rewritten into graphs of one op per node.
Result<std::string> ExportGraphDef(mlir::ModuleOp module, Encoding encoding);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_GRAPHDEF_EXPORT_H_
