// Gives the memory of mapped weights back to the system once they have been read.

#ifndef WEIR_COMPILER_CODEGEN_WEIGHTS_FILE_PAGES_H_
#define WEIR_COMPILER_CODEGEN_WEIGHTS_FILE_PAGES_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "runtime/core/tensor.h"

namespace weir::codegen {

// The read-only file mappings of the process at one moment.
class FilePages {
 public:
  static FilePages OfThisProcess();

  // Does nothing unless the tensor lies in one of them. Its contents stay as
  // they are: a later read brings them back from the file.
  void Release(const Tensor& tensor) const;

 private:
  std::vector<std::pair<uintptr_t, uintptr_t>> ranges_;
};

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_WEIGHTS_FILE_PAGES_H_
