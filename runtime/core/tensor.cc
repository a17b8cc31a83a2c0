#include "runtime/core/tensor.h"

#include <cstring>
#include <utility>

#include "runtime/core/memory.h"

namespace weir {
namespace {

// Leaves room to multiply by any element size.
constexpr int64_t kMostElements = int64_t{1} << 56;

std::shared_ptr<std::byte> AllocateStrings(int64_t count) {
  RequireAllocatable(count * int64_t{sizeof(std::string)});
  auto strings = std::make_shared<std::vector<std::string>>(count);
  return {strings, reinterpret_cast<std::byte*>(strings->data())};
}

struct ObjectBlock {
  std::vector<ObjectRef> objects;
  ObjectBlock* next_to_delete = nullptr;
};

// An object may hold tensors of other objects, as deeply as a loop cares to nest them. The
// outermost call deletes them all in turn, since recursion would overflow the stack.
struct ObjectBlockDeleter {
  void operator()(ObjectBlock* block) const {
    thread_local ObjectBlock* waiting = nullptr;
    thread_local bool is_deleting = false;

    block->next_to_delete = std::exchange(waiting, block);
    if (is_deleting) return;

    is_deleting = true;
    while (ObjectBlock* next = waiting) {
      waiting = next->next_to_delete;
      delete next;
    }
    is_deleting = false;
  }
};

std::shared_ptr<std::byte> AllocateObjects(int64_t count) {
  RequireAllocatable(count * int64_t{sizeof(ObjectRef)});
  const std::shared_ptr<ObjectBlock> block(new ObjectBlock{std::vector<ObjectRef>(count)},
                                           ObjectBlockDeleter());
  return {block, reinterpret_cast<std::byte*>(block->objects.data())};
}

int64_t StrideOf(DType dtype) {
  if (IsPlainData(dtype)) return SizeOf(dtype);
  return dtype == DType::kString ? sizeof(std::string) : sizeof(ObjectRef);
}

// Calls `visit` with a value of the C++ type of a real or bool dtype.
template <typename Visit>
void VisitRealType(DType dtype, Visit visit) {
  switch (IsQuantized(dtype) ? ComponentType(dtype) : dtype) {
    case DType::kBool:
      return visit(bool{});
    case DType::kInt8:
      return visit(int8_t{});
    case DType::kInt16:
      return visit(int16_t{});
    case DType::kInt32:
      return visit(int32_t{});
    case DType::kInt64:
      return visit(int64_t{});
    case DType::kUInt8:
      return visit(uint8_t{});
    case DType::kUInt16:
      return visit(uint16_t{});
    case DType::kUInt32:
      return visit(uint32_t{});
    case DType::kUInt64:
      return visit(uint64_t{});
    case DType::kFloat16:
      return visit(Float16{});
    case DType::kBFloat16:
      return visit(BFloat16{});
    case DType::kFloat32:
      return visit(float{});
    case DType::kFloat64:
      return visit(double{});
    default:
      Fail("expected real numbers, not ", dtype);
  }
}

template <typename From>
Tensor Convert(DType dtype, Dims shape, std::span<const From> values) {
  Tensor tensor(dtype, std::move(shape));
  Require(tensor.size() == std::ssize(values), "wrong number of values for ", tensor);
  const size_t step = IsComplex(dtype) ? 2 : 1;
  VisitRealType(ComponentType(dtype), [&]<typename T>(T) {
    T* elements = reinterpret_cast<T*>(tensor.mutable_data());
    for (size_t i = 0; i < values.size(); ++i) elements[i * step] = static_cast<T>(values[i]);
  });
  return tensor;
}

template <typename To>
std::vector<To> Widen(const Tensor& tensor) {
  std::vector<To> wide(tensor.size());
  VisitRealType(tensor.dtype(), [&]<typename T>(T) {
    using Arithmetic = std::conditional_t<std::is_class_v<T>, float, T>;
    std::span<const T> values = tensor.values<T>();
    for (size_t i = 0; i < wide.size(); ++i) {
      wide[i] = static_cast<To>(static_cast<Arithmetic>(values[i]));
    }
  });
  return wide;
}

}  // namespace

int64_t ElementCount(std::span<const int64_t> dims) {
  // Zeros are left out so that every partial product is known to fit too.
  int64_t product = 1;
  bool empty = false;
  for (int64_t dim : dims) {
    Require(dim >= 0, "a dimension is negative: ", dim);
    empty |= dim == 0;
    const bool overflow = __builtin_mul_overflow(product, std::max<int64_t>(dim, 1), &product);
    Require(!overflow && product <= kMostElements, "shape ", dims, " has too many elements");
  }
  return empty ? 0 : product;
}

Tensor::Tensor(DType dtype, Dims shape) : Tensor(Uninitialized(dtype, std::move(shape))) {
  if (byte_size() > 0) std::memset(mutable_data(), 0, byte_size());
}

Tensor Tensor::Uninitialized(DType dtype, Dims shape) {
  Require(dtype != DType::kInvalid, "a tensor needs a dtype");
  Tensor tensor;
  tensor.dtype_ = dtype;
  tensor.owned_ = true;
  tensor.size_ = ElementCount(shape);
  tensor.shape_ = std::move(shape);
  if (IsPlainData(dtype)) {
    tensor.data_ = AllocateBytes(tensor.byte_size());
  } else if (dtype == DType::kString) {
    tensor.data_ = AllocateStrings(tensor.size_);
  } else {
    tensor.data_ = AllocateObjects(tensor.size_);
  }
  return tensor;
}

Tensor Tensor::View(DType dtype, Dims shape, const void* data, std::shared_ptr<const void> owner) {
  Require(IsPlainData(dtype), "cannot view bytes as ", dtype);
  Tensor tensor;
  tensor.dtype_ = dtype;
  tensor.size_ = ElementCount(shape);
  tensor.shape_ = std::move(shape);
  tensor.data_ = {std::move(owner), static_cast<std::byte*>(const_cast<void*>(data))};
  const bool aligned = reinterpret_cast<uintptr_t>(data) % SizeOf(ComponentType(dtype)) == 0;
  return aligned ? tensor : tensor.Clone();
}

Tensor Tensor::FromIntegers(DType dtype, Dims shape, std::span<const int64_t> values) {
  return Convert(dtype, std::move(shape), values);
}

Tensor Tensor::FromDoubles(DType dtype, Dims shape, std::span<const double> values) {
  return Convert(dtype, std::move(shape), values);
}

int64_t Tensor::dim(int axis) const {
  Require(axis >= 0 && axis < rank(), *this, " has no dimension ", axis);
  return shape_[axis];
}

std::vector<int64_t> Tensor::ToIntegers() const {
  Require(!IsFloat(dtype_), "expected integers, not ", dtype_);
  return Widen<int64_t>(*this);
}

std::vector<double> Tensor::ToDoubles() const { return Widen<double>(*this); }

Tensor Tensor::Reshaped(Dims shape) const {
  Require(ElementCount(shape) == size_, "cannot reshape ", *this, " to ", shape);
  Tensor tensor = *this;
  tensor.shape_ = std::move(shape);
  return tensor;
}

Tensor Tensor::Reinterpreted(DType dtype, Dims shape) const {
  Require(IsPlainData(dtype_) && ElementCount(shape) * SizeOf(dtype) == byte_size(),
          "cannot reinterpret ", *this, " as ", dtype, shape);
  return View(dtype, std::move(shape), data(), data_);
}

Tensor Tensor::Rows(int64_t begin, int64_t end) const {
  Require(0 <= begin && begin <= end && end <= dim(0), "rows ", begin, " to ", end, " are outside ",
          *this);
  const int64_t row_size = ElementCount(std::span(shape_).subspan(1));
  Tensor rows = *this;
  rows.shape_[0] = end - begin;
  rows.size_ = (end - begin) * row_size;
  rows.data_ = {data_, data_.get() + begin * row_size * StrideOf(dtype_)};
  return rows;
}

Tensor Tensor::Clone() const {
  Tensor copy = Uninitialized(dtype_, shape_);
  copy.CopyElements(0, *this, 0, size_);
  return copy;
}

void Tensor::CopyElements(int64_t to, const Tensor& source, int64_t from, int64_t count) {
  Require(source.dtype_ == dtype_, "cannot copy ", source, " into ", *this);
  Require(count >= 0 && to >= 0 && from >= 0 && count <= size_ - to && count <= source.size_ - from,
          "copy from ", source, " into ", *this, " is out of bounds");
  if (count == 0) return;
  if (const int64_t size = SizeOf(dtype_)) {
    std::memmove(mutable_data() + to * size, source.data() + from * size, count * size);
  } else if (dtype_ == DType::kString) {
    const std::string* texts = &source.values<std::string>()[from];
    std::string* targets = &mutable_values<std::string>()[to];
    // Padded batches are mostly empty strings, and assigning one is a call.
    for (int64_t i = 0; i < count; ++i) {
      if (!texts[i].empty() || !targets[i].empty()) targets[i] = texts[i];
    }
  } else {
    std::copy_n(&source.values<ObjectRef>()[from], count, &mutable_values<ObjectRef>()[to]);
  }
}

bool Tensor::IdenticalTo(const Tensor& other) const {
  if (dtype_ != other.dtype_ || shape_ != other.shape_) return false;
  if (size_ == 0 || data() == other.data()) return true;
  if (IsPlainData(dtype_)) return std::memcmp(data(), other.data(), byte_size()) == 0;
  if (dtype_ == DType::kString) {
    return std::ranges::equal(values<std::string>(), other.values<std::string>());
  }
  return std::ranges::equal(values<ObjectRef>(), other.values<ObjectRef>());
}

void Tensor::RequireElementType(DType wanted) const {
  if (dtype_ == wanted) return;
  const bool stored_so = IsQuantized(dtype_)
                             ? ComponentType(dtype_) == wanted
                             : dtype_ == DType::kResource && wanted == DType::kVariant;
  Require(stored_so, "expected ", wanted, ", not ", *this);
}

std::string ToString(const Tensor& tensor) { return StrCat(tensor.dtype(), tensor.shape()); }

}  // namespace weir
