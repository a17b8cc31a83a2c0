// A program that uses nothing but TensorFlow's C API, and prints what it sees. Its output is the
// same with libtensorflow and with libweir_c.so. Of an error it prints the code, not the wording.

#ifndef WEIR_RUNTIME_API_C_DROP_IN_DROP_IN_H_
#define WEIR_RUNTIME_API_C_DROP_IN_DROP_IN_H_

#include <stddef.h>
#include <stdint.h>

#include "tensorflow/c/c_api.h"

// Every call's status.
extern TF_Status* status;

// Ends the program if the last call failed.
#define OK() RequireOk(__FILE__, __LINE__)
void RequireOk(const char* file, int line);
void PrintCode(const char* what);

// Lists for the functions that take a count and an array.
#define COUNTED(type, ...) \
  (int)(sizeof((type[]){__VA_ARGS__}) / sizeof(type)), (type[]) { __VA_ARGS__ }
#define DIMS(...) COUNTED(int64_t, __VA_ARGS__)
#define OUTPUTS(...) COUNTED(TF_Output, __VA_ARGS__)
#define SCALAR 0, NULL
#define NONE 0, NULL

TF_Tensor* NewTensor(TF_DataType type, int rank, const int64_t* dims, const void* values);
TF_Tensor* NewFloat(float value);
TF_Tensor* NewInt(int32_t value);
TF_Tensor* NewStrings(int rank, int count, const char* const* texts);
// The same numbers between -1 and 1 for the same seed.
TF_Tensor* NewNoise(uint32_t seed, int rank, const int64_t* dims);
// Deletes the tensor.
void PrintTensor(const char* what, TF_Tensor* tensor);

// A null name is made up. The constant takes over its tensor.
TF_OperationDescription* Begin(TF_Graph* graph, const char* op, const char* name, int count,
                               const TF_Output* inputs);
TF_Output Finish(TF_OperationDescription* description);
TF_Output Op(TF_Graph* graph, const char* op, int count, const TF_Output* inputs);
TF_Output Constant(TF_Graph* graph, const char* name, TF_Tensor* value);
TF_Output Placeholder(TF_Graph* graph, const char* name, TF_DataType type, int rank,
                      const int64_t* dims);
TF_Output Named(TF_Graph* graph, const char* name, int index);
// x * x + y, for float tensors of any shape.
TF_Function* NewSquarePlus(void);

TF_Session* NewSession(TF_Graph* graph);
// Feeds `value`, unless it is null, and deletes it. Null after an error.
TF_Tensor* Fetch(TF_Session* session, TF_Output input, TF_Tensor* value, TF_Output output);
void RunTarget(TF_Session* session, TF_Output target);
extern const TF_Output kNoInput;

void ShowTensors(void);
void ShowGraphs(void);
void ShowSessions(void);
void ShowSavedModels(const char* testdata, const char* scratch);
void ShowEager(void);
void ShowGradients(void);
void ShowTraining(void);

#endif  // WEIR_RUNTIME_API_C_DROP_IN_DROP_IN_H_
