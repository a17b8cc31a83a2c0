#ifndef WEIR_COMPILER_CODEGEN_BACKEND_JIT_H_
#define WEIR_COMPILER_CODEGEN_BACKEND_JIT_H_

#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace weir::codegen {

// Relocatable objects, linked into this process against libc and libm. The code
// is unmapped when the handle dies. Errors are thrown as `Failure`.
class JitCode {
 public:
  // Copies `objects`, whose global symbols must be distinct.
  explicit JitCode(std::span<const std::string> objects);
  ~JitCode();

  // The address of a global symbol, whose object is linked on first use. Safe
  // to call from any thread.
  void* Lookup(std::string_view symbol) const;

  template <typename Signature>
  Signature* LookupFunction(std::string_view symbol) const {
    return reinterpret_cast<Signature*>(Lookup(symbol));
  }

 private:
  class Linker;
  std::unique_ptr<Linker> linker_;
};

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_BACKEND_JIT_H_
