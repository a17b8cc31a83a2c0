// Finds the files that a model reads while it runs, so that a library can hold them.

#ifndef WEIR_COMPILER_AOT_MODEL_ASSETS_H_
#define WEIR_COMPILER_AOT_MODEL_ASSETS_H_

#include <map>
#include <string>

#include "runtime/executor/program.h"

namespace weir::aot {

// Maps each path that `program` spells out, and that a session would be allowed to read, to the
// file's contents. `model` is the path that the program was imported from.
std::map<std::string, std::string> ReadAssets(const std::string& model,
                                              const executor::Program& program);

}  // namespace weir::aot

#endif  // WEIR_COMPILER_AOT_MODEL_ASSETS_H_
