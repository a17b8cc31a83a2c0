// Custom devices, and the other experimental eager calls that Weir has. Unlike TensorFlow's header,
// this one is valid C.

#ifndef WEIR_TENSORFLOW_C_EAGER_C_API_EXPERIMENTAL_H_
#define WEIR_TENSORFLOW_C_EAGER_C_API_EXPERIMENTAL_H_

#include "tensorflow/c/c_api.h"
#include "tensorflow/c/eager/c_api.h"

#ifdef __cplusplus
#define TFE_DEFAULT(value) = value
extern "C" {
#else
#define TFE_DEFAULT(value)
#endif

// Contexts.

// With soft placement, an op for a device that is not there runs on the first.
void TFE_ContextSetSoftDevicePlacement(TFE_Context* context, unsigned char enable,
                                       TF_Status* status);
// The same as enabling and disabling run metadata.
void TFE_ContextEnableGraphCollection(TFE_Context* context);
void TFE_ContextDisableGraphCollection(TFE_Context* context);
void TFE_ContextGetFunctionDef(TFE_Context* context, const char* name, TF_Buffer* buffer,
                               TF_Status* status);
TF_Function* TFE_ContextGetFunction(TFE_Context* context, const char* name, TF_Status* status);
// "/job:localhost/replica:0/task:0".
void TFE_HostAddressSpace(TFE_Context* context, TF_Buffer* buffer);

// No op is ever pending, so these only remember what they are told.
typedef struct TFE_Executor TFE_Executor;

TFE_Executor* TFE_NewExecutor(bool is_async, bool enable_streaming_enqueue, int in_flight_limit);
void TFE_DeleteExecutor(TFE_Executor* executor);
bool TFE_ExecutorIsAsync(TFE_Executor* executor);
void TFE_ExecutorWaitForAllPendingNodes(TFE_Executor* executor, TF_Status* status);
void TFE_ExecutorClearError(TFE_Executor* executor);
void TFE_ContextSetExecutorForThread(TFE_Context* context, TFE_Executor* executor);
TFE_Executor* TFE_ContextGetExecutorForThread(TFE_Context* context);
void TFE_ContextAsyncWait(TFE_Context* context, TF_Status* status);

// Stops the ops that it is set on, from any thread. It must outlive their execution.
typedef struct TFE_CancellationManager TFE_CancellationManager;

TFE_CancellationManager* TFE_NewCancellationManager(void);
void TFE_DeleteCancellationManager(TFE_CancellationManager* manager);
void TFE_CancellationManagerStartCancel(TFE_CancellationManager* manager);
bool TFE_CancellationManagerIsCancelled(TFE_CancellationManager* manager);
void TFE_OpSetCancellationManager(TFE_Op* op, TFE_CancellationManager* manager, TF_Status* status);

// Handles.

TF_Tensor* TFE_AllocateHostTensor(TFE_Context* context, TF_DataType type, const int64_t* dims,
                                  int num_dims, TF_Status* status);
TFE_TensorHandle* TFE_NewTensorHandleFromTensor(TFE_Context* context, TF_Tensor* tensor,
                                                TF_Status* status);
TFE_TensorHandle* TFE_NewTensorHandleFromDeviceMemory(
    TFE_Context* context, const char* device, TF_DataType type, const int64_t* dims, int num_dims,
    void* data, size_t length, void (*deallocator)(void* data, size_t length, void* arg),
    void* deallocator_arg, TF_Status* status);
// The elements or, on a custom device, the data that the handle was made with.
void* TFE_TensorHandleDevicePointer(TFE_TensorHandle* handle, TF_Status* status);
size_t TFE_TensorHandleDeviceMemorySize(TFE_TensorHandle* handle, TF_Status* status);
const char* TFE_TensorHandleDeviceType(TFE_TensorHandle* handle, TF_Status* status);
int TFE_TensorHandleDeviceID(TFE_TensorHandle* handle, TF_Status* status);
void TFE_TensorHandleGetStatus(TFE_TensorHandle* handle, TF_Status* status);

// Ops.

// Makes it a new op. `device` may be null.
void TFE_OpReset(TFE_Op* op, const char* op_or_function, const char* device, TF_Status* status);
void TFE_OpSetAttrValueProto(const TFE_Op* op, const char* name, const void* proto, size_t length,
                             TF_Status* status);

// An op's attributes, for as long as it lasts.
typedef struct TFE_OpAttrs TFE_OpAttrs;

const TFE_OpAttrs* TFE_OpGetAttrs(const TFE_Op* op);
// Copies those that `op` does not have yet.
void TFE_OpAddAttrs(TFE_Op* op, const TFE_OpAttrs* attributes);
// Gives a NameAttrList.
void TFE_OpAttrsSerialize(const TFE_OpAttrs* attributes, TF_Buffer* buffer, TF_Status* status);

// Custom devices. One executes the ops that name it, those that take one of its resources, and
// those that name no device and take one of its tensors. An op on another device gets copies.

#define TFE_CUSTOM_DEVICE_VERSION 4

// `device_info` is what the device was registered with. The handles that these return, and the
// outputs, become the caller's.
typedef struct TFE_CustomDevice {
  int version TFE_DEFAULT(TFE_CUSTOM_DEVICE_VERSION);
  TFE_TensorHandle* (*copy_tensor_to_device)(TFE_Context* context, TFE_TensorHandle* tensor,
                                             TF_Status* status, void* device_info);
  TFE_TensorHandle* (*copy_tensor_from_device)(TFE_Context* context, TFE_TensorHandle* tensor,
                                               const char* target_device, TF_Status* status,
                                               void* device_info);
  void (*execute)(const TFE_Op* op, int* num_outputs, TFE_TensorHandle** outputs, TF_Status* status,
                  void* device_info);
  // Called when the context is deleted.
  void (*delete_device)(void* device_info);
  // Never called.
  TFE_TensorHandle* (*pack)(TFE_Context* context, TFE_TensorHandle** handles, int count,
                            TF_Status* status, void* device_info)TFE_DEFAULT(NULL);
  // Unless it is null, decides whether the device wants an op that names no device.
  bool (*shall_pin_to_this_device)(const TFE_Op* op, TF_Status* status) TFE_DEFAULT(NULL);
} TFE_CustomDevice;

// The name must be complete, as in "/job:localhost/replica:0/task:0/device:CUSTOM:0".
void TFE_RegisterCustomDevice(TFE_Context* context, TFE_CustomDevice device, const char* name,
                              void* device_info, TF_Status* status);
bool TFE_IsCustomDevice(TFE_Context* context, const char* name);

typedef struct TFE_CustomDeviceTensorHandleMethods {
  int version TFE_DEFAULT(TFE_CUSTOM_DEVICE_VERSION);
  int (*num_dims)(void* data, TF_Status* status);
  int64_t (*dim)(void* data, int axis, TF_Status* status);
  void (*deallocator)(void* data);
  // Never called.
  TF_Buffer* (*summarize)(void* data, TF_Status* status)TFE_DEFAULT(NULL);
} TFE_CustomDeviceTensorHandle;

// Takes over `data`, also after an error.
TFE_TensorHandle* TFE_NewCustomDeviceTensorHandle(TFE_Context* context, const char* device,
                                                  TF_DataType type, void* data,
                                                  TFE_CustomDeviceTensorHandle methods,
                                                  TF_Status* status);

#undef TFE_DEFAULT

#ifdef __cplusplus
}
#endif

#endif  // WEIR_TENSORFLOW_C_EAGER_C_API_EXPERIMENTAL_H_
