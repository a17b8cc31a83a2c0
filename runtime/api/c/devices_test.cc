#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstring>
#include <string>
#include <vector>

#include "tensorflow/c/c_api_experimental.h"
#include "tensorflow/c/eager/c_api_experimental.h"
#include "tensorflow/c/eager/parallel_device.h"

namespace {

using Handles = std::vector<TFE_TensorHandle*>;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr char kCustom[] = "/job:localhost/replica:0/task:0/device:CUSTOM:0";
constexpr char kOuter[] = "/job:localhost/replica:0/task:0/device:CUSTOM:1";
constexpr char kSecondCpu[] = "/job:localhost/replica:0/task:0/device:CPU:1";

class EagerTest : public testing::Test {
 protected:
  EagerTest() {
    TFE_ContextOptions* options = TFE_NewContextOptions();
    TF_Buffer* config = TF_CreateConfig(0, 0, 3);
    TFE_ContextOptionsSetConfig(options, config->data, config->length, status_);
    context_ = TFE_NewContext(options, status_);
    TF_DeleteBuffer(config);
    TFE_DeleteContextOptions(options);
  }

  ~EagerTest() override {
    for (TFE_TensorHandle* handle : handles_) TFE_DeleteTensorHandle(handle);
    TFE_DeleteContext(context_);
    TF_DeleteStatus(status_);
  }

  TFE_TensorHandle* Keep(TFE_TensorHandle* handle) { return handles_.emplace_back(handle); }

  TFE_TensorHandle* Floats(const std::vector<float>& values, int rank = 1) {
    const int64_t size = std::ssize(values);
    TF_Tensor* tensor = TFE_AllocateHostTensor(context_, TF_FLOAT, &size, rank, status_);
    std::memcpy(TF_TensorData(tensor), values.data(), TF_TensorByteSize(tensor));
    TFE_TensorHandle* handle = Keep(TFE_NewTensorHandle(tensor, status_));
    TF_DeleteTensor(tensor);
    return handle;
  }

  template <typename T = float>
  std::vector<T> Values(TFE_TensorHandle* handle) {
    const auto* data = static_cast<const T*>(TFE_TensorHandleDevicePointer(handle, status_));
    return {data, data + TFE_TensorHandleNumElements(handle, status_)};
  }

  TFE_Op* NewOp(const char* name, const Handles& inputs, const char* device = "") {
    TFE_Op* op = TFE_NewOp(context_, name, status_);
    TFE_OpSetDevice(op, device, status_);
    for (TFE_TensorHandle* input : inputs) TFE_OpAddInput(op, input, status_);
    return op;
  }

  // Empty after an error.
  Handles Execute(TFE_Op* op) {
    int count = 4;
    Handles outputs(count);
    TFE_Execute(op, outputs.data(), &count, status_);
    TFE_DeleteOp(op);
    outputs.resize(TF_GetCode(status_) == TF_OK ? count : 0);
    for (TFE_TensorHandle* output : outputs) Keep(output);
    return outputs;
  }

  TFE_TensorHandle* Run(const char* name, const Handles& inputs, const char* device = "") {
    const Handles outputs = Execute(NewOp(name, inputs, device));
    EXPECT_STREQ(TF_Message(status_), "");
    return outputs.empty() ? nullptr : outputs.front();
  }

  TF_Status* status_ = TF_NewStatus();
  TFE_Context* context_;
  Handles handles_;
};

// A device that notes each op, and has the CPU run it.
class CustomDeviceTest : public EagerTest {
 protected:
  CustomDeviceTest() { TFE_RegisterCustomDevice(context_, kMethods, kCustom, &log_, status_); }

  static TFE_TensorHandle* Inner(void* data) { return static_cast<TFE_TensorHandle*>(data); }

  static TFE_TensorHandle* Wrap(TFE_Context* context, TFE_TensorHandle* inner, TF_Status* status) {
    const TFE_CustomDeviceTensorHandle methods = {
        .num_dims = [](void* data,
                       TF_Status* status) { return TFE_TensorHandleNumDims(Inner(data), status); },
        .dim = [](void* data, int axis,
                  TF_Status* status) { return TFE_TensorHandleDim(Inner(data), axis, status); },
        .deallocator = [](void* data) { TFE_DeleteTensorHandle(Inner(data)); }};
    return TFE_NewCustomDeviceTensorHandle(context, kCustom, TFE_TensorHandleDataType(inner), inner,
                                           methods, status);
  }

  static void Forward(const TFE_Op* op, int* num_outputs, TFE_TensorHandle** outputs,
                      TF_Status* status, void* log) {
    *static_cast<std::string*>(log) += std::string(TFE_OpGetName(op, status)) + " ";
    TFE_Context* context = TFE_OpGetContext(op, status);
    TFE_Op* twin = TFE_NewOp(context, TFE_OpGetName(op, status), status);
    TFE_OpAddAttrs(twin, TFE_OpGetAttrs(op));
    for (int index = 0; index < TFE_OpGetFlatInputCount(op, status); ++index) {
      TFE_TensorHandle* input = TFE_OpGetFlatInput(op, index, status);
      const bool is_own = std::strcmp(TFE_TensorHandleDeviceName(input, status), kCustom) == 0;
      TFE_OpAddInput(twin, is_own ? Inner(TFE_TensorHandleDevicePointer(input, status)) : input,
                     status);
    }
    TFE_Execute(twin, outputs, num_outputs, status);
    TFE_DeleteOp(twin);
    for (int index = 0; TF_GetCode(status) == TF_OK && index < *num_outputs; ++index)
      outputs[index] = Wrap(context, outputs[index], status);
  }

  static constexpr TFE_CustomDevice kMethods = {
      .copy_tensor_to_device =
          [](TFE_Context* context, TFE_TensorHandle* tensor, TF_Status* status, void* /*log*/) {
            return Wrap(context, TFE_TensorHandleCopySharingTensor(tensor, status), status);
          },
      .copy_tensor_from_device =
          [](TFE_Context* context, TFE_TensorHandle* tensor, const char* target, TF_Status* status,
             void* /*log*/) {
            return TFE_TensorHandleCopyToDevice(
                Inner(TFE_TensorHandleDevicePointer(tensor, status)), context, target, status);
          },
      .execute = Forward,
      .delete_device = [](void* /*log*/) {}};

  std::string log_;
};

TEST_F(CustomDeviceTest, ExecutesTheOpsThatNameItOrTakeItsTensors) {
  TFE_TensorHandle* negated = Run("Neg", {Floats({1, 2})}, kCustom);
  TFE_TensorHandle* sum = Run("AddV2", {negated, Floats({10})});
  EXPECT_STREQ(TFE_TensorHandleDeviceType(sum, status_), "CUSTOM");
  EXPECT_EQ(TFE_TensorHandleNumElements(sum, status_), 2);
  EXPECT_THAT(Values(Run("Square", {sum}, kSecondCpu)), ElementsAre(81, 64));
  EXPECT_EQ(log_, "Neg AddV2 ");
}

TEST_F(CustomDeviceTest, ItsTensorsMustBeCopiedOffToBeRead) {
  TFE_TensorHandle* there =
      Keep(TFE_TensorHandleCopyToDevice(Floats({3}), context_, kCustom, status_));
  EXPECT_EQ(TFE_TensorHandleResolve(there, status_), nullptr);
  EXPECT_EQ(TF_GetCode(status_), TF_UNIMPLEMENTED);
  EXPECT_THAT(Values(Keep(TFE_TensorHandleCopyToDevice(there, context_, "/cpu:0", status_))),
              ElementsAre(3));
}

TEST_F(CustomDeviceTest, NeedsACompleteNameOfItsOwn) {
  for (const auto [name, code] : {std::pair<const char*, TF_Code>(kCustom, TF_ALREADY_EXISTS),
                                  {kSecondCpu, TF_ALREADY_EXISTS},
                                  {"/device:CUSTOM:2", TF_INVALID_ARGUMENT}}) {
    TFE_RegisterCustomDevice(context_, kMethods, name, &log_, status_);
    EXPECT_EQ(TF_GetCode(status_), code) << name;
  }
}

class ParallelDeviceTest : public EagerTest {
 protected:
  ParallelDeviceTest() {
    TFE_RegisterParallelDevice(context_, kCustom, std::vector{"/cpu:0", "/cpu:1"}.data(), 2,
                               status_);
  }

  TFE_TensorHandle* Pack(const Handles& components, const char* device = kCustom) {
    return Run("TPUReplicatedInput", components, device);
  }
  Handles Components(TFE_TensorHandle* parallel) {
    return Execute(NewOp("TPUReplicatedOutput", {parallel}));
  }

  std::vector<std::vector<float>> Unpack(TFE_TensorHandle* parallel) {
    std::vector<std::vector<float>> values;
    for (TFE_TensorHandle* component : Components(parallel)) values.push_back(Values(component));
    return values;
  }

  // Adds the function AllSum(x), which sums its square root over two devices.
  void AddCollectiveFunction() {
    TF_Graph* graph = TF_NewGraph();
    TF_OperationDescription* description = TF_NewOperation(graph, "Placeholder", "x");
    TF_SetAttrType(description, "dtype", TF_FLOAT);
    const TF_Output x = {TF_FinishOperation(description, status_), 0};
    description = TF_NewOperation(graph, "CheckNumerics", "checked");
    TF_AddInput(description, x);
    TF_SetAttrString(description, "message", "bad part", 8);
    const TF_Output checked = {TF_FinishOperation(description, status_), 0};
    description = TF_NewOperation(graph, "CollectiveReduce", "sum");
    TF_AddInput(description, checked);
    for (const char* name : {"group_size", "group_key", "instance_key"})
      TF_SetAttrInt(description, name, 2);
    TF_SetAttrString(description, "merge_op", "Add", 3);
    TF_SetAttrString(description, "final_op", "Id", 2);
    const TF_Output sum = {TF_FinishOperation(description, status_), 0};
    TF_Function* function = TF_GraphToFunction(graph, "AllSum", 0, -1, nullptr, 1, &x, 1, &sum,
                                               nullptr, nullptr, nullptr, status_);
    TFE_ContextAddFunction(context_, function, status_);
    TF_DeleteFunction(function);
    TF_DeleteGraph(graph);
  }
};

TEST_F(ParallelDeviceTest, RunsAnOpOnEachComponent) {
  TFE_TensorHandle* product = Run("Mul", {Pack({Floats({1, 2}), Floats({3, 4})}), Floats({10})});
  EXPECT_THAT(Unpack(product), ElementsAre(ElementsAre(10, 20), ElementsAre(30, 40)));
  EXPECT_STREQ(TFE_TensorHandleDeviceName(Components(product)[1], status_), kSecondCpu);
  EXPECT_THAT(Values<int32_t>(Components(Run("DeviceID", {}, kCustom))[1]), ElementsAre(1));
}

TEST_F(ParallelDeviceTest, EachDeviceHasItsOwnVariable) {
  TFE_Op* op = NewOp("VarHandleOp", {}, kCustom);
  TFE_OpSetAttrType(op, "dtype", TF_FLOAT);
  TFE_OpSetAttrShape(op, "shape", nullptr, -1, status_);
  TFE_TensorHandle* variable = Execute(op).at(0);
  Run("AssignVariableOp", {variable, Pack({Floats({1}), Floats({2})})});
  Run("AssignAddVariableOp", {variable, Floats({10})});
  op = NewOp("ReadVariableOp", {variable});
  TFE_OpSetAttrType(op, "dtype", TF_FLOAT);
  EXPECT_THAT(Unpack(Execute(op).at(0)), ElementsAre(ElementsAre(11), ElementsAre(12)));
}

TEST_F(ParallelDeviceTest, ASizeThatDiffersIsUnknown) {
  TFE_TensorHandle* ragged = Pack({Floats({1, 2}), Floats({3})});
  EXPECT_EQ(TFE_TensorHandleNumDims(ragged, status_), 1);
  EXPECT_EQ(TFE_TensorHandleDim(ragged, 0, status_), -1);
  EXPECT_EQ(TF_GetCode(status_), TF_OK);
  EXPECT_EQ(TFE_TensorHandleDim(Pack({Floats({1, 2}), Floats({3, 4})}), 0, status_), 2);
}

TEST_F(ParallelDeviceTest, RanksThatDifferAreAnError) {
  EXPECT_EQ(TFE_TensorHandleNumDims(Pack({Floats({1}), Floats({2}, /*rank=*/0)}), status_), -1);
  EXPECT_THAT(TF_Message(status_), HasSubstr("differ in rank"));
}

TEST_F(ParallelDeviceTest, PacksOneTensorForEachDevice) {
  Execute(NewOp("TPUReplicatedInput", {Floats({1})}, kCustom));
  EXPECT_THAT(TF_Message(status_), HasSubstr("packs 2 tensors, not 1"));
}

TEST_F(ParallelDeviceTest, ReducesOverTheComponents) {
  TFE_Op* op = NewOp("CollectiveReduce", {Pack({Floats({1, 2}), Floats({3, 8})})});
  for (const char* name : {"group_size", "group_key", "instance_key"})
    TFE_OpSetAttrInt(op, name, 2);
  TFE_OpSetAttrString(op, "merge_op", "Add", 3);
  TFE_OpSetAttrString(op, "final_op", "Div", 3);
  EXPECT_THAT(Unpack(Execute(op).at(0)), ElementsAre(ElementsAre(2, 5), ElementsAre(2, 5)));
}

TEST_F(ParallelDeviceTest, OneComponentsFailureEndsTheOthersWait) {
  AddCollectiveFunction();
  Execute(NewOp("AllSum", {Pack({Floats({1}), Floats({NAN})})}));
  EXPECT_THAT(TF_Message(status_), HasSubstr("bad part"));
  EXPECT_THAT(Unpack(Run("AllSum", {Pack({Floats({1}), Floats({2})})})),
              ElementsAre(ElementsAre(3), ElementsAre(3)));
}

TEST_F(ParallelDeviceTest, Nests) {
  TFE_RegisterParallelDevice(context_, kOuter, std::vector<const char*>{kCustom, "/cpu:2"}.data(),
                             2, status_);
  const Handles parts =
      Components(Run("Neg", {Pack({Pack({Floats({1}), Floats({2})}), Floats({3})}, kOuter)}));
  EXPECT_THAT(Unpack(parts.at(0)), ElementsAre(ElementsAre(-1), ElementsAre(-2)));
  EXPECT_THAT(Values(parts.at(1)), ElementsAre(-3));
}

TEST_F(EagerTest, RunMetadataNamesTheOpsSinceTheLastExport) {
  const auto exported = [&] {
    TF_Buffer* buffer = TF_NewBuffer();
    TFE_ContextExportRunMetadata(context_, buffer, status_);
    std::string bytes(static_cast<const char*>(buffer->data), buffer->length);
    TF_DeleteBuffer(buffer);
    return bytes;
  };
  TFE_ContextEnableRunMetadata(context_);
  Run("Softplus", {Floats({1})}, kSecondCpu);
  EXPECT_THAT(exported(), testing::AllOf(HasSubstr("Softplus"), HasSubstr(kSecondCpu)));
  EXPECT_EQ(exported(), "");
}

}  // namespace
