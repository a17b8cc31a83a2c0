#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "runtime/core/attributes.h"
#include "runtime/core/dtype.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/handles.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/kernel_testing.h"
#include "runtime/kernels/state/asset_files.h"
#include "runtime/kernels/state/lists.h"
#include "runtime/kernels/state/lookup.h"
#include "runtime/kernels/state/tensor_array.h"
#include "runtime/kernels/state/tensor_list.h"
#include "runtime/kernels/state/variable.h"
#include "runtime/kernels/state/variable_updates.h"
#include "runtime/kernels/state/variants.h"

namespace weir::kernels {
namespace {

class Variables : public KernelTest {
 protected:
  Tensor Handle() {
    return Call({MakeVarHandle, "VarHandleOp", 1, {{"container", ""}, {"shared_name", "v"}}})[0];
  }
  void Assign(const char* value) {
    Call({MakeAssignVariable, "AssignVariableOp", 0, {{"validate_shape", false}}},
         {Handle(), value});
  }
  Tensor Read() { return ObjectOf<Variable>(Handle()).Read(); }
};

TEST_F(Variables, CannotBeReadBeforeTheyAreAssigned) {
  EXPECT_EQ(Show({MakeReadVariable, "ReadVariableOp", 1, {{"dtype", DType::kInt32}}}, {Handle()}),
            "variable 'v' is not initialised");
}

TEST_F(Variables, ReadsShareTheBufferAndOutliveUpdates) {
  Assign("int32[2] 1 2");
  const Tensor before = Read();
  EXPECT_EQ(before.data(), Read().data());
  Call({MakeAccumulateVariable, "AssignSubVariableOp", 0}, {Handle(), "int32[2] 10 10"});
  EXPECT_EQ(Describe({before, Read()}), "int32[2] 1 2; int32[2] -9 -8");
}

TEST_F(Variables, DoNotKeepAViewOfTheCallersMemory) {
  int32_t lent = 1;
  ObjectOf<Variable>(Handle()).Assign(Tensor::View(DType::kInt32, {}, &lent, nullptr), false);
  lent = 2;
  EXPECT_EQ(Read().scalar<int32_t>(), 1);
}

TEST_F(Variables, DoNotKeepAViewWithinAList) {
  int32_t lent = 1;
  auto list = std::make_shared<TensorList>(DType::kInt32, PartialShape());
  list->PushBack(Tensor::View(DType::kInt32, {}, &lent, nullptr));
  auto& variable = ObjectOf<Variable>(Handle());
  variable.Assign(MakeHandle(DType::kVariant, std::move(list)), false);
  lent = 2;
  EXPECT_EQ(ObjectOf<TensorList>(variable.Read()).items()[0].scalar<int32_t>(), 1);
}

TEST_F(Variables, ScatterInPlaceWhenNobodyHoldsTheValue) {
  Assign("int32[3] 1 2 3");
  const std::byte* buffer = Read().data();
  Call({MakeResourceScatter, "ResourceScatterMul", 0}, {Handle(), "int32[3] 2 0 2", "int32[] 2"});
  EXPECT_EQ(Describe({Read()}), "int32[3] 2 2 12");
  EXPECT_EQ(Read().data(), buffer);
}

TEST_F(Variables, ABadIndexChangesNothing) {
  Assign("int32[2] 1 2");
  EXPECT_EQ(Show({MakeResourceScatter, "ResourceScatterUpdate", 0},
                 {Handle(), "int32[2] 0 2", "int32[2] 7 7"}),
            "index [2] is outside int32[2]");
  EXPECT_EQ(Describe({Read()}), "int32[2] 1 2");
}

TEST_F(Variables, ConcurrentAdditionsAreAllCounted) {
  Assign("int64[] 0");
  const auto count = [&] {
    for (int i = 0; i < 500; ++i)
      Call({MakeAccumulateVariable, "AssignAddVariableOp", 0},
           {Handle(), Tensor::Scalar<int64_t>(1)});
  };
  std::thread other(count);
  count();
  other.join();
  EXPECT_EQ(Describe({Read()}), "int64[] 1000");
}

class Tables : public KernelTest {
 protected:
  Tensor Handle(std::string_view op) {
    return Call({MakeTable,
                 op,
                 1,
                 {{"container", ""},
                  {"shared_name", ""},
                  {"key_dtype", DType::kString},
                  {"value_dtype", DType::kInt64}}})[0];
  }
  std::string Find(const Tensor& table, const char* keys) {
    return Show({MakeLookupTableFind, "LookupTableFindV2"}, {table, keys, "int64[] -1"});
  }
  std::string Import(const Tensor& table, const char* keys, const char* values) {
    return Show({MakeLookupTableImport, "LookupTableImportV2", 0}, {table, keys, values});
  }
  std::string Load(const char* contents, int64_t key_index, int64_t value_index, int64_t lines) {
    environment().asset_folder = testing::TempDir();
    std::ofstream(testing::TempDir() + "/vocabulary.txt") << contents;
    return Show({MakeInitializeTableFromTextFile,
                 "InitializeTableFromTextFileV2",
                 0,
                 {{"key_index", key_index},
                  {"value_index", value_index},
                  {"vocab_size", lines},
                  {"delimiter", ","},
                  {"offset", 10}}},
                {Handle("HashTableV2"), "string[] vocabulary.txt"});
  }
};

TEST_F(Tables, AreFilledOnceAndFoundByTheirNode) {
  EXPECT_EQ(Find(Handle("HashTableV2"), "string[] a"), "the table is not initialised");
  EXPECT_EQ(Import(Handle("HashTableV2"), "string[2] a|a", "int64[2] 1 2"),
            "the table is given different values for one key");
  EXPECT_EQ(Import(Handle("HashTableV2"), "string[2] a|b", "int64[2] 1 2"), "");
  EXPECT_EQ(Find(Handle("HashTableV2"), "string[1,3] b|c|a"), "int64[1,3] 2 -1 1");
  EXPECT_EQ(Find(Handle("HashTable"), "string[] b"), "int64[] 2");
}

TEST_F(Tables, KeepTheRestWhenMostKeysAreRemoved) {
  const Tensor table = Handle("MutableHashTableV2");
  Import(table, "string[3] a|b|c", "int64[3] 1 2 3");
  Call({MakeLookupTableRemove, "LookupTableRemoveV2", 0}, {table, "string[3] a|b|z"});
  Call({MakeLookupTableInsert, "LookupTableInsertV2", 0}, {table, "string[2] a|a", "int64[2] 4 5"});
  EXPECT_EQ(Show({MakeLookupTableExport, "LookupTableExportV2", 2}, {table}),
            "string[2] c|a; int64[2] 3 5");
}

TEST_F(Tables, NumberTheLinesOfAFile) {
  EXPECT_EQ(Load("", -2, -1, -1), "the file is empty");
  EXPECT_EQ(Load("a\nb\n", -2, -1, 3), "'vocab_size' is 3, but the file has 2 lines");
  EXPECT_EQ(Load("a b\r\nc\r\nd", -2, -1, 2), "");
  EXPECT_EQ(Find(Handle("HashTableV2"), "string[3] a b|c|d"), "int64[3] 10 11 -1");
}

TEST_F(Tables, ReadColumnsOfAFile) {
  EXPECT_EQ(Load("7\n", 1, 0, -1), "the line '7' has no column 1");
  EXPECT_EQ(Load("7,a\n8,b,extra\n", 1, 0, -1), "");
  EXPECT_EQ(Find(Handle("HashTableV2"), "string[2] b|a"), "int64[2] 8 7");
}

class Lists : public KernelTest {
 protected:
  static TestNode Node(KernelFactory factory, size_t outputs = 1) {
    return {factory,
            "",
            outputs,
            {{"element_dtype", DType::kInt32},
             {"num_elements", -1},
             {"resize_if_index_out_of_bounds", false}}};
  }
  Tensor Reserve() { return Call(Node(MakeTensorListReserve), {"int32[] -1", "int32[] 2"})[0]; }
  Tensor Set(const Tensor& list, const char* index, const char* item) {
    return Call(Node(MakeTensorListSetItem), {list, index, item})[0];
  }
  std::string Stack(const Tensor& list) {
    return Show(Node(MakeTensorListStack), {list, "int32[] -1"});
  }
};

TEST_F(Lists, AreValues) {
  const Tensor first = Set(Reserve(), "int32[] 1", "int32[2] 1 2");
  const Tensor second = Set(first, "int32[] 0", "int32[2] 3 4");
  EXPECT_EQ(Stack(first), "int32[2,2] 0 0 1 2");
  EXPECT_EQ(Stack(second), "int32[2,2] 3 4 1 2");
}

TEST_F(Lists, ChangeInPlaceThroughTheirOnlyHandle) {
  std::vector<Tensor> inputs = {Reserve(), ParseTensor("int32[] 0"), ParseTensor("int32[] 7")};
  const TensorList* list = &ObjectOf<TensorList>(inputs[0]);
  Tensor output;
  const RunContext run;
  KernelContext context(inputs, {&output, 1}, environment(), run);
  MakeTensorListSetItem({"node", "TensorListSetItem", Node(nullptr).attributes})(context);
  EXPECT_EQ(&ObjectOf<TensorList>(output), list);
}

TEST_F(Lists, NeedAShapeForItemsThatWereNeverSet) {
  EXPECT_EQ(Stack(Reserve()),
            "the element shape * must be fully known to read items that were never set");
  EXPECT_EQ(Show(Node(MakeTensorListGetItem), {Reserve(), "int32[] 1", "int32[1] 2"}),
            "int32[2] 0 0");
  EXPECT_EQ(Show(Node(MakeTensorListGetItem), {Reserve(), "int32[] 2", "int32[1] 2"}),
            "the index holds 2, which is not in [0, 2)");
}

TEST_F(Lists, AddItemByItem) {
  const Tensor first = Set(Reserve(), "int32[] 1", "int32[] 5");
  const Tensor sum = Call({MakeAddN, "AddN"}, {first, Set(first, "int32[] 0", "int32[] 3")})[0];
  EXPECT_EQ(Stack(sum), "int32[2] 3 10");
  EXPECT_EQ(Stack(Call({MakeZerosLike, "ZerosLike"}, {sum})[0]), "int32[2] 0 0");
}

using Containers = KernelTest;

TEST_F(Containers, TensorArrayItemsAreWrittenOnceAndClearedByReading) {
  const Attributes attributes = {{"dtype", DType::kInt32},
                                 {"element_shape", PartialShape()},
                                 {"dynamic_size", true},
                                 {"clear_after_read", true},
                                 {"identical_element_shapes", false}};
  const std::vector<Tensor> array =
      Call({MakeTensorArray, "TensorArrayV3", 2, attributes}, {"int32[] 0"});
  const TestNode write = {MakeTensorArrayWrite, "TensorArrayWriteV3"};
  const TestNode read = {MakeTensorArrayRead, "TensorArrayReadV3", 1, attributes};
  Call(write, {array[0], "int32[] 2", "int32[] 7", array[1]});
  EXPECT_EQ(Show(write, {array[0], "int32[] 2", "int32[] 8", array[1]}),
            "item 2 is already written");
  EXPECT_EQ(Show(read, {array[0], "int32[] 2", array[1]}), "int32[] 7");
  EXPECT_EQ(Show(read, {array[0], "int32[] 2", array[1]}),
            "item 2 was cleared after an earlier read");
}

TEST_F(Containers, AGradientArrayAddsUpItsWrites) {
  const Attributes attributes = {
      {"dtype", DType::kInt32},   {"element_shape", PartialShape()},   {"dynamic_size", false},
      {"clear_after_read", true}, {"identical_element_shapes", false}, {"source", "gradients"}};
  const std::vector<Tensor> array =
      Call({MakeTensorArray, "TensorArrayV3", 2, attributes}, {"int32[] 2"});
  const Tensor& flow = array[1];
  const TestNode read = {MakeTensorArrayRead, "TensorArrayReadV3", 1, attributes};
  const auto gradient = [&] {
    return Call({MakeTensorArrayGradient, "TensorArrayGradV3", 2, attributes}, {array[0], flow})[0];
  };
  Call({MakeTensorArraySplit, "TensorArraySplitV3"},
       {array[0], "int32[3] 1 2 3", "int64[2] 2 1", flow});
  Call(read, {array[0], "int32[] 0", flow});

  Call({MakeTensorArrayWrite, "TensorArrayWriteV3"}, {gradient(), "int32[] 1", "int32[1] 5", flow});
  Call({MakeTensorArrayWrite, "TensorArrayWriteV3"}, {gradient(), "int32[] 1", "int32[1] 6", flow});
  EXPECT_EQ(Show(read, {gradient(), "int32[] 0", flow}), "int32[2] 0 0");
  EXPECT_EQ(Show(read, {gradient(), "int32[] 1", flow}), "int32[1] 11");
}

TEST_F(Containers, StacksHaveTwoEnds) {
  const Attributes attributes = {{"elem_type", DType::kInt32}};
  const Tensor stack = Call({MakeStack, "StackV2", 1, attributes}, {"int32[] 1"})[0];
  Call({MakeStackPush, "StackPushV2"}, {stack, "int32[] 7"});
  EXPECT_EQ(Show({MakeStackPush, "StackPushV2"}, {stack, "int32[] 8"}),
            "the list is full, with 1 items");
  EXPECT_EQ(Show({MakeStackPop, "StackPopV2", 1, attributes}, {stack}), "int32[] 7");
  EXPECT_EQ(Show({MakeStackPop, "StackPopV2", 1, attributes}, {stack}),
            "cannot pop from an empty stack");
}

TEST_F(Containers, AHandleOfAnotherKindIsRefused) {
  const Tensor none = Call({MakeOptional, "OptionalNone"})[0];
  EXPECT_EQ(Show({MakeOptionalHasValue, "OptionalHasValue"}, {none}), "bool[] 0");
  EXPECT_EQ(Show({MakeTensorListLength, "TensorListLength"}, {none}),
            "the handle does not refer to a TensorList");
}

}  // namespace
}  // namespace weir::kernels
