#include "runtime/kernels/state/variants.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/core/attributes.h"
#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/arithmetic.h"
#include "runtime/kernels/handles.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/state/tensor_list.h"

namespace weir::kernels {
namespace {

// It has a value if it has components.
struct Optional : Object {
  static constexpr std::string_view kKind = "an optional";

  std::vector<Tensor> components;
};

// Bounds the recursion into lists of lists.
constexpr int kDeepestNesting = 64;

// Makes a tensor of two corresponding ones, either of which may be an item that was never set.
using Merge = Tensor (*)(const Tensor& a, const Tensor& b, int depth);

ObjectRef MergeObjects(const ObjectRef& first, const ObjectRef& second, Merge merge, int depth) {
  const Tensor other = MakeHandle(DType::kVariant, second);
  if (const auto* a = dynamic_cast<const Optional*>(first.get())) {
    const auto& b = ObjectOf<Optional>(other);
    Require(a->components.size() == b.components.size(),
            "the optionals have different numbers of components");
    auto merged = std::make_shared<Optional>();
    for (size_t i = 0; i < a->components.size(); ++i) {
      merged->components.push_back(merge(a->components[i], b.components[i], depth));
    }
    return merged;
  }

  const auto& b = ObjectOf<TensorList>(other);
  auto merged =
      std::make_shared<TensorList>(ObjectOf<TensorList>(MakeHandle(DType::kVariant, first)));
  Require(merged->size() == b.size(), "the lists have ", merged->size(), " and ", b.size(),
          " items");
  merged->RequireDType(b.dtype());
  merged->RefineElementShape(b.element_shape());
  for (int64_t i = 0; i < b.size(); ++i) {
    Tensor item = merge(merged->items()[i], b.items()[i], depth);
    if (item.valid()) merged->Set(i, std::move(item));
  }
  return merged;
}

Tensor MergeVariants(const Tensor& a, const Tensor& b, Merge merge, int depth) {
  Require(depth < kDeepestNesting, "the lists are nested too deeply");
  Require(a.shape() == b.shape(), "the shapes of ", a, " and ", b, " differ");
  Tensor merged(DType::kVariant, a.shape());
  for (int64_t i = 0; i < a.size(); ++i) {
    merged.mutable_values<ObjectRef>()[i] =
        MergeObjects(a.values<ObjectRef>()[i], b.values<ObjectRef>()[i], merge, depth + 1);
  }
  return merged;
}

Tensor Sum(const Tensor& a, const Tensor& b, int depth) {
  if (!a.valid() || !b.valid()) return a.valid() ? a : b;
  if (a.dtype() == DType::kVariant) return MergeVariants(a, b, Sum, depth);
  Tensor sum = a.Clone();
  CombineInto(Combiner::kAdd, sum, b);
  return sum;
}

Tensor Zeros(const Tensor& a, const Tensor& /*same*/, int depth) {
  if (!a.valid()) return a;
  return a.dtype() == DType::kVariant ? MergeVariants(a, a, Zeros, depth)
                                      : Tensor(a.dtype(), a.shape());
}

Tensor Copy(const Tensor& a, const Tensor& /*same*/, int depth) {
  if (!a.valid()) return a;
  const auto holds_tensors = [](const ObjectRef& object) {
    return dynamic_cast<const TensorList*>(object.get()) != nullptr ||
           dynamic_cast<const Optional*>(object.get()) != nullptr;
  };
  const bool is_nested =
      a.dtype() == DType::kVariant && std::ranges::all_of(a.values<ObjectRef>(), holds_tensors);
  return is_nested ? MergeVariants(a, a, Copy, depth) : a.Clone();
}

void AddN(KernelContext& context) {
  Tensor sum = context.input(0);
  for (const Tensor& term : context.inputs().subspan(1)) sum = Sum(sum, term, 0);
  context.SetOutput(0, std::move(sum));
}

void ZerosLike(KernelContext& context) {
  context.SetOutput(0, Zeros(context.input(0), context.input(0), 0));
}

void NewOptional(KernelContext& context) {
  auto optional = std::make_shared<Optional>();
  optional->components.assign(context.inputs().begin(), context.inputs().end());
  context.SetOutput(0, MakeHandle(DType::kVariant, std::move(optional)));
}

void HasValue(KernelContext& context) {
  context.SetOutput(0, Tensor::Scalar(!ObjectOf<Optional>(context.input(0)).components.empty()));
}

}  // namespace

Tensor DeepCopy(const Tensor& value) { return Copy(value, value, 0); }

Kernel MakeOptional(const KernelNode& /*node*/) { return NewOptional; }
Kernel MakeOptionalHasValue(const KernelNode& /*node*/) { return HasValue; }
Kernel MakeAddN(const KernelNode& /*node*/) { return AddN; }
Kernel MakeZerosLike(const KernelNode& /*node*/) { return ZerosLike; }

Kernel MakeOptionalGetValue(const KernelNode& node) {
  const auto& dtypes = node.attributes.Get<std::vector<DType>>("output_types");
  const auto& shapes = node.attributes.Get<std::vector<PartialShape>>("output_shapes");
  Require(dtypes.size() == shapes.size(), "'output_types' and 'output_shapes' differ in length");
  return [dtypes, shapes](KernelContext& context) {
    const std::vector<Tensor>& components = ObjectOf<Optional>(context.input(0)).components;
    Require(!components.empty(), "the optional has no value");
    Require(components.size() == dtypes.size(), "the optional has ", components.size(),
            " components, not ", dtypes.size());
    for (size_t i = 0; i < dtypes.size(); ++i) {
      Require(components[i].dtype() == dtypes[i] && shapes[i].Admits(components[i].shape()),
              "component ", i, " is ", components[i], ", not ", dtypes[i], shapes[i]);
      context.SetOutput(i, components[i]);
    }
  };
}

}  // namespace weir::kernels
