#include "compiler/builder/emitter.h"

#include <cstdint>
#include <utility>

#include "compiler/dialect/stablehlo/dialect.h"
#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/support/symbolic_type.h"
#include "compiler/support/tensor_attribute.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "runtime/core/quantized_storage.h"
#include "runtime/core/status.h"

namespace weir::hlo {
namespace {

// More than any machine can address, and far enough from 2^63 that byte offsets cannot overflow.
constexpr int64_t kMaxElements = int64_t{1} << 48;

void RequireValid(const ArrayType& type) {
  if (!IsPlainData(type.dtype) || IsQuantized(type.dtype)) {
    Unsupported("a tensor of ", type.dtype, " has no compiled form");
  }
  int64_t elements = 1;
  bool too_large = false;
  for (const Dim& dim : type.shape) {
    if (dim < 0) {
      Fail("shape ", type.shape, " has a negative dimension");
    }
    too_large |= __builtin_mul_overflow(elements, std::max<int64_t>(dim.constant().value_or(1), 1),
                                        &elements);
  }
  if (too_large || elements > kMaxElements) {
    Fail("shape ", type.shape, " has too many elements");
  }
}

std::vector<Extent> ExtentsOf(const Shape& shape) {
  std::vector<Extent> extents;
  for (const Dim& dim : shape) {
    extents.push_back(dim.extent());
  }
  return extents;
}

llvm::SmallVector<mlir::Value> ValuesOf(const Arrays& arrays) {
  llvm::SmallVector<mlir::Value> values;
  for (const Array array : arrays) {
    values.push_back(array.record().value);
  }
  return values;
}

// What control flow gives, and what differs between devices, is known only in the run.
bool IsDecidedInRun(OpKind kind) {
  return kind == OpKind::kWhile || kind == OpKind::kIf || kind == OpKind::kCase ||
         (kind >= OpKind::kAllGather && kind <= OpKind::kSend);
}

// Erases the ops whose results nobody reads, and says whether a check remains.
bool EraseDeadOps(mlir::Block& block) {
  bool has_check = false;
  for (mlir::Operation& op : llvm::make_early_inc_range(llvm::drop_begin(llvm::reverse(block)))) {
    auto call = llvm::dyn_cast<stablehlo::CustomCallOp>(&op);
    bool checks =
        call ? call.has_side_effect() : llvm::isa<stablehlo::CheckDialect>(op.getDialect());
    for (mlir::Region& region : op.getRegions()) {
      checks |= EraseDeadOps(region.front());
    }
    if (!checks && op.use_empty()) {
      op.erase();
    }
    has_check |= checks;
  }
  return has_check;
}

}  // namespace

Emitter::Emitter(mlir::MLIRContext* context, Symbols& symbols)
    : symbols_(symbols),
      ops_(context),
      node_{ops_.getUnknownLoc(), [] { return std::string(); }},
      module_(mlir::ModuleOp::create(node_.location)) {
  context->loadDialect<mlir::func::FuncDialect, stablehlo::StablehloDialect>();
  main_ = mlir::func::FuncOp::create(node_.location, "main", ops_.getFunctionType({}, {}));
  module_->push_back(main_);
  ops_.setInsertionPointToEnd(main_.addEntryBlock());
}

Array Emitter::AddArgument(const ArrayType& type, std::optional<Tensor> example) {
  const ArrayType stored = {AsStored(type.dtype), type.shape};
  if (example) {
    example = AsStored(*example);
  }
  ArrayRecord& record = Record(main_.front().addArgument(TypeOf(stored), node_.location), stored);
  record.dependence.on_arguments = true;
  record.argument = static_cast<int>(examples_.size());
  examples_.push_back(std::move(example));
  return Array(&record);
}

mlir::OwningOpRef<mlir::ModuleOp> Emitter::Finish(const Arrays& results) {
  auto terminator = mlir::func::ReturnOp::create(ops_, main_.getLoc(), ValuesOf(results));
  main_.setFunctionType(
      ops_.getFunctionType(main_.front().getArgumentTypes(), terminator.getOperandTypes()));
  EraseDeadOps(main_.front());
  return std::move(module_);
}

Array Emitter::ConstantFrom(mlir::ElementsAttr value, const ArrayType& type) {
  return Emit(OpKind::kConstant, {}, type, Attribute("value", value));
}

Array Emitter::DimsCall(const Shape& values) {
  const mlir::AffineMap map = ToAffineMap(context(), ExtentsOf(values));
  const Array call =
      Emit(OpKind::kCustomCall, {}, {DType::kInt64, {values.rank()}},
           {Attribute("call_target_name", ops_.getStringAttr(stablehlo::kDimsTarget)),
            Attribute(stablehlo::kDimsValues, mlir::AffineMapAttr::get(map))});
  if (values.is_static()) {
    call.record().contents = Tensor::Vector(values.values());
  } else {
    call.record().elements.assign(values.begin(), values.end());
  }
  return call;
}

Array Emitter::Emit(OpKind kind, const Arrays& operands, const ArrayType& result,
                    NamedAttributes attributes) {
  return EmitMany(kind, operands, {result}, attributes).front();
}

Arrays Emitter::EmitMany(OpKind kind, const Arrays& operands, const std::vector<ArrayType>& results,
                         NamedAttributes attributes, llvm::MutableArrayRef<Body> bodies) {
  mlir::OperationState state(node_.location, stablehlo::NameOf(kind));
  state.addOperands(ValuesOf(operands));
  state.addAttributes(attributes);
  for (const ArrayType& result : results) {
    state.addTypes(TypeOf(result));
  }
  for (Body& body : bodies) {
    state.addRegion(std::move(body.region));
  }
  mlir::Operation* op = ops_.create(state);

  Dependence dependence{.on_control_flow = IsDecidedInRun(kind)};
  for (const Array operand : operands) {
    dependence.on_arguments |= operand.record().dependence.on_arguments;
    dependence.on_control_flow |= operand.record().dependence.on_control_flow;
  }
  Arrays arrays;
  for (const auto [value, type] : llvm::zip_equal(op->getResults(), results)) {
    ArrayRecord& record = Record(value, type);
    record.operands = operands;
    record.dependence = dependence;
    arrays.emplace_back(&record);
  }
  return arrays;
}

Body Emitter::BuildBody(const std::vector<ArrayType>& arguments,
                        const std::function<Arrays(const Arrays&)>& build) {
  Body body{.region = std::make_unique<mlir::Region>(), .results = {}};
  mlir::Block& block = body.region->emplaceBlock();
  Arrays parameters;
  for (const ArrayType& type : arguments) {
    ArrayRecord& record = Record(block.addArgument(TypeOf(type), node_.location), type);
    record.dependence.on_control_flow = true;
    parameters.emplace_back(&record);
  }

  const mlir::OpBuilder::InsertionGuard guard(ops_);
  ++region_depth_;
  const auto leave = llvm::make_scope_exit([&] { --region_depth_; });
  ops_.setInsertionPointToEnd(&block);
  body.results = build(parameters);
  EmitMany(OpKind::kReturn, body.results, {}, {});
  return body;
}

mlir::NamedAttribute Emitter::Attribute(llvm::StringRef name, mlir::Attribute value) {
  return ops_.getNamedAttr(name, value);
}

mlir::NamedAttribute Emitter::IntAttribute(llvm::StringRef name, int64_t value) {
  return Attribute(name, ops_.getI64IntegerAttr(value));
}

mlir::NamedAttribute Emitter::BoolAttribute(llvm::StringRef name, bool value) {
  return Attribute(name, ops_.getBoolAttr(value));
}

mlir::NamedAttribute Emitter::IntsAttribute(llvm::StringRef name, const Ints& values) {
  return Attribute(name, ops_.getDenseI64ArrayAttr(values));
}

Tensor Emitter::SpecializeOn(int argument) {
  const std::optional<Tensor>& example = examples_[argument];
  if (!example) {
    Unsupported("a shape depends on the contents of argument ", argument, ", which are not known");
  }
  specialized_arguments_.insert(argument);
  return *example;
}

mlir::Type Emitter::TypeOf(const ArrayType& type) {
  RequireValid(type);
  return SymbolicTensorType(ExtentsOf(type.shape), ToBuiltinType(context(), type.dtype));
}

ArrayRecord& Emitter::Record(mlir::Value value, const ArrayType& type) {
  ArrayRecord& record = records_.emplace_back();
  record.emitter = this;
  record.value = value;
  record.dtype = type.dtype;
  record.shape = type.shape;
  return record;
}

const ArrayRecord& Array::record() const {
  Require(record_ != nullptr, "an array is used before it has a value");
  return *record_;
}

DType Array::dtype() const { return record().dtype; }
const Shape& Array::shape() const { return record().shape; }
Builder& Array::builder() const { return *record().emitter; }
std::string Array::ToString() const { return StrCat(dtype(), shape().ToString()); }

ArrayType TypeOf(Array x) { return {x.dtype(), x.shape()}; }

std::vector<ArrayType> TypesOf(const Arrays& arrays) {
  std::vector<ArrayType> types;
  for (const Array array : arrays) {
    types.push_back(TypeOf(array));
  }
  return types;
}

Array Conform(Array x, const Shape& shape) {
  if (KnownEqual(x.shape(), shape)) {
    return x;
  }
  Emitter& emitter = Emitter::Of(x);
  if (x.shape().is_static() && shape.is_static()) {
    return emitter.Emit(OpKind::kReshape, {x}, {x.dtype(), shape});
  }
  return emitter.Emit(OpKind::kDynamicReshape, {x, emitter.DimsCall(shape)}, {x.dtype(), shape});
}

Ints StaticSizes(const Shape& sizes) {
  Ints values;
  for (const Dim& size : sizes) {
    values.push_back(size.constant().value_or(-1));
  }
  return values;
}

void RequireAxes(const Ints& axes, int64_t rank) {
  std::vector<bool> seen(rank);
  for (const int64_t axis : axes) {
    if (axis < 0 || axis >= rank || seen[axis]) {
      Fail("axes ", Shape(axes), " must be distinct and in [0, ", rank, ")");
    }
    seen[axis] = true;
  }
}

}  // namespace weir::hlo
