#include "compiler/dialect/tf_type/types.h"

#include <cstdint>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/TypeUtilities.h"

namespace weir::tf_type {
namespace {

using llvm::ArrayRef;
using llvm::cast;
using llvm::dyn_cast;
using llvm::isa;
using mlir::TensorType;
using mlir::Type;

ArrayRef<TensorType> SubtypesOf(Type element) {
  if (auto resource = dyn_cast<ResourceType>(element)) {
    return resource.getSubtypes();
  }
  if (auto variant = dyn_cast<VariantType>(element)) {
    return variant.getSubtypes();
  }
  return {};
}

bool AreCompatibleElements(Type a, Type b) {
  if (a == b) return true;
  if (isa<VariantType>(a) && isa<VariantType>(b)) return true;
  if (!isa<ResourceType>(a) || !isa<ResourceType>(b)) return false;

  const ArrayRef<TensorType> held_by_a = SubtypesOf(a);
  const ArrayRef<TensorType> held_by_b = SubtypesOf(b);
  return held_by_a.empty() || held_by_b.empty() ||
         std::equal(held_by_a.begin(), held_by_a.end(), held_by_b.begin(), held_by_b.end(),
                    AreCompatible);
}

Type JoinElements(Type a, Type b) {
  if (a == b) return a;
  a = DropRef(a);
  b = DropRef(b);
  if (!isa<ResourceType, VariantType>(a)) return a;

  llvm::SmallVector<TensorType, 1> held;
  const TensorType held_by_a = SubtypeOf(a);
  const TensorType held_by_b = SubtypeOf(b);
  if (held_by_a && held_by_b && held_by_a.getElementType() == held_by_b.getElementType()) {
    held.push_back(cast<TensorType>(Join(held_by_a, held_by_b)));
  }
  if (isa<ResourceType>(a)) return ResourceType::get(a.getContext(), held);
  return VariantType::get(a.getContext(), held);
}

}  // namespace

bool IsRef(Type type) { return isa<RefType>(mlir::getElementTypeOrSelf(type)); }

bool IsResource(Type type) { return isa<ResourceType>(mlir::getElementTypeOrSelf(type)); }

bool IsVariant(Type type) { return isa<VariantType>(mlir::getElementTypeOrSelf(type)); }

Type DropRef(Type type) {
  auto ref = dyn_cast<RefType>(mlir::getElementTypeOrSelf(type));
  if (!ref) return type;
  if (auto tensor = dyn_cast<mlir::ShapedType>(type)) {
    return tensor.clone(ref.getValueType());
  }
  return ref.getValueType();
}

TensorType SubtypeOf(Type type) {
  const ArrayRef<TensorType> held = SubtypesOf(mlir::getElementTypeOrSelf(type));
  return held.size() == 1 ? held.front() : TensorType();
}

bool AreCompatible(Type a, Type b) {
  return AreCompatibleElements(DropRef(mlir::getElementTypeOrSelf(a)),
                               DropRef(mlir::getElementTypeOrSelf(b))) &&
         mlir::succeeded(mlir::verifyCompatibleShape(a, b));
}

Type Join(Type a, Type b) {
  if (a == b) return a;
  const Type element = JoinElements(mlir::getElementTypeOrSelf(a), mlir::getElementTypeOrSelf(b));
  auto ranked_a = dyn_cast<mlir::RankedTensorType>(a);
  auto ranked_b = dyn_cast<mlir::RankedTensorType>(b);
  if (!ranked_a || !ranked_b || ranked_a.getRank() != ranked_b.getRank()) {
    return mlir::UnrankedTensorType::get(element);
  }

  llvm::SmallVector<int64_t> shape;
  for (auto [x, y] : llvm::zip(ranked_a.getShape(), ranked_b.getShape())) {
    shape.push_back(x == y ? x : mlir::ShapedType::kDynamic);
  }
  return mlir::RankedTensorType::get(shape, element);
}

}  // namespace weir::tf_type
