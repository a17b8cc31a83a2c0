// Passes tensors through the C interface of a compiled library, in either direction.

#ifndef WEIR_RUNTIME_AOT_C_TENSORS_H_
#define WEIR_RUNTIME_AOT_C_TENSORS_H_

#include <memory>
#include <vector>

#include "runtime/aot/library_types.h"
#include "runtime/core/tensor.h"

namespace weir::aot {

// A view of plain data, which `owner` keeps alive, or a copy of strings. Throws a Failure if the
// description is malformed.
Tensor FromC(const weir_tensor& tensor, std::shared_ptr<const void> owner = nullptr);

// Tensors with their descriptions in C, which last as long as this object.
class CTensors : public weir_tensors {
 public:
  // The names are those of `named`, and must outlive this. Throws a Failure for a tensor of
  // resources or variants.
  CTensors(std::vector<Tensor> values, const weir_tensor* named);
  CTensors(const CTensors&) = delete;
  CTensors& operator=(const CTensors&) = delete;
  ~CTensors();

 private:
  std::vector<Tensor> values_;
  std::vector<weir_tensor> descriptions_;
  std::vector<weir_string> strings_;
};

}  // namespace weir::aot

#endif  // WEIR_RUNTIME_AOT_C_TENSORS_H_
