// The parts of every library, which the compiler carries within itself. embed_runtime.sh makes
// them.

#ifndef WEIR_COMPILER_AOT_EMBEDDED_RUNTIME_H_
#define WEIR_COMPILER_AOT_EMBEDDED_RUNTIME_H_

#include <cstddef>
#include <string_view>

namespace weir::aot {

struct EmbeddedFile {
  std::string_view contents() const { return {data, size}; }

  const char* data;
  size_t size;
};

extern "C" {
// An archive of the runtime's objects for x86-64, with the members of libgcc that they need. All
// but those and the core have their bitcode in the section .llvm.lto.
extern const EmbeddedFile kWeirRuntimeArchive;
// An archive of what other architectures take in place of x86-64's core, as bitcode.
extern const EmbeddedFile kWeirPortableArchive;
// Lines of a shared library's name and a symbol that it defines.
extern const EmbeddedFile kWeirSystemSymbols;
// runtime/aot/library_types.h, and the rest of a library's header.
extern const EmbeddedFile kWeirLibraryTypes;
extern const EmbeddedFile kWeirHeaderTemplate;
}

}  // namespace weir::aot

#endif  // WEIR_COMPILER_AOT_EMBEDDED_RUNTIME_H_
