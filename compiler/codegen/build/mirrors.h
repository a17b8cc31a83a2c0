// Copies of whole buffers in other types, for kernels that read each element many times.

#ifndef WEIR_COMPILER_CODEGEN_BUILD_MIRRORS_H_
#define WEIR_COMPILER_CODEGEN_BUILD_MIRRORS_H_

#include <map>
#include <tuple>
#include <vector>

#include "compiler/codegen/graph/graph.h"

namespace weir::codegen {

// A mirror has the layout of its original. Where it can, it is written by the steps that write
// the original, so that padding and concatenation cost no more than they did.
class Mirrors {
 public:
  explicit Mirrors(Graph& graph) : graph_(graph) {}

  // The same window onto a buffer that holds each element plus `bias`, as `dtype`.
  View Of(View view, DType dtype, int bias);

 private:
  struct Recoding {
    auto operator<=>(const Recoding&) const = default;

    BufferId source;
    DType dtype;
    int bias;
  };

  // Catches up with the steps that were added since the last call.
  void IndexSteps();
  bool CanWriteAlongside(BufferId source) const;
  BufferId Make(const Recoding& recoding);
  void WriteAlongside(int position, const Recoding& recoding, BufferId mirror);

  Graph& graph_;
  int indexed_steps_ = 0;
  // A loop's variables change with each pass, so nothing is reused across control flow.
  int last_control_ = -1;
  std::map<BufferId, std::vector<int>> writers_;
  std::map<Recoding, BufferId> made_;
};

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_BUILD_MIRRORS_H_
