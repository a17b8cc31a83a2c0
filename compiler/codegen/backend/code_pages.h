// Gives the memory of the compiler's own code back to the system.

#ifndef WEIR_COMPILER_CODEGEN_BACKEND_CODE_PAGES_H_
#define WEIR_COMPILER_CODEGEN_BACKEND_CODE_PAGES_H_

namespace weir::codegen {

// LLVM and MLIR keep some 75 MB resident after a compilation, of which a run needs none.
// Nothing changes but that their next use maps the pages in again.
void ReleaseCompilerPages();

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_BACKEND_CODE_PAGES_H_
