#include "runtime/compiled/program.h"

#include <type_traits>

#include "runtime/core/records.h"

namespace weir {
namespace {

using Program = CompiledProgram;

struct Format {
  template <typename Record, typename Visit>
  static void VisitFields(Record& x, Visit visit) {
    using Type = std::remove_const_t<Record>;
    if constexpr (std::is_same_v<Type, Program::TensorType>) {
      visit(x.dtype, x.shape);
    } else if constexpr (std::is_same_v<Type, Program::Buffer>) {
      visit(x.space, x.index, x.bytes, x.first_use, x.last_use, x.preset);
    } else if constexpr (std::is_same_v<Type, Program::Call>) {
      visit(x.kernel, x.buffers, x.offsets, x.stride);
    } else if constexpr (std::is_same_v<Type, Program::Instruction>) {
      visit(x.opcode, x.count, x.calls, x.buffers, x.layout, x.targets, x.text, x.alternates,
            x.flops, x.bytes, x.label, x.nodes);
    } else {
      visit(x.arguments, x.results, x.constants, x.buffers, x.instructions, x.kernels, x.objects);
    }
  }
};

}  // namespace

void WriteProgram(const CompiledProgram& program, ByteWriter& writer) {
  WriteRecord<Format>(writer, program);
}

CompiledProgram ReadProgram(ByteReader& reader) {
  CompiledProgram program;
  ReadRecord<Format>(reader, program);
  return program;
}

}  // namespace weir
