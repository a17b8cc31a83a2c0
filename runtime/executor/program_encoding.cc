// The stored form of a Program.

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "runtime/core/records.h"
#include "runtime/core/status.h"
#include "runtime/executor/program.h"

namespace weir::executor {
namespace {

struct Format {
  template <typename Record, typename Visit>
  static void VisitFields(Record& x, Visit visit) {
    using Type = std::remove_const_t<Record>;
    if constexpr (std::is_same_v<Type, Operand>) {
      visit(x.source, x.index);
    } else if constexpr (std::is_same_v<Type, Instruction>) {
      visit(x.opcode, x.joins_wave, x.target, x.first_result, x.result_count, x.operands, x.callees,
            x.unused_results, x.result_dtypes);
    } else if constexpr (std::is_same_v<Type, Function>) {
      visit(x.name, x.argument_count, x.register_count, x.instructions, x.results);
    } else if constexpr (std::is_same_v<Type, Node>) {
      visit(x.name, x.op, x.attributes);
    } else {
      visit(x.functions, x.nodes, x.constants, x.clusters);
    }
  }

  static void Write(ByteWriter& writer, const PartialShape& shape) {
    writer.WriteInteger(shape.dims.has_value());
    if (shape.dims) WriteRecord<Format>(writer, *shape.dims);
  }

  static void Read(ByteReader& reader, PartialShape& shape) {
    if (reader.ReadInteger() != 0) ReadRecord<Format>(reader, shape.dims.emplace());
  }

  // Its elements have no references.
  static void Read(ByteReader& reader, std::vector<bool>& flags) {
    for (int64_t left = reader.ReadCount(); left > 0; --left) {
      flags.push_back(reader.ReadInteger() != 0);
    }
  }

  static void Write(ByteWriter& writer, const Attributes& attributes) {
    writer.WriteInteger(std::ssize(attributes.all()));
    for (const auto& [name, value] : attributes.all()) {
      writer.WriteString(name);
      writer.WriteInteger(static_cast<int64_t>(value.index()));
      std::visit([&](const auto& held) { WriteRecord<Format>(writer, held); }, value);
    }
  }

  static void Read(ByteReader& reader, Attributes& attributes) {
    for (int64_t left = reader.ReadCount(); left > 0; --left) {
      const std::string_view name = reader.ReadString();
      attributes.Set(name, ReadAlternative(reader, reader.ReadInteger()));
    }
  }

  template <size_t kIndex = 0>
  static AttributeValue ReadAlternative(ByteReader& reader, int64_t index) {
    if constexpr (kIndex == std::variant_size_v<AttributeValue>) {
      Fail("the host program has an attribute of unknown kind ", index);
    } else {
      if (index != kIndex) return ReadAlternative<kIndex + 1>(reader, index);
      std::variant_alternative_t<kIndex, AttributeValue> value{};
      ReadRecord<Format>(reader, value);
      return value;
    }
  }
};

}  // namespace

void Program::Write(ByteWriter& writer) const { WriteRecord<Format>(writer, *this); }

Program Program::Read(ByteReader& reader) {
  Program program;
  ReadRecord<Format>(reader, program);
  program.Verify();
  return program;
}

}  // namespace weir::executor
