// Those of TensorFlow's experimental calls that Weir has.

#ifndef WEIR_TENSORFLOW_C_C_API_EXPERIMENTAL_H_
#define WEIR_TENSORFLOW_C_C_API_EXPERIMENTAL_H_

#include "tensorflow/c/c_api.h"
#include "tensorflow/c/eager/c_api.h"

#ifdef __cplusplus
extern "C" {
#endif

// A ConfigProto and a RunOptions. Only the number of CPU devices and the trace have an effect.
TF_Buffer* TF_CreateConfig(unsigned char enable_xla, unsigned char allow_gpu_growth,
                           unsigned int num_cpu_devices);
TF_Buffer* TF_CreateRunOptions(unsigned char enable_full_trace);

// These change nothing: Weir always compiles, and has one place for every operation.
void TF_InitMain(const char* usage, int* argc, char*** argv);
void TF_EnableXLACompilation(TF_SessionOptions* options, unsigned char enable);
void TF_ImportGraphDefOptionsSetValidateColocationConstraints(TF_ImportGraphDefOptions* options,
                                                              unsigned char enable);

// The caller frees the text with free.
const char* TF_GraphDebugString(TF_Graph* graph, size_t* length);
char* TF_FunctionDebugString(TF_Function* function, size_t* length);

void TF_GraphRemoveFunction(TF_Graph* graph, const char* name, TF_Status* status);
void TF_MakeInternalErrorStatus(TF_Status* status, const char* message);

int TF_OpIsStateful(const char* op_type, TF_Status* status);
// The attribute that gives the length of a list of inputs.
const char* TF_GetNumberAttrForOpListInput(const char* op_type, int input, TF_Status* status);

TFE_TensorHandle* TFE_NewTensorHandleFromScalar(TF_DataType type, void* data, size_t length,
                                                TF_Status* status);

// Reads the checkpoint that has this prefix. Its tensors are numbered in order of their names.
typedef struct TF_CheckpointReader TF_CheckpointReader;

TF_CheckpointReader* TF_NewCheckpointReader(const char* prefix, TF_Status* status);
void TF_DeleteCheckpointReader(TF_CheckpointReader* reader);
int TF_CheckpointReaderSize(TF_CheckpointReader* reader);
const char* TF_CheckpointReaderGetVariable(TF_CheckpointReader* reader, int index);
int TF_CheckpointReaderHasTensor(TF_CheckpointReader* reader, const char* name);
TF_DataType TF_CheckpointReaderGetVariableDataType(TF_CheckpointReader* reader, const char* name);
int TF_CheckpointReaderGetVariableNumDims(TF_CheckpointReader* reader, const char* name);
void TF_CheckpointReaderGetVariableShape(TF_CheckpointReader* reader, const char* name,
                                         int64_t* dims, int num_dims, TF_Status* status);
TF_Tensor* TF_CheckpointReaderGetTensor(TF_CheckpointReader* reader, const char* name,
                                        TF_Status* status);

#ifdef __cplusplus
}
#endif

#endif  // WEIR_TENSORFLOW_C_C_API_EXPERIMENTAL_H_
