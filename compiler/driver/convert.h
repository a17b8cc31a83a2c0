// Converts a selection of a model to another format.

#ifndef WEIR_COMPILER_DRIVER_CONVERT_H_
#define WEIR_COMPILER_DRIVER_CONVERT_H_

#include <string>
#include <utility>
#include <vector>

#include "compiler/driver/ir_dump.h"
#include "compiler/formats/graphdef/export.h"
#include "compiler/formats/selection.h"
#include "runtime/core/attributes.h"
#include "runtime/core/status.h"

namespace weir::driver {

struct Conversion {
  std::string path;
  Selection selection;
  // These name inputs, as the selection's feeds do, and narrow the shapes that they declare.
  std::vector<std::pair<std::string, PartialShape>> shapes;
  bool fold = true;
  IrDump dump;
};

// One signature of a converted file, and the part of the model that it came from.
struct ConvertedSignature {
  Selection selection;
  std::string key;
};

struct Converted {
  // Of the file to write.
  std::string contents;
  // Whether a node "init" must run once before any other, to fill tables or mutable variables.
  bool needs_init = false;
  // Empty for a format that has none.
  std::vector<ConvertedSignature> signatures;
};

// Calls are inlined and variables frozen. The other nodes stay as they are.
Result<Converted> ConvertToGraphDef(const Conversion& conversion, formats::Encoding encoding);

// A module whose @main has fixed shapes and nothing that is Weir's own. It lacks TensorFlow's
// run-time checks, so an index out of range is clamped. Fails if any op needs the host.
Result<Converted> ConvertToStablehlo(const Conversion& conversion);

}  // namespace weir::driver

#endif  // WEIR_COMPILER_DRIVER_CONVERT_H_
