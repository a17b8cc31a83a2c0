// Compiles a model into a library that needs nothing of Weir. docs/ahead-of-time.md has the
// details.

#ifndef WEIR_COMPILER_AOT_COMPILE_LIBRARY_H_
#define WEIR_COMPILER_AOT_COMPILE_LIBRARY_H_

#include <string>
#include <utility>
#include <vector>

#include "compiler/formats/selection.h"
#include "runtime/core/attributes.h"
#include "runtime/core/status.h"

namespace weir::aot {

// One signature, for one set of shapes.
struct Variant {
  Selection selection;
  // These name inputs, as the selection's feeds do, and narrow the shapes that they declare.
  std::vector<std::pair<std::string, PartialShape>> shapes;
};

struct LibraryOptions {
  // The start of the names in the header. By default, the output's name without "lib" and suffix.
  std::string name;
  // A triple or an architecture. By default, x86-64.
  std::string target;
  // The LLVM name of the one CPU to compile for. By default an x86-64 library has code for three.
  std::string cpu;
  // The threads to divide the work for. Any number can run it.
  int threads = 2;
  bool fold = true;
  bool winograd = true;
  // Whether products may round their operands to bfloat16, on a CPU that multiplies those faster.
  bool bfloat16_products = false;
  // A folder that receives the IR after each stage; empty means none.
  std::string dump_ir_dir;
};

struct CompiledLibrary {
  std::string header_path;
  // What its user should know: calls that it may have no code for, and libraries that it needs.
  std::vector<std::string> notes;
};

// Writes `output`, whose name ends in .so or .a, and a header of the same name that ends in .h.
// The same arguments and files give the same bytes. After an error, neither file has changed.
Result<CompiledLibrary> CompileLibrary(const std::string& model,
                                       const std::vector<Variant>& variants,
                                       const std::string& output,
                                       const LibraryOptions& options = {});

}  // namespace weir::aot

#endif  // WEIR_COMPILER_AOT_COMPILE_LIBRARY_H_
