// The functions that a compiled library exports. The linker gives each the library's own prefix in
// place of "weir_library"; the generated header documents them.

#ifndef WEIR_RUNTIME_AOT_LIBRARY_API_H_
#define WEIR_RUNTIME_AOT_LIBRARY_API_H_

#include <cstddef>
#include <cstdint>

#include "runtime/aot/library_types.h"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

size_t weir_library_signatures(const weir_signature** signatures);
int32_t weir_library_create(const weir_options* options, void** instance, weir_error* error);
void weir_library_destroy(void* instance);
const char* weir_library_cpu(const void* instance);
int32_t weir_library_run(void* instance, const weir_tensor* inputs, size_t input_count,
                         const weir_run_options* options, const weir_tensors** outputs,
                         weir_error* error);
void weir_library_release(const weir_tensors* outputs);

// Not exported. A shared library calls it as it is unloaded.
void weir_library_unload();
}
// NOLINTEND(readability-identifier-naming)

namespace weir::aot {

inline constexpr char kApiPrefix[] = "weir_library";
inline constexpr const char* kApiSuffixes[] = {"_signatures", "_create", "_destroy",
                                               "_cpu",        "_run",    "_release"};

}  // namespace weir::aot

#endif  // WEIR_RUNTIME_AOT_LIBRARY_API_H_
