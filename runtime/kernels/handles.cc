#include "runtime/kernels/handles.h"

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/core/dtype.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/resource_store.h"

namespace weir::kernels {

Tensor MakeHandle(DType dtype, ObjectRef object) {
  Tensor handle(dtype, {});
  handle.mutable_values<ObjectRef>()[0] = std::move(object);
  return handle;
}

std::optional<ResourceName> ResourceNameOf(const KernelNode& node) {
  // The shared name by which TensorFlow marks a resource as having none.
  constexpr std::string_view kAnonymous = "cd2c89b7-88b7-44c8-ad83-06c2a9158347";
  if (!node.attributes.Has("shared_name")) return std::nullopt;
  const auto& shared_name = node.attributes.Get<std::string>("shared_name");
  if (shared_name == kAnonymous) return std::nullopt;
  return ResourceName{node.attributes.Get<std::string>("container"),
                      shared_name.empty() ? std::string(node.name) : shared_name};
}

}  // namespace weir::kernels
