// All the data of a compiled library, as a plain value.

#ifndef WEIR_RUNTIME_AOT_IMAGE_H_
#define WEIR_RUNTIME_AOT_IMAGE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/aot/call_domain.h"
#include "runtime/compiled/packing.h"
#include "runtime/compiled/program.h"
#include "runtime/core/byte_stream.h"
#include "runtime/executor/program.h"

namespace weir::aot {

// A CPU that the library has code for.
struct Cpu {
  std::string name;
  // LLVM's names for the extensions that the code may use.
  std::vector<std::string> features;
};

// A Packing whose tensors are left out. They are `weights` of the image, in the order of its
// fields.
struct StoredPacking {
  Packing packing;
  std::vector<int> weights;
  // Of the result.
  DType dtype = DType::kInvalid;
};

// One compilation of a cluster, for one CPU.
struct Routine {
  // Without its constants, kernels and objects.
  CompiledProgram program;
  // For each constant, the position i of a weight of the image, or ~i for one of its packings.
  std::vector<int> constants;
  // Positions in the library's table of kernels.
  std::vector<int> kernels;
};

// What to do with some of the calls of a cluster.
struct ClusterCase {
  CallDomain domain;
  // The arguments whose contents the code takes as the dimensions of an empty tensor.
  std::vector<int> carried;
  // For each of the image's CPUs, the position of its routine. If empty, the calls are invalid.
  std::vector<int> routines;
  std::string error;
};

struct Cluster {
  // Its first and last nodes, for messages.
  std::string description;
  std::vector<ClusterCase> cases;
};

// One signature, for one set of shapes.
struct Entry {
  executor::Program program;
  // For each of its constants -1, or the position of the weight that has its elements. The program
  // then holds only its shape.
  std::vector<int> constants;
  std::vector<Cluster> clusters;
  int main_function = 0;
  // The function to call once, first, or -1.
  int init_function = -1;
  bool flush_denormals = true;
  // Whether a variable or a table might hold on to an input after the run.
  bool may_keep_inputs = false;
};

// Weights are stored once, as the model has them. Each CPU's code wants them in another order, so
// they are packed when they are loaded.
struct Image {
  // The best comes first.
  std::vector<Cpu> cpus;
  // Each is a vector.
  std::vector<Tensor> weights;
  // These two are encoded, since a machine needs only those of its own CPU.
  std::vector<std::string_view> packings;
  std::vector<std::string_view> routines;
  std::vector<Entry> entries;
};

void WriteImage(const Image& image, ByteWriter& writer);
std::string Encode(const StoredPacking& packing);
std::string Encode(const Routine& routine);

// These trust their bytes, which must outlive the result.
Image ReadImage(std::string_view bytes);
StoredPacking DecodePacking(std::string_view bytes);
Routine DecodeRoutine(std::string_view bytes);

}  // namespace weir::aot

#endif  // WEIR_RUNTIME_AOT_IMAGE_H_
