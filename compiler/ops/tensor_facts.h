// What is known of a tensor before the graph runs.

#ifndef WEIR_COMPILER_OPS_TENSOR_FACTS_H_
#define WEIR_COMPILER_OPS_TENSOR_FACTS_H_

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <utility>
#include <vector>

#include "runtime/core/attributes.h"
#include "runtime/core/dtype.h"

namespace weir::ops {

// A size that is not known.
inline constexpr int64_t kUnknown = -1;

// A shape whose rank, or some of whose sizes, may be unknown.
class InferredShape {
 public:
  // Of unknown rank. Note that `{}` means this, and not Scalar().
  InferredShape() = default;

  // NOLINTBEGIN(google-explicit-constructor)
  InferredShape(std::vector<int64_t> dims);  // Any negative size is unknown.
  InferredShape(std::initializer_list<int64_t> dims) : InferredShape(std::vector<int64_t>(dims)) {}
  InferredShape(const PartialShape& attribute);
  // NOLINTEND(google-explicit-constructor)

  static InferredShape Scalar() { return std::vector<int64_t>(); }
  static InferredShape OfRank(int64_t rank);  // Unranked if `rank` is kUnknown.

  bool is_ranked() const { return ranked_; }
  int64_t rank() const { return ranked_ ? static_cast<int64_t>(dims_.size()) : kUnknown; }
  const std::vector<int64_t>& dims() const { return dims_; }
  bool is_static() const;

  // These are kUnknown where they cannot be told. A negative axis counts from the end.
  int64_t dim(int64_t axis) const;
  int64_t elements() const;

  // Axes [0, count) and [begin, rank); negative bounds count from the end. Unranked if this is.
  InferredShape First(int64_t count) const;
  InferredShape From(int64_t begin) const;

  // Whether a tensor of this shape fits.
  bool Admits(const std::vector<int64_t>& dims) const;

  friend bool operator==(const InferredShape&, const InferredShape&) = default;

 private:
  bool ranked_ = false;
  std::vector<int64_t> dims_;
};

// The dimensions of `a` followed by those of `b`.
InferredShape Join(const InferredShape& a, const InferredShape& b);

// What is known of a tensor that has both shapes, or nothing if they contradict each other.
std::optional<InferredShape> Intersect(const InferredShape& a, const InferredShape& b);

// What is known of a tensor that has either shape.
InferredShape Unite(const InferredShape& a, const InferredShape& b);

// What a resource or a variant holds: a variable's value, or a list's elements.
struct HandleFacts {
  DType dtype = DType::kFloat32;
  InferredShape shape;

  friend bool operator==(const HandleFacts&, const HandleFacts&) = default;
};

// The most elements for which an integer tensor's contents are followed.
inline constexpr int64_t kMaxTrackedElements = 64;

struct TensorFacts {
  DType dtype = DType::kFloat32;
  InferredShape shape;

  // For a small int32, int64 or bool tensor of static shape: those of its elements that are known.
  std::optional<std::vector<std::optional<int64_t>>> contents{};

  std::optional<HandleFacts> handle{};

  bool may_have_contents() const;

  friend bool operator==(const TensorFacts&, const TensorFacts&) = default;
};

// What is known of a tensor that has either's facts, and the same for each of two lists.
TensorFacts Unite(const TensorFacts& a, const TensorFacts& b);
std::vector<TensorFacts> Unite(const std::vector<TensorFacts>& a,
                               const std::vector<TensorFacts>& b);

// The facts of a constant.
TensorFacts FactsOf(const Tensor& tensor);

}  // namespace weir::ops

#endif  // WEIR_COMPILER_OPS_TENSOR_FACTS_H_
