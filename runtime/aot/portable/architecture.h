// This folder is what the runtime needs of libstdc++. Libraries hold it instead of that, because it
// is a fraction of the size, and because its bitcode serves every architecture.

#ifndef WEIR_RUNTIME_AOT_PORTABLE_ARCHITECTURE_H_
#define WEIR_RUNTIME_AOT_PORTABLE_ARCHITECTURE_H_

#include <cstdint>

// The few numbers that differ between architectures. They come with a library's contents.
extern "C" {
// The DWARF number of the register in which a landing pad gets its exception. The next one holds
// the selector.
extern const int64_t kWeirExceptionRegister;
extern const int64_t kWeirFutexSystemCall;
}

#endif  // WEIR_RUNTIME_AOT_PORTABLE_ARCHITECTURE_H_
