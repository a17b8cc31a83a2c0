// Runs the library "model" once. The file N.in has the elements of input N, and N.out gets those of
// output N. A string is its length, in eight bytes, and then its bytes. Each output's name, dtype
// and shape are printed on a line.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model.h"

// Bytes per element, by weir_dtype.
static const size_t kSizes[] = {0, 4, 8, 4, 1, 2, 1,  0, 8, 8, 1, 1,
                                1, 4, 2, 2, 2, 2, 16, 2, 0, 0, 4, 8};

static size_t CountElements(const weir_tensor* tensor) {
  size_t count = 1;
  for (int axis = 0; axis < tensor->rank; ++axis) count *= tensor->shape[axis];
  return count;
}

static FILE* Open(size_t position, const char* suffix, const char* mode) {
  char name[32];
  snprintf(name, sizeof(name), "%zu.%s", position, suffix);
  FILE* file = fopen(name, mode);
  if (file == NULL) abort();
  return file;
}

static void* ReadBytes(FILE* file, size_t count) {
  void* bytes = malloc(count + 1);
  if (fread(bytes, 1, count, file) != count) abort();
  return bytes;
}

static const void* ReadElements(const weir_tensor* tensor, FILE* file) {
  const size_t count = CountElements(tensor);
  if (tensor->dtype != WEIR_STRING) return ReadBytes(file, count * kSizes[tensor->dtype]);

  weir_string* strings = calloc(count + 1, sizeof(weir_string));
  for (weir_string* text = strings; text < strings + count; ++text) {
    text->size = *(size_t*)ReadBytes(file, sizeof(size_t));
    text->data = ReadBytes(file, text->size);
  }
  return strings;
}

static void WriteElements(const weir_tensor* tensor, FILE* file) {
  const size_t count = CountElements(tensor);
  if (tensor->dtype != WEIR_STRING) {
    fwrite(tensor->data, kSizes[tensor->dtype], count, file);
    return;
  }
  const weir_string* strings = tensor->data;
  for (const weir_string* text = strings; text < strings + count; ++text) {
    fwrite(&text->size, sizeof(size_t), 1, file);
    fwrite(text->data, 1, text->size, file);
  }
}

int main(void) {
  weir_error error;
  model_instance* model;
  const weir_options options = {.threads = 2};
  if (model_create(&options, &model, &error)) return fputs(error.message, stderr), 1;

  const weir_signature* signature;
  model_signatures(&signature);
  const size_t count = signature->inputs.count;
  weir_tensor* inputs = calloc(count + 1, sizeof(weir_tensor));
  for (size_t position = 0; position < count; ++position) {
    inputs[position] = signature->inputs.tensors[position];
    inputs[position].data = ReadElements(&inputs[position], Open(position, "in", "rb"));
  }

  // An error has to be thrown and caught within the library.
  const weir_tensors* outputs;
  if (model_run(model, inputs, count + 1, NULL, &outputs, &error) != WEIR_INVALID_ARGUMENT ||
      strstr(error.message, "but the library takes") == NULL) {
    abort();
  }

  if (model_run(model, inputs, count, NULL, &outputs, &error))
    return fputs(error.message, stderr), 1;
  fprintf(stderr, "ran the code for %s\n", model_cpu(model));
  for (size_t position = 0; position < outputs->count; ++position) {
    const weir_tensor* output = &outputs->tensors[position];
    WriteElements(output, Open(position, "out", "wb"));
    printf("%s\t%d", output->name, output->dtype);
    for (int axis = 0; axis < output->rank; ++axis)
      printf("\t%lld", (long long)output->shape[axis]);
    printf("\n");
  }
  model_release(outputs);
  model_destroy(model);
  return 0;
}
