// Ops, variables and functions, without a graph.

#include <stdio.h>
#include <string.h>

#include "runtime/api/c/drop_in/drop_in.h"
#include "tensorflow/c/c_api_experimental.h"
#include "tensorflow/c/eager/c_api.h"

#define HANDLES(...) COUNTED(TFE_TensorHandle*, __VA_ARGS__)

static TFE_Context* context;

// Takes over the tensor.
static TFE_TensorHandle* NewHandle(TF_Tensor* tensor) {
  TFE_TensorHandle* handle = TFE_NewTensorHandle(tensor, status);
  OK();
  TF_DeleteTensor(tensor);
  return handle;
}

static TFE_Op* NewOp(const char* name, int count, TFE_TensorHandle** inputs) {
  TFE_Op* op = TFE_NewOp(context, name, status);
  OK();
  for (int index = 0; index < count; ++index) TFE_OpAddInput(op, inputs[index], status);
  return op;
}

// Deletes the op, and returns its first output if it has one.
static TFE_TensorHandle* Execute(TFE_Op* op) {
  TFE_TensorHandle* outputs[2] = {NULL, NULL};
  int count = 2;
  TFE_Execute(op, outputs, &count, status);
  TFE_DeleteOp(op);
  TFE_DeleteTensorHandle(outputs[1]);
  return outputs[0];
}

static void Show(const char* what, TFE_Op* op) {
  TFE_TensorHandle* output = Execute(op);
  PrintTensor(what, output != NULL ? TFE_TensorHandleResolve(output, status) : NULL);
  TFE_DeleteTensorHandle(output);
}

static void ShowOps(TFE_TensorHandle* matrix, TFE_TensorHandle* one) {
  TFE_Op* op = NewOp("MatMul", HANDLES(matrix, matrix));
  unsigned char is_list = 1;
  const TF_AttrType kind = TFE_OpGetAttrType(op, "transpose_b", &is_list, status);
  printf("%s: %d inputs, attribute of kind %d, list %d\n", TFE_OpGetName(op, status),
         TFE_OpGetFlatInputCount(op, status), kind, is_list);
  TFE_OpSetAttrBool(op, "transpose_b", 1);
  Show("product", op);
  Show("softmax", NewOp("Softmax", 1, &matrix));
  Show("mean", NewOp("Mean", HANDLES(matrix, one)));
  Show("top", NewOp("TopKV2", HANDLES(matrix, one)));
  Show("as text", NewOp("AsString", 1, &one));

  op = NewOp("ConcatV2", NONE);
  TFE_OpAddInputList(op, (TFE_TensorHandle*[]){matrix, matrix}, 2, status);
  TFE_OpAddInput(op, one, status);
  printf("list of %d\n", TFE_OpGetInputLength(op, "values", status));
  Show("joined", op);
  op = NewOp("Cast", 1, &matrix);
  TFE_OpSetAttrType(op, "DstT", TF_INT64);
  Show("cast", op);

  Show("inner sizes", NewOp("MatMul", HANDLES(matrix, matrix)));
  Show("mixed dtypes", NewOp("AddV2", HANDLES(matrix, one)));
  Show("too few inputs", NewOp("AddV2", 1, &matrix));
  TFE_NewOp(context, "Levitate", status);
  PrintCode("unknown op");
}

static void ShowDevices(TFE_TensorHandle* matrix) {
  TF_DeviceList* devices = TFE_ContextListDevices(context, status);
  printf("%d devices\n", TF_DeviceListCount(devices));
  TFE_TensorHandle* copy =
      TFE_TensorHandleCopyToDevice(matrix, context, TF_DeviceListName(devices, 1, status), status);
  printf("copy on %s\n", TFE_TensorHandleDeviceName(copy, status));
  TFE_DeleteTensorHandle(copy);
  TF_DeleteDeviceList(devices);

  TFE_Op* op = NewOp("Neg", 1, &matrix);
  TFE_OpSetDevice(op, "/device:CPU", status);
  printf("asked for %s\n", TFE_OpGetDevice(op, status));
  TFE_OpSetDevice(op, "/nonsense", status);
  PrintCode("malformed device");
  TFE_OpSetDevice(op, "/cpu:1", status);
  TFE_TensorHandle* negated = Execute(op);
  printf("result on %s\n", TFE_TensorHandleDeviceName(negated, status));
  TFE_DeleteTensorHandle(negated);

  op = NewOp("Neg", 1, &matrix);
  TFE_OpSetDevice(op, "/device:GPU:0", status);
  Show("absent device", op);
}

static TFE_Op* Read(TFE_TensorHandle* variable) {
  TFE_Op* op = NewOp("ReadVariableOp", 1, &variable);
  TFE_OpSetAttrType(op, "dtype", TF_FLOAT);
  return op;
}

static void ShowVariables(TFE_TensorHandle* matrix) {
  TFE_Op* op = NewOp("VarHandleOp", NONE);
  TFE_OpSetAttrType(op, "dtype", TF_FLOAT);
  TFE_OpSetAttrShape(op, "shape", (int64_t[]){2, 3}, 2, status);
  TFE_OpSetAttrString(op, "shared_name", "weights", 7);
  TFE_TensorHandle* variable = Execute(op);
  printf("handle of type %d\n", TFE_TensorHandleDataType(variable));
  Show("uninitialised", Read(variable));
  Execute(NewOp("AssignVariableOp", HANDLES(variable, matrix)));
  OK();

  TFE_TensorHandle* rate = NewHandle(NewFloat(0.125f));
  for (int step = 0; step < 3; ++step)
    Execute(NewOp("ResourceApplyGradientDescent", HANDLES(variable, rate, matrix)));
  OK();
  Show("descended", Read(variable));
  Show("the first value stays", NewOp("Identity", 1, &matrix));
  TFE_DeleteTensorHandle(rate);
  TFE_DeleteTensorHandle(variable);
}

static void ShowFunctions(TFE_TensorHandle* matrix) {
  TF_Function* function = NewSquarePlus();
  TFE_ContextAddFunction(context, function, status);
  OK();
  TF_DeleteFunction(function);
  TFE_ContextEnableRunMetadata(context);
  Show("called", NewOp("SquarePlus", HANDLES(matrix, matrix)));
  TF_Buffer* metadata = TF_NewBuffer();
  TFE_ContextExportRunMetadata(context, metadata, status);
  printf("metadata %d\n", metadata->length > 0);
  TF_DeleteBuffer(metadata);
  TFE_ContextDisableRunMetadata(context);

  TFE_Op* op = NewOp("PartitionedCall", NONE);
  TFE_OpAddInputList(op, (TFE_TensorHandle*[]){matrix, matrix}, 2, status);
  TFE_OpSetAttrTypeList(op, "Tout", (TF_DataType[]){TF_FLOAT}, 1);
  TFE_OpSetAttrFunctionName(op, "f", "SquarePlus", strlen("SquarePlus"));
  Show("called by attribute", op);

  printf("has function %d", TFE_ContextHasFunction(context, "SquarePlus"));
  TFE_ContextRemoveFunction(context, "SquarePlus", status);
  printf(", then %d\n", TFE_ContextHasFunction(context, "SquarePlus"));
}

void ShowEager(void) {
  printf("== eager\n");
  TFE_ContextOptions* options = TFE_NewContextOptions();
  TF_Buffer* two_cpus = TF_CreateConfig(0, 0, 2);
  TFE_ContextOptionsSetConfig(options, two_cpus->data, two_cpus->length, status);
  context = TFE_NewContext(options, status);
  OK();
  TF_DeleteBuffer(two_cpus);
  TFE_DeleteContextOptions(options);

  TFE_TensorHandle* matrix =
      NewHandle(NewTensor(TF_FLOAT, DIMS(2, 3), (float[]){1, -2, 3, 4, 5.5f, -6}));
  TFE_TensorHandle* one = NewHandle(NewInt(1));
  printf("rank %d, %ld columns, %ld elements, on %s\n", TFE_TensorHandleNumDims(matrix, status),
         (long)TFE_TensorHandleDim(matrix, 1, status),
         (long)TFE_TensorHandleNumElements(matrix, status),
         TFE_TensorHandleBackingDeviceName(matrix, status));
  ShowOps(matrix, one);
  ShowDevices(matrix);
  ShowVariables(matrix);
  ShowFunctions(matrix);
  TFE_DeleteTensorHandle(matrix);
  TFE_DeleteTensorHandle(one);
  TFE_DeleteContext(context);
}
