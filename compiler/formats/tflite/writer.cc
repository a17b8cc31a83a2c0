#include "compiler/formats/tflite/writer.h"

#include <algorithm>
#include <list>
#include <tuple>
#include <vector>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tfl/ops.h"
#include "compiler/dialect/tfl/versions.h"
#include "compiler/formats/tflite/buffer_pool.h"
#include "compiler/formats/tflite/schema_generated.h"
#include "compiler/formats/tflite/tensor_type.h"
#include "mlir/Dialect/Quant/IR/QuantTypes.h"

namespace weir::tflite {
namespace {

using flatbuffers::FlatBufferBuilder;
using flatbuffers::Offset;
using mlir::Operation;
using mlir::Value;
using mlir::func::FuncOp;
using tfl::Kind;
using tfl::OptionKind;

constexpr uint32_t kSchemaVersion = 3;
constexpr int kLeftOut = -1;
// Codes from here on do not fit the schema's first field for them.
constexpr int kLongCode = 127;
constexpr size_t kBufferAlignment = 16;

schema::TensorType TypeCode(mlir::Type type) {
  const DType dtype = tfl::StoredType(type);
  const std::optional<schema::TensorType> code =
      ToTensorType(IsQuantized(dtype) ? ComponentType(dtype) : dtype);
  if (!code) Unsupported("TensorFlow Lite has no tensors of ", dtype);
  return *code;
}

Offset<schema::Quantization> WriteQuantization(FlatBufferBuilder& file, mlir::Type element) {
  std::vector<float> scales;
  std::vector<int64_t> zero_points;
  int axis = 0;
  if (auto whole = llvm::dyn_cast<mlir::quant::UniformQuantizedType>(element)) {
    scales = {static_cast<float>(whole.getScale())};
    zero_points = {whole.getZeroPoint()};
  } else if (auto sliced = llvm::dyn_cast<mlir::quant::UniformQuantizedPerAxisType>(element)) {
    scales.assign(sliced.getScales().begin(), sliced.getScales().end());
    zero_points = sliced.getZeroPoints().vec();
    axis = sliced.getQuantizedDimension();
  } else {
    return {};
  }
  return schema::CreateQuantizationDirect(file, nullptr, nullptr, &scales, &zero_points, 0, axis);
}

// Null unless the option is a string or a list.
Offset<void> WriteIndirectOption(FlatBufferBuilder& file, Operation* op,
                                 const tfl::Option& option) {
  if (option.kind == OptionKind::kString) {
    return file.CreateString(tfl::StringOption(op, option.name).str()).Union();
  }
  if (option.kind == OptionKind::kIntList && op->hasAttr(option.name)) {
    const std::vector<int64_t> values = tfl::IntListOption(op, option.name);
    return file.CreateVector(std::vector<int32_t>(values.begin(), values.end())).Union();
  }
  if (option.kind != OptionKind::kFloatList) return {};
  std::vector<float> values;
  if (auto list = op->getAttrOfType<mlir::ArrayAttr>(option.name)) {
    for (auto number : list.getAsRange<mlir::FloatAttr>()) {
      values.push_back(static_cast<float>(number.getValueAsDouble()));
    }
  }
  return file.CreateVector(values).Union();
}

// An option that is stored as one byte.
int ByteOption(Operation* op, const tfl::Option& option) {
  if (option.kind == OptionKind::kResultType) {
    return static_cast<int>(TypeCode(op->getResults().back().getType()));
  }
  if (option.kind == OptionKind::kType) {
    auto type = op->getAttrOfType<mlir::TypeAttr>(option.name);
    return type ? static_cast<int>(TypeCode(type.getValue())) : option.default_value;
  }
  if (option.kind == OptionKind::kEnum) {
    const std::string_view name = tfl::StringOption(op, option.name);
    return static_cast<int>(std::ranges::find(option.names, name) - option.names.begin());
  }
  return static_cast<int>(tfl::IntOption(op, option.name));
}

// Lets a FlatBuffer be built in the string that is returned, which saves a copy of the weights.
class StringAllocator final : public flatbuffers::Allocator {
 public:
  uint8_t* allocate(size_t size) override {
    return reinterpret_cast<uint8_t*>(blocks_.emplace_back(size, 0).data());
  }

  void deallocate(uint8_t* block, size_t /*size*/) override {
    blocks_.remove_if(
        [&](const std::string& held) { return held.data() == reinterpret_cast<char*>(block); });
  }

  // A FlatBuffer grows downwards, from the end of the latest block.
  std::string TakeLast(size_t size) {
    std::string contents = std::move(blocks_.back());
    contents.erase(0, contents.size() - size);
    return contents;
  }

 private:
  std::list<std::string> blocks_;
};

class ModelWriter {
 public:
  explicit ModelWriter(mlir::ModuleOp module)
      : functions_(llvm::to_vector(module.getOps<FuncOp>())) {
    std::ranges::stable_partition(
        functions_, [](FuncOp function) { return function->hasAttr(tfl::kSignatureAttribute); });
    Require(!functions_.empty(), "there is no function to write");
    for (auto [index, function] : llvm::enumerate(functions_)) {
      Require(function.getBody().hasOneBlock(), "@", function.getName().str(),
              " is not a single block of ops");
      subgraph_indices_[function.getSymNameAttr()] = static_cast<int>(index);
      for (Operation& op : function.front()) {
        if (tfl::IsConstant(&op)) AddConstant(op.getResult(0));
      }
    }
  }

  int64_t constant_bytes() const { return pool_.total_bytes(); }

  std::string WriteInline() { return WriteFlatBuffer(std::nullopt); }

  // The FlatBuffer's size does not depend on the offsets in it, so a first one finds where it ends.
  std::string WriteWithTrailingBuffers() {
    const size_t start = llvm::alignTo(WriteFlatBuffer(kBufferAlignment).size(), kBufferAlignment);
    std::string contents = WriteFlatBuffer(start);
    contents.reserve(start + pool_.total_bytes() + pool_.buffers().size() * kBufferAlignment);
    for (const Tensor& buffer : pool_.buffers()) {
      contents.resize(llvm::alignTo(contents.size(), kBufferAlignment));
      contents.append(reinterpret_cast<const char*>(buffer.data()), buffer.byte_size());
    }
    return contents;
  }

 private:
  // The tensors of the subgraph being written.
  struct Tensors {
    std::vector<Offset<schema::Tensor>> tables;
    llvm::DenseMap<Value, int> indices;
    llvm::StringMap<int> name_counts;

    std::vector<int> IndicesOf(mlir::ValueRange values) const {
      std::vector<int> found;
      for (const Value value : values) found.push_back(indices.lookup_or(value, kLeftOut));
      return found;
    }
  };

  static bool IsState(Value value) {
    return llvm::any_of(value.getUses(), [](mlir::OpOperand& use) {
      const tfl::Builtin* user = tfl::BuiltinOf(use.getOwner());
      return user != nullptr && user->RoleOf(use.getOperandNumber()) == tfl::Role::kState;
    });
  }

  // State has no buffer, and starts as zeros.
  void AddConstant(Value constant) {
    const std::optional<Tensor> value = tfl::ConstantValue(constant);
    if (!value) Unsupported("a constant cannot be read");
    if (!IsState(constant)) buffer_indices_[constant] = pool_.Add(*value);
  }

  std::string WriteFlatBuffer(std::optional<uint64_t> trailing_start) {
    constexpr size_t kBytesOfStructure = 1 << 18;
    file_ =
        FlatBufferBuilder(kBytesOfStructure + (trailing_start ? 0 : pool_.total_bytes()), &memory_);
    code_tables_.clear();
    code_indices_.clear();
    signatures_.clear();

    const std::vector<Offset<schema::Buffer>> buffers = WriteBuffers(trailing_start);
    std::vector<Offset<schema::Subgraph>> subgraphs;
    for (const FuncOp function : functions_) subgraphs.push_back(WriteSubgraph(function));
    for (const auto& [code, custom_code, version] : llvm::make_first_range(code_indices_)) {
      code_tables_.push_back(schema::CreateOperatorCodeDirect(
          file_, static_cast<int8_t>(std::min(code, kLongCode)),
          custom_code.empty() ? nullptr : custom_code.str().c_str(), version, code));
    }
    schema::FinishModelBuffer(
        file_, schema::CreateModelDirect(file_, kSchemaVersion, &code_tables_, &subgraphs, "Weir",
                                         &buffers, nullptr, &signatures_));
    return memory_.TakeLast(file_.GetSize());
  }

  std::vector<Offset<schema::Buffer>> WriteBuffers(std::optional<uint64_t> trailing) {
    std::vector<Offset<schema::Buffer>> tables;
    for (const Tensor& buffer : pool_.buffers()) {
      const size_t size = buffer.byte_size();
      if (size == 0) {
        tables.push_back(schema::CreateBuffer(file_));
      } else if (trailing) {
        tables.push_back(schema::CreateBuffer(file_, {}, *trailing, size));
        *trailing += llvm::alignTo(size, kBufferAlignment);
      } else {
        file_.ForceVectorAlignment(size, 1, kBufferAlignment);
        tables.push_back(schema::CreateBuffer(
            file_, file_.CreateVector(reinterpret_cast<const uint8_t*>(buffer.data()), size)));
      }
    }
    return tables;
  }

  Offset<schema::Subgraph> WriteSubgraph(FuncOp function) {
    const mlir::ValueRange results = function.front().back().getOperands();
    llvm::DenseMap<Value, llvm::StringRef> keys;
    const auto note_key = [&](Value value, mlir::StringAttr key) {
      if (key) keys.try_emplace(value, key.getValue());
    };
    for (const auto [index, argument] : llvm::enumerate(function.getArguments())) {
      note_key(argument, function.getArgAttrOfType<mlir::StringAttr>(index, tfl::kNameAttribute));
    }
    for (const auto [index, result] : llvm::enumerate(results)) {
      note_key(result, function.getResultAttrOfType<mlir::StringAttr>(index, tfl::kNameAttribute));
    }

    // Inputs and outputs have first claim to their names.
    Tensors tensors;
    for (const auto& [value, key] : keys) tensors.name_counts[key] = 1;
    const auto add = [&](Value value, llvm::StringRef fallback) {
      const auto key = keys.find(value);
      WriteTensor(value, key != keys.end() ? key->second.str() : UniqueName(fallback, tensors),
                  tensors);
    };
    for (const Value argument : function.getArguments()) add(argument, "argument");
    std::vector<Offset<schema::Operator>> operators;
    for (Operation& op : function.front().without_terminator()) {
      const Kind kind = tfl::KindOf(&op);
      if (kind == Kind::kOther || kind == Kind::kYield) {
        Unsupported("node '", tf::NodeName(&op).str(), "' (", op.getName().getStringRef().str(),
                    ") is not a TensorFlow Lite op");
      }
      if (kind == Kind::kNoValue) continue;
      for (const Value result : op.getResults()) add(result, tf::NodeName(&op));
      if (!tfl::IsConstant(&op)) operators.push_back(WriteOperator(&op, tensors));
    }

    const std::vector<int> inputs = tensors.IndicesOf(function.getArguments());
    const std::vector<int> outputs = tensors.IndicesOf(results);
    WriteSignature(function, inputs, outputs);
    return schema::CreateSubgraphDirect(file_, &tensors.tables, &inputs, &outputs, &operators,
                                        function.getName().str().c_str());
  }

  static std::string UniqueName(llvm::StringRef stem, Tensors& tensors) {
    std::string name = stem.empty() ? "tensor" : stem.str();
    int& uses = tensors.name_counts[name];
    if (uses++ == 0) return name;
    std::string numbered = StrCat(name, ";", uses - 1);
    while (!tensors.name_counts.try_emplace(numbered, 1).second) numbered += "'";
    return numbered;
  }

  void WriteTensor(Value value, const std::string& name, Tensors& tensors) {
    auto type = llvm::dyn_cast<mlir::TensorType>(value.getType());
    Require(type != nullptr, "'", name, "' is not a tensor");
    std::vector<int> shape;
    std::vector<int> signature;
    for (const int64_t size : type.hasRank() ? type.getShape() : llvm::ArrayRef<int64_t>()) {
      if (size > std::numeric_limits<int>::max()) Unsupported("'", name, "' is too large");
      const bool open = mlir::ShapedType::isDynamic(size);
      shape.push_back(open ? 1 : static_cast<int>(size));
      signature.push_back(open ? -1 : static_cast<int>(size));
    }
    tensors.indices[value] = static_cast<int>(tensors.tables.size());
    tensors.tables.push_back(schema::CreateTensorDirect(
        file_, &shape, TypeCode(type), buffer_indices_.lookup(value), name.c_str(),
        WriteQuantization(file_, type.getElementType()), IsState(value), {},
        shape == signature ? nullptr : &signature, type.hasRank()));
  }

  Offset<schema::Operator> WriteOperator(Operation* op, const Tensors& tensors) {
    const tfl::Builtin& builtin = *tfl::BuiltinOf(op);
    const std::tuple code(static_cast<int>(builtin.kind), tfl::StringOption(op, "custom_code"),
                          tfl::VersionOf(op));
    const uint32_t index = code_indices_.try_emplace(code, code_indices_.size()).first->second;

    const std::vector<int> inputs = tensors.IndicesOf(op->getOperands());
    const std::vector<int> outputs = tensors.IndicesOf(op->getResults());
    const llvm::StringRef bytes = tfl::StringOption(op, "custom_option");
    const std::vector<uint8_t> custom(bytes.bytes_begin(), bytes.bytes_end());
    return schema::CreateOperatorDirect(file_, index, &inputs, &outputs, builtin.options.code,
                                        WriteOptions(op, builtin.options),
                                        custom.empty() ? nullptr : &custom);
  }

  Offset<schema::Opaque> WriteOptions(Operation* op, const tfl::OptionTable& table) {
    if (table.code == 0) return {};
    std::vector<Offset<void>> indirect;
    for (const tfl::Option& option : table.fields) {
      indirect.push_back(WriteIndirectOption(file_, op, option));
    }

    const flatbuffers::uoffset_t start = file_.StartTable();
    for (const auto [slot, option] : llvm::enumerate(table.fields)) {
      const flatbuffers::voffset_t field = flatbuffers::FieldIndexToOffset(slot);
      switch (option.kind) {
        case OptionKind::kUnused:
          break;
        case OptionKind::kString:
        case OptionKind::kIntList:
        case OptionKind::kFloatList:
          file_.AddOffset(field, indirect[slot]);
          break;
        case OptionKind::kInt:
          file_.AddElement(field, static_cast<int32_t>(tfl::IntOption(op, option.name)),
                           option.default_value);
          break;
        case OptionKind::kLong:
          file_.AddElement<int64_t>(field, tfl::IntOption(op, option.name), option.default_value);
          break;
        case OptionKind::kFloat:
          file_.AddElement(field, tfl::FloatOption(op, option.name), 0.0F);
          break;
        case OptionKind::kSubgraph:
          file_.AddElement(field, SubgraphIndex(tfl::Subgraphs(op)[slot]), 0);
          break;
        default:
          file_.AddElement(field, static_cast<int8_t>(ByteOption(op, option)),
                           static_cast<int8_t>(option.default_value));
      }
    }
    return {file_.EndTable(start)};
  }

  int32_t SubgraphIndex(mlir::StringAttr name) const {
    const auto found = subgraph_indices_.find(name);
    Require(found != subgraph_indices_.end(), "control flow must call a function of the module");
    return found->second;
  }

  void WriteSignature(FuncOp function, const std::vector<int>& inputs,
                      const std::vector<int>& outputs) {
    auto key = function->getAttrOfType<mlir::StringAttr>(tfl::kSignatureAttribute);
    if (!key) return;
    const auto write = [&](const std::vector<int>& tensors, mlir::ArrayAttr attributes) {
      std::vector<Offset<schema::NamedTensor>> named;
      for (const auto [position, tensor] : llvm::enumerate(tensors)) {
        auto name = attributes ? llvm::cast<mlir::DictionaryAttr>(attributes[position])
                                     .getAs<mlir::StringAttr>(tfl::kNameAttribute)
                               : mlir::StringAttr();
        Require(name != nullptr, "signature '", key.str(), "' has a tensor without a name");
        named.push_back(schema::CreateNamedTensorDirect(file_, name.str().c_str(), tensor));
      }
      return named;
    };
    const auto named_inputs = write(inputs, function.getAllArgAttrs());
    const auto named_outputs = write(outputs, function.getAllResultAttrs());
    signatures_.push_back(schema::CreateSignatureDirect(file_, &named_inputs, &named_outputs,
                                                        key.str().c_str(),
                                                        SubgraphIndex(function.getSymNameAttr())));
  }

  llvm::SmallVector<FuncOp> functions_;
  llvm::DenseMap<mlir::StringAttr, int> subgraph_indices_;
  BufferPool pool_;
  llvm::DenseMap<Value, uint32_t> buffer_indices_;

  StringAllocator memory_;
  FlatBufferBuilder file_;
  // By builtin code, custom code and version.
  llvm::MapVector<std::tuple<int, llvm::StringRef, int>, uint32_t> code_indices_;
  std::vector<Offset<schema::OperatorCode>> code_tables_;
  std::vector<Offset<schema::Signature>> signatures_;
};

}  // namespace

Result<std::string> WriteModel(mlir::ModuleOp module, int64_t max_inline_bytes) {
  return Capture([&] {
    ModelWriter writer(module);
    return writer.constant_bytes() <= max_inline_bytes ? writer.WriteInline()
                                                       : writer.WriteWithTrailingBuffers();
  });
}

}  // namespace weir::tflite
