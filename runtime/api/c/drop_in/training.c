// Gradients, and a small convolutional network that learns with them.

#include <stdio.h>

#include "runtime/api/c/drop_in/drop_in.h"

enum { kExamples = 12, kSide = 6, kChannels = 4, kClasses = 3, kWeights = 4, kSteps = 60 };

void ShowGradients(void) {
  printf("== gradients\n");
  TF_Graph* graph = TF_NewGraph();
  TF_Session* session = NewSession(graph);
  TF_Output xs[] = {Constant(graph, "a", NewNoise(4, DIMS(2, 3))),
                    Constant(graph, "b", NewNoise(5, DIMS(3)))};
  TF_Output y =
      Op(graph, "Tanh", OUTPUTS(Op(graph, "Mul", OUTPUTS(Op(graph, "Exp", 1, xs), xs[1]))));
  TF_Output gradients[2];
  TF_AddGradients(graph, &y, 1, xs, 2, NULL, status, gradients);
  OK();
  PrintTensor("by a", Fetch(session, kNoInput, NULL, gradients[0]));
  PrintTensor("by b", Fetch(session, kNoInput, NULL, gradients[1]));
  printf("named %.10s\n", TF_OperationName(gradients[0].oper));

  TF_Output seed = Constant(graph, NULL, NewNoise(6, DIMS(2, 3)));
  TF_AddGradientsWithPrefix(graph, "weighted", &y, 1, xs, 1, &seed, status, gradients);
  OK();
  PrintTensor("weighted", Fetch(session, kNoInput, NULL, gradients[0]));
  TF_AddGradientsWithPrefix(graph, "weighted", &y, 1, xs, 1, NULL, status, gradients);
  PrintCode("prefix in use");
  TF_AddGradients(graph, &y, 1, &seed, 1, NULL, status, gradients);
  PrintCode("unconnected");

  y = Op(graph, "Mul", OUTPUTS(xs[1], Op(graph, "StopGradient", 1, &xs[1])));
  TF_AddGradients(graph, &y, 1, &xs[1], 1, NULL, status, gradients);
  OK();
  PrintTensor("half stopped", Fetch(session, kNoInput, NULL, gradients[0]));
  y = Op(graph, "NextAfter", OUTPUTS(xs[1], xs[1]));
  TF_AddGradients(graph, &y, 1, &xs[1], 1, NULL, status, gradients);
  PrintCode("no gradient");
  TF_DeleteSession(session, status);
  TF_DeleteGraph(graph);
}

// A resource variable, which is given its first value at once.
static TF_Output NewVariable(TF_Graph* graph, TF_Session* session, const char* name, uint32_t seed,
                             int rank, const int64_t* dims) {
  TF_OperationDescription* description = Begin(graph, "VarHandleOp", name, NONE);
  TF_SetAttrType(description, "dtype", TF_FLOAT);
  TF_SetAttrShape(description, "shape", dims, rank);
  TF_SetAttrString(description, "shared_name", name, 2);
  const TF_Output variable = Finish(description);
  const TF_Output value = Op(graph, "Mul",
                             OUTPUTS(Constant(graph, NULL, NewNoise(seed, rank, dims)),
                                     Constant(graph, NULL, NewFloat(0.25f))));
  RunTarget(session, Op(graph, "AssignVariableOp", OUTPUTS(variable, value)));
  return variable;
}

static TF_Output Windowed(TF_OperationDescription* description, int64_t stride) {
  TF_SetAttrIntList(description, "strides", (int64_t[]){1, stride, stride, 1}, 4);
  TF_SetAttrString(description, "padding", "VALID", 5);
  return Finish(description);
}

static TF_Output Logits(TF_Graph* graph, TF_Output images, const TF_Output* weights) {
  const TF_Output features = Windowed(Begin(graph, "Conv2D", NULL, OUTPUTS(images, weights[0])), 1);
  const TF_Output active =
      Op(graph, "Relu", OUTPUTS(Op(graph, "BiasAdd", OUTPUTS(features, weights[1]))));
  TF_OperationDescription* pool = Begin(graph, "MaxPool", NULL, 1, &active);
  TF_SetAttrIntList(pool, "ksize", (int64_t[]){1, 2, 2, 1}, 4);
  const TF_Output rows =
      Constant(graph, NULL, NewTensor(TF_INT32, DIMS(2), (int32_t[]){-1, 4 * kChannels}));
  const TF_Output flat = Op(graph, "Reshape", OUTPUTS(Windowed(pool, 2), rows));
  return Op(graph, "AddV2", OUTPUTS(Op(graph, "MatMul", OUTPUTS(flat, weights[2])), weights[3]));
}

// The updates wait for the loss and all gradients, so that those see the weights of one step.
static TF_Output AddDescent(TF_Graph* graph, TF_Output loss, const TF_Output* variables,
                            TF_Output* weights) {
  TF_Output gradients[kWeights];
  TF_AddGradients(graph, &loss, 1, weights, kWeights, NULL, status, gradients);
  OK();
  const TF_Output rate = Constant(graph, NULL, NewFloat(0.25f));
  TF_OperationDescription* all = Begin(graph, "NoOp", NULL, NONE);
  for (int index = 0; index < kWeights; ++index) {
    TF_OperationDescription* update = Begin(graph, "ResourceApplyGradientDescent", NULL,
                                            OUTPUTS(variables[index], rate, gradients[index]));
    TF_AddControlInput(update, loss.oper);
    for (int other = 0; other < kWeights; ++other)
      TF_AddControlInput(update, gradients[other].oper);
    TF_AddControlInput(all, Finish(update).oper);
  }
  return Finish(all);
}

void ShowTraining(void) {
  printf("== training\n");
  TF_Graph* graph = TF_NewGraph();
  TF_Session* session = NewSession(graph);
  const TF_Output variables[kWeights] = {
      NewVariable(graph, session, "k1", 7, DIMS(3, 3, 1, kChannels)),
      NewVariable(graph, session, "b1", 8, DIMS(kChannels)),
      NewVariable(graph, session, "k2", 9, DIMS(4 * kChannels, kClasses)),
      NewVariable(graph, session, "b2", 10, DIMS(kClasses))};
  TF_Output weights[kWeights];
  for (int index = 0; index < kWeights; ++index) {
    TF_OperationDescription* read = Begin(graph, "ReadVariableOp", NULL, 1, &variables[index]);
    TF_SetAttrType(read, "dtype", TF_FLOAT);
    weights[index] = Finish(read);
  }

  float one_hot[kExamples][kClasses] = {{0}};
  for (int example = 0; example < kExamples; ++example) one_hot[example][example % kClasses] = 1;
  const TF_Output labels =
      Constant(graph, NULL, NewTensor(TF_FLOAT, DIMS(kExamples, kClasses), one_hot));
  const TF_Output images = Placeholder(graph, "images", TF_FLOAT, DIMS(-1, kSide, kSide, 1));
  const TF_Output logits = Logits(graph, images, weights);
  const TF_Output losses = Op(graph, "SoftmaxCrossEntropyWithLogits", OUTPUTS(logits, labels));
  const TF_Output loss = Op(graph, "Mean", OUTPUTS(losses, Constant(graph, NULL, NewInt(0))));
  const TF_Output classes = Op(graph, "ArgMax", OUTPUTS(logits, Constant(graph, NULL, NewInt(1))));
  const TF_Operation* descent = AddDescent(graph, loss, variables, weights).oper;

  PrintTensor("classes before",
              Fetch(session, images, NewNoise(11, DIMS(kExamples, kSide, kSide, 1)), classes));
  TF_Tensor* batch = NewNoise(11, DIMS(kExamples, kSide, kSide, 1));
  for (int step = 0; step <= kSteps; ++step) {
    TF_Tensor* value = NULL;
    TF_SessionRun(session, NULL, &images, &batch, 1, &loss, &value, 1, &descent, 1, NULL, status);
    OK();
    if (step % 5 == 0) printf("step %d: loss %.4f\n", step, *(float*)TF_TensorData(value));
    TF_DeleteTensor(value);
  }
  PrintTensor("classes after", Fetch(session, images, batch, classes));
  TF_DeleteSession(session, status);
  TF_DeleteGraph(graph);
}
