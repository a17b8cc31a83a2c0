#include "runtime/aot/image.h"

#include <type_traits>

#include "runtime/core/records.h"

namespace weir::aot {
namespace {

// Differences wrap around.
int64_t Minus(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) - static_cast<uint64_t>(b));
}
int64_t Plus(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
}

// A packing lists the offset of every row, and those mostly rise in even steps.
void WriteSteps(ByteWriter& writer, const std::vector<int64_t>& values) {
  writer.WriteInteger(std::ssize(values));
  int64_t last = 0;
  for (size_t next = 0; next < values.size();) {
    const int64_t step = Minus(values[next], last);
    int64_t repeats = 0;
    for (; next < values.size() && Minus(values[next], last) == step; ++repeats) {
      last = values[next++];
    }
    writer.WriteInteger(step);
    writer.WriteInteger(repeats);
  }
}

void ReadSteps(ByteReader& reader, std::vector<int64_t>& values) {
  int64_t last = 0;
  for (const int64_t count = reader.ReadInteger(); std::ssize(values) < count;) {
    const int64_t step = reader.ReadInteger();
    for (int64_t repeats = reader.ReadInteger(); repeats > 0; --repeats) {
      last = Plus(last, step);
      values.push_back(last);
    }
  }
}

struct Format {
  template <typename Record, typename Visit>
  static void VisitFields(Record& x, Visit visit) {
    using Type = std::remove_const_t<Record>;
    if constexpr (std::is_same_v<Type, Condition>) {
      visit(x.extent, x.relation);
    } else if constexpr (std::is_same_v<Type, Cpu>) {
      visit(x.name, x.features);
    } else if constexpr (std::is_same_v<Type, Packing>) {
      VisitPackingFields(x, visit);
    } else if constexpr (std::is_same_v<Type, StoredPacking>) {
      visit(x.packing, x.weights, x.dtype);
    } else if constexpr (std::is_same_v<Type, Routine>) {
      visit(x.program, x.constants, x.kernels);
    } else if constexpr (std::is_same_v<Type, ClusterCase>) {
      visit(x.domain.ranks, x.domain.read, x.domain.conditions, x.carried, x.routines, x.error);
    } else if constexpr (std::is_same_v<Type, Cluster>) {
      visit(x.description, x.cases);
    } else if constexpr (std::is_same_v<Type, Entry>) {
      visit(x.program, x.constants, x.clusters, x.main_function, x.init_function, x.flush_denormals,
            x.may_keep_inputs);
    } else {
      visit(x.cpus, x.packings, x.routines, x.entries, x.weights);
    }
  }

  static void Write(ByteWriter& out, const CompiledProgram& x) { WriteProgram(x, out); }
  static void Read(ByteReader& in, CompiledProgram& x) { x = ReadProgram(in); }

  static void Write(ByteWriter& out, const executor::Program& x) { x.Write(out); }
  static void Read(ByteReader& in, executor::Program& x) { x = executor::Program::Read(in); }

  static void Write(ByteWriter& out, const std::vector<int64_t>& x) { WriteSteps(out, x); }
  static void Read(ByteReader& in, std::vector<int64_t>& x) { ReadSteps(in, x); }
};

template <typename T>
std::string ToBytes(const T& value) {
  std::string bytes;
  ByteWriter writer([&](std::string_view piece) { bytes += piece; });
  WriteRecord<Format>(writer, value);
  return bytes;
}

template <typename T>
T FromBytes(std::string_view bytes) {
  ByteReader reader(bytes, nullptr);
  T value;
  ReadRecord<Format>(reader, value);
  return value;
}

}  // namespace

void WriteImage(const Image& image, ByteWriter& writer) { WriteRecord<Format>(writer, image); }
std::string Encode(const StoredPacking& packing) { return ToBytes(packing); }
std::string Encode(const Routine& routine) { return ToBytes(routine); }

Image ReadImage(std::string_view bytes) { return FromBytes<Image>(bytes); }
StoredPacking DecodePacking(std::string_view bytes) { return FromBytes<StoredPacking>(bytes); }
Routine DecodeRoutine(std::string_view bytes) { return FromBytes<Routine>(bytes); }

}  // namespace weir::aot
