// The shared libraries that a compiled library may call. Linking needs only their symbols' names.

#ifndef WEIR_COMPILER_AOT_SYSTEM_LIBRARIES_H_
#define WEIR_COMPILER_AOT_SYSTEM_LIBRARIES_H_

#include <string>
#include <string_view>
#include <vector>

namespace llvm {
class Triple;
}  // namespace llvm

namespace weir::aot {

struct SystemLibrary {
  // Writes a file that a linker takes for the library. Throws a Failure.
  void WriteStub(const std::string& path, const llvm::Triple& triple) const;

  // Whether every Linux system with the GNU C library has it.
  bool is_standard() const;

  std::string_view name;
  std::vector<std::string_view> symbols;
};

// x86-64 has RE2 and the image libraries. The others have the system's unwinder instead, since a
// library for them holds none.
std::vector<SystemLibrary> SystemLibraries(const llvm::Triple& triple);

}  // namespace weir::aot

#endif  // WEIR_COMPILER_AOT_SYSTEM_LIBRARIES_H_
