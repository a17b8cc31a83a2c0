// What `weir compile` adds to the runtime to make a library. compiler/aot/contents_object.cc lays
// these records out, word by word.

#ifndef WEIR_RUNTIME_AOT_CONTENTS_H_
#define WEIR_RUNTIME_AOT_CONTENTS_H_

#include <span>
#include <string_view>

#include "runtime/aot/library_types.h"
#include "runtime/compiled/program.h"
#include "runtime/kernels/kernel.h"

namespace weir::aot {

template <typename T>
struct Table {
  std::span<const T> all() const { return {first, count}; }

  const T* first;
  size_t count;
};

struct HostKernel {
  const char* op;
  KernelFactory factory;
};

// A file that the model reads, by the path that the model gives.
struct Asset {
  const char* path;
  Table<char> bytes;
};

struct Contents {
  // An Image, which starts on a cache line.
  Table<char> image;
  Table<KernelFunction> kernels;
  Table<HostKernel> host_kernels;
  Table<Asset> assets;
  // One for each of the image's entries.
  Table<weir_signature> signatures;
};

extern "C" const Contents kWeirContents;

}  // namespace weir::aot

#endif  // WEIR_RUNTIME_AOT_CONTENTS_H_
