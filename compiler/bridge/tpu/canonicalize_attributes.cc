// tf-canonicalize-compile-and-replicate-attributes: says in one way which ops are to be compiled.
//
//   {_tpu_replicate = "c"}     =>  {_replication_info = "c", _xla_compile_device_type = "TPU"}
//   {_XlaMustCompile = true, device = "/device:GPU:0"}  =>  {_xla_compile_device_type = "GPU", ...}

#include "compiler/bridge/tpu/attributes.h"
#include "compiler/bridge/tpu/device_name.h"
#include "compiler/bridge/tpu/passes.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/launch.h"

namespace weir::tpu {
namespace {

using mlir::Operation;
using mlir::WalkResult;

constexpr llvm::StringLiteral kMustCompile = "_XlaMustCompile";

WalkResult ConvertMustCompile(Operation* op) {
  const bool must_compile = Flag(op, kMustCompile);
  op->removeAttr(kMustCompile);
  if (op->hasAttr(kCompileDeviceType)) {
    if (must_compile) return WalkResult::advance();
    return op->emitOpError("has both '") << kMustCompile << " = false' and '" << kCompileDeviceType
                                         << "' attribute which contradicts each other";
  }
  if (!must_compile) return WalkResult::advance();

  const std::optional<DeviceName> device = DeviceName::Parse(Text(op, kDeviceAttribute));
  op->setAttr(kCompileDeviceType,
              mlir::StringAttr::get(op->getContext(), device ? device->type : ""));
  return WalkResult::advance();
}

WalkResult Convert(Operation* op) {
  if (const mlir::Attribute cluster = op->removeAttr(kTpuReplicate)) {
    op->setAttr(kReplicationInfo, cluster);
    op->setAttr(kCompileDeviceType, mlir::StringAttr::get(op->getContext(), kTpu));
  }
  return op->hasAttr(kMustCompile) ? ConvertMustCompile(op) : WalkResult::advance();
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateCanonicalizeAttributesPass() {
  return MakeFunctionPass({"tf-canonicalize-compile-and-replicate-attributes",
                           "Say in one way which ops are to be compiled and replicated"},
                          [](mlir::func::FuncOp function) {
                            return mlir::failure(function.walk(Convert).wasInterrupted());
                          });
}

}  // namespace weir::tpu
