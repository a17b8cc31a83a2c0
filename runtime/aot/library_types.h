/* The types that all of Weir's compiled libraries share. */

#ifndef WEIR_RUNTIME_AOT_LIBRARY_TYPES_H_
#define WEIR_RUNTIME_AOT_LIBRARY_TYPES_H_

/* NOLINTBEGIN: this is C. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The numbers are those of TensorFlow's TF_DataType. */
enum weir_dtype {
  WEIR_FLOAT32 = 1,
  WEIR_FLOAT64 = 2,
  WEIR_INT32 = 3,
  WEIR_UINT8 = 4,
  WEIR_INT16 = 5,
  WEIR_INT8 = 6,
  WEIR_STRING = 7, /* Each element is a weir_string. */
  WEIR_COMPLEX64 = 8,
  WEIR_INT64 = 9,
  WEIR_BOOL = 10, /* Each element is a byte that holds 0 or 1. */
  WEIR_QINT8 = 11,
  WEIR_QUINT8 = 12,
  WEIR_QINT32 = 13,
  WEIR_BFLOAT16 = 14,
  WEIR_QINT16 = 15,
  WEIR_QUINT16 = 16,
  WEIR_UINT16 = 17,
  WEIR_COMPLEX128 = 18,
  WEIR_FLOAT16 = 19,
  WEIR_UINT32 = 22,
  WEIR_UINT64 = 23
};

/* The numbers are those of TensorFlow's TF_Code. */
enum weir_code {
  WEIR_OK = 0,
  WEIR_CANCELLED = 1,
  WEIR_INVALID_ARGUMENT = 3,
  WEIR_DEADLINE_EXCEEDED = 4,
  WEIR_NOT_FOUND = 5,
  WEIR_PERMISSION_DENIED = 7,
  WEIR_RESOURCE_EXHAUSTED = 8,
  WEIR_FAILED_PRECONDITION = 9,
  WEIR_OUT_OF_RANGE = 11,
  WEIR_UNIMPLEMENTED = 12,
  WEIR_INTERNAL = 13,
  WEIR_DATA_LOSS = 15
};

typedef struct weir_error {
  int32_t code;       /* A weir_code. */
  char message[1020]; /* Ends in a NUL. Empty with WEIR_OK. */
} weir_error;

/* Any bytes. The library's own strings are followed by a NUL, which `size` does not count. */
typedef struct weir_string {
  const char* data;
  size_t size;
} weir_string;

/* A dense array in row-major order. It owns nothing. */
typedef struct weir_tensor {
  const char* name;     /* An input without one is known by its position. */
  int32_t dtype;        /* A weir_dtype. */
  int32_t rank;         /* In a weir_signature, -1 if it is open. */
  const int64_t* shape; /* In a weir_signature, -1 is a size that is open. */
  const void* data;     /* In a weir_signature, NULL. */
} weir_tensor;

typedef struct weir_tensors {
  const weir_tensor* tensors;
  size_t count;
} weir_tensors;

/* One way to call a model. A name comes once for each set of shapes that it was compiled for. */
typedef struct weir_signature {
  const char* name;
  weir_tensors inputs;
  weir_tensors outputs;
} weir_signature;

/* Zeros choose the defaults. */
typedef struct weir_options {
  /* The threads of one run, the caller's included. By default, the cores that may be used. */
  int32_t threads;
  /* Which of the library's CPUs to run the code of. By default, the best that this one can. */
  const char* cpu;
  /* An instance of the same library, whose weights the new one then shares. Either may be
     destroyed first. */
  const void* share_weights_with;
} weir_options;

/* One execution of a kernel. Times are nanoseconds of CLOCK_MONOTONIC. */
typedef struct weir_profile_event {
  weir_string kernel;
  weir_string nodes; /* The graph's nodes that it computes, separated by commas. */
  int64_t start;
  int64_t end;
  double flops;
  double bytes;
} weir_profile_event;

/* Zeros choose the defaults. */
typedef struct weir_run_options {
  /* By default, the first. */
  const char* signature;
  /* If positive, a run that takes longer fails. */
  double timeout_seconds;
  /* The run fails soon after another thread sets this. */
  const volatile bool* cancelled;
  /* Hears of each kernel that runs, perhaps on several threads at once. */
  void (*profile)(void* context, const weir_profile_event* event);
  void* profile_context;
} weir_run_options;
/* NOLINTEND */

#endif /* WEIR_RUNTIME_AOT_LIBRARY_TYPES_H_ */
