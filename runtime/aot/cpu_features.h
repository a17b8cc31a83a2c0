// What the CPU at hand can do. portable/ has the version for other architectures than x86-64.

#ifndef WEIR_RUNTIME_AOT_CPU_FEATURES_H_
#define WEIR_RUNTIME_AOT_CPU_FEATURES_H_

#include <string_view>

namespace weir::aot {

// Whether the CPU or the system is known to lack an extension, which goes by its name in LLVM.
bool CpuLacks(std::string_view feature);

}  // namespace weir::aot

#endif  // WEIR_RUNTIME_AOT_CPU_FEATURES_H_
