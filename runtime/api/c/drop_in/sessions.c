// Running graphs: feeds, state, functions, loops, partial runs, traces and SavedModels.

#include <stdio.h>
#include <string.h>

#include "runtime/api/c/drop_in/drop_in.h"
#include "tensorflow/c/c_api_experimental.h"

static int Contains(const TF_Buffer* buffer, const char* text) {
  for (size_t start = 0; start + strlen(text) <= buffer->length; ++start) {
    if (memcmp((const char*)buffer->data + start, text, strlen(text)) == 0) return 1;
  }
  return 0;
}

static void ShowFeeds(TF_Graph* graph, TF_Session* session) {
  const TF_Output x = Placeholder(graph, "x", TF_FLOAT, DIMS(-1));
  const TF_Output square = Finish(Begin(graph, "Square", "squared", 1, &x));
  const TF_Output y = Op(graph, "Sub", OUTPUTS(square, Constant(graph, NULL, NewFloat(1))));
  PrintTensor("y", Fetch(session, x, NewTensor(TF_FLOAT, DIMS(3), (float[]){1, 2, 3}), y));
  PrintTensor("another rank", Fetch(session, x, NewFloat(4), y));
  PrintTensor("inner feed", Fetch(session, square, NewTensor(TF_FLOAT, DIMS(1), (float[]){7}), y));
  PrintTensor("fetch the feed", Fetch(session, x, NewTensor(TF_FLOAT, DIMS(0), NULL), x));
  PrintTensor("not fed", Fetch(session, kNoInput, NULL, y));
  TF_SessionRun(session, NULL, NULL, NULL, 0, NULL, NULL, 0, NULL, 0, NULL, status);
  PrintCode("nothing to do");

  TF_Buffer* options = TF_CreateRunOptions(1);
  TF_Buffer* metadata = TF_NewBuffer();
  TF_Tensor* input = NewNoise(2, DIMS(4));
  TF_Tensor* output = NULL;
  TF_SessionRun(session, options, &x, &input, 1, &square, &output, 1, NULL, 0, metadata, status);
  PrintTensor("traced", output);
  printf("trace has node %d, device %d\n", Contains(metadata, "squared"),
         Contains(metadata, "/device:CPU:0"));
  TF_DeleteTensor(input);
  TF_DeleteBuffer(options);
  TF_DeleteBuffer(metadata);

  const TF_Output words = Placeholder(graph, NULL, TF_STRING, DIMS(-1));
  TF_OperationDescription* join = Begin(graph, "StringJoin", NULL, NONE);
  TF_AddInputList(join, (TF_Output[]){words, Op(graph, "StringUpper", 1, &words)}, 2);
  TF_SetAttrString(join, "separator", "-", 1);
  PrintTensor("joined", Fetch(session, words,
                              NewStrings(1, COUNTED(const char*, "", "weir", "a longer phrase")),
                              Finish(join)));
}

static void ShowVariables(TF_Graph* graph, TF_Session* session) {
  TF_OperationDescription* description = Begin(graph, "VariableV2", "total", NONE);
  TF_SetAttrType(description, "dtype", TF_FLOAT);
  TF_SetAttrShape(description, "shape", NULL, 0);
  const TF_Output total = Finish(description);
  const TF_Output amount = Placeholder(graph, NULL, TF_FLOAT, SCALAR);
  const TF_Output doubled = Op(graph, "AddV2", OUTPUTS(total, total));
  printf("reference type %d\n", TF_OperationOutputType(total));
  PrintTensor("uninitialised", Fetch(session, kNoInput, NULL, doubled));
  PrintTensor("assigned",
              Fetch(session, amount, NewFloat(5), Op(graph, "Assign", OUTPUTS(total, amount))));
  const TF_Output add = Op(graph, "AssignAdd", OUTPUTS(total, amount));
  for (int round = 0; round < 3; ++round) {
    PrintTensor("doubled", Fetch(session, kNoInput, NULL, doubled));
    PrintTensor("added", Fetch(session, amount, NewFloat(1.5f), add));
  }

  TF_Session* other = NewSession(graph);
  PrintTensor("in another session", Fetch(other, kNoInput, NULL, doubled));
  TF_DeleteSession(other, status);
}

static void ShowTablesAndStreams(TF_Graph* graph, TF_Session* session) {
  TF_OperationDescription* description = Begin(graph, "MutableHashTableV2", NULL, NONE);
  TF_SetAttrType(description, "key_dtype", TF_STRING);
  TF_SetAttrType(description, "value_dtype", TF_FLOAT);
  const TF_Output table = Finish(description);
  const TF_Output key = Constant(graph, NULL, NewStrings(0, COUNTED(const char*, "key")));
  const TF_Output found =
      Op(graph, "LookupTableFindV2", OUTPUTS(table, key, Constant(graph, NULL, NewFloat(-1))));
  PrintTensor("before insertion", Fetch(session, kNoInput, NULL, found));
  RunTarget(session, Op(graph, "LookupTableInsertV2",
                        OUTPUTS(table, key, Constant(graph, NULL, NewFloat(8)))));
  PrintTensor("after insertion", Fetch(session, kNoInput, NULL, found));

  description = Begin(graph, "RandomUniform", NULL,
                      OUTPUTS(Constant(graph, NULL, NewTensor(TF_INT32, DIMS(1), (int32_t[]){2}))));
  TF_SetAttrType(description, "dtype", TF_FLOAT);
  TF_SetAttrInt(description, "seed", 7);
  const TF_Output random = Finish(description);
  PrintTensor("random", Fetch(session, kNoInput, NULL, random));
  PrintTensor("the stream goes on", Fetch(session, kNoInput, NULL, Op(graph, "Neg", 1, &random)));
}

static void ShowFunctions(TF_Graph* graph, TF_Session* session) {
  TF_Function* original = NewSquarePlus();
  TF_Buffer* bytes = TF_NewBuffer();
  TF_FunctionToFunctionDef(original, bytes, status);
  TF_Function* function = TF_FunctionImportFunctionDef(bytes->data, bytes->length, status);
  TF_GraphCopyFunction(graph, function, NULL, status);
  OK();
  printf("%d function: %s\n", TF_GraphNumFunctions(graph), TF_FunctionName(function));
  const TF_Output x = Placeholder(graph, NULL, TF_FLOAT, SCALAR);
  const TF_Output call =
      Op(graph, "SquarePlus", OUTPUTS(Op(graph, "SquarePlus", OUTPUTS(x, x)), x));
  PrintTensor("called", Fetch(session, x, NewFloat(2), call));
  TF_DeleteFunction(original);
  TF_DeleteFunction(function);
  TF_DeleteBuffer(bytes);
}

static void ShowLoops(TF_Graph* graph, TF_Session* session) {
  TF_Output start[] = {Placeholder(graph, NULL, TF_INT32, SCALAR),
                       Constant(graph, NULL, NewInt(1))};
  TF_WhileParams loop = TF_NewWhile(graph, start, 2, status);
  OK();
  loop.name = "factorial";
  loop.cond_output = Op(loop.cond_graph, "Greater",
                        OUTPUTS(loop.cond_inputs[0], Constant(loop.cond_graph, NULL, NewInt(1))));
  loop.body_outputs[0] =
      Op(loop.body_graph, "Sub",
         OUTPUTS(loop.body_inputs[0], Constant(loop.body_graph, NULL, NewInt(1))));
  loop.body_outputs[1] = Op(loop.body_graph, "Mul", 2, loop.body_inputs);
  TF_Output last[2];
  TF_FinishWhile(&loop, status, last);
  OK();
  PrintTensor("factorial", Fetch(session, start[0], NewInt(6), last[1]));
}

static void ShowPartialRuns(void) {
  TF_Graph* graph = TF_NewGraph();
  const TF_Output inputs[] = {Placeholder(graph, NULL, TF_FLOAT, SCALAR),
                              Placeholder(graph, NULL, TF_FLOAT, SCALAR)};
  const TF_Output square = Op(graph, "Square", 1, inputs);
  const TF_Output outputs[] = {square, Op(graph, "AddV2", OUTPUTS(square, inputs[1]))};
  TF_Session* session = NewSession(graph);
  TF_DeleteGraph(graph);

  const char* handle = NULL;
  TF_SessionPRunSetup(session, inputs, 2, outputs, 2, NULL, 0, &handle, status);
  OK();
  for (int step = 0; step < 2; ++step) {
    TF_Tensor* input = NewFloat(3);
    TF_Tensor* output = NULL;
    TF_SessionPRun(session, handle, inputs + step, &input, 1, outputs + step, &output, 1, NULL, 0,
                   status);
    PrintTensor("partial", output);
    TF_DeleteTensor(input);
  }
  TF_DeletePRunHandle(handle);
  TF_CloseSession(session, status);
  PrintTensor("closed", Fetch(session, inputs[0], NewFloat(1), square));
  TF_DeleteSession(session, status);
}

void ShowSessions(void) {
  printf("== sessions\n");
  TF_Graph* graph = TF_NewGraph();
  TF_Session* session = NewSession(graph);
  TF_DeviceList* devices = TF_SessionListDevices(session, status);
  printf("%d device: %s %s\n", TF_DeviceListCount(devices), TF_DeviceListType(devices, 0, status),
         TF_DeviceListName(devices, 0, status));
  TF_DeleteDeviceList(devices);

  ShowFeeds(graph, session);
  ShowVariables(graph, session);
  ShowTablesAndStreams(graph, session);
  ShowFunctions(graph, session);
  ShowLoops(graph, session);
  TF_DeleteSession(session, status);
  TF_DeleteGraph(graph);
  ShowPartialRuns();
}

typedef struct {
  TF_Graph* graph;
  TF_Session* session;
} Model;

static Model Load(const char* testdata, const char* name, const char* tag) {
  char folder[4096];
  snprintf(folder, sizeof folder, "%s/%s/model", testdata, name);
  TF_SessionOptions* options = TF_NewSessionOptions();
  TF_Buffer* meta_graph = TF_NewBuffer();
  Model model = {TF_NewGraph(), NULL};
  model.session =
      TF_LoadSessionFromSavedModel(options, NULL, folder, &tag, 1, model.graph, meta_graph, status);
  printf("%s: code %d, default signature %d\n", name, TF_GetCode(status),
         Contains(meta_graph, "serving_default"));
  TF_DeleteBuffer(meta_graph);
  TF_DeleteSessionOptions(options);
  return model;
}

static void Unload(Model model) {
  if (model.session != NULL) TF_DeleteSession(model.session, status);
  TF_DeleteGraph(model.graph);
}

static void Serve(Model model, const char* input, TF_Tensor* value, const char* output, int index) {
  PrintTensor(output, Fetch(model.session, Named(model.graph, input, 0), value,
                            Named(model.graph, output, index)));
}

// The model's own functions write and read the checkpoint.
static void ShowCheckpoints(Model counter, const char* prefix) {
  const TF_Output filename = Named(counter.graph, "saver_filename", 0);
  TF_DeleteTensor(Fetch(counter.session, filename, NewStrings(0, 1, &prefix),
                        Named(counter.graph, "StatefulPartitionedCall_2", 0)));
  OK();
  Serve(counter, "add_times", NewFloat(100), "StatefulPartitionedCall", 0);
  TF_DeleteTensor(Fetch(counter.session, filename, NewStrings(0, 1, &prefix),
                        Named(counter.graph, "StatefulPartitionedCall_3", 0)));
  OK();
  Serve(counter, "add_times", NewFloat(0), "StatefulPartitionedCall", 0);

  TF_CheckpointReader* reader = TF_NewCheckpointReader(prefix, status);
  OK();
  printf("%d saved tensors\n", TF_CheckpointReaderSize(reader));
  PrintTensor("saved",
              TF_CheckpointReaderGetTensor(reader, "total/.ATTRIBUTES/VARIABLE_VALUE", status));
  TF_DeleteCheckpointReader(reader);
}

void ShowSavedModels(const char* testdata, const char* scratch) {
  printf("== SavedModels\n");
  Unload(Load(testdata, "absent", "serve"));
  Unload(Load(testdata, "counter", "train"));

  Model model = Load(testdata, "shapes_cnn", "serve");
  PrintTensor("scores", Fetch(model.session, Named(model.graph, "serving_default_image", 0),
                              NewNoise(3, DIMS(2, 16, 16, 1)),
                              Named(model.graph, "StatefulPartitionedCall", 0)));
  Serve(model, "serving_default_image", NewNoise(3, DIMS(2, 16, 16, 1)), "StatefulPartitionedCall",
        1);
  Unload(model);

  model = Load(testdata, "counter", "serve");
  Serve(model, "add_times", NewFloat(3), "StatefulPartitionedCall", 0);
  Serve(model, "power_exponent", NewInt(5), "StatefulPartitionedCall_1", 0);
  Serve(model, "add_times", NewFloat(1), "StatefulPartitionedCall", 0);
  ShowCheckpoints(model, scratch);
  Unload(model);

  model = Load(testdata, "v1_loop", "serve");
  Serve(model, "start", NewInt(27), "while/Exit_1", 0);
  Unload(model);

  model = Load(testdata, "vocabulary", "serve");
  Serve(model, "words", NewStrings(1, COUNTED(const char*, "mill", "dam", "weir")),
        "hash_table_Lookup/LookupTableFindV2", 0);
  Unload(model);
}
