#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/api/c/drop_in/drop_in.h"

TF_Status* status;
const TF_Output kNoInput = {NULL, 0};

void RequireOk(const char* file, int line) {
  if (TF_GetCode(status) == TF_OK) return;
  fprintf(stderr, "%s:%d: %s\n", file, line, TF_Message(status));
  exit(1);
}

void PrintCode(const char* what) { printf("%s: code %d\n", what, TF_GetCode(status)); }

TF_Tensor* NewTensor(TF_DataType type, int rank, const int64_t* dims, const void* values) {
  size_t bytes = TF_DataTypeSize(type);
  for (int axis = 0; axis < rank; ++axis) bytes *= dims[axis];
  TF_Tensor* tensor = TF_AllocateTensor(type, dims, rank, bytes);
  if (values != NULL) memcpy(TF_TensorData(tensor), values, bytes);
  return tensor;
}

TF_Tensor* NewFloat(float value) { return NewTensor(TF_FLOAT, SCALAR, &value); }
TF_Tensor* NewInt(int32_t value) { return NewTensor(TF_INT32, SCALAR, &value); }

TF_Tensor* NewStrings(int rank, int count, const char* const* texts) {
  const int64_t size = count;
  TF_Tensor* tensor = TF_AllocateTensor(TF_STRING, &size, rank, count * sizeof(TF_TString));
  TF_TString* strings = TF_TensorData(tensor);
  for (int index = 0; index < count; ++index) {
    TF_StringInit(&strings[index]);
    TF_StringAssignView(&strings[index], texts[index], strlen(texts[index]));
  }
  return tensor;
}

TF_Tensor* NewNoise(uint32_t seed, int rank, const int64_t* dims) {
  TF_Tensor* tensor = NewTensor(TF_FLOAT, rank, dims, NULL);
  float* values = TF_TensorData(tensor);
  for (int64_t index = 0; index < TF_TensorElementCount(tensor); ++index) {
    seed = seed * 1664525 + 1013904223;
    values[index] = (float)(seed >> 22) / 512 - 1;
  }
  return tensor;
}

void PrintTensor(const char* what, TF_Tensor* tensor) {
  if (tensor == NULL) {
    PrintCode(what);
    return;
  }
  printf("%s: type %d [", what, TF_TensorType(tensor));
  for (int axis = 0; axis < TF_NumDims(tensor); ++axis)
    printf(axis ? ",%ld" : "%ld", (long)TF_Dim(tensor, axis));
  printf("]");
  const void* data = TF_TensorData(tensor);
  for (int64_t index = 0; index < TF_TensorElementCount(tensor); ++index) {
    if (TF_TensorType(tensor) == TF_FLOAT) printf(" %.4f", ((const float*)data)[index] + 0.0);
    if (TF_TensorType(tensor) == TF_INT32) printf(" %d", ((const int32_t*)data)[index]);
    if (TF_TensorType(tensor) == TF_INT64) printf(" %ld", (long)((const int64_t*)data)[index]);
    if (TF_TensorType(tensor) == TF_BOOL) printf(" %d", ((const uint8_t*)data)[index]);
    if (TF_TensorType(tensor) == TF_STRING) {
      const TF_TString* string = (const TF_TString*)data + index;
      printf(" '%.*s'", (int)TF_TString_GetSize(string), TF_TString_GetDataPointer(string));
    }
  }
  printf("\n");
  TF_DeleteTensor(tensor);
}

TF_OperationDescription* Begin(TF_Graph* graph, const char* op, const char* name, int count,
                               const TF_Output* inputs) {
  static int unnamed = 0;
  char made_up[64];
  snprintf(made_up, sizeof made_up, "%s_%d", op, name == NULL ? unnamed++ : 0);
  TF_OperationDescription* description = TF_NewOperation(graph, op, name != NULL ? name : made_up);
  for (int index = 0; index < count; ++index) TF_AddInput(description, inputs[index]);
  return description;
}

TF_Output Finish(TF_OperationDescription* description) {
  const TF_Output output = {TF_FinishOperation(description, status), 0};
  OK();
  return output;
}

TF_Output Op(TF_Graph* graph, const char* op, int count, const TF_Output* inputs) {
  return Finish(Begin(graph, op, NULL, count, inputs));
}

TF_Output Constant(TF_Graph* graph, const char* name, TF_Tensor* value) {
  TF_OperationDescription* description = Begin(graph, "Const", name, NONE);
  TF_SetAttrType(description, "dtype", TF_TensorType(value));
  TF_SetAttrTensor(description, "value", value, status);
  TF_DeleteTensor(value);
  return Finish(description);
}

TF_Output Placeholder(TF_Graph* graph, const char* name, TF_DataType type, int rank,
                      const int64_t* dims) {
  TF_OperationDescription* description = Begin(graph, "Placeholder", name, NONE);
  TF_SetAttrType(description, "dtype", type);
  TF_SetAttrShape(description, "shape", dims, rank);
  return Finish(description);
}

TF_Output Named(TF_Graph* graph, const char* name, int index) {
  return (TF_Output){TF_GraphOperationByName(graph, name), index};
}

TF_Function* NewSquarePlus(void) {
  TF_Graph* body = TF_NewGraph();
  const TF_Output inputs[] = {Placeholder(body, "X", TF_FLOAT, -1, NULL),
                              Placeholder(body, "y", TF_FLOAT, -1, NULL)};
  const TF_Output sum = Op(body, "AddV2", OUTPUTS(Op(body, "Square", 1, inputs), inputs[1]));
  TF_Function* function = TF_GraphToFunction(body, "SquarePlus", 0, -1, NULL, 2, inputs, 1, &sum,
                                             (const char*[]){"sum"}, NULL, "", status);
  OK();
  TF_DeleteGraph(body);
  return function;
}

TF_Session* NewSession(TF_Graph* graph) {
  TF_SessionOptions* options = TF_NewSessionOptions();
  TF_Session* session = TF_NewSession(graph, options, status);
  OK();
  TF_DeleteSessionOptions(options);
  return session;
}

TF_Tensor* Fetch(TF_Session* session, TF_Output input, TF_Tensor* value, TF_Output output) {
  TF_Tensor* result = NULL;
  TF_SessionRun(session, NULL, &input, &value, value != NULL, &output, &result, 1, NULL, 0, NULL,
                status);
  TF_DeleteTensor(value);
  return result;
}

void RunTarget(TF_Session* session, TF_Output target) {
  const TF_Operation* operation = target.oper;
  TF_SessionRun(session, NULL, NULL, NULL, 0, NULL, NULL, 0, &operation, 1, NULL, status);
  OK();
}

int main(int argc, char** argv) {
  if (argc != 3) {
    fprintf(stderr, "usage: %s TESTDATA_FOLDER SCRATCH_PREFIX\n", argv[0]);
    return 2;
  }
  status = TF_NewStatus();
  ShowTensors();
  ShowGraphs();
  ShowSessions();
  ShowSavedModels(argv[1], argv[2]);
  ShowEager();
  ShowGradients();
  ShowTraining();
  TF_DeleteStatus(status);
  return 0;
}
