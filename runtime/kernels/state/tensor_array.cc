#include "runtime/kernels/state/tensor_array.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <iterator>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/core/attributes.h"
#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/arithmetic.h"
#include "runtime/kernels/dims.h"
#include "runtime/kernels/handles.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/operands.h"
#include "runtime/kernels/state/tensor_list.h"

namespace weir::kernels {
namespace {

struct Rules {
  bool grows = false;
  bool clears_after_read = false;
  bool identical_shapes = false;
  // A gradient adds up what is written to one item.
  bool accumulates = false;
};

// The state of a TensorArray or a Stack.
struct Container : Object {
  static constexpr std::string_view kKind = "a TensorArray or a Stack";

  Container(TensorList list, Rules rules) : list(std::move(list)), rules(rules) {}

  void Write(int64_t index, Tensor item) {
    if (rules.grows && index >= list.size()) list.Resize(index + 1);
    const Tensor& old = list.items()[RequireIndex(index, list.size(), "the index")];
    Require(!cleared.contains(index) && (!old.valid() || rules.accumulates), "item ", index,
            " is already written");
    if (old.valid()) {
      item = item.Clone();
      CombineInto(Combiner::kAdd, item, old);
    }
    if (rules.identical_shapes) list.RefineElementShape({item.shape()});
    list.Set(index, std::move(item));
  }

  void RequireNotCleared(int64_t index) const {
    Require(!cleared.contains(index), "item ", index, " was cleared after an earlier read");
  }

  void AfterRead(std::span<const int64_t> indices) {
    for (const int64_t index : indices) {
      RequireNotCleared(index);
      if (!rules.clears_after_read) continue;
      const Tensor& item = list.items()[index];
      cleared[index] = item.valid() ? PartialShape{item.shape()} : PartialShape();
      list.Unset(index);
    }
  }

  // An array of zeros wherever this one has, or had, an item.
  ObjectRef NewGradient() const {
    TensorList zeros(list.dtype(), list.element_shape());
    zeros.Resize(list.size());
    for (int64_t i = 0; i < list.size(); ++i) {
      if (list.items()[i].valid()) zeros.Set(i, Tensor(list.dtype(), list.items()[i].shape()));
    }
    for (const auto& [index, shape] : cleared) {
      if (shape.dims) zeros.Set(index, Tensor(list.dtype(), *shape.dims));
    }
    return std::make_shared<Container>(std::move(zeros),
                                       Rules{.clears_after_read = true, .accumulates = true});
  }

  std::mutex mutex;
  TensorList list;
  const Rules rules;
  // The shapes of the items that reads have cleared.
  std::map<int64_t, PartialShape> cleared;
  // A handle for each gradient computation, by its `source`.
  std::map<std::string, Tensor> gradients;
  bool closed = false;
};

// A kernel that runs `use` on the container of its first input, alone.
Kernel Locked(std::function<void(KernelContext&, Container&)> use) {
  return [use = std::move(use)](KernelContext& context) {
    auto& container = ObjectOf<Container>(context.input(0));
    const std::scoped_lock lock(container.mutex);
    Require(!container.closed, "the container is closed");
    use(context, container);
  };
}

void Size(KernelContext& context, Container& array) {
  context.SetOutput(0, Tensor::Scalar(static_cast<int32_t>(array.list.size())));
}

void Write(KernelContext& context, Container& array) {
  array.Write(ScalarInteger(context.input(1), "index"), context.TakeInput(2));
  context.SetOutput(0, context.TakeInput(3));
}

void Scatter(KernelContext& context, Container& array) {
  const Indices indices(RequireRank(context.input(1), 1, "indices"));
  TensorList rows(array.list.dtype(), {});
  rows.Scatter(Iota(indices.size()), context.input(2));
  for (int64_t i = 0; i < indices.size(); ++i) array.Write(indices[i], rows.items()[i]);
  context.SetOutput(0, context.TakeInput(3));
}

void Split(KernelContext& context, Container& array) {
  const Indices lengths(RequireRank(context.input(2), 1, "lengths"));
  Require(lengths.size() >= array.list.size(), "there are ", lengths.size(), " lengths for ",
          array.list.size(), " items");
  TensorList pieces(array.list.dtype(), {});
  pieces.Split(lengths.values(), context.input(1));
  for (int64_t i = 0; i < pieces.size(); ++i) array.Write(i, pieces.items()[i]);
  context.SetOutput(0, context.TakeInput(3));
}

void Close(KernelContext& /*context*/, Container& container) {
  container.list.Resize(0);
  container.closed = true;
}

void Push(KernelContext& context, Container& stack) {
  stack.list.PushBack(context.input(1));
  context.SetOutput(0, context.TakeInput(1));
}

}  // namespace

Kernel MakeTensorArray(const KernelNode& node) {
  const Attributes& attributes = node.attributes;
  const TensorList empty(attributes.Get<DType>("dtype"),
                         attributes.Get<PartialShape>("element_shape"));
  const Rules rules = {.grows = attributes.Get<bool>("dynamic_size"),
                       .clears_after_read = attributes.Get<bool>("clear_after_read"),
                       .identical_shapes = attributes.Get<bool>("identical_element_shapes")};
  return [empty, rules](KernelContext& context) {
    auto array = std::make_shared<Container>(empty, rules);
    array->list.Resize(ScalarInteger(context.input(0), "size"));
    context.SetOutput(0, MakeHandle(DType::kResource, std::move(array)));
    context.SetOutput(1, Tensor::Scalar(0.0F));
  };
}

Kernel MakeTensorArrayRead(const KernelNode& node) {
  return Locked(
      [dtype = node.attributes.Get<DType>("dtype")](KernelContext& context, Container& array) {
        const int64_t index =
            RequireIndex(ScalarInteger(context.input(1), "index"), array.list.size(), "the index");
        array.list.RequireDType(dtype);
        array.RequireNotCleared(index);
        context.SetOutput(0, array.list.Get(index, {}));
        array.AfterRead({&index, 1});
      });
}

Kernel MakeTensorArrayGather(const KernelNode& node) {
  return Locked([dtype = node.attributes.Get<DType>("dtype"),
                 hint = node.attributes.Get<PartialShape>("element_shape")](KernelContext& context,
                                                                            Container& array) {
    const Indices indices(RequireRank(context.input(1), 1, "indices"));
    array.list.RequireDType(dtype);
    context.SetOutput(0, array.list.Gather(indices.values(), hint));
    array.AfterRead(indices.values());
  });
}

Kernel MakeTensorArrayConcat(const KernelNode& node) {
  PartialShape hint = node.attributes.Get<PartialShape>("element_shape_except0");
  if (hint.dims) hint.dims = Joined({PartialShape::kUnknown}, *hint.dims);
  return Locked([hint, dtype = node.attributes.Get<DType>("dtype")](KernelContext& context,
                                                                    Container& array) {
    array.list.RequireDType(dtype);
    auto [joined, lengths] = array.list.Concat(hint, {});
    context.SetOutput(0, std::move(joined));
    context.SetOutput(1, std::move(lengths));
    array.AfterRead(Iota(array.list.size()));
  });
}

Kernel MakeTensorArrayGradient(const KernelNode& node) {
  return Locked([source = node.attributes.Get<std::string>("source")](KernelContext& context,
                                                                      Container& array) {
    Tensor& gradient = array.gradients[source];
    if (!gradient.valid()) gradient = MakeHandle(DType::kResource, array.NewGradient());
    context.SetOutput(0, gradient);
    context.SetOutput(1, context.TakeInput(1));
  });
}

Kernel MakeTensorArraySize(const KernelNode& /*node*/) { return Locked(Size); }
Kernel MakeTensorArrayWrite(const KernelNode& /*node*/) { return Locked(Write); }
Kernel MakeTensorArrayScatter(const KernelNode& /*node*/) { return Locked(Scatter); }
Kernel MakeTensorArraySplit(const KernelNode& /*node*/) { return Locked(Split); }
Kernel MakeTensorArrayClose(const KernelNode& /*node*/) { return Locked(Close); }

Kernel MakeStack(const KernelNode& node) {
  return [dtype = node.attributes.Get<DType>("elem_type")](KernelContext& context) {
    const int64_t most =
        std::max(ScalarInteger(context.input(0), "max_size"), TensorList::kUnlimited);
    context.SetOutput(0, MakeHandle(DType::kResource, std::make_shared<Container>(
                                                          TensorList(dtype, {}, most), Rules())));
  };
}

Kernel MakeStackPop(const KernelNode& node) {
  return Locked(
      [dtype = node.attributes.Get<DType>("elem_type")](KernelContext& context, Container& stack) {
        stack.list.RequireDType(dtype);
        Require(stack.list.size() > 0, "cannot pop from an empty stack");
        context.SetOutput(0, stack.list.Get(stack.list.size() - 1, {}));
        stack.list.Resize(stack.list.size() - 1);
      });
}

Kernel MakeStackPush(const KernelNode& /*node*/) { return Locked(Push); }
Kernel MakeStackClose(const KernelNode& /*node*/) { return Locked(Close); }

}  // namespace weir::kernels
