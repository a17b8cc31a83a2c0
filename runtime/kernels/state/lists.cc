#include "runtime/kernels/state/lists.h"

#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <utility>

#include "runtime/core/attributes.h"
#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/dims.h"
#include "runtime/kernels/handles.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/operands.h"
#include "runtime/kernels/state/tensor_list.h"

namespace weir::kernels {
namespace {

// Most of these kernels need no attribute but the dtype of the items.
Kernel WithDType(const KernelNode& node, void (*kernel)(KernelContext&, DType)) {
  return [kernel, dtype = node.attributes.Get<DType>("element_dtype")](KernelContext& context) {
    kernel(context, dtype);
  };
}

// Makes the first output a new list, which the kernel goes on to fill.
TensorList& OutputList(KernelContext& context, TensorList list) {
  const auto object = std::make_shared<TensorList>(std::move(list));
  context.SetOutput(0, MakeHandle(DType::kVariant, object));
  return *object;
}

// Makes the first output the first input's list, or a copy, which the kernel goes on to change.
TensorList& UpdatedList(KernelContext& context) {
  Tensor handle = context.TakeInput(0);
  auto& list = ObjectOf<TensorList>(handle);
  if (!handle.exclusive() || handle.scalar<ObjectRef>().use_count() > 1)
    return OutputList(context, list);
  context.SetOutput(0, std::move(handle));
  return list;
}

const TensorList& InputList(const KernelContext& context, DType dtype) {
  const auto& list = ObjectOf<TensorList>(context.input(0));
  list.RequireDType(dtype);
  return list;
}

void Empty(KernelContext& context, DType dtype) {
  OutputList(context, {dtype, ToPartialShape(context.input(0)),
                       ScalarInteger(context.input(1), "max_num_elements")});
}

void Reserve(KernelContext& context, DType dtype) {
  OutputList(context, {dtype, ToPartialShape(context.input(0))})
      .Resize(ScalarInteger(context.input(1), "num_elements"));
}

void FromTensor(KernelContext& context, DType dtype) {
  const Tensor& rows = RequireMinRank(context.input(0), 1, "tensor");
  OutputList(context, {dtype, ToPartialShape(context.input(1))}).Scatter(Iota(rows.dim(0)), rows);
}

void Split(KernelContext& context, DType dtype) {
  const Indices lengths(RequireRank(context.input(2), 1, "lengths"));
  OutputList(context, {dtype, ToPartialShape(context.input(1))})
      .Split(lengths.values(), context.input(0));
}

void Scatter(KernelContext& context, DType dtype) {
  constexpr int64_t kAsNeeded = -1;
  const Indices indices(context.input(1));
  const int64_t size =
      context.num_inputs() > 3 ? ScalarInteger(context.input(3), "num_elements") : kAsNeeded;
  TensorList& list = OutputList(context, {dtype, ToPartialShape(context.input(2))});
  if (size != kAsNeeded) {
    for (const int64_t index : indices) RequireIndex(index, size, "'indices'");
    list.Resize(size);
  }
  list.Scatter(indices.values(), context.input(0));
}

void Length(KernelContext& context) {
  context.SetOutput(
      0, Tensor::Scalar(static_cast<int32_t>(ObjectOf<TensorList>(context.input(0)).size())));
}

void GetItem(KernelContext& context, DType dtype) {
  const int64_t index = ScalarInteger(context.input(1), "index");
  context.SetOutput(0, InputList(context, dtype).Get(index, ToPartialShape(context.input(2))));
}

void Gather(KernelContext& context, DType dtype) {
  const Indices indices(context.input(1));
  context.SetOutput(
      0, InputList(context, dtype).Gather(indices.values(), ToPartialShape(context.input(2))));
}

void PushBack(KernelContext& context) { UpdatedList(context).PushBack(context.TakeInput(1)); }

void PopBack(KernelContext& context, DType dtype) {
  Require(InputList(context, dtype).size() > 0, "cannot pop from an empty list");
  TensorList& list = UpdatedList(context);
  context.SetOutput(1, list.Get(list.size() - 1, ToPartialShape(context.input(1))));
  list.Resize(list.size() - 1);
}

void Resize(KernelContext& context) {
  UpdatedList(context).Resize(ScalarInteger(context.input(1), "size"));
}

void ScatterIntoExistingList(KernelContext& context) {
  const Indices indices(RequireRank(context.input(2), 1, "indices"));
  UpdatedList(context).Scatter(indices.values(), context.input(1));
}

TensorList& ListAt(const Tensor& handles, int64_t index) {
  return ObjectOf<TensorList>(MakeHandle(DType::kVariant, handles.values<ObjectRef>()[index]));
}

// A tensor of copies of the lists in `handles`.
Tensor CopyLists(const Tensor& handles) {
  Tensor copies(DType::kVariant, handles.shape());
  for (int64_t i = 0; i < handles.size(); ++i) {
    copies.mutable_values<ObjectRef>()[i] = std::make_shared<TensorList>(ListAt(handles, i));
  }
  return copies;
}

void PushBackBatch(KernelContext& context) {
  Tensor lists = CopyLists(RequireRank(context.input(0), 1, "input_handles"));
  const Tensor& rows = RequireMinRank(context.input(1), 1, "tensor");
  Require(rows.dim(0) == lists.size(), "there must be a list for each row of ", rows);
  for (int64_t i = 0; i < lists.size(); ++i) {
    ListAt(lists, i).PushBack(rows.Rows(i, i + 1).Reshaped(Trailing(rows.shape(), 1)));
  }
  context.SetOutput(0, std::move(lists));
}

void ConcatLists(KernelContext& context, DType dtype) {
  Tensor lists = CopyLists(context.input(0));
  const Tensor& tails = context.input(1);
  Require(lists.shape() == tails.shape(), "the shapes of ", lists, " and ", tails, " differ");
  for (int64_t i = 0; i < lists.size(); ++i) {
    TensorList& list = ListAt(lists, i);
    list.RequireDType(dtype);
    for (const Tensor& item : ListAt(tails, i).items()) {
      list.Resize(list.size() + 1);
      if (item.valid()) list.Set(list.size() - 1, item);
    }
  }
  context.SetOutput(0, std::move(lists));
}

}  // namespace

Kernel MakeEmptyTensorList(const KernelNode& node) { return WithDType(node, Empty); }
Kernel MakeTensorListReserve(const KernelNode& node) { return WithDType(node, Reserve); }
Kernel MakeTensorListFromTensor(const KernelNode& node) { return WithDType(node, FromTensor); }
Kernel MakeTensorListSplit(const KernelNode& node) { return WithDType(node, Split); }
Kernel MakeTensorListScatter(const KernelNode& node) { return WithDType(node, Scatter); }
Kernel MakeTensorListGetItem(const KernelNode& node) { return WithDType(node, GetItem); }
Kernel MakeTensorListGather(const KernelNode& node) { return WithDType(node, Gather); }
Kernel MakeTensorListPopBack(const KernelNode& node) { return WithDType(node, PopBack); }
Kernel MakeTensorListConcatLists(const KernelNode& node) { return WithDType(node, ConcatLists); }
Kernel MakeTensorListLength(const KernelNode& /*node*/) { return Length; }
Kernel MakeTensorListPushBack(const KernelNode& /*node*/) { return PushBack; }
Kernel MakeTensorListPushBackBatch(const KernelNode& /*node*/) { return PushBackBatch; }
Kernel MakeTensorListResize(const KernelNode& /*node*/) { return Resize; }

Kernel MakeTensorListScatterIntoExistingList(const KernelNode& /*node*/) {
  return ScatterIntoExistingList;
}

Kernel MakeTensorListElementShape(const KernelNode& node) {
  return [dtype = node.attributes.Get<DType>("shape_type")](KernelContext& context) {
    const std::optional<Dims>& dims = ObjectOf<TensorList>(context.input(0)).element_shape().dims;
    context.SetOutput(0, dims ? Tensor::FromIntegers(dtype, {std::ssize(*dims)}, *dims)
                              : Tensor::FromIntegers(dtype, {}, Dims{PartialShape::kUnknown}));
  };
}

Kernel MakeTensorListStack(const KernelNode& node) {
  return [dtype = node.attributes.Get<DType>("element_dtype"),
          size = node.attributes.Get<int64_t>("num_elements")](KernelContext& context) {
    const TensorList& list = InputList(context, dtype);
    Require(size == -1 || size == list.size(), "the list has ", list.size(), " items, not ", size);
    context.SetOutput(0, list.Gather(Iota(list.size()), ToPartialShape(context.input(1))));
  };
}

Kernel MakeTensorListConcat(const KernelNode& node) {
  const bool is_v2 = node.op == "TensorListConcatV2";
  const PartialShape hint =
      is_v2 ? PartialShape() : node.attributes.Get<PartialShape>("element_shape");
  return
      [is_v2, hint, dtype = node.attributes.Get<DType>("element_dtype")](KernelContext& context) {
        const TensorList& list = InputList(context, dtype);
        auto [joined, lengths] =
            is_v2 ? list.Concat(ToPartialShape(context.input(1)), context.input(2).ToIntegers())
                  : list.Concat(hint, {});
        context.SetOutput(0, std::move(joined));
        context.SetOutput(1, std::move(lengths));
      };
}

Kernel MakeTensorListSetItem(const KernelNode& node) {
  return
      [grows = node.attributes.Get<bool>("resize_if_index_out_of_bounds")](KernelContext& context) {
        const int64_t index = ScalarInteger(context.input(1), "index");
        TensorList& list = UpdatedList(context);
        if (grows && index >= list.size()) list.Resize(index + 1);
        list.Set(index, context.TakeInput(2));
      };
}

}  // namespace weir::kernels
