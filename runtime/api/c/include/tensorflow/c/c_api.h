// Graphs, functions and sessions, with the names and the ABI of TensorFlow's C API.
//
// Whatever a function with "New" or "Allocate" in its name returns, and every tensor, function or
// list that another one hands out, is the caller's to delete. Deleting null does nothing. Strings
// and arrays that are passed in are copied. Protocol buffers travel in their binary form.

#ifndef WEIR_TENSORFLOW_C_C_API_H_
#define WEIR_TENSORFLOW_C_C_API_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "tensorflow/c/tf_attrtype.h"
#include "tensorflow/c/tf_buffer.h"
#include "tensorflow/c/tf_datatype.h"
#include "tensorflow/c/tf_status.h"
#include "tensorflow/c/tf_tensor.h"
#include "tensorflow/c/tf_tstring.h"

#ifdef __cplusplus
extern "C" {
#endif

// The version of TensorFlow whose API this is.
const char* TF_Version(void);

typedef struct TF_StringView {
  const char* data;
  size_t len;
} TF_StringView;

// Replaces the contents of `to` with those of a TensorProto.
void TF_TensorFromProto(const TF_Buffer* from, TF_Tensor* to, TF_Status* status);

// Graphs. Many threads may use one at once. Its operations last as long as it does, and it lasts
// until its sessions are deleted too.

typedef struct TF_Graph TF_Graph;
typedef struct TF_Operation TF_Operation;

typedef struct TF_Input {
  TF_Operation* oper;
  int index;
} TF_Input;

typedef struct TF_Output {
  TF_Operation* oper;
  int index;
} TF_Output;

TF_Graph* TF_NewGraph(void);
void TF_DeleteGraph(TF_Graph* graph);

// Null if there is none.
TF_Operation* TF_GraphOperationByName(TF_Graph* graph, const char* name);
// Start with a position of 0. Null after the last.
TF_Operation* TF_GraphNextOperation(TF_Graph* graph, size_t* position);

// A rank or a size of -1 is unknown. Setting a shape adds to what is known of it.
int TF_GraphGetTensorNumDims(TF_Graph* graph, TF_Output output, TF_Status* status);
void TF_GraphGetTensorShape(TF_Graph* graph, TF_Output output, int64_t* dims, int num_dims,
                            TF_Status* status);
void TF_GraphSetTensorShape(TF_Graph* graph, TF_Output output, const int64_t* dims, int num_dims,
                            TF_Status* status);

// Whether the tensor's value is the same in every run. If so, `result` receives it.
unsigned char TF_TryEvaluateConstant(TF_Graph* graph, TF_Output output, TF_Tensor** result,
                                     TF_Status* status);

// These give a GraphDef, a VersionDef, an OpDef and an OpList.
void TF_GraphToGraphDef(TF_Graph* graph, TF_Buffer* buffer, TF_Status* status);
void TF_GraphVersions(TF_Graph* graph, TF_Buffer* buffer, TF_Status* status);
void TF_GraphGetOpDef(TF_Graph* graph, const char* op_type, TF_Buffer* buffer, TF_Status* status);
TF_Buffer* TF_GetAllOpList(void);

// Adding an operation. Give one input, or one list of them, for each that the op declares.
// Attributes that follow from the inputs, or have a default, may be left out.

typedef struct TF_OperationDescription TF_OperationDescription;

TF_OperationDescription* TF_NewOperation(TF_Graph* graph, const char* op_type, const char* name);
// Checks the attributes, dtypes and shapes. It deletes the description, also after an error.
TF_Operation* TF_FinishOperation(TF_OperationDescription* description, TF_Status* status);
// The same as the two above.
TF_OperationDescription* TF_NewOperationLocked(TF_Graph* graph, const char* op_type,
                                               const char* name);
TF_Operation* TF_FinishOperationLocked(TF_OperationDescription* description, TF_Status* status);

void TF_AddInput(TF_OperationDescription* description, TF_Output input);
void TF_AddInputList(TF_OperationDescription* description, const TF_Output* inputs, int count);
void TF_AddControlInput(TF_OperationDescription* description, TF_Operation* input);

// These are recorded. The CPU runs every operation.
void TF_SetDevice(TF_OperationDescription* description, const char* device);
void TF_ColocateWith(TF_OperationDescription* description, TF_Operation* other);

void TF_SetAttrString(TF_OperationDescription* description, const char* name, const void* value,
                      size_t length);
void TF_SetAttrInt(TF_OperationDescription* description, const char* name, int64_t value);
void TF_SetAttrFloat(TF_OperationDescription* description, const char* name, float value);
void TF_SetAttrBool(TF_OperationDescription* description, const char* name, unsigned char value);
void TF_SetAttrType(TF_OperationDescription* description, const char* name, TF_DataType value);
void TF_SetAttrShape(TF_OperationDescription* description, const char* name, const int64_t* dims,
                     int num_dims);
void TF_SetAttrTensor(TF_OperationDescription* description, const char* name, TF_Tensor* value,
                      TF_Status* status);
void TF_SetAttrFuncName(TF_OperationDescription* description, const char* name,
                        const char* function, size_t length);
void TF_SetAttrPlaceholder(TF_OperationDescription* description, const char* name,
                           const char* placeholder);

void TF_SetAttrStringList(TF_OperationDescription* description, const char* name,
                          const void* const* values, const size_t* lengths, int count);
void TF_SetAttrIntList(TF_OperationDescription* description, const char* name,
                       const int64_t* values, int count);
void TF_SetAttrFloatList(TF_OperationDescription* description, const char* name,
                         const float* values, int count);
void TF_SetAttrBoolList(TF_OperationDescription* description, const char* name,
                        const unsigned char* values, int count);
void TF_SetAttrTypeList(TF_OperationDescription* description, const char* name,
                        const TF_DataType* values, int count);
void TF_SetAttrShapeList(TF_OperationDescription* description, const char* name,
                         const int64_t* const* dims, const int* num_dims, int count);
void TF_SetAttrTensorList(TF_OperationDescription* description, const char* name,
                          TF_Tensor* const* values, int count, TF_Status* status);

void TF_SetAttrValueProto(TF_OperationDescription* description, const char* name, const void* proto,
                          size_t length, TF_Status* status);
void TF_SetAttrTensorShapeProto(TF_OperationDescription* description, const char* name,
                                const void* proto, size_t length, TF_Status* status);
void TF_SetAttrTensorShapeProtoList(TF_OperationDescription* description, const char* name,
                                    const void* const* protos, const size_t* lengths, int count,
                                    TF_Status* status);

// Changing an operation. Sessions see the change from their next run.

void TF_UpdateEdge(TF_Graph* graph, TF_Output source, TF_Input input, TF_Status* status);
void TF_AddOperationControlInput(TF_Graph* graph, TF_Operation* operation, TF_Operation* input);
void TF_RemoveAllControlInputs(TF_Graph* graph, TF_Operation* operation);
void TF_SetRequestedDevice(TF_Graph* graph, TF_Operation* operation, const char* device);
void TF_SetAttr(TF_Graph* graph, TF_Operation* operation, const char* name, TF_Buffer* attr_value,
                TF_Status* status);
void TF_ClearAttr(TF_Graph* graph, TF_Operation* operation, const char* name, TF_Status* status);

// Looking at an operation. A function that fills an array writes at most `capacity` items, and
// returns how many there are.

const char* TF_OperationName(TF_Operation* operation);
const char* TF_OperationOpType(TF_Operation* operation);
const char* TF_OperationDevice(TF_Operation* operation);
void TF_OperationToNodeDef(TF_Operation* operation, TF_Buffer* buffer, TF_Status* status);

int TF_OperationNumInputs(TF_Operation* operation);
TF_DataType TF_OperationInputType(TF_Input input);
TF_Output TF_OperationInput(TF_Input input);
void TF_OperationAllInputs(TF_Operation* operation, TF_Output* inputs, int capacity);
int TF_OperationInputListLength(TF_Operation* operation, const char* name, TF_Status* status);

int TF_OperationNumOutputs(TF_Operation* operation);
TF_DataType TF_OperationOutputType(TF_Output output);
int TF_OperationOutputNumConsumers(TF_Output output);
int TF_OperationOutputConsumers(TF_Output output, TF_Input* consumers, int capacity);
int TF_OperationOutputListLength(TF_Operation* operation, const char* name, TF_Status* status);

int TF_OperationNumControlInputs(TF_Operation* operation);
int TF_OperationGetControlInputs(TF_Operation* operation, TF_Operation** inputs, int capacity);
int TF_OperationNumControlOutputs(TF_Operation* operation);
int TF_OperationGetControlOutputs(TF_Operation* operation, TF_Operation** outputs, int capacity);

typedef struct TF_AttrMetadata {
  unsigned char is_list;
  // -1 unless it is a list.
  int64_t list_size;
  TF_AttrType type;
  // The bytes of all its strings, or the ranks of all its shapes. Otherwise -1.
  int64_t total_size;
} TF_AttrMetadata;

int TF_OperationGetNumAttrs(TF_Operation* operation);
int TF_OperationGetAttrNameLength(TF_Operation* operation, int index);
// Writes no terminator.
void TF_OperationGetAttrName(TF_Operation* operation, int index, char* name, TF_Status* status);
TF_AttrMetadata TF_OperationGetAttrMetadata(TF_Operation* operation, const char* name,
                                            TF_Status* status);

void TF_OperationGetAttrString(TF_Operation* operation, const char* name, void* value,
                               size_t capacity, TF_Status* status);
void TF_OperationGetAttrInt(TF_Operation* operation, const char* name, int64_t* value,
                            TF_Status* status);
void TF_OperationGetAttrFloat(TF_Operation* operation, const char* name, float* value,
                              TF_Status* status);
void TF_OperationGetAttrBool(TF_Operation* operation, const char* name, unsigned char* value,
                             TF_Status* status);
void TF_OperationGetAttrType(TF_Operation* operation, const char* name, TF_DataType* value,
                             TF_Status* status);
void TF_OperationGetAttrShape(TF_Operation* operation, const char* name, int64_t* dims,
                              int capacity, TF_Status* status);
void TF_OperationGetAttrTensor(TF_Operation* operation, const char* name, TF_Tensor** value,
                               TF_Status* status);

void TF_OperationGetAttrIntList(TF_Operation* operation, const char* name, int64_t* values,
                                int capacity, TF_Status* status);
void TF_OperationGetAttrFloatList(TF_Operation* operation, const char* name, float* values,
                                  int capacity, TF_Status* status);
void TF_OperationGetAttrBoolList(TF_Operation* operation, const char* name, unsigned char* values,
                                 int capacity, TF_Status* status);
void TF_OperationGetAttrTypeList(TF_Operation* operation, const char* name, TF_DataType* values,
                                 int capacity, TF_Status* status);
void TF_OperationGetAttrTensorList(TF_Operation* operation, const char* name, TF_Tensor** values,
                                   int capacity, TF_Status* status);
// These two put the items into `storage`, and point to them there.
void TF_OperationGetAttrStringList(TF_Operation* operation, const char* name, void** values,
                                   size_t* lengths, int capacity, void* storage,
                                   size_t storage_size, TF_Status* status);
void TF_OperationGetAttrShapeList(TF_Operation* operation, const char* name, int64_t** dims,
                                  int* num_dims, int capacity, int64_t* storage, int storage_size,
                                  TF_Status* status);

void TF_OperationGetAttrValueProto(TF_Operation* operation, const char* name, TF_Buffer* buffer,
                                   TF_Status* status);
void TF_OperationGetAttrTensorShapeProto(TF_Operation* operation, const char* name,
                                         TF_Buffer* buffer, TF_Status* status);
void TF_OperationGetAttrTensorShapeProtoList(TF_Operation* operation, const char* name,
                                             TF_Buffer** buffers, int capacity, TF_Status* status);

// Importing a GraphDef. After an error the graph is as it was. Names in the options are those of
// the GraphDef.

typedef struct TF_ImportGraphDefOptions TF_ImportGraphDefOptions;
typedef struct TF_ImportGraphDefResults TF_ImportGraphDefResults;

TF_ImportGraphDefOptions* TF_NewImportGraphDefOptions(void);
void TF_DeleteImportGraphDefOptions(TF_ImportGraphDefOptions* options);
void TF_ImportGraphDefOptionsSetPrefix(TF_ImportGraphDefOptions* options, const char* prefix);
void TF_ImportGraphDefOptionsSetDefaultDevice(TF_ImportGraphDefOptions* options,
                                              const char* device);
// Whether a name or the prefix gets a number if it is in use.
void TF_ImportGraphDefOptionsSetUniquifyNames(TF_ImportGraphDefOptions* options,
                                              unsigned char enable);
void TF_ImportGraphDefOptionsSetUniquifyPrefix(TF_ImportGraphDefOptions* options,
                                               unsigned char enable);
// New operations take the replacement wherever they would take the named input.
void TF_ImportGraphDefOptionsAddInputMapping(TF_ImportGraphDefOptions* options, const char* name,
                                             int index, TF_Output replacement);
void TF_ImportGraphDefOptionsRemapControlDependency(TF_ImportGraphDefOptions* options,
                                                    const char* name, TF_Operation* replacement);
// It runs before all new operations.
void TF_ImportGraphDefOptionsAddControlDependency(TF_ImportGraphDefOptions* options,
                                                  TF_Operation* operation);
void TF_ImportGraphDefOptionsAddReturnOutput(TF_ImportGraphDefOptions* options, const char* name,
                                             int index);
int TF_ImportGraphDefOptionsNumReturnOutputs(const TF_ImportGraphDefOptions* options);
void TF_ImportGraphDefOptionsAddReturnOperation(TF_ImportGraphDefOptions* options,
                                                const char* name);
int TF_ImportGraphDefOptionsNumReturnOperations(const TF_ImportGraphDefOptions* options);

void TF_GraphImportGraphDef(TF_Graph* graph, const TF_Buffer* graph_def,
                            const TF_ImportGraphDefOptions* options, TF_Status* status);
void TF_GraphImportGraphDefWithReturnOutputs(TF_Graph* graph, const TF_Buffer* graph_def,
                                             const TF_ImportGraphDefOptions* options,
                                             TF_Output* outputs, int count, TF_Status* status);
TF_ImportGraphDefResults* TF_GraphImportGraphDefWithResults(TF_Graph* graph,
                                                            const TF_Buffer* graph_def,
                                                            const TF_ImportGraphDefOptions* options,
                                                            TF_Status* status);

// The arrays belong to the results.
void TF_ImportGraphDefResultsReturnOutputs(TF_ImportGraphDefResults* results, int* count,
                                           TF_Output** outputs);
void TF_ImportGraphDefResultsReturnOperations(TF_ImportGraphDefResults* results, int* count,
                                              TF_Operation*** operations);
void TF_ImportGraphDefResultsMissingUnusedInputMappings(TF_ImportGraphDefResults* results,
                                                        int* count, const char*** names,
                                                        int** indexes);
void TF_DeleteImportGraphDefResults(TF_ImportGraphDefResults* results);

// Loops. Build the condition and the body in their own graphs, set `cond_output`, `body_outputs`
// and `name`, and then finish or abort, which frees the two graphs.

typedef struct TF_WhileParams {
  const int ninputs;
  TF_Graph* const cond_graph;
  const TF_Output* const cond_inputs;
  TF_Output cond_output;
  TF_Graph* const body_graph;
  const TF_Output* const body_inputs;
  TF_Output* const body_outputs;
  const char* name;
} TF_WhileParams;

TF_WhileParams TF_NewWhile(TF_Graph* graph, TF_Output* inputs, int count, TF_Status* status);
void TF_FinishWhile(const TF_WhileParams* loop, TF_Status* status, TF_Output* outputs);
void TF_AbortWhile(const TF_WhileParams* loop);

// Gradients. `dy` receives those of the sum of all `y` by each `x`. `dx`, unless it is null,
// weights each y. A gradient to which nothing flows has a null operation. New names start with the
// prefix, which must not be in use, or else with "gradients".

void TF_AddGradients(TF_Graph* graph, TF_Output* y, int ny, TF_Output* x, int nx, TF_Output* dx,
                     TF_Status* status, TF_Output* dy);
void TF_AddGradientsWithPrefix(TF_Graph* graph, const char* prefix, TF_Output* y, int ny,
                               TF_Output* x, int nx, TF_Output* dx, TF_Status* status,
                               TF_Output* dy);

// Functions. Once one is copied into a graph, its name is an op type there.

typedef struct TF_Function TF_Function;
typedef struct TF_FunctionOptions TF_FunctionOptions;

// With -1 operations, the body is all but those of the inputs. Lists of names may be null.
TF_Function* TF_GraphToFunction(const TF_Graph* graph, const char* name, unsigned char append_hash,
                                int num_operations, const TF_Operation* const* operations,
                                int num_inputs, const TF_Output* inputs, int num_outputs,
                                const TF_Output* outputs, const char* const* output_names,
                                const TF_FunctionOptions* options, const char* description,
                                TF_Status* status);
TF_Function* TF_GraphToFunctionWithControlOutputs(
    const TF_Graph* graph, const char* name, unsigned char append_hash, int num_operations,
    const TF_Operation* const* operations, int num_inputs, const TF_Output* inputs, int num_outputs,
    const TF_Output* outputs, const char* const* output_names, int num_control_outputs,
    const TF_Operation* const* control_outputs, const char* const* control_output_names,
    const TF_FunctionOptions* options, const char* description, TF_Status* status);
TF_Function* TF_FunctionImportFunctionDef(const void* proto, size_t length, TF_Status* status);
void TF_DeleteFunction(TF_Function* function);

const char* TF_FunctionName(TF_Function* function);
void TF_FunctionToFunctionDef(TF_Function* function, TF_Buffer* buffer, TF_Status* status);
void TF_FunctionSetAttrValueProto(TF_Function* function, const char* name, const void* proto,
                                  size_t length, TF_Status* status);
void TF_FunctionGetAttrValueProto(TF_Function* function, const char* name, TF_Buffer* buffer,
                                  TF_Status* status);

// `gradient` may be null. It takes the function's inputs and then the gradients of its outputs.
void TF_GraphCopyFunction(TF_Graph* graph, const TF_Function* function, const TF_Function* gradient,
                          TF_Status* status);
int TF_GraphNumFunctions(TF_Graph* graph);
// Returns how many it wrote.
int TF_GraphGetFunctions(TF_Graph* graph, TF_Function** functions, int capacity, TF_Status* status);

// Sessions. Many threads may run one at once. It sees the operations that its graph gains, and
// keeps its variables and tables from run to run.

typedef struct TF_SessionOptions TF_SessionOptions;
typedef struct TF_Session TF_Session;

TF_SessionOptions* TF_NewSessionOptions(void);
void TF_DeleteSessionOptions(TF_SessionOptions* options);
// Takes a ConfigProto.
void TF_SetConfig(TF_SessionOptions* options, const void* proto, size_t length, TF_Status* status);
// Only the empty target, this process, can have a session.
void TF_SetTarget(TF_SessionOptions* options, const char* target);

TF_Session* TF_NewSession(TF_Graph* graph, const TF_SessionOptions* options, TF_Status* status);
// Fills `graph`, which must be empty, and `meta_graph_def` unless that is null.
TF_Session* TF_LoadSessionFromSavedModel(const TF_SessionOptions* options,
                                         const TF_Buffer* run_options, const char* folder,
                                         const char* const* tags, int num_tags, TF_Graph* graph,
                                         TF_Buffer* meta_graph_def, TF_Status* status);
// Cancels the runs under way, and refuses later ones.
void TF_CloseSession(TF_Session* session, TF_Status* status);
void TF_DeleteSession(TF_Session* session, TF_Status* status);
// No run needs this.
void TF_ExtendSession(TF_Session* session, TF_Status* status);

// The inputs stay the caller's. After an error every output is null. `run_options`, a RunOptions,
// and `run_metadata`, which receives a RunMetadata, may be null.
void TF_SessionRun(TF_Session* session, const TF_Buffer* run_options, const TF_Output* inputs,
                   TF_Tensor* const* input_values, int num_inputs, const TF_Output* outputs,
                   TF_Tensor** output_values, int num_outputs, const TF_Operation* const* targets,
                   int num_targets, TF_Buffer* run_metadata, TF_Status* status);

// One run in several steps, each of which uses some of the inputs and outputs that were set up.
void TF_SessionPRunSetup(TF_Session* session, const TF_Output* inputs, int num_inputs,
                         const TF_Output* outputs, int num_outputs,
                         const TF_Operation* const* targets, int num_targets, const char** handle,
                         TF_Status* status);
void TF_SessionPRun(TF_Session* session, const char* handle, const TF_Output* inputs,
                    TF_Tensor* const* input_values, int num_inputs, const TF_Output* outputs,
                    TF_Tensor** output_values, int num_outputs, const TF_Operation* const* targets,
                    int num_targets, TF_Status* status);
void TF_DeletePRunHandle(const char* handle);

typedef struct TF_DeviceList TF_DeviceList;

TF_DeviceList* TF_SessionListDevices(TF_Session* session, TF_Status* status);
void TF_DeleteDeviceList(TF_DeviceList* list);
int TF_DeviceListCount(const TF_DeviceList* list);
const char* TF_DeviceListName(const TF_DeviceList* list, int index, TF_Status* status);
const char* TF_DeviceListType(const TF_DeviceList* list, int index, TF_Status* status);
int64_t TF_DeviceListMemoryBytes(const TF_DeviceList* list, int index, TF_Status* status);
uint64_t TF_DeviceListIncarnation(const TF_DeviceList* list, int index, TF_Status* status);

// The older sessions, which own their graph and go by names.

typedef struct TF_DeprecatedSession TF_DeprecatedSession;

TF_DeprecatedSession* TF_NewDeprecatedSession(const TF_SessionOptions* options, TF_Status* status);
void TF_CloseDeprecatedSession(TF_DeprecatedSession* session, TF_Status* status);
void TF_DeleteDeprecatedSession(TF_DeprecatedSession* session, TF_Status* status);
TF_DeviceList* TF_DeprecatedSessionListDevices(TF_DeprecatedSession* session, TF_Status* status);
void TF_ExtendGraph(TF_DeprecatedSession* session, const void* graph_def, size_t length,
                    TF_Status* status);
void TF_Run(TF_DeprecatedSession* session, const TF_Buffer* run_options, const char** input_names,
            TF_Tensor** input_values, int num_inputs, const char** output_names,
            TF_Tensor** output_values, int num_outputs, const char** target_names, int num_targets,
            TF_Buffer* run_metadata, TF_Status* status);

// Libraries of ops are built against TensorFlow's C++ classes, so loading one always fails.

typedef struct TF_Library TF_Library;

TF_Library* TF_LoadLibrary(const char* path, TF_Status* status);
void TF_DeleteLibraryHandle(TF_Library* library);

#ifdef __cplusplus
}
#endif

#endif  // WEIR_TENSORFLOW_C_C_API_H_
