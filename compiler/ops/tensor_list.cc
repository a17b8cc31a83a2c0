// TensorLists, which loops use to read and to gather one item in each iteration. A list that
// list_buffer.h can hold becomes slices and updates of one array.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "compiler/ops/list_buffer.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

Results Returning(ListBuffer list) { return std::vector{AsLowered(std::move(list))}; }

ListBuffer InputBuffer(const Lowering& op, int index = 0) {
  const Lowered value = op.InputValues(index).front();
  if (!value.list) {
    Unsupported("the list comes from outside the compiled program");
  }
  if (op.attributes().Has("element_dtype")) {
    const DType dtype = op.Attr<DType>("element_dtype");
    Require(dtype == value.list->dtype, "the list holds ", value.list->dtype, ", not ", dtype);
  }
  return *value.list;
}

ItemShape InputItemShape(const Lowering& op, int index) {
  if (op.Input(index).rank() == 0) {
    Require(op.InputDim(index) == -1, "a scalar element_shape must be -1, for an unknown rank");
    return std::nullopt;
  }
  return hlo::EvaluateDims(op.InputOfRank(index, 1));
}

// The list that is input 0, with rows that fit the element_shape at `shape_index`.
ListBuffer ReadableBuffer(const Lowering& op, int shape_index) {
  return InputBuffer(op).Holding(op.builder(), InputItemShape(op, shape_index));
}

// The list that is input 0, with rows like these.
ListBuffer WritableBuffer(const Lowering& op, Array rows) {
  return InputBuffer(op).Holding(op.builder(), rows.shape().From(1));
}

ListBuffer NewBuffer(const Lowering& op, int shape_index, const Dim& length) {
  Require(length >= 0, "a list cannot have ", length, " items");
  return {.dtype = op.Attr<DType>("element_dtype"),
          .length = length,
          .declared_shape = InputItemShape(op, shape_index),
          .max_length = std::nullopt,
          .rows = {}};
}

void CheckIndices(Array indices, const ListBuffer& list) {
  if (list.length == 0 && indices.elements() > 0) {
    Unsupported("the list is empty");
  }
  hlo::Check((indices >= 0) & (indices < list.length), "an index is outside the list");
}

Array InputIndex(const Lowering& op, const ListBuffer& list) {
  const Array index = op.InputOfRank(1, 0);
  CheckIndices(index, list);
  return index;
}

// Writes `rows` at `indices`, growing the list as far as they reach.
ListBuffer ScatterRows(ListBuffer list, Array rows, const Ints& indices) {
  Require(rows.dim(0) == indices.size(), "there are ", indices.size(), " indices for ", rows.dim(0),
          " items");
  Dim length = list.length;
  for (const int64_t index : indices) {
    Require(index >= 0, "index ", index, " is negative");
    length = Max(length, index + 1);
  }
  list = list.Holding(rows.builder(), rows.shape().From(1));
  if (length == indices.size() && indices == hlo::AxisRange(0, std::ssize(indices))) {
    return list.WithRows(rows);
  }

  // Each row of the result is taken from the last that was written to it, or else stays.
  Ints sources = hlo::AxisRange(std::ssize(indices), std::ssize(indices) + length.value());
  for (int64_t row = 0; row < std::ssize(indices); ++row) {
    sources[indices[row]] = row;
  }
  const Array grown = hlo::PadInDim(list.rows, 0, 0, 0, length - list.length);
  return list.WithRows(Take(hlo::Concatenate({rows, grown}, 0),
                            rows.builder().IntConstant(DType::kInt64, {length.value()}, sources),
                            0));
}

Results LowerEmpty(Lowering& op) {
  ListBuffer list = NewBuffer(op, 0, 0);
  if (const Dim limit = op.InputDim(1); limit != -1) {
    list.max_length = limit;
  }
  return Returning(list);
}

Results LowerFromTensor(Lowering& op) {
  return Returning(NewBuffer(op, 1, 0).WithRows(op.InputOfMinRank(0, 1)));
}

Results LowerScatter(Lowering& op) {
  const Array rows = op.InputOfMinRank(0, 1);
  const Ints indices = hlo::Evaluate(op.InputOfRank(1, 1)).ToIntegers();
  const Dim requested = op.name() == "TensorListScatterV2" ? op.InputDim(3) : Dim(-1);
  const ListBuffer list =
      ScatterRows(NewBuffer(op, 2, requested == -1 ? Dim(0) : requested), rows, indices);
  Require(requested == -1 || list.length == requested, "an index is outside a list of ", requested,
          " items");
  return Returning(list);
}

Results LowerScatterInto(Lowering& op) {
  return Returning(ScatterRows(InputBuffer(op), op.InputOfMinRank(1, 1),
                               hlo::Evaluate(op.InputOfRank(2, 1)).ToIntegers()));
}

Results LowerSetItem(Lowering& op) {
  const Array row = ExpandDims(op.Input(2), 0);
  const ListBuffer list = WritableBuffer(op, row);
  return Returning(list.WithRows(DynamicUpdateInDim(list.rows, row, 0, InputIndex(op, list))));
}

Array LowerGetItem(Lowering& op) {
  const ListBuffer list = ReadableBuffer(op, 2);
  return Squeeze(DynamicSliceInDim(list.rows, 0, InputIndex(op, list), 1), 0);
}

Array LowerGather(Lowering& op) {
  const ListBuffer list = ReadableBuffer(op, 2);
  const Array indices = op.InputOfRank(1, 1);
  CheckIndices(indices, list);
  return Take(list.rows, indices, 0);
}

Array LowerStack(Lowering& op) {
  const ListBuffer list = ReadableBuffer(op, 1);
  const int64_t expected = op.Attr<int64_t>("num_elements");
  Require(expected == -1 || list.length == expected, "expected a list of ", expected,
          " items, but it has ", list.length);
  return list.rows;
}

Results LowerPushBack(Lowering& op) {
  const Array row = ExpandDims(op.Input(1), 0);
  const ListBuffer list = WritableBuffer(op, row);
  Require(!list.max_length || list.length < *list.max_length, "the list is full, with ",
          list.length, " items");
  return Returning(list.WithRows(hlo::Concatenate({list.rows, row}, 0)));
}

Results LowerPopBack(Lowering& op) {
  Require(InputBuffer(op).length > 0, "the list is empty");
  const ListBuffer list = ReadableBuffer(op, 1);
  const Dim last = list.length - 1;
  return std::vector<Lowered>{AsLowered(list.WithRows(SliceInDim(list.rows, 0, 0, last))),
                              {.array = IndexInDim(list.rows, 0, last), .list = nullptr}};
}

Results LowerResize(Lowering& op) {
  ListBuffer list = InputBuffer(op);
  const Dim length = op.InputDim(1);
  Require(length >= 0, "a list cannot have ", length, " items");
  if (list.rows.is_null()) {
    list.length = length;
    return Returning(list);
  }
  const Dim kept = Min(length, list.length);
  return Returning(
      list.WithRows(PadInDim(SliceInDim(list.rows, 0, 0, kept), 0, 0, 0, length - kept)));
}

Array LowerElementShape(Lowering& op) {
  const ItemShape shape = InputBuffer(op).declared_shape;
  return shape ? op.builder().Dims(op.OutputDType(), *shape)
               : op.builder().Scalar(op.OutputDType(), -1);
}

// What is known of the items of the list that is input 0. Handles carry the declared shape, to
// which every item is held.
InferredShape Items(const ShapeInference& op) {
  const std::optional<HandleFacts>& handle = op.InputFacts(0).handle;
  return handle ? handle->shape : InferredShape();
}

ShapeFn NewList(int shape_index) {
  return [shape_index](ShapeInference& op) {
    op.SetOutput(0, InferredShape::Scalar());
    op.OutputFacts(0).handle = {.dtype = op.Attr<DType>("element_dtype"),
                                .shape = op.InputAsShape(shape_index)};
  };
}

void SameList(ShapeInference& op) {
  op.SetOutput(0, op.Input(0));
  op.OutputFacts(0).handle = op.InputFacts(0).handle;
}

void InferStack(ShapeInference& op) {
  const InferredShape item = Intersect(Items(op), op.InputAsShape(1)).value_or(InferredShape());
  op.SetOutput(0, Join({op.Attr<int64_t>("num_elements")}, item));
}

void InferConcat(ShapeInference& op) {
  op.SetOutput(0, Join({kUnknown}, Items(op).From(1)));
  op.SetOutput(1, {kUnknown});
}

bool HoldsNumbers(const Attributes& attributes) {
  const DType dtype = attributes.Get<DType>("element_dtype");
  return IsPlainData(dtype) && !IsQuantized(dtype);
}

OpDef& AddListOp(OpTable& table, std::string_view name) {
  return table.Add(name).Attr("element_dtype: type").LowersLists().LowerIf(HoldsNumbers);
}

OpDef& AddConstructor(OpTable& table, std::string_view name, int shape_index) {
  return AddListOp(table, name)
      .Attr("shape_type: index")
      .ShapeLike("element_shape")
      .Shape(NewList(shape_index));
}

void RegisterConstructors(OpTable& table) {
  AddConstructor(table, "EmptyTensorList", 0)
      .In("element_shape: shape_type, max_num_elements: int32")
      .Out("handle: variant")
      .ShapeLike("max_num_elements")
      .Lower(LowerEmpty);
  AddConstructor(table, "TensorListReserve", 0)
      .In("element_shape: shape_type, num_elements: int32")
      .Out("handle: variant")
      .ShapeLike("num_elements")
      .Lower([](Lowering& op) { return Returning(NewBuffer(op, 0, op.InputDim(1))); });
  AddConstructor(table, "TensorListFromTensor", 1)
      .In("tensor: element_dtype, element_shape: shape_type")
      .Out("output_handle: variant")
      .Lower(LowerFromTensor);
  AddConstructor(table, "TensorListScatter", 2)
      .In("tensor: element_dtype, indices: int32, element_shape: shape_type")
      .Out("output_handle: variant")
      .ShapeLike("indices")
      .Lower(LowerScatter);
  AddConstructor(table, "TensorListScatterV2", 2)
      .In("tensor: element_dtype, indices: int32, element_shape: shape_type, num_elements: int32")
      .Out("output_handle: variant")
      .ShapeLike("indices, num_elements")
      .Lower(LowerScatter);
  AddConstructor(table, "TensorListSplit", 1)
      .In("tensor: element_dtype, element_shape: shape_type, lengths: int64")
      .Out("output_handle: variant")
      .Shape(ScalarOutputs);
}

void RegisterWriters(OpTable& table) {
  AddListOp(table, "TensorListSetItem")
      .In("input_handle: variant, index: int32, item: element_dtype")
      .Out("output_handle: variant")
      .Attr("resize_if_index_out_of_bounds: bool = false")
      .Shape(SameList)
      .LowerIf([](const Attributes& attributes) {
        return HoldsNumbers(attributes) && !attributes.Get<bool>("resize_if_index_out_of_bounds");
      })
      .Lower(LowerSetItem);
  AddListOp(table, "TensorListScatterIntoExistingList")
      .In("input_handle: variant, tensor: element_dtype, indices: int32")
      .Out("output_handle: variant")
      .ShapeLike("indices")
      .Shape(SameList)
      .Lower(LowerScatterInto);
  AddListOp(table, "TensorListPushBack")
      .In("input_handle: variant, tensor: element_dtype")
      .Out("output_handle: variant")
      .Shape(SameList)
      .Lower(LowerPushBack);
  AddListOp(table, "TensorListPopBack")
      .In("input_handle: variant, element_shape: int32")
      .Out("output_handle: variant, tensor: element_dtype")
      .ShapeLike("element_shape")
      .Shape([](ShapeInference& op) {
        SameList(op);
        op.SetOutput(1, Items(op));
      })
      .Lower(LowerPopBack);
  AddListOp(table, "TensorListPushBackBatch")
      .In("input_handles: variant, tensor: element_dtype")
      .Out("output_handles: variant")
      .Shape(SameAsInput);
  AddListOp(table, "TensorListConcatLists")
      .In("input_a: variant, input_b: variant")
      .Out("output: variant")
      .Shape(SameAsInput);
  table.Add("TensorListResize")
      .In("input_handle: variant, size: int32")
      .Out("output_handle: variant")
      .ShapeLike("size")
      .Shape(SameList)
      .LowersLists()
      .Lower(LowerResize);
}

void RegisterReaders(OpTable& table) {
  AddListOp(table, "TensorListGetItem")
      .In("input_handle: variant, index: int32, element_shape: int32")
      .Out("item: element_dtype")
      .ShapeLike("element_shape")
      .Shape([](ShapeInference& op) { op.SetOutput(0, Items(op)); })
      .Lower(LowerGetItem);
  AddListOp(table, "TensorListGather")
      .In("input_handle: variant, indices: int32, element_shape: int32")
      .Out("values: element_dtype")
      .ShapeLike("element_shape")
      .Shape([](ShapeInference& op) { op.SetOutput(0, Join({op.Input(1).dim(0)}, Items(op))); })
      .Lower(LowerGather);
  AddListOp(table, "TensorListStack")
      .In("input_handle: variant, element_shape: int32")
      .Out("tensor: element_dtype")
      .Attr("num_elements: int = -1")
      .ShapeLike("element_shape")
      .Shape(InferStack)
      .Lower(LowerStack);
  AddListOp(table, "TensorListConcat")
      .In("input_handle: variant")
      .Out("tensor: element_dtype, lengths: int64")
      .Attr("element_shape: shape = { unknown_rank: true }")
      .Shape(InferConcat);
  AddListOp(table, "TensorListConcatV2")
      .In("input_handle: variant, element_shape: shape_type, leading_dims: int64")
      .Out("tensor: element_dtype, lengths: int64")
      .Attr("shape_type: index")
      .Shape(InferConcat);
  table.Add("TensorListLength")
      .In("input_handle: variant")
      .Out("length: int32")
      .Shape(ScalarOutputs)
      .LowersLists()
      .Lower(
          [](Lowering& op) { return op.builder().Scalar(DType::kInt32, InputBuffer(op).length); });
  table.Add("TensorListElementShape")
      .In("input_handle: variant")
      .Out("element_shape: shape_type")
      .Attr("shape_type: index")
      .LowersLists()
      .Lower(LowerElementShape);
}

}  // namespace

void RegisterTensorListOps(OpTable& table) {
  RegisterConstructors(table);
  RegisterWriters(table);
  RegisterReaders(table);
}

}  // namespace weir::ops
