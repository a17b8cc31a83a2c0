// Ops whose addresses depend on data. None reads or writes out of bounds.

#ifndef WEIR_COMPILER_CODEGEN_BUILD_INDEXING_H_
#define WEIR_COMPILER_CODEGEN_BUILD_INDEXING_H_

#include <span>
#include <vector>

#include "compiler/codegen/build/builder.h"

namespace weir::codegen {

// How a gather's result, or a scatter's updates, relate to the operand and the
// indices. StableHLO has two sets of names for these.
struct IndexingDimensions {
  // The dimensions of the result or updates that run along the operand's.
  std::span<const int64_t> window;
  // The operand's dimensions that have no such counterpart.
  std::span<const int64_t> collapsed;
  std::span<const int64_t> operand_batch;
  std::span<const int64_t> indices_batch;
  // The operand's dimension for each component of an index.
  std::span<const int64_t> indexed;
  int64_t index_vector;
};

View DynamicSlice(Builder& builder, const View& operand, std::span<const View> starts,
                  const Extents& sizes);

View DynamicUpdateSlice(Builder& builder, const View& operand, const View& update,
                        std::span<const View> starts);

View Gather(Builder& builder, const View& operand, const View& indices,
            const IndexingDimensions& dimensions, const Extents& result_shape);

std::vector<View> Scatter(Builder& builder, std::span<const View> operands, const View& indices,
                          std::span<const View> updates, const IndexingDimensions& dimensions,
                          const Body& combiner);

// Stable. `comparator` takes two elements of the first input, two of the second, and so on.
std::vector<View> Sort(Builder& builder, std::span<const View> inputs, int64_t axis,
                       const Body& comparator);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_BUILD_INDEXING_H_
