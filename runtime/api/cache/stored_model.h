// A model as the disk cache holds it: all that a session needs to run the shapes seen so far.

#ifndef WEIR_RUNTIME_API_CACHE_STORED_MODEL_H_
#define WEIR_RUNTIME_API_CACHE_STORED_MODEL_H_

#include <memory>
#include <vector>

#include "compiler/driver/host_model.h"
#include "runtime/api/cache/compilation.h"
#include "runtime/core/byte_stream.h"

namespace weir::cache {

struct StoredModel {
  driver::HostModel host;
  // For each of the host program's clusters.
  std::vector<Compilations> clusters;
};

// Weights that several compilations share are written once.
void WriteModel(const driver::HostModel& host, const std::vector<Compilations>& clusters,
                ByteWriter& writer);

// Loads the code, and leaves the weights where they are. Throws a Failure on malformed bytes.
StoredModel ReadModel(ByteReader& reader);

// The same with another way to load each program. LLVM's linker trusts the machine code that it is
// given, so only one that does without it can be shown arbitrary bytes.
using ProgramLoader = Result<std::unique_ptr<Executable>> (*)(CompiledProgram);
StoredModel ReadModel(ByteReader& reader, ProgramLoader load);

}  // namespace weir::cache

#endif  // WEIR_RUNTIME_API_CACHE_STORED_MODEL_H_
