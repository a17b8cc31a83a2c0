#include "compiler/driver/host_model.h"

#include <iterator>
#include <optional>
#include <vector>

#include "runtime/core/status.h"

namespace weir::driver {
namespace {

void WriteTensors(const std::vector<TensorDescription>& tensors, ByteWriter& writer) {
  writer.WriteInteger(std::ssize(tensors));
  for (const TensorDescription& tensor : tensors) {
    writer.WriteString(tensor.name);
    writer.WriteString(ToString(tensor.dtype));
    writer.WriteTensor(tensor.shape ? Tensor::Vector(*tensor.shape) : Tensor());
  }
}

std::vector<TensorDescription> ReadTensors(ByteReader& reader) {
  std::vector<TensorDescription> tensors(reader.ReadCount());
  for (TensorDescription& tensor : tensors) {
    tensor.name = reader.ReadString();
    const std::optional<DType> dtype = DTypeFromName(reader.ReadString());
    Require(dtype.has_value(), "'", tensor.name, "' has no dtype");
    tensor.dtype = *dtype;
    const Tensor shape = reader.ReadTensor();
    if (shape.valid()) tensor.shape = shape.ToIntegers();
  }
  return tensors;
}

}  // namespace

void HostModel::Write(ByteWriter& writer) const {
  WriteTensors(inputs, writer);
  WriteTensors(outputs, writer);
  program.Write(writer);
  writer.WriteInteger(flush_denormals ? 1 : 0);
}

HostModel HostModel::Read(ByteReader& reader) {
  HostModel model = {.inputs = ReadTensors(reader),
                     .outputs = ReadTensors(reader),
                     .program = executor::Program::Read(reader),
                     .flush_denormals = reader.ReadInteger() != 0};
  Require(model.program.FindFunction(kMainFunction) >= 0, "the host program has no main function");
  return model;
}

}  // namespace weir::driver
