// Scalar resource and variant tensors, which refer to objects.

#ifndef WEIR_RUNTIME_KERNELS_HANDLES_H_
#define WEIR_RUNTIME_KERNELS_HANDLES_H_

#include <optional>

#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/resource_store.h"

namespace weir::kernels {

Tensor MakeHandle(DType dtype, ObjectRef object);

// The object behind a handle. T::kKind names the class in the message if it is of another.
template <typename T>
T& ObjectOf(const Tensor& handle) {
  T* object = dynamic_cast<T*>(handle.scalar<ObjectRef>().get());
  Require(object != nullptr, "the handle does not refer to ", T::kKind);
  return *object;
}

// The name under which a node's resource is shared: its `container` and `shared_name`, or else the
// node's own name. Nothing if each execution of the node makes a new resource.
std::optional<ResourceName> ResourceNameOf(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_HANDLES_H_
