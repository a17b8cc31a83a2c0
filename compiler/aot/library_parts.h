// What a library is linked from, besides the runtime.

#ifndef WEIR_COMPILER_AOT_LIBRARY_PARTS_H_
#define WEIR_COMPILER_AOT_LIBRARY_PARTS_H_

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/driver/description.h"
#include "runtime/core/text.h"

namespace weir::aot {

struct SignatureDescription {
  std::string name;
  // Their ranks are known.
  std::vector<TensorDescription> inputs;
  std::vector<TensorDescription> outputs;
};

// The Itanium ABI's name for `Kernel weir::kernels::NAME(const KernelNode&)`.
inline std::string FactorySymbol(std::string_view name) {
  return StrCat("_ZN4weir7kernels", name.size(), name, "ERKNS_10KernelNodeE");
}

struct LibraryParts {
  // One for each entry of the image.
  std::vector<SignatureDescription> signatures;
  // The generated kernels' symbols, and the object files that define them.
  std::vector<std::string> kernels;
  std::vector<std::string> objects;
  // Maps each op that the host runs to the symbol of its kernel's factory.
  std::map<std::string, std::string> host_kernels;
  // Maps the paths that the model reads to their contents.
  std::map<std::string, std::string> assets;
};

}  // namespace weir::aot

#endif  // WEIR_COMPILER_AOT_LIBRARY_PARTS_H_
