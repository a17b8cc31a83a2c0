// Reads tf.Example and tf.SequenceExample straight from the protocol buffer wire format. Bytes that
// are malformed throw Failure. The results refer to the records, which must outlive them.

#ifndef WEIR_RUNTIME_KERNELS_TEXT_EXAMPLE_READER_H_
#define WEIR_RUNTIME_KERNELS_TEXT_EXAMPLE_READER_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/core/dtype.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/key_index.h"

namespace weir::kernels {

// The values of many Feature messages, each as a row.
class FeatureRows {
 public:
  // `dtype` is float32, int64 or string, and `key` is for messages.
  FeatureRows(std::string_view key, DType dtype) : key_(key), dtype_(dtype) {}

  // Adds a row, which is empty if the feature is.
  void Append(std::string_view feature);

  std::string_view key() const { return key_; }
  const std::vector<int64_t>& splits() const { return splits_; }
  int64_t rows() const { return static_cast<int64_t>(splits_.size()) - 1; }
  int64_t length(int64_t row) const { return splits_[row + 1] - splits_[row]; }

  // False if the row's feature was absent or had no list, rather than an empty one.
  bool has_list(int64_t row) const { return has_list_[row]; }

  Tensor Values() const;

 private:
  void AppendList(std::string_view list);

  std::string_view key_;
  DType dtype_;
  std::vector<int64_t> splits_ = {0};
  std::vector<bool> has_list_;
  std::vector<float> floats_;
  std::vector<int64_t> integers_;
  std::vector<std::string_view> strings_;
};

// The fields of Example and SequenceExample that hold maps.
enum class ExampleMap : uint8_t { kFeatures = 1, kFeatureLists = 2 };

// Sets entries[i] to the value of the key that `keys` numbers i, or to nothing. The last entry for
// a key counts.
void FindEntries(std::string_view record, ExampleMap map, const KeyIndex& keys,
                 std::vector<std::optional<std::string_view>>& entries);

// Adds a row for each Feature of a FeatureList message.
void AppendFeatureList(std::string_view list, FeatureRows& rows);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_TEXT_EXAMPLE_READER_H_
