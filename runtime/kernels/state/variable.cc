#include "runtime/kernels/state/variable.h"

#include <atomic>
#include <cstring>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/handles.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/resource_store.h"
#include "runtime/kernels/state/variants.h"

namespace weir::kernels {
namespace {

void VarIsInitialized(KernelContext& context) {
  context.SetOutput(0, Tensor::Scalar(ObjectOf<Variable>(context.input(0)).initialized()));
}

void DestroyResource(KernelContext& context) {
  auto* variable = dynamic_cast<Variable*>(context.input(0).scalar<ObjectRef>().get());
  if (variable != nullptr) variable->Clear();
}

}  // namespace

bool Variable::initialized() const {
  const std::scoped_lock lock(mutex_);
  return value_.valid();
}

Tensor Variable::Read() const {
  const std::scoped_lock lock(mutex_);
  RequireValue();
  return value_;
}

void Variable::Assign(Tensor value, bool keep_shape) {
  // It may be, or hold, a view of the caller's memory, which is lent for one run only.
  if (!value.exclusive() || value.dtype() == DType::kVariant) value = DeepCopy(value);
  const std::scoped_lock lock(mutex_);
  const bool fits =
      value.dtype() == value_.dtype() && (!keep_shape || value.shape() == value_.shape());
  Require(fits || !value_.valid(), "cannot assign ", value, " to variable '", name_,
          "', which holds ", value_);
  value_ = std::move(value);
}

void Variable::Update(const std::function<void(Tensor&)>& update) {
  const std::scoped_lock lock(mutex_);
  RequireValue();
  if (!value_.exclusive()) value_ = value_.Clone();
  // The last reader let go without the lock: its reads must come before these writes.
  std::atomic_thread_fence(std::memory_order_acquire);
  update(value_);
}

void Variable::Clear() {
  const std::scoped_lock lock(mutex_);
  value_ = Tensor();
}

void Variable::RequireValue() const {
  if (!value_.valid()) {
    FailWith(StatusCode::kFailedPrecondition, "variable '", name_, "' is not initialised");
  }
}

Kernel MakeVarHandle(const KernelNode& node) {
  return [name = ResourceNameOf(node), node_name = std::string(node.name)](KernelContext& context) {
    const auto create = [&] { return std::make_shared<Variable>(name ? name->name : node_name); };
    context.SetOutput(
        0, MakeHandle(DType::kResource,
                      name ? context.resources().FindOrCreate(*name, create) : create()));
  };
}

Kernel MakeVarIsInitialized(const KernelNode& /*node*/) { return VarIsInitialized; }
Kernel MakeDestroyResource(const KernelNode& /*node*/) { return DestroyResource; }

Kernel MakeVariableShape(const KernelNode& node) {
  return [dtype = node.attributes.Get<DType>("out_type")](KernelContext& context) {
    const Tensor value = ObjectOf<Variable>(context.input(0)).Read();
    context.SetOutput(0, Tensor::FromIntegers(dtype, {value.rank()}, value.shape()));
  };
}

Kernel MakeReadVariable(const KernelNode& node) {
  return [dtype = node.attributes.Get<DType>("dtype")](KernelContext& context) {
    Tensor value = ObjectOf<Variable>(context.input(0)).Read();
    Require(value.dtype() == dtype, "cannot read ", dtype, " from a variable that holds ", value);
    context.SetOutput(0, std::move(value));
  };
}

Kernel MakeAssignVariable(const KernelNode& node) {
  return [keep_shape = node.attributes.Get<bool>("validate_shape")](KernelContext& context) {
    ObjectOf<Variable>(context.input(0)).Assign(context.TakeInput(1), keep_shape);
  };
}

}  // namespace weir::kernels
