// All that running a model takes, apart from the code of its clusters.

#ifndef WEIR_COMPILER_DRIVER_HOST_MODEL_H_
#define WEIR_COMPILER_DRIVER_HOST_MODEL_H_

#include <vector>

#include "compiler/driver/description.h"
#include "runtime/core/byte_stream.h"
#include "runtime/executor/program.h"

namespace weir::driver {

// The program's function for a run, and the one, if any, that must be called once before.
inline constexpr char kMainFunction[] = "main";
inline constexpr char kInitFunction[] = "init";

struct HostModel {
  void Write(ByteWriter& writer) const;
  // Throws a Failure if the bytes are malformed.
  static HostModel Read(ByteReader& reader);

  std::vector<TensorDescription> inputs;
  std::vector<TensorDescription> outputs;
  executor::Program program;
  // TensorFlow treats denormals as zero; StableHLO does not.
  bool flush_denormals = true;
};

}  // namespace weir::driver

#endif  // WEIR_COMPILER_DRIVER_HOST_MODEL_H_
