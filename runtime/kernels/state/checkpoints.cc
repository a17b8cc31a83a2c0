#include "runtime/kernels/state/checkpoints.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/file_access.h"
#include "runtime/kernels/operands.h"

namespace weir::kernels {
namespace {

// The operands of SaveV2 and RestoreV2.
enum Operand : uint8_t { kPrefix, kKeys, kSlices, kFirstValue };

void RequireOneNameEach(const KernelContext& context, size_t tensors) {
  Require(std::cmp_equal(context.input(kKeys).size(), tensors) &&
              std::cmp_equal(context.input(kSlices).size(), tensors),
          "expected a name and a slice for each of ", tensors, " tensors");
}

void Save(KernelContext& context) {
  const auto access = FileAccess::Of(context);
  const std::string prefix = access->WritablePrefix(ScalarString(context.input(kPrefix), "prefix"));
  const std::span<const Tensor> values = context.inputs().subspan(kFirstValue);
  RequireOneNameEach(context, values.size());
  if (!std::ranges::all_of(context.input(kSlices).values<std::string>(), &std::string::empty)) {
    Unsupported("cannot save a slice of a partitioned variable");
  }
  access->checkpoints().Write(prefix, context.input(kKeys), values);
}

void Restore(KernelContext& context, const std::vector<DType>& dtypes) {
  const auto access = FileAccess::Of(context);
  const std::string prefix = access->ReadablePrefix(ScalarString(context.input(kPrefix), "prefix"));
  RequireOneNameEach(context, dtypes.size());
  const Tensor& keys = context.input(kKeys);
  std::vector<Tensor> values = access->checkpoints().Read(prefix, keys, context.input(kSlices));
  for (size_t i = 0; i < values.size(); ++i) {
    Require(values[i].dtype() == dtypes[i], "'", keys.values<std::string>()[i], "' was saved as ",
            values[i], ", not as ", dtypes[i]);
    context.SetOutput(i, std::move(values[i]));
  }
}

void Merge(KernelContext& context) {
  const auto access = FileAccess::Of(context);
  const std::string prefix =
      access->WritablePrefix(ScalarString(context.input(1), "destination_prefix"));
  std::vector<std::string> parts;
  for (const std::string& part : context.input(0).values<std::string>()) {
    parts.push_back(access->WritablePrefix(part));
  }
  access->checkpoints().Merge(parts, prefix);
}

std::string FiveDigits(int64_t number) {
  constexpr size_t kWidth = 5;
  const std::string digits = std::to_string(number);
  return std::string(kWidth - std::min(kWidth, digits.size()), '0') + digits;
}

void ShardedFilename(KernelContext& context) {
  const std::string& base = ScalarString(context.input(0), "basename");
  const std::string shard = FiveDigits(ScalarInteger(context.input(1), "shard"));
  const std::string count = FiveDigits(ScalarInteger(context.input(2), "num_shards"));
  context.SetOutput(0, Tensor::Scalar(StrCat(base, "-", shard, "-of-", count)));
}

}  // namespace

Kernel MakeSave(const KernelNode& /*node*/) { return Save; }
Kernel MakeMergeCheckpoints(const KernelNode& /*node*/) { return Merge; }
Kernel MakeShardedFilename(const KernelNode& /*node*/) { return ShardedFilename; }

Kernel MakeRestore(const KernelNode& node) {
  return [dtypes = node.attributes.Get<std::vector<DType>>("dtypes")](KernelContext& context) {
    Restore(context, dtypes);
  };
}

}  // namespace weir::kernels
