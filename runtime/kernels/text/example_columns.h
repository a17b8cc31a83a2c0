// Turns the features of a batch of records into dense, sparse and ragged tensors.

#ifndef WEIR_RUNTIME_KERNELS_TEXT_EXAMPLE_COLUMNS_H_
#define WEIR_RUNTIME_KERNELS_TEXT_EXAMPLE_COLUMNS_H_

#include <span>
#include <string_view>
#include <vector>

#include "runtime/core/attributes.h"
#include "runtime/core/dtype.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/text/example_reader.h"

namespace weir::kernels {

// What to read from one of a record's two maps.
struct ColumnSpecs {
  std::vector<DType> sparse_dtypes;
  std::vector<DType> dense_dtypes;
  std::vector<PartialShape> dense_shapes;
  std::vector<DType> ragged_dtypes;
  std::vector<DType> ragged_split_dtypes;
};

// The keys of the sparse, then the dense, then the ragged columns.
using ColumnKeys = std::vector<std::string_view>;

// Both append tensors to `outputs` in the order in which the parsing ops give them: sparse indices,
// values and shapes, dense values, and ragged values and splits. Scalar `records` give tensors
// without a batch dimension.

// A dense feature that is missing takes its default, and one whose first dimension is open is
// padded with it.
void ReadFeatures(const Tensor& records, const ColumnSpecs& specs, const ColumnKeys& keys,
                  std::span<const Tensor> dense_defaults, std::vector<Tensor>& outputs);

// The dense values are followed by their lengths, and the ragged splits are the outer ones and then
// the inner ones.
void ReadFeatureLists(const Tensor& records, const ColumnSpecs& specs, const ColumnKeys& keys,
                      const std::vector<bool>& dense_may_be_missing, std::vector<Tensor>& outputs);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_TEXT_EXAMPLE_COLUMNS_H_
