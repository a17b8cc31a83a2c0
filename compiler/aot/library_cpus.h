// Chooses the CPUs that a library has code for.

#ifndef WEIR_COMPILER_AOT_LIBRARY_CPUS_H_
#define WEIR_COMPILER_AOT_LIBRARY_CPUS_H_

#include <string_view>
#include <vector>

#include "compiler/codegen/target/target.h"

namespace weir::aot {

struct LibraryCpus {
  // The best comes first, and each runs wherever the one before it does.
  std::vector<codegen::Target> kernels;
  // What every machine of the architecture runs.
  codegen::Target baseline;
};

// `target` and `cpu` are as in LibraryOptions. Nothing depends on the machine that compiles. Throws
// a Failure.
LibraryCpus ChooseCpus(std::string_view target, std::string_view cpu);

}  // namespace weir::aot

#endif  // WEIR_COMPILER_AOT_LIBRARY_CPUS_H_
