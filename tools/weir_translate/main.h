// `weir-translate` as a function, so that one shared object can hold all the tools.

#ifndef WEIR_TOOLS_WEIR_TRANSLATE_MAIN_H_
#define WEIR_TOOLS_WEIR_TRANSLATE_MAIN_H_

namespace weir::translate {

// Takes what main() does, and returns the exit status.
int Main(int argc, char** argv);

}  // namespace weir::translate

#endif  // WEIR_TOOLS_WEIR_TRANSLATE_MAIN_H_
