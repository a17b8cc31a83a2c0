// Converts dtypes, shapes and tensors to and from their messages. Errors are thrown as a Failure.

#ifndef WEIR_COMPILER_FORMATS_PROTO_TENSORS_H_
#define WEIR_COMPILER_FORMATS_PROTO_TENSORS_H_

#include <memory>
#include <string_view>

#include "compiler/formats/proto/graph.pb.h"
#include "runtime/core/attributes.h"
#include "runtime/core/tensor.h"

namespace weir::formats {

bool IsReference(proto::DataType type);

// A reference type gives the type of its value.
DType ToDType(proto::DataType type);
proto::DataType ToDataType(DType dtype, bool reference = false);

PartialShape ToPartialShape(const proto::TensorShape& shape);
void FillShape(const PartialShape& shape, proto::TensorShape& message);

// The shape must be fully known.
Dims DimsOf(const proto::TensorShape& shape);

// A tensor of plain data over `bytes`, which `owner` keeps alive.
Tensor ViewBytes(DType dtype, Dims shape, std::string_view bytes,
                 std::shared_ptr<const void> owner);

// Packed content is not copied: the tensor keeps `owner`, which must own `message`, alive.
Tensor ToTensor(const proto::Tensor& message, std::shared_ptr<const void> owner);

// The scalar that fills a numeric tensor, if the message lists at most one value. A few bytes can
// describe a huge tensor in that way, and this allocates nothing for it.
std::optional<Tensor> SplatOf(const proto::Tensor& message);

void FillTensor(const Tensor& tensor, proto::Tensor& message);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_PROTO_TENSORS_H_
