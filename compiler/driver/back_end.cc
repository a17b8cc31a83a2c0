#include "compiler/driver/back_end.h"

#include <atomic>
#include <memory>
#include <string>

namespace weir::codegen {
struct CompileOptions {};
}  // namespace weir::codegen

namespace weir::driver {

BackEnd::BackEnd(const BackEndOptions& options) : dump_(options.dump) {}

BackEnd::~BackEnd() = default;

std::string BackEnd::Fingerprint() const { return ""; }

Result<std::unique_ptr<Executable>> BackEnd::Compile(std::unique_ptr<LoweredCluster>,
                                                     const std::atomic<bool>*) const {
  return Load({});
}

Result<std::unique_ptr<Executable>> BackEnd::Load(CompiledProgram) {
  return Status(StatusCode::kUnimplemented, "this build has no code generator");
}

}  // namespace weir::driver
