// Compiles the runtime for another architecture than x86-64.
//
// The SDK has no C++ library for those, and compiling the runtime for each would double the build.
// But all four lay out data alike. And with runtime/aot/portable, the runtime's bitcode for x86-64
// leaves only calls of C functions on numbers and pointers. The little that is x86's own is
// rewritten.

#ifndef WEIR_COMPILER_AOT_RETARGET_H_
#define WEIR_COMPILER_AOT_RETARGET_H_

#include <set>
#include <string>

#include "compiler/codegen/target/target.h"
#include "runtime/core/status.h"

namespace weir::aot {

// An object file that defines `roots` and all that they need of the runtime. Throws a Failure if
// they need something that has no portable form.
std::string RetargetRuntime(const std::set<std::string>& roots, const codegen::Target& target);

// Whether that would succeed. It generates no code.
Status CheckPortable(const std::set<std::string>& roots, const codegen::Target& target);

}  // namespace weir::aot

#endif  // WEIR_COMPILER_AOT_RETARGET_H_
