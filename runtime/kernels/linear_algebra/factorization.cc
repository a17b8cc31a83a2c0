#include "runtime/kernels/linear_algebra/factorization.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "runtime/core/memory.h"
#include "runtime/kernels/linear_algebra/matrix.h"
#include "runtime/kernels/operands.h"

namespace weir::kernels {
namespace {

using Complex = std::complex<double>;

// The matrices in the last two axes of a tensor.
class Batch {
 public:
  explicit Batch(const Tensor& tensor)
      : tensor_(RequireMinRank(tensor, 2, "input")), parts_(Parts(tensor)) {}

  DType dtype() const { return tensor_.dtype(); }
  Dims shape() const { return {tensor_.shape().begin(), tensor_.shape().end() - 2}; }
  int64_t rows() const { return tensor_.dim(tensor_.rank() - 2); }
  int64_t columns() const { return tensor_.dim(tensor_.rank() - 1); }

  void RequireSquare() const {
    Require(rows() == columns(), "the matrices must be square, but are ", tensor_);
  }

  void RequireRightSides(const Batch& right) const {
    Require(shape() == right.shape() && rows() == right.rows(),
            "'rhs' must have the batch and the rows of ", tensor_, ", but is ", right.tensor_);
  }

  template <typename T>
  Matrix<T> At(int64_t index) const {
    Matrix<T> matrix(rows(), columns());
    const size_t count = matrix.values.size() * sizeof(T) / sizeof(double);
    std::copy_n(parts_.begin() + index * count, count,
                reinterpret_cast<double*>(matrix.values.data()));
    return matrix;
  }

  // Calls `visit(index, matrix)` on each, with real or complex elements as the dtype has. It
  // visits none if the results have no elements, since an empty tensor may have any dimensions.
  template <typename Visit>
  void ForEach(int64_t result_size, const Visit& visit) const {
    const int64_t count = result_size == 0 ? 0 : ElementCount(shape());
    for (int64_t index = 0; index < count; ++index) {
      IsComplex(dtype()) ? visit(index, At<Complex>(index)) : visit(index, At<double>(index));
    }
  }

 private:
  static std::vector<double> Parts(const Tensor& tensor) {
    const int64_t count = tensor.size() * (IsComplex(tensor.dtype()) ? 2 : 1);
    return tensor.Reinterpreted(ComponentType(tensor.dtype()), {count}).ToDoubles();
  }

  Tensor tensor_;
  std::vector<double> parts_;
};

// Gathers one result for each matrix of a batch.
class Output {
 public:
  Output(const Batch& batch, const Dims& each) : dtype_(batch.dtype()), shape_(batch.shape()) {
    shape_.insert(shape_.end(), each.begin(), each.end());

    // Empty matrices can have results of any size.
    const int64_t parts = size() * (IsComplex(dtype_) ? 2 : 1);
    RequireAllocatable(parts * int64_t{sizeof(double)});
  }

  int64_t size() const { return ElementCount(shape_); }

  void Append(Complex value) {
    parts_.push_back(value.real());
    if (IsComplex(dtype_)) parts_.push_back(value.imag());
  }

  template <typename T>
  void Append(const std::vector<T>& values) {
    for (const T& value : values) Append(value);
  }

  Tensor Finish() const {
    return Tensor::FromDoubles(ComponentType(dtype_), {std::ssize(parts_)}, parts_)
        .Reinterpreted(dtype_, shape_);
  }

 private:
  DType dtype_;
  Dims shape_;
  std::vector<double> parts_;
};

// A determinant as sign * exp(logarithm), which cannot overflow.
struct Determinant {
  template <typename T>
  explicit Determinant(const LuFactors<T>& lu) : sign(lu.order_sign) {
    for (int64_t k = 0; k < lu.packed.rows; ++k) {
      sign *= lu.packed(k, k) / std::abs(lu.packed(k, k));
      logarithm += std::log(std::abs(lu.packed(k, k)));
    }
    if (logarithm == -std::numeric_limits<double>::infinity()) sign = 0;
  }

  Complex sign;
  double logarithm = 0;
};

// Minimises |matrix * x - right|^2 + regularizer * |x|^2, and of equal solutions gives the
// shortest.
template <typename T>
Matrix<T> LeastSquares(const Matrix<T>& matrix, const Matrix<T>& right, double regularizer,
                       double epsilon, const RunContext& run) {
  const SingularFactors<T> factors(matrix, /*full=*/false, run);
  Matrix<T> projected = factors.u.Adjoint().Times(right);
  for (int64_t k = 0; k < projected.rows; ++k) {
    const double value = factors.values[k];
    const bool is_noise = regularizer == 0 && value <= factors.values[0] * epsilon * projected.rows;
    for (int64_t column = 0; column < projected.columns; ++column) {
      projected(k, column) *= is_noise ? 0 : value / (value * value + regularizer);
    }
  }
  return factors.v.Times(projected);
}

}  // namespace

Kernel MakeLu(const KernelNode& node) {
  return [index_type = node.attributes.Get<DType>("output_idx_type")](KernelContext& context) {
    const Batch batch(context.input(0));
    batch.RequireSquare();
    Output packed(batch, {batch.rows(), batch.rows()});
    std::vector<int64_t> orders;
    batch.ForEach(packed.size(), [&](int64_t /*index*/, auto matrix) {
      const LuFactors lu(std::move(matrix), context.run());
      lu.RequireInvertible();
      packed.Append(lu.packed.values);
      orders.insert(orders.end(), lu.order.begin(), lu.order.end());
    });

    Dims order_shape = batch.shape();
    order_shape.push_back(batch.rows());
    context.SetOutput(0, packed.Finish());
    context.SetOutput(1, Tensor::FromIntegers(index_type, order_shape, orders));
  };
}

Kernel MakeMatrixInverse(const KernelNode& node) {
  return [adjoint = node.attributes.Get<bool>("adjoint")](KernelContext& context) {
    const Batch batch(context.input(0));
    batch.RequireSquare();
    Output inverses(batch, {batch.rows(), batch.rows()});
    batch.ForEach(inverses.size(), [&]<typename T>(int64_t /*index*/, const Matrix<T>& matrix) {
      const LuFactors<T> lu(adjoint ? matrix.Adjoint() : matrix, context.run());
      inverses.Append(lu.Solve(Matrix<T>::Identity(matrix.rows, matrix.rows)).values);
    });
    context.SetOutput(0, inverses.Finish());
  };
}

Kernel MakeMatrixSolve(const KernelNode& node) {
  return [adjoint = node.attributes.Get<bool>("adjoint")](KernelContext& context) {
    const Batch batch(context.input(0));
    const Batch right(context.input(1));
    batch.RequireSquare();
    batch.RequireRightSides(right);
    Output solutions(batch, {batch.rows(), right.columns()});
    batch.ForEach(solutions.size(), [&]<typename T>(int64_t index, const Matrix<T>& matrix) {
      const LuFactors<T> lu(adjoint ? matrix.Adjoint() : matrix, context.run());
      solutions.Append(lu.Solve(right.At<T>(index)).values);
    });
    context.SetOutput(0, solutions.Finish());
  };
}

Kernel MakeMatrixDeterminant(const KernelNode& /*node*/) {
  return [](KernelContext& context) {
    const Batch batch(context.input(0));
    batch.RequireSquare();
    Output determinants(batch, {});
    batch.ForEach(determinants.size(), [&](int64_t /*index*/, auto matrix) {
      const Determinant determinant(LuFactors(std::move(matrix), context.run()));
      determinants.Append(determinant.sign * std::exp(determinant.logarithm));
    });
    context.SetOutput(0, determinants.Finish());
  };
}

Kernel MakeLogMatrixDeterminant(const KernelNode& /*node*/) {
  return [](KernelContext& context) {
    const Batch batch(context.input(0));
    batch.RequireSquare();
    Output signs(batch, {});
    Output logarithms(batch, {});
    batch.ForEach(signs.size(), [&](int64_t /*index*/, auto matrix) {
      const Determinant determinant(LuFactors(std::move(matrix), context.run()));
      signs.Append(determinant.sign);
      logarithms.Append(determinant.logarithm);
    });
    context.SetOutput(0, signs.Finish());
    context.SetOutput(1, logarithms.Finish());
  };
}

// TensorFlow regularises only when `fast` is set.
Kernel MakeMatrixSolveLs(const KernelNode& node) {
  return [fast = node.attributes.Get<bool>("fast")](KernelContext& context) {
    const Batch batch(context.input(0));
    const Batch right(context.input(1));
    batch.RequireRightSides(right);
    const double regularizer = ScalarFloat(context.input(2), "l2_regularizer");
    Require(regularizer >= 0, "'l2_regularizer' must not be negative, but is ", regularizer);
    const double epsilon = ComponentType(batch.dtype()) == DType::kFloat64
                               ? std::numeric_limits<double>::epsilon()
                               : std::numeric_limits<float>::epsilon();

    Output solutions(batch, {batch.columns(), right.columns()});
    batch.ForEach(solutions.size(), [&]<typename T>(int64_t index, const Matrix<T>& matrix) {
      solutions.Append(
          LeastSquares(matrix, right.At<T>(index), fast ? regularizer : 0, epsilon, context.run())
              .values);
    });
    context.SetOutput(0, solutions.Finish());
  };
}

Kernel MakeQr(const KernelNode& node) {
  return [full = node.attributes.Get<bool>("full_matrices")](KernelContext& context) {
    const Batch batch(context.input(0));
    const int64_t inner = full ? batch.rows() : std::min(batch.rows(), batch.columns());
    Output q(batch, {batch.rows(), inner});
    Output r(batch, {inner, batch.columns()});
    batch.ForEach(q.size(), [&](int64_t /*index*/, auto matrix) {
      const QrFactors factors(std::move(matrix), full, context.run());
      q.Append(factors.q.values);
      r.Append(factors.r.values);
    });
    context.SetOutput(0, q.Finish());
    context.SetOutput(1, r.Finish());
  };
}

Kernel MakeSvd(const KernelNode& node) {
  const bool with_vectors = node.attributes.Get<bool>("compute_uv");
  const bool full = with_vectors && node.attributes.Get<bool>("full_matrices");
  return [=](KernelContext& context) {
    const Batch batch(context.input(0));
    const int64_t count = std::min(batch.rows(), batch.columns());
    Output values(batch, {count});
    Output u(batch, {batch.rows(), full ? batch.rows() : count});
    Output v(batch, {batch.columns(), full ? batch.columns() : count});
    batch.ForEach(u.size() + v.size(), [&](int64_t /*index*/, const auto& matrix) {
      const SingularFactors factors(matrix, full, context.run());
      values.Append(factors.values);
      u.Append(factors.u.values);
      v.Append(factors.v.values);
    });
    context.SetOutput(0, values.Finish());
    context.SetOutput(1, with_vectors ? u.Finish() : Tensor(batch.dtype(), {0}));
    context.SetOutput(2, with_vectors ? v.Finish() : Tensor(batch.dtype(), {0}));
  };
}

Kernel MakeSelfAdjointEig(const KernelNode& node) {
  return [with_vectors = node.attributes.Get<bool>("compute_v")](KernelContext& context) {
    const Batch batch(context.input(0));
    batch.RequireSquare();
    Output values(batch, {batch.rows()});
    Output vectors(batch, {batch.rows(), batch.rows()});
    batch.ForEach(values.size(), [&](int64_t /*index*/, auto matrix) {
      const EigenFactors factors(std::move(matrix), context.run());
      values.Append(factors.values);
      vectors.Append(factors.vectors.values);
    });
    context.SetOutput(0, values.Finish());
    context.SetOutput(1, with_vectors ? vectors.Finish() : Tensor(batch.dtype(), {0}));
  };
}

}  // namespace weir::kernels
