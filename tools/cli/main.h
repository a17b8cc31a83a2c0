// `weir` as a function, so that one shared object can hold all the tools.

#ifndef WEIR_TOOLS_CLI_MAIN_H_
#define WEIR_TOOLS_CLI_MAIN_H_

namespace weir::cli {

// Takes what main() does, and returns the exit status.
int Main(int argc, char** argv);

}  // namespace weir::cli

#endif  // WEIR_TOOLS_CLI_MAIN_H_
