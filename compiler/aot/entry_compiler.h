// Compiles one variant of a model into an entry of a library's image.

#ifndef WEIR_COMPILER_AOT_ENTRY_COMPILER_H_
#define WEIR_COMPILER_AOT_ENTRY_COMPILER_H_

#include <string>
#include <vector>

#include "compiler/aot/image_builder.h"
#include "compiler/driver/front_end.h"

namespace weir::aot {

// Appends the entry, with only the clusters, kernels and constants that a run can reach. Returns
// notes on the calls that it may lack code for. Throws a Failure.
std::vector<std::string> CompileEntry(const driver::FrontEnd& front_end,
                                      const std::vector<driver::ClusterInterface>& clusters,
                                      ImageBuilder& builder);

}  // namespace weir::aot

#endif  // WEIR_COMPILER_AOT_ENTRY_COMPILER_H_
