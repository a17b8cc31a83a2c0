// Turns a graph into a program that lacks only its object code.

#ifndef WEIR_COMPILER_CODEGEN_ASSEMBLE_H_
#define WEIR_COMPILER_CODEGEN_ASSEMBLE_H_

#include <vector>

#include "compiler/codegen/graph/graph.h"
#include "compiler/codegen/target/target.h"
#include "runtime/compiled/program.h"

namespace weir::codegen {

struct Assembly {
  CompiledProgram program;
  // The kernel behind each of program.kernels, with its buffers numbered as its
  // operands. Kernels that differ only in their operands are one, and a kernel's
  // name is a hash of its description and the target.
  std::vector<Kernel> kernels;
};

// The graph's kernels must be scheduled.
Assembly Assemble(const Graph& graph, const Target& target);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_ASSEMBLE_H_
