#include "compiler/formats/tflite/reader.h"

#include <deque>
#include <utility>
#include <vector>

#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tfl/dialect.h"
#include "compiler/dialect/tfl/ops.h"
#include "compiler/formats/files/error_context.h"
#include "compiler/formats/tflite/flex.h"
#include "compiler/formats/tflite/read_options.h"
#include "compiler/formats/tflite/read_tensor.h"
#include "compiler/support/diagnostics.h"
#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/Verifier.h"

namespace weir::tflite {
namespace {

using formats::WithContext;
using mlir::Value;
using mlir::func::FuncOp;

// A few bytes can ask for any amount of state.
constexpr int64_t kMaxStateElements = int64_t{1} << 26;

std::vector<int32_t> TensorsOf(const std::vector<Port>& ports) {
  std::vector<int32_t> tensors;
  for (const Port& port : ports) tensors.push_back(port.tensor);
  return tensors;
}

// Zeros, or what stands for them.
Tensor InitialState(const schema::Tensor& tensor, mlir::Type element) {
  const std::vector<int32_t> sizes = Items(tensor.shape());
  const Dims shape(sizes.begin(), sizes.end());
  if (ElementCount(shape) > kMaxStateElements) Unsupported("it holds too much state");
  const auto quantized = llvm::dyn_cast<mlir::quant::UniformQuantizedType>(element);
  return Tensor::FromIntegers(ReadDType(tensor.type()), shape,
                              Dims(ElementCount(shape), quantized ? quantized.getZeroPoint() : 0));
}

// The part of a subgraph that becomes one function.
struct Part {
  const schema::Subgraph* subgraph = nullptr;
  std::vector<int32_t> inputs;
  std::vector<int32_t> outputs;
  std::vector<const schema::Operator*> operators;
  FuncOp function;
};

Part WholeOf(const schema::Subgraph& subgraph) {
  return {&subgraph, Items(subgraph.inputs()), Items(subgraph.outputs()),
          Items(subgraph.operators())};
}

// Operators without outputs stay, for their effects.
void Prune(Part& part) {
  llvm::DenseSet<int32_t> needed(part.outputs.begin(), part.outputs.end());
  const llvm::DenseSet<int32_t> fed(part.inputs.begin(), part.inputs.end());
  std::vector<const schema::Operator*> kept;
  for (const schema::Operator* op : llvm::reverse(part.operators)) {
    const std::vector<int32_t> outputs = Items(op->outputs());
    const auto is_wanted = [&](int32_t tensor) {
      return needed.contains(tensor) && !fed.contains(tensor);
    };
    if (!outputs.empty() && llvm::none_of(outputs, is_wanted)) continue;
    kept.push_back(op);
    needed.insert_range(Items(op->inputs()));
  }
  part.operators.assign(kept.rbegin(), kept.rend());
  std::erase_if(part.inputs, [&](int32_t tensor) { return !needed.contains(tensor); });
}

class Reader {
 public:
  Reader(const File& file, mlir::ModuleOp module)
      : file_(file), builder_(module.getContext()), symbols_(module) {}

  void Declare(const Entry& entry) {
    Part part = WholeOf(file_.subgraph(entry.subgraph));
    part.inputs = TensorsOf(entry.inputs);
    part.outputs = TensorsOf(entry.outputs);
    if (entry.prune) Prune(part);

    FuncOp function = Declare(part, entry.signature.empty() ? "main" : entry.signature);
    function->setAttr(tfl::kSignatureAttribute, builder_.getStringAttr(entry.signature));
    for (const auto [i, tensor] : llvm::enumerate(part.inputs)) {
      const Port& port = *std::ranges::find(entry.inputs, tensor, &Port::tensor);
      function.setArgAttr(i, tfl::kNameAttribute, builder_.getStringAttr(port.name));
    }
    for (const auto [i, port] : llvm::enumerate(entry.outputs)) {
      function.setResultAttr(i, tfl::kNameAttribute, builder_.getStringAttr(port.name));
    }
  }

  // Reading one body may declare more functions.
  void ReadBodies() {
    for (; !pending_.empty(); pending_.pop_front()) ReadBody(pending_.front());
  }

 private:
  FuncOp Declare(Part part, const std::string& name) {
    const mlir::FunctionType type = builder_.getFunctionType(TypesOf(*part.subgraph, part.inputs),
                                                             TypesOf(*part.subgraph, part.outputs));
    part.function = FuncOp::create(builder_.getUnknownLoc(), name, type);
    symbols_.insert(part.function);
    return pending_.emplace_back(std::move(part)).function;
  }

  FuncOp FunctionOf(uint32_t subgraph) {
    FuncOp& function = functions_[subgraph];
    if (!function) {
      function = Declare(WholeOf(file_.subgraph(subgraph)), StrCat("subgraph", subgraph));
      function.setPrivate();
    }
    return function;
  }

  static std::string Describe(const schema::Tensor& tensor) {
    return StrCat("tensor '", Text(tensor.name()), "'");
  }

  mlir::Location LocationOf(const std::string& name) {
    return mlir::NameLoc::get(builder_.getStringAttr(name));
  }

  llvm::SmallVector<mlir::Type> TypesOf(const schema::Subgraph& subgraph,
                                        const std::vector<int32_t>& tensors) {
    return llvm::map_to_vector(tensors, [&](int32_t index) -> mlir::Type {
      const schema::Tensor& tensor = *subgraph.tensors()->Get(index);
      return WithContext(Describe(tensor), [&] {
        return tf::ToTensorType(ReadShape(tensor), ReadElementType(tensor, builder_.getContext()));
      });
    });
  }

  void ReadBody(const Part& part) {
    subgraph_ = part.subgraph;
    values_.clear();
    FuncOp function = part.function;
    builder_.setInsertionPointToStart(function.addEntryBlock());
    for (auto [tensor, argument] : llvm::zip_equal(part.inputs, function.getArguments())) {
      argument.setLoc(LocationOf(Text(subgraph_->tensors()->Get(tensor)->name())));
      values_[tensor] = argument;
    }
    for (const schema::Operator* op : part.operators) ReadOperator(*op);

    llvm::SmallVector<Value> results = ValuesOf(part.outputs);
    // A constant has a shape even where the file states no rank.
    function.setType(builder_.getFunctionType(function.getArgumentTypes(),
                                              mlir::ValueRange(results).getTypes()));
    builder_.create<mlir::func::ReturnOp>(function.getLoc(), results);
  }

  llvm::SmallVector<Value> ValuesOf(const std::vector<int32_t>& tensors) {
    return llvm::map_to_vector(tensors, [&](int32_t index) {
      if (index < 0) return tfl::CreateNoValue(builder_, builder_.getUnknownLoc());
      Value& value = values_[index];
      if (!value) {
        const schema::Tensor& tensor = *subgraph_->tensors()->Get(index);
        value = WithContext(Describe(tensor), [&] { return ReadUncomputed(tensor); });
      }
      return value;
    });
  }

  Value ReadUncomputed(const schema::Tensor& tensor) {
    if (tensor.external_buffer() != 0) Unsupported("its elements are in another file");
    const mlir::Type element = ReadElementType(tensor, builder_.getContext());
    const bool has_bytes = !file_.BytesOf(tensor).empty();
    const bool is_state = tensor.is_variable() && !has_bytes;
    Require(has_bytes || is_state || tensor.sparsity() != nullptr ||
                llvm::is_contained(Items(tensor.shape()), 0),
            "it is no input and no constant, and is read before any operator computes it");
    const Tensor value = is_state ? InitialState(tensor, element) : ReadConstant(file_, tensor);
    Require(IsPlainData(value.dtype()) || value.dtype() == DType::kString, "a ", value.dtype(),
            " cannot be a constant");
    const Value constant =
        tfl::CreateConstant(builder_, LocationOf(Text(tensor.name())), value, element);
    if (tensor.is_variable()) {
      constant.getDefiningOp()->setAttr(tfl::kStateAttribute, builder_.getUnitAttr());
    }
    return constant;
  }

  void ReadOperator(const schema::Operator& op) {
    const std::vector<int32_t> outputs = Items(op.outputs());
    const std::string kind = OperatorName(file_, op);
    const std::string name =
        outputs.empty() ? kind : Text(subgraph_->tensors()->Get(outputs[0])->name());
    mlir::Operation* read = WithContext(StrCat("node '", name, "' (", kind, ")"), [&] {
      return CreateOp(op, LocationOf(name), TypesOf(*subgraph_, outputs),
                      ValuesOf(Items(op.inputs())));
    });
    // What is fed takes the place of what is computed.
    for (const auto [tensor, result] : llvm::zip_equal(outputs, read->getResults())) {
      Value& value = values_[tensor];
      if (!llvm::isa_and_present<mlir::BlockArgument>(value)) value = result;
    }
  }

  mlir::Operation* CreateOp(const schema::Operator& op, mlir::Location location,
                            mlir::TypeRange results, mlir::ValueRange operands) {
    const tfl::Builtin* builtin = tfl::FindBuiltin(file_.BuiltinCodeOf(op));
    if (builtin == nullptr || builtin->kind == tfl::Kind::kCustom) {
      const std::string code = OperatorName(file_, op);
      const std::vector<uint8_t> bytes = Items(op.custom_options());
      if (code.starts_with(kFlexPrefix)) {
        return ReadFlexOp(builder_, location, bytes, results, operands);
      }
      return tfl::Create(builder_, location, tfl::Kind::kCustom, results, operands,
                         {{"custom_code", builder_.getStringAttr(code)},
                          {"custom_option", builder_.getStringAttr(llvm::toStringRef(bytes))}});
    }

    const Options options = ReadOptions(file_, op, *builtin, builder_);
    if (options.subgraphs.empty()) {
      return tfl::Create(builder_, location, builtin->kind, results, operands, options.attributes);
    }
    const auto functions =
        llvm::map_to_vector(options.subgraphs, [&](uint32_t index) { return FunctionOf(index); });
    return tfl::CreateControlFlow(builder_, location, builtin->kind, results, operands, functions);
  }

  const File& file_;
  mlir::OpBuilder builder_;
  mlir::SymbolTable symbols_;
  llvm::DenseMap<uint32_t, FuncOp> functions_;
  std::deque<Part> pending_;
  // Of the body that is being read.
  const schema::Subgraph* subgraph_ = nullptr;
  llvm::DenseMap<int32_t, Value> values_;
};

// Calls were made before the types of their functions' results were final.
void MendCalls(mlir::ModuleOp module) {
  const mlir::SymbolTable symbols(module);
  module.walk([&](mlir::func::CallOp call) {
    auto callee = symbols.lookup<FuncOp>(call.getCallee());
    for (auto [result, type] : llvm::zip_equal(call.getResults(), callee.getResultTypes())) {
      result.setType(type);
    }
  });
}

}  // namespace

mlir::OwningOpRef<mlir::ModuleOp> Read(const File& file, std::span<const Entry> entries,
                                       mlir::MLIRContext& context) {
  context.loadDialect<tfl::TflDialect>();
  mlir::OwningOpRef<mlir::ModuleOp> module =
      mlir::ModuleOp::create(mlir::UnknownLoc::get(&context));
  Reader reader(file, *module);
  for (const Entry& entry : entries) reader.Declare(entry);
  reader.ReadBodies();
  MendCalls(*module);
  ThrowIfError(CaptureDiagnostics(&context, [&] { return mlir::verify(*module); }));
  return module;
}

std::string OperatorName(const File& file, const schema::Operator& op) {
  const int32_t code = file.BuiltinCodeOf(op);
  const tfl::Builtin* builtin = tfl::FindBuiltin(code);
  if (builtin == nullptr) return StrCat("BUILTIN_", code);
  if (builtin->kind == tfl::Kind::kCustom) return Text(file.CodeOf(op).custom_code());
  return llvm::StringRef(builtin->name).upper();
}

}  // namespace weir::tflite
