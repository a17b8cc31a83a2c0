#include "compiler/reference/test_program.h"

#include <cmath>
#include <numbers>

#include "compiler/dialect/stablehlo/dialect.h"
#include "compiler/support/symbolic_type.h"
#include "compiler/support/tensor_attribute.h"
#include "llvm/Support/MemoryBuffer.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"

namespace weir::reference {

using mlir::func::FuncOp;

struct TestProgram::State {
  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  mlir::OwningOpRef<mlir::ModuleOp> module;
};

TestProgram::TestProgram(const std::string& text) : state_(std::make_unique<State>()) {
  mlir::DialectRegistry registry;
  stablehlo::RegisterDialects(registry);
  state_->context.appendDialectRegistry(registry);
  state_->module = mlir::parseSourceString<mlir::ModuleOp>(text, &state_->context);
  Require(static_cast<bool>(state_->module), "the test program is not valid");
}

TestProgram TestProgram::FromFile(const std::string& path) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  Require(static_cast<bool>(file), "cannot read ", path);
  return TestProgram((*file)->getBuffer().str());
}

TestProgram::~TestProgram() = default;

std::vector<std::string> TestProgram::PublicFunctions() const {
  std::vector<std::string> names;
  for (FuncOp function : state_->module->getOps<FuncOp>()) {
    if (function.isPublic()) {
      names.push_back(function.getName().str());
    }
  }
  return names;
}

mlir::Operation* TestProgram::function(const std::string& name) const {
  return state_->module->lookupSymbol(name);
}

mlir::Operation* TestProgram::FirstOpOfMain() const {
  return &function()->getRegion(0).front().front();
}

bool TestProgram::Verifies() const { return mlir::succeeded(mlir::verify(*state_->module)); }

std::string TestProgram::Text() const {
  std::string text;
  llvm::raw_string_ostream(text) << *state_->module;
  return text;
}

std::vector<Tensor> TestProgram::ArgumentsFor(const std::string& name, int64_t symbol) const {
  constexpr size_t kMaxSymbols = 8;
  std::vector<Tensor> arguments;
  double step = 0;
  for (const mlir::Type type : llvm::cast<FuncOp>(function(name)).getArgumentTypes()) {
    const std::optional<DType> dtype = BuiltinDType(type);
    const std::optional<Extents> extents = SymbolicShape(type);
    if (!dtype || !extents) {
      Fail("cannot make up an argument of ", name);
    }
    const Dims shape = Evaluate(*extents, Dims(kMaxSymbols, symbol));
    const DType part = ComponentType(*dtype);
    std::vector<double> values(ElementCount(shape) * SizeOf(*dtype) / SizeOf(part));
    for (double& value : values) {
      step += 1;
      const double fraction = std::fmod(step * step * std::numbers::phi, 1);
      value = IsFloat(part) ? 4 * fraction - 2 : std::floor(16 * fraction) - 4;
    }
    const Tensor flat = Tensor::FromDoubles(part, {std::ssize(values)}, values);
    arguments.push_back(flat.Reinterpreted(*dtype, shape));
  }
  return arguments;
}

}  // namespace weir::reference
