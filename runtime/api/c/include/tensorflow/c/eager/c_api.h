// Runs ops one at a time, with no graph. Many threads may share a context and its handles.

#ifndef WEIR_TENSORFLOW_C_EAGER_C_API_H_
#define WEIR_TENSORFLOW_C_EAGER_C_API_H_

#include "tensorflow/c/c_api.h"

#ifdef __cplusplus
extern "C" {
#endif

// Contexts.

typedef struct TFE_ContextOptions TFE_ContextOptions;
typedef struct TFE_Context TFE_Context;

// Every device has the host's memory, so no policy ever has a copy to refuse.
typedef enum TFE_ContextDevicePlacementPolicy {
  TFE_DEVICE_PLACEMENT_EXPLICIT = 0,
  TFE_DEVICE_PLACEMENT_WARN = 1,
  TFE_DEVICE_PLACEMENT_SILENT = 2,
  TFE_DEVICE_PLACEMENT_SILENT_FOR_INT32 = 3,
} TFE_ContextDevicePlacementPolicy;

TFE_ContextOptions* TFE_NewContextOptions(void);
void TFE_DeleteContextOptions(TFE_ContextOptions* options);
// Takes a ConfigProto, which may ask for several CPU devices.
void TFE_ContextOptionsSetConfig(TFE_ContextOptions* options, const void* proto, size_t length,
                                 TF_Status* status);
void TFE_ContextOptionsSetDevicePlacementPolicy(TFE_ContextOptions* options,
                                                TFE_ContextDevicePlacementPolicy policy);
// Either way, an op has finished when TFE_Execute returns.
void TFE_ContextOptionsSetAsync(TFE_ContextOptions* options, unsigned char enable);

TFE_Context* TFE_NewContext(const TFE_ContextOptions* options, TF_Status* status);
void TFE_DeleteContext(TFE_Context* context);
TF_DeviceList* TFE_ContextListDevices(TFE_Context* context, TF_Status* status);
// Frees compiled code. Variables and tables stay.
void TFE_ContextClearCaches(TFE_Context* context);
void TFE_ContextSetThreadLocalDevicePlacementPolicy(TFE_Context* context,
                                                    TFE_ContextDevicePlacementPolicy policy);
TFE_ContextDevicePlacementPolicy TFE_ContextGetDevicePlacementPolicy(TFE_Context* context);
// No resource belongs to a step, so these do nothing.
void TFE_ContextStartStep(TFE_Context* context);
void TFE_ContextEndStep(TFE_Context* context);

// A function's name is an op type of the context.
void TFE_ContextAddFunction(TFE_Context* context, TF_Function* function, TF_Status* status);
void TFE_ContextAddFunctionDef(TFE_Context* context, const char* proto, size_t length,
                               TF_Status* status);
void TFE_ContextRemoveFunction(TFE_Context* context, const char* name, TF_Status* status);
unsigned char TFE_ContextHasFunction(TFE_Context* context, const char* name);

// The export is a RunMetadata with the times of the ops, and the graphs of the functions, that ran
// while it was enabled. It starts the record afresh.
void TFE_ContextEnableRunMetadata(TFE_Context* context);
void TFE_ContextDisableRunMetadata(TFE_Context* context);
void TFE_ContextExportRunMetadata(TFE_Context* context, TF_Buffer* buffer, TF_Status* status);

// Handles: tensors on a device.

typedef struct TFE_TensorHandle TFE_TensorHandle;

// These three share the elements, unless they are strings.
TFE_TensorHandle* TFE_NewTensorHandle(const TF_Tensor* tensor, TF_Status* status);
TF_Tensor* TFE_TensorHandleResolve(TFE_TensorHandle* handle, TF_Status* status);
TFE_TensorHandle* TFE_TensorHandleCopySharingTensor(TFE_TensorHandle* handle, TF_Status* status);
TFE_TensorHandle* TFE_TensorHandleCopyToDevice(TFE_TensorHandle* handle, TFE_Context* context,
                                               const char* device, TF_Status* status);
void TFE_DeleteTensorHandle(TFE_TensorHandle* handle);

TF_DataType TFE_TensorHandleDataType(TFE_TensorHandle* handle);
int TFE_TensorHandleNumDims(TFE_TensorHandle* handle, TF_Status* status);
int64_t TFE_TensorHandleDim(TFE_TensorHandle* handle, int axis, TF_Status* status);
int64_t TFE_TensorHandleNumElements(TFE_TensorHandle* handle, TF_Status* status);
const char* TFE_TensorHandleDeviceName(TFE_TensorHandle* handle, TF_Status* status);
const char* TFE_TensorHandleBackingDeviceName(TFE_TensorHandle* handle, TF_Status* status);

typedef struct TFE_TensorDebugInfo TFE_TensorDebugInfo;

TFE_TensorDebugInfo* TFE_TensorHandleTensorDebugInfo(TFE_TensorHandle* handle, TF_Status* status);
void TFE_DeleteTensorDebugInfo(TFE_TensorDebugInfo* info);
int TFE_TensorDebugInfoOnDeviceNumDims(TFE_TensorDebugInfo* info);
int64_t TFE_TensorDebugInfoOnDeviceDim(TFE_TensorDebugInfo* info, int axis);

// Ops. Attributes that follow from the inputs, or have a default, may be left out.

typedef struct TFE_Op TFE_Op;

TFE_Op* TFE_NewOp(TFE_Context* context, const char* op_or_function, TF_Status* status);
void TFE_DeleteOp(TFE_Op* op);
// `num_outputs` gives the room in `outputs`, and receives their number. The op gives up its inputs,
// and may be executed again with others.
void TFE_Execute(TFE_Op* op, TFE_TensorHandle** outputs, int* num_outputs, TF_Status* status);

const char* TFE_OpGetName(const TFE_Op* op, TF_Status* status);
TFE_Context* TFE_OpGetContext(const TFE_Op* op, TF_Status* status);
void TFE_OpSetDevice(TFE_Op* op, const char* device, TF_Status* status);
const char* TFE_OpGetDevice(const TFE_Op* op, TF_Status* status);

// The handles stay the caller's.
void TFE_OpAddInput(TFE_Op* op, TFE_TensorHandle* input, TF_Status* status);
void TFE_OpAddInputList(TFE_Op* op, TFE_TensorHandle** inputs, int count, TF_Status* status);
int TFE_OpGetFlatInputCount(const TFE_Op* op, TF_Status* status);
// This one stays the op's.
TFE_TensorHandle* TFE_OpGetFlatInput(const TFE_Op* op, int index, TF_Status* status);
int TFE_OpGetInputLength(TFE_Op* op, const char* name, TF_Status* status);
int TFE_OpGetOutputLength(TFE_Op* op, const char* name, TF_Status* status);

TF_AttrType TFE_OpGetAttrType(TFE_Op* op, const char* name, unsigned char* is_list,
                              TF_Status* status);
TF_AttrType TFE_OpNameGetAttrType(TFE_Context* context, const char* op_type, const char* name,
                                  unsigned char* is_list, TF_Status* status);

void TFE_OpSetAttrString(TFE_Op* op, const char* name, const void* value, size_t length);
void TFE_OpSetAttrInt(TFE_Op* op, const char* name, int64_t value);
void TFE_OpSetAttrFloat(TFE_Op* op, const char* name, float value);
void TFE_OpSetAttrBool(TFE_Op* op, const char* name, unsigned char value);
void TFE_OpSetAttrType(TFE_Op* op, const char* name, TF_DataType value);
void TFE_OpSetAttrShape(TFE_Op* op, const char* name, const int64_t* dims, int num_dims,
                        TF_Status* status);
void TFE_OpSetAttrTensor(TFE_Op* op, const char* name, TF_Tensor* value, TF_Status* status);
void TFE_OpSetAttrFunction(TFE_Op* op, const char* name, const TFE_Op* value);
void TFE_OpSetAttrFunctionName(TFE_Op* op, const char* name, const char* function, size_t length);

void TFE_OpSetAttrStringList(TFE_Op* op, const char* name, const void* const* values,
                             const size_t* lengths, int count);
void TFE_OpSetAttrIntList(TFE_Op* op, const char* name, const int64_t* values, int count);
void TFE_OpSetAttrFloatList(TFE_Op* op, const char* name, const float* values, int count);
void TFE_OpSetAttrBoolList(TFE_Op* op, const char* name, const unsigned char* values, int count);
void TFE_OpSetAttrTypeList(TFE_Op* op, const char* name, const TF_DataType* values, int count);
void TFE_OpSetAttrShapeList(TFE_Op* op, const char* name, const int64_t** dims, const int* num_dims,
                            int count, TF_Status* status);
void TFE_OpSetAttrFunctionList(TFE_Op* op, const char* name, const TFE_Op** values, int count);

#ifdef __cplusplus
}
#endif

#endif  // WEIR_TENSORFLOW_C_EAGER_C_API_H_
