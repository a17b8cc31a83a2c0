// Links a library in this process, with LLD.

#ifndef WEIR_COMPILER_AOT_LINKER_H_
#define WEIR_COMPILER_AOT_LINKER_H_

#include <string>
#include <vector>

#include "compiler/aot/library_parts.h"
#include "compiler/codegen/target/target.h"
#include "compiler/formats/files/output_file.h"
#include "runtime/aot/image.h"

namespace weir::aot {

struct LinkOptions {
  // What the exported functions' names start with.
  std::string name;
  bool is_shared = true;
  // The runtime's own code is for this. It must run even where no kernel can.
  codegen::Target baseline;
};

// Writes a library whose only global symbols are those of its header. Returns the shared libraries
// that it needs beyond the system's. Throws a Failure. Concurrent calls take turns.
std::vector<std::string> Link(const Image& image, const LibraryParts& parts,
                              const LinkOptions& options, formats::OutputFile& output);

}  // namespace weir::aot

#endif  // WEIR_COMPILER_AOT_LINKER_H_
