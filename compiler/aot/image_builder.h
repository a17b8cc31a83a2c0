// Compiles clusters for a library's CPUs, and keeps each weight, kernel and routine once.

#ifndef WEIR_COMPILER_AOT_IMAGE_BUILDER_H_
#define WEIR_COMPILER_AOT_IMAGE_BUILDER_H_

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "compiler/aot/library_parts.h"
#include "compiler/codegen/compile.h"
#include "compiler/driver/ir_dump.h"
#include "compiler/driver/lowered_cluster.h"
#include "runtime/aot/image.h"

namespace weir::aot {

// Errors are thrown as a Failure.
class ImageBuilder {
 public:
  // `cpus` has the options for each CPU. The last runs wherever any other does.
  ImageBuilder(std::vector<codegen::CompileOptions> cpus, driver::IrDump dump);

  // The position of the weight that has the elements of `tensor`, which is plain data.
  int AddWeight(const Tensor& tensor);

  // The positions of the cluster's routines for each CPU. Unless it `needs_speed`, all share one.
  std::vector<int> AddRoutines(const driver::LoweredCluster& cluster, bool needs_speed);

  // It refers to this builder.
  Image& image() { return image_; }
  LibraryParts& parts() { return parts_; }

 private:
  int AddRoutine(const driver::LoweredCluster& cluster, codegen::CompileOptions options);
  int AddPacking(Packing packing, DType dtype);

  std::vector<codegen::CompileOptions> cpus_;
  driver::IrDump dump_;
  Image image_;
  LibraryParts parts_;

  // These give positions. The tensors keep their addresses from being used again.
  std::map<std::tuple<const std::byte*, DType, int64_t>, std::pair<int, Tensor>>
      weights_by_address_;
  std::multimap<uint64_t, int> weights_by_hash_;
  std::map<std::string, int> packings_;
  std::map<std::string, int> routines_;
  std::map<std::string, int> kernels_;
};

}  // namespace weir::aot

#endif  // WEIR_COMPILER_AOT_IMAGE_BUILDER_H_
