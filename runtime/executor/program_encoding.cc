// The stored form of a Program.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "runtime/core/status.h"
#include "runtime/executor/program.h"

namespace weir::executor {
namespace {

template <typename T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

class Encoder {
 public:
  explicit Encoder(ByteWriter& writer) : writer_(writer) {}

  template <typename... Fields>
  void operator()(const Fields&... fields) {
    (Put(fields), ...);
  }

 private:
  void Put(Number auto value) { writer_.WriteInteger(static_cast<int64_t>(value)); }
  void Put(float value) { Put(std::bit_cast<int32_t>(value)); }
  void Put(const std::string& text) { writer_.WriteString(text); }
  void Put(const Tensor& tensor) { writer_.WriteTensor(tensor); }

  template <typename T>
  void Put(const std::vector<T>& items) {
    Put(items.size());
    for (const T& item : items) Put(item);
  }

  void Put(const PartialShape& shape) {
    (*this)(shape.dims.has_value(), shape.dims.value_or(Dims()));
  }

  void Put(const Attributes& attributes) {
    Put(attributes.all().size());
    for (const auto& [name, value] : attributes.all()) {
      (*this)(name, value.index());
      std::visit(*this, value);
    }
  }

  template <typename Record>
    requires std::is_aggregate_v<Record>
  void Put(const Record& record);

  ByteWriter& writer_;
};

class Decoder {
 public:
  explicit Decoder(ByteReader& reader) : reader_(reader) {}

  template <typename... Fields>
  void operator()(Fields&... fields) {
    (Get(fields), ...);
  }

 private:
  template <Number T>
  void Get(T& value) {
    value = static_cast<T>(reader_.ReadInteger());
  }

  void Get(float& value) {
    value = std::bit_cast<float>(static_cast<int32_t>(reader_.ReadInteger()));
  }
  void Get(std::string& text) { text = reader_.ReadString(); }
  void Get(Tensor& tensor) { tensor = reader_.ReadTensor(); }

  template <typename T>
  void Get(std::vector<T>& items) {
    for (int64_t left = reader_.ReadCount(); left > 0; --left) {
      T item{};
      Get(item);
      items.push_back(std::move(item));
    }
  }

  void Get(PartialShape& shape) {
    bool ranked = false;
    Dims dims;
    (*this)(ranked, dims);
    if (ranked) shape.dims = std::move(dims);
  }

  template <size_t kIndex = 0>
  AttributeValue GetAlternative(int64_t index) {
    if constexpr (kIndex == std::variant_size_v<AttributeValue>) {
      Fail("the host program has an attribute of unknown kind ", index);
    } else {
      if (index != kIndex) return GetAlternative<kIndex + 1>(index);
      std::variant_alternative_t<kIndex, AttributeValue> value{};
      Get(value);
      return value;
    }
  }

  void Get(Attributes& attributes) {
    for (int64_t left = reader_.ReadCount(); left > 0; --left) {
      const std::string_view name = reader_.ReadString();
      attributes.Set(name, GetAlternative(reader_.ReadInteger()));
    }
  }

  template <typename Record>
    requires std::is_aggregate_v<Record>
  void Get(Record& record);

  ByteReader& reader_;
};

// Lists the stored fields of each record, once for both directions.
template <typename Coder, typename MaybeConst>
void CodeFields(Coder& code, MaybeConst& record) {
  using Record = std::remove_const_t<MaybeConst>;
  if constexpr (std::is_same_v<Record, Operand>) {
    code(record.source, record.index);
  } else if constexpr (std::is_same_v<Record, Instruction>) {
    code(record.opcode, record.joins_wave, record.target, record.first_result, record.result_count,
         record.operands, record.callees, record.unused_results, record.result_dtypes);
  } else if constexpr (std::is_same_v<Record, Function>) {
    code(record.name, record.argument_count, record.register_count, record.instructions,
         record.results);
  } else if constexpr (std::is_same_v<Record, Node>) {
    code(record.name, record.op, record.attributes);
  } else {
    code(record.functions, record.nodes, record.constants, record.clusters);
  }
}

template <typename Record>
  requires std::is_aggregate_v<Record>
void Encoder::Put(const Record& record) {
  CodeFields(*this, record);
}

template <typename Record>
  requires std::is_aggregate_v<Record>
void Decoder::Get(Record& record) {
  CodeFields(*this, record);
}

}  // namespace

void Program::Write(ByteWriter& writer) const {
  Encoder encode(writer);
  encode(*this);
}

Program Program::Read(ByteReader& reader) {
  Program program;
  Decoder decode(reader);
  decode(program);
  program.Verify();
  return program;
}

}  // namespace weir::executor
