// `weir-opt` as a function, so that one shared object can hold all the tools.

#ifndef WEIR_TOOLS_WEIR_OPT_MAIN_H_
#define WEIR_TOOLS_WEIR_OPT_MAIN_H_

namespace weir::opt {

// Takes what main() does, and returns the exit status.
// It offers the passes that the caller has registered with MLIR, too.
int Main(int argc, char** argv);

}  // namespace weir::opt

#endif  // WEIR_TOOLS_WEIR_OPT_MAIN_H_
