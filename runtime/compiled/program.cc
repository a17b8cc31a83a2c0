#include "runtime/compiled/program.h"

#include <type_traits>

namespace weir {
namespace {

using Program = CompiledProgram;

// Each record lists its fields once, for reading and for writing.
template <typename Record, typename Visit>
void VisitFields(Record& x, Visit visit) {
  using Type = std::remove_const_t<Record>;
  if constexpr (std::is_same_v<Type, Program::TensorType>) {
    visit(x.dtype, x.shape);
  } else if constexpr (std::is_same_v<Type, Program::Buffer>) {
    visit(x.space, x.index, x.bytes, x.first_use, x.last_use, x.preset);
  } else if constexpr (std::is_same_v<Type, Program::Call>) {
    visit(x.kernel, x.buffers, x.offsets, x.stride);
  } else if constexpr (std::is_same_v<Type, Program::Instruction>) {
    visit(x.opcode, x.count, x.calls, x.buffers, x.layout, x.targets, x.text, x.alternates, x.flops,
          x.bytes, x.label, x.nodes);
  } else {
    visit(x.arguments, x.results, x.constants, x.buffers, x.instructions, x.kernels, x.objects);
  }
}

template <typename T>
void Write(ByteWriter& writer, const T& value) {
  if constexpr (std::is_scalar_v<T>) {
    writer.WriteInteger(static_cast<int64_t>(value));
  } else if constexpr (std::is_same_v<T, std::string>) {
    writer.WriteString(value);
  } else if constexpr (std::is_same_v<T, Extent>) {
    writer.WriteExtent(value);
  } else if constexpr (std::is_same_v<T, Tensor>) {
    writer.WriteTensor(value);
  } else if constexpr (requires { value.begin(); }) {
    writer.WriteInteger(std::ssize(value));
    for (const auto& item : value) Write(writer, item);
  } else {
    VisitFields(value, [&](const auto&... fields) { (Write(writer, fields), ...); });
  }
}

template <typename T>
void Read(ByteReader& reader, T& value) {
  if constexpr (std::is_scalar_v<T>) {
    value = static_cast<T>(reader.ReadInteger());
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = reader.ReadString();
  } else if constexpr (std::is_same_v<T, Extent>) {
    value = reader.ReadExtent();
  } else if constexpr (std::is_same_v<T, Tensor>) {
    value = reader.ReadTensor();
  } else if constexpr (requires { value.begin(); }) {
    value.resize(reader.ReadCount());
    for (auto& item : value) Read(reader, item);
  } else {
    VisitFields(value, [&](auto&... fields) { (Read(reader, fields), ...); });
  }
}

}  // namespace

void WriteProgram(const CompiledProgram& program, ByteWriter& writer) { Write(writer, program); }

CompiledProgram ReadProgram(ByteReader& reader) {
  CompiledProgram program;
  Read(reader, program);
  return program;
}

}  // namespace weir
