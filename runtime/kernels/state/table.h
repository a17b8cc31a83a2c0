// A hash table from tensors' elements to tensors' elements.

#ifndef WEIR_RUNTIME_KERNELS_STATE_TABLE_H_
#define WEIR_RUNTIME_KERNELS_STATE_TABLE_H_

#include <cstdint>
#include <shared_mutex>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/core/dtype.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/key_index.h"

namespace weir::kernels {

struct TableSpec {
  DType key_dtype = DType::kInvalid;
  DType value_dtype = DType::kInvalid;
  // The shapes of one key and of one value.
  Dims key_shape;
  Dims value_shape;
  // An immutable table is filled once, and cannot be read before that.
  bool is_mutable = false;
  // The keys with which TensorFlow's dense table marks unused buckets, if this stands for one.
  std::vector<Tensor> reserved_keys;
};

// Each member is atomic, and lookups run side by side. A tensor of keys or of values holds any
// number of them, in its leading axes. Faults throw Failure and change nothing.
class Table : public Object {
 public:
  static constexpr std::string_view kKind = "a table";

  explicit Table(TableSpec spec);

  const TableSpec& spec() const { return spec_; }
  bool initialized() const;
  int64_t size() const;

  // `defaults` is one value, or one for each key.
  Tensor Find(const Tensor& keys, const Tensor& defaults) const;

  // Replaces the contents. An immutable table keeps those that it has, and refuses a key with two
  // values.
  void Import(const Tensor& keys, const Tensor& values);

  // The keys and the values, oldest first.
  std::pair<Tensor, Tensor> Export() const;

  // For mutable tables only.
  void Insert(const Tensor& keys, const Tensor& values);
  void Remove(const Tensor& keys);

 private:
  // Row i of `keys` and `values` belongs to the key that `index` numbers i. Both have spare rows.
  struct Contents {
    KeyIndex index;
    Tensor keys;
    Tensor values;
    std::vector<bool> present;
    int64_t size = 0;
  };

  Tensor KeyRows(const Tensor& keys) const;
  Tensor ValueRows(const Tensor& values, int64_t count) const;
  Contents NoContents() const;
  std::vector<int64_t> PresentRows() const;
  void RequireUsable() const;

  // Returns the row of each key, or kNoRow for a reserved one.
  std::vector<int64_t> Add(Contents& contents, const Tensor& keys, const Tensor& values) const;

  const TableSpec spec_;
  KeyIndex reserved_;
  mutable std::shared_mutex mutex_;
  bool initialized_;
  Contents contents_;
};

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_STATE_TABLE_H_
