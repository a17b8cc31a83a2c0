#include "runtime/kernels/text/hash_buckets.h"

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/dims.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/operands.h"
#include "runtime/kernels/text/each_string.h"
#include "runtime/kernels/text/hashes.h"

namespace weir::kernels {
namespace {

void Fingerprint(KernelContext& context) {
  const std::string& method = ScalarString(context.input(1), "method");
  Require(method == "farmhash64", "the only method is 'farmhash64', not '", method, "'");
  Tensor data = RequireMinRank(context.input(0), 1, "data");
  const int64_t rows = data.dim(0);

  // A row of several strings is hashed as the row of their hashes.
  const bool is_text = data.dtype() == DType::kString;
  if (is_text) data = MapStrings(data, [](const std::string& text) { return Fingerprint64(text); });
  Require(IsPlainData(data.dtype()), "cannot fingerprint ", data);
  if (!is_text || RowSize(data) != 1) {
    const int64_t row_bytes = RowSize(data) * SizeOf(data.dtype());
    const std::string_view bytes(reinterpret_cast<const char*>(data.data()), data.byte_size());
    Tensor hashes(DType::kUInt64, {rows});
    for (int64_t row = 0; row < rows; ++row) {
      hashes.mutable_values<uint64_t>()[row] =
          Fingerprint64(bytes.substr(row * row_bytes, row_bytes));
    }
    data = std::move(hashes);
  }
  context.SetOutput(0, data.Reinterpreted(DType::kUInt8, {rows, sizeof(uint64_t)}));
}

}  // namespace

Kernel MakeStringToHashBucket(const KernelNode& node) {
  const int64_t buckets = node.attributes.Get<int64_t>("num_buckets");
  Require(buckets > 0, "'num_buckets' must be positive, but is ", buckets);
  if (node.op != "StringToHashBucketStrong") {
    const auto hash = node.op == "StringToHashBucketFast" ? Fingerprint64 : MurmurHash;
    return EachString([hash, buckets](const std::string& text) {
      return static_cast<int64_t>(hash(text) % buckets);
    });
  }

  const auto& words = node.attributes.Get<std::vector<int64_t>>("key");
  Require(words.size() == 2, "'key' must have two elements, but is ", words);
  const std::array<uint64_t, 2> key = {static_cast<uint64_t>(words[0]),
                                       static_cast<uint64_t>(words[1])};
  return EachString([key, buckets](const std::string& text) {
    return static_cast<int64_t>(SipHash(key, text) % buckets);
  });
}

Kernel MakeFingerprint(const KernelNode& /*node*/) { return Fingerprint; }

}  // namespace weir::kernels
