// The session as C functions, which weir/_binding.py declares again for ctypes. They need nothing
// of Python's, so one wheel serves every version of it. They are private to the package.

#ifndef WEIR_RUNTIME_API_PYTHON_BINDING_H_
#define WEIR_RUNTIME_API_PYTHON_BINDING_H_

#include <cstdint>

extern "C" {

struct WeirPythonModel;
// Keeps alive what the pointers of an output refer to.
struct WeirPythonStorage;

// An input or an output. One that only describes has no data.
struct WeirPythonArray {
  const char* name;
  // As ToString(DType) spells it.
  const char* dtype;
  // In a description, -1 is an open rank or dimension.
  int64_t rank;
  const int64_t* shape;
  // Row-major. Strings stand one after another, and `lengths` has the length of each.
  const void* data;
  const int64_t* lengths;
  WeirPythonStorage* storage;
};

// The fields of Selection and SessionOptions. Each list ends with a null.
struct WeirPythonOptions {
  const char* signature;
  const char* const* tags;
  const char* const* feeds;
  const char* const* fetches;
  const char* const* target_nodes;
  const char* checkpoint;
  const char* const* readable_folders;
  const char* const* writable_folders;
  const char* cpu;
  // Null for the per-user folder.
  const char* cache_dir;
  int32_t engine;
  int32_t threads;
  bool fold;
  bool winograd;
  bool generic_shapes;
};

// A function that returns a string returns null on success, and else a message that the caller
// gives to WeirPythonFreeMessage.
char* WeirPythonOpen(const char* path, const WeirPythonOptions* options, WeirPythonModel** model);
void WeirPythonFreeMessage(char* message);

// Stores the model's inputs, or its outputs, in `arrays` unless that is null. Returns their number.
int64_t WeirPythonDescribe(const WeirPythonModel* model, bool outputs, WeirPythonArray* arrays);

// Borrows the inputs until it returns. Each output is the caller's alone, until it gives the
// output's storage to WeirPythonFreeStorage. Many threads may call at once.
char* WeirPythonRun(WeirPythonModel* model, const WeirPythonArray* inputs, int64_t input_count,
                    double timeout_seconds, WeirPythonArray* outputs);
void WeirPythonFreeStorage(WeirPythonStorage* storage);

// Cancels the runs under way, waits for them, and ends the session. Later runs fail.
void WeirPythonClose(WeirPythonModel* model);
void WeirPythonFreeModel(WeirPythonModel* model);

}  // extern "C"

#endif  // WEIR_RUNTIME_API_PYTHON_BINDING_H_
