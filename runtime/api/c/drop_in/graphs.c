// Building, inspecting, exporting and importing graphs.

#include <stdio.h>

#include "runtime/api/c/drop_in/drop_in.h"

static void PrintShape(TF_Graph* graph, TF_Output output) {
  int64_t dims[8];
  const int rank = TF_GraphGetTensorNumDims(graph, output, status);
  TF_GraphGetTensorShape(graph, output, dims, rank, status);
  OK();
  printf("%s: type %d, rank %d:", TF_OperationOpType(output.oper), TF_OperationOutputType(output),
         rank);
  for (int axis = 0; axis < rank; ++axis) printf(" %ld", (long)dims[axis]);
  printf("\n");
}

static void PrintOperations(TF_Graph* graph) {
  size_t position = 0;
  for (TF_Operation* operation; (operation = TF_GraphNextOperation(graph, &position)) != NULL;) {
    printf("  %s = %s(", TF_OperationName(operation), TF_OperationOpType(operation));
    for (int index = 0; index < TF_OperationNumInputs(operation); ++index) {
      const TF_Output input = TF_OperationInput((TF_Input){operation, index});
      printf(index ? ", %s:%d" : "%s:%d", TF_OperationName(input.oper), input.index);
    }
    printf(") after %d, before %d, on '%s'\n", TF_OperationNumControlInputs(operation),
           TF_OperationNumControlOutputs(operation), TF_OperationDevice(operation));
  }
}

static void PrintAttribute(TF_Output output, const char* name) {
  const TF_AttrMetadata about = TF_OperationGetAttrMetadata(output.oper, name, status);
  OK();
  printf("attribute %s: list %d of %ld, kind %d, size %ld\n", name, about.is_list,
         (long)about.list_size, about.type, (long)about.total_size);
}

static void ShowAttributes(TF_Output image, TF_Output filter, TF_Output convolution) {
  PrintAttribute(image, "shape");
  PrintAttribute(filter, "value");
  const char* names[] = {"T", "strides", "padding", "data_format", "explicit_paddings"};
  for (int index = 0; index < 5; ++index) PrintAttribute(convolution, names[index]);

  int64_t numbers[4];
  char text[8] = {0};
  TF_OperationGetAttrIntList(convolution.oper, "dilations", numbers, 4, status);
  TF_OperationGetAttrString(convolution.oper, "data_format", text, 4, status);
  printf("defaults %ld %s\n", (long)numbers[3], text);
  TF_OperationGetAttrShape(image.oper, "shape", numbers, 4, status);
  printf("declared %ld %ld\n", (long)numbers[0], (long)numbers[3]);
  TF_OperationGetAttrInt(image.oper, "absent", numbers, status);
  PrintCode("missing number");
  TF_OperationGetAttrMetadata(image.oper, "absent", status);
  PrintCode("missing attribute");
  TF_OperationGetAttrInt(image.oper, "dtype", numbers, status);
  PrintCode("attribute of another kind");
}

static void ShowShapes(void) {
  TF_Graph* graph = TF_NewGraph();
  const TF_Output image = Placeholder(graph, "image", TF_FLOAT, DIMS(-1, 9, 9, 3));
  const TF_Output filter = Constant(graph, "filter", NewNoise(1, DIMS(3, 3, 3, 4)));
  TF_OperationDescription* description = Begin(graph, "Conv2D", NULL, OUTPUTS(image, filter));
  TF_SetAttrIntList(description, "strides", (int64_t[]){1, 2, 2, 1}, 4);
  TF_SetAttrString(description, "padding", "VALID", 5);
  const TF_Output convolution = Finish(description);
  PrintShape(graph, convolution);
  ShowAttributes(image, filter, convolution);

  const TF_Output last = Constant(graph, NULL, NewInt(3));
  description = Begin(graph, "Split", NULL, OUTPUTS(last, convolution));
  TF_SetAttrInt(description, "num_split", 2);
  const TF_Output half = Finish(description);
  description = Begin(graph, "ConcatV2", NULL, NONE);
  TF_AddInputList(description, (TF_Output[]){half, {half.oper, 1}, half}, 3);
  TF_AddInput(description, last);
  const TF_Output joined = Finish(description);
  PrintShape(graph, joined);
  printf("lists %d %d, uses %d\n", TF_OperationOutputListLength(half.oper, "output", status),
         TF_OperationInputListLength(joined.oper, "values", status),
         TF_OperationOutputNumConsumers(half));
  PrintShape(graph, Op(graph, "Sum", OUTPUTS(joined, last)));
  PrintShape(graph, Op(graph, "ArgMax", OUTPUTS(joined, last)));

  const TF_Output open = Placeholder(graph, NULL, TF_FLOAT, -1, NULL);
  PrintShape(graph, Op(graph, "Reshape", OUTPUTS(open, Op(graph, "Shape", 1, &image))));
  PrintShape(graph, open);
  TF_GraphSetTensorShape(graph, open, (int64_t[]){2, -1}, 2, status);
  PrintShape(graph, Op(graph, "Relu", 1, &open));
  TF_GraphSetTensorShape(graph, open, (int64_t[]){3, 3}, 2, status);
  PrintCode("contradicting shape");

  TF_Tensor* value = NULL;
  printf("constant %d\n", TF_TryEvaluateConstant(graph, convolution, &value, status));
  printf("constant %d\n",
         TF_TryEvaluateConstant(graph, Op(graph, "Square", 1, &last), &value, status));
  PrintTensor("value", value);
  TF_DeleteGraph(graph);
}

static void Refuse(const char* what, TF_OperationDescription* description) {
  printf("null %d, ", TF_FinishOperation(description, status) == NULL);
  PrintCode(what);
}

static void ShowRefusals(void) {
  TF_Graph* graph = TF_NewGraph();
  const TF_Output matrix = Placeholder(graph, "matrix", TF_FLOAT, DIMS(2, 3));
  const TF_Output vector = Placeholder(graph, "vector", TF_FLOAT, DIMS(4));
  const TF_Output number = Constant(graph, "number", NewInt(1));
  Refuse("unknown op", Begin(graph, "Levitate", NULL, NONE));
  Refuse("name in use", Begin(graph, "NoOp", "matrix", NONE));
  Refuse("bad name", Begin(graph, "NoOp", "two words", NONE));
  Refuse("missing attribute", Begin(graph, "Placeholder", NULL, NONE));
  Refuse("too few inputs", Begin(graph, "AddV2", NULL, 1, &matrix));
  Refuse("mixed dtypes", Begin(graph, "AddV2", NULL, OUTPUTS(matrix, number)));
  Refuse("wrong dtype", Begin(graph, "Sigmoid", NULL, 1, &number));
  Refuse("no such output", Begin(graph, "Neg", NULL, OUTPUTS({matrix.oper, 1})));
  Refuse("tensor for a list", Begin(graph, "AddN", NULL, 1, &matrix));
  Refuse("inner sizes", Begin(graph, "MatMul", NULL, OUTPUTS(matrix, matrix)));
  Refuse("rank", Begin(graph, "MatMul", NULL, OUTPUTS(matrix, vector)));
  Refuse("broadcast", Begin(graph, "Mul", NULL, OUTPUTS(matrix, vector)));
  Refuse("no reference", Begin(graph, "Assign", NULL, OUTPUTS(matrix, matrix)));
  PrintOperations(graph);
  TF_DeleteGraph(graph);
}

static TF_Buffer* ExportSmallGraph(void) {
  TF_Graph* graph = TF_NewGraph();
  const TF_Output x = Placeholder(graph, "x", TF_FLOAT, SCALAR);
  const TF_Output three = Constant(graph, "three", NewFloat(3));
  TF_OperationDescription* description = Begin(graph, "Mul", "product", OUTPUTS(x, three));
  TF_AddControlInput(description, three.oper);
  TF_SetDevice(description, "/device:CPU:0");
  Finish(description);
  TF_Buffer* bytes = TF_NewBuffer();
  TF_GraphToGraphDef(graph, bytes, status);
  OK();
  TF_DeleteGraph(graph);
  return bytes;
}

static void ShowImports(void) {
  TF_Buffer* bytes = ExportSmallGraph();
  TF_Graph* graph = TF_NewGraph();
  TF_ImportGraphDefOptions* options = TF_NewImportGraphDefOptions();
  TF_GraphImportGraphDef(graph, bytes, options, status);
  OK();
  TF_GraphImportGraphDef(graph, bytes, options, status);
  PrintCode("import twice");
  TF_Buffer* garbage = TF_NewBufferFromString("\xff\xff\xff", 3);
  TF_GraphImportGraphDef(graph, garbage, options, status);
  PrintCode("import garbage");
  TF_DeleteBuffer(garbage);
  TF_ImportGraphDefOptionsSetUniquifyNames(options, 1);
  TF_GraphImportGraphDef(graph, bytes, options, status);
  OK();

  TF_ImportGraphDefOptionsSetPrefix(options, "again");
  TF_ImportGraphDefOptionsAddInputMapping(options, "x", 0, Named(graph, "product", 0));
  TF_ImportGraphDefOptionsAddInputMapping(options, "absent", 0, Named(graph, "x", 0));
  TF_ImportGraphDefOptionsAddControlDependency(options, Named(graph, "three", 0).oper);
  TF_ImportGraphDefOptionsAddReturnOutput(options, "product", 0);
  TF_ImportGraphDefResults* results =
      TF_GraphImportGraphDefWithResults(graph, bytes, options, status);
  OK();
  PrintOperations(graph);

  int count = 0;
  const char** names = NULL;
  int* indexes = NULL;
  TF_ImportGraphDefResultsMissingUnusedInputMappings(results, &count, &names, &indexes);
  printf("%d unused: %s\n", count, names[0]);
  TF_Output* outputs = NULL;
  TF_ImportGraphDefResultsReturnOutputs(results, &count, &outputs);
  TF_Session* session = NewSession(graph);
  PrintTensor("imported", Fetch(session, Named(graph, "x", 0), NewFloat(2), outputs[0]));

  TF_DeleteSession(session, status);
  TF_DeleteImportGraphDefResults(results);
  TF_DeleteImportGraphDefOptions(options);
  TF_DeleteBuffer(bytes);
  TF_DeleteGraph(graph);
}

void ShowGraphs(void) {
  printf("== graphs\n");
  ShowShapes();
  ShowRefusals();
  ShowImports();
}
