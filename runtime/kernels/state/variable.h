// Resource variables. A read shares the variable's buffer, and an update copies it first if anyone
// still holds it, so a tensor that was read never changes.

#ifndef WEIR_RUNTIME_KERNELS_STATE_VARIABLE_H_
#define WEIR_RUNTIME_KERNELS_STATE_VARIABLE_H_

#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/core/tensor.h"
#include "runtime/kernels/kernel.h"

namespace weir::kernels {

// Each member is atomic.
class Variable : public Object {
 public:
  static constexpr std::string_view kKind = "a variable";

  explicit Variable(std::string name) : name_(std::move(name)) {}

  bool initialized() const;

  // Throws Failure if there is no value.
  Tensor Read() const;

  // The dtype must stay the same; with `keep_shape`, so must the shape.
  void Assign(Tensor value, bool keep_shape);

  // Calls `update` on the value, whose elements nothing else refers to meanwhile.
  void Update(const std::function<void(Tensor&)>& update);

  void Clear();

 private:
  void RequireValue() const;

  const std::string name_;
  mutable std::mutex mutex_;
  Tensor value_;
};

Kernel MakeVarHandle(const KernelNode& node);
Kernel MakeVarIsInitialized(const KernelNode& node);
Kernel MakeVariableShape(const KernelNode& node);
Kernel MakeReadVariable(const KernelNode& node);
Kernel MakeAssignVariable(const KernelNode& node);

// Leaves a variable without a value. Other resources go when the session does.
Kernel MakeDestroyResource(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_STATE_VARIABLE_H_
