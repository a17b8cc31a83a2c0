// Adds steps to a graph. Each op becomes the plainest kernel that computes it;
// the passes fuse them afterwards.

#ifndef WEIR_COMPILER_CODEGEN_BUILD_BUILDER_H_
#define WEIR_COMPILER_CODEGEN_BUILD_BUILDER_H_

#include <map>
#include <span>
#include <string>
#include <vector>

#include "compiler/codegen/build/mirrors.h"
#include "compiler/codegen/graph/graph.h"
#include "compiler/codegen/target/target.h"

namespace weir::codegen {

class Builder {
 public:
  // `inexact_windows` allows the convolutions that spread an infinity as NaNs, and
  // `bfloat16_products` rounding the operands of float32 contractions.
  Builder(Graph& graph, const Target& target, bool inexact_windows, bool bfloat16_products = false)
      : graph_(graph),
        target_(target),
        inexact_windows_(inexact_windows),
        bfloat16_products_(bfloat16_products),
        mirrors_(graph) {}

  Graph& graph() { return graph_; }
  const Target& target() const { return target_; }
  bool inexact_windows() const { return inexact_windows_; }
  bool bfloat16_products() const { return bfloat16_products_; }
  bool IsConstant(const View& view) const { return IsStaticConstant(graph_, view); }

  // Kernels added from now on belong to this node of the user's graph.
  void set_node(std::string node) { node_ = std::move(node); }

  void Add(Kernel kernel);
  void Add(Step step) { graph_.steps.push_back(std::move(step)); }
  int NewLabel() { return graph_.label_count++; }

  // The dimensions of `view`, from the outermost in memory to the innermost.
  Permutation MemoryOrder(const View& view) const;
  // A new buffer whose dimensions lie in memory in that order.
  View Allocate(DType dtype, const Extents& shape, std::span<const int64_t> order);

  // Applies `body` to the elements of `operands`, which have one shape. The
  // result keeps their layout, and stays a broadcast where they all are one.
  View Map(const Body& body, std::span<const View> operands);
  View Convert(const View& view, DType dtype);
  // As Convert of each element plus `bias`, for a view in memory whose elements may overlap.
  View Mirror(const View& view, DType dtype, int bias = 0) {
    return mirrors_.Of(view, dtype, bias);
  }
  void Check(const View& condition, std::string message);

  // `target` is a view of a temporary or a result.
  void Copy(const View& source, const View& target);
  void Fill(const View& target, const View& scalar);
  // A row-major copy that nothing else refers to.
  View Clone(const View& view);
  // These return `view` itself if it will do.
  View InMemory(const View& view);
  View RowMajor(const View& view);
  View Reshape(const View& view, const Extents& shape);
  // Whether `view` is all of its buffer, in row-major order.
  bool IsWholeBuffer(const View& view) const;

  View Concatenate(std::span<const View> parts, int64_t axis);

  struct Padding {
    Extent low;
    Extent high;
    Extent interior;
  };
  View Pad(View view, const View& scalar, std::vector<Padding> padding);

 private:
  struct Concatenation {
    View whole;
    int64_t axis;
    std::vector<View> parts;
  };

  void CopyParts(const Concatenation& concatenation, const View& target);
  void FillBorders(const View& padded, const View& scalar, std::span<const Padding> padding);

  Graph& graph_;
  const Target& target_;
  bool inexact_windows_;
  bool bfloat16_products_;
  Mirrors mirrors_;
  std::string node_;
  // Copying a concatenation copies its parts, so that their producers can write in place.
  std::map<BufferId, Concatenation> concatenations_;
};

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_BUILD_BUILDER_H_
