#include "compiler/aot/image_builder.h"

#include <type_traits>
#include <utility>

#include "compiler/codegen/target/arithmetic_features.h"
#include "llvm/Support/xxhash.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace weir::aot {
namespace {

int Intern(std::string bytes, std::map<std::string, int>& positions,
           std::vector<std::string_view>& list) {
  const auto [entry, is_new] = positions.try_emplace(std::move(bytes), list.size());
  if (is_new) list.emplace_back(entry->first);
  return entry->second;
}

}  // namespace

ImageBuilder::ImageBuilder(std::vector<codegen::CompileOptions> cpus, driver::IrDump dump)
    : cpus_(std::move(cpus)), dump_(std::move(dump)) {
  for (codegen::CompileOptions& options : cpus_) {
    options.shared = codegen::MakeSharedParts();
    image_.cpus.push_back({options.target.cpu, codegen::ArithmeticFeatures(options.target)});
  }
}

int ImageBuilder::AddWeight(const Tensor& tensor) {
  const Tensor flat = tensor.Reshaped({tensor.size()});
  const auto [known, is_new] =
      weights_by_address_.try_emplace({flat.data(), flat.dtype(), flat.size()}, 0, flat);
  int& position = known->second.first;
  if (!is_new) return position;

  const uint64_t hash = llvm::xxh3_64bits(
      llvm::ArrayRef(reinterpret_cast<const uint8_t*>(flat.data()), flat.byte_size()));
  for (const auto& [same_hash, other] : llvm::make_range(weights_by_hash_.equal_range(hash))) {
    if (image_.weights[other].IdenticalTo(flat)) return position = other;
  }
  position = static_cast<int>(image_.weights.size());
  image_.weights.push_back(flat);
  weights_by_hash_.emplace(hash, position);
  return position;
}

std::vector<int> ImageBuilder::AddRoutines(const driver::LoweredCluster& cluster,
                                           bool needs_speed) {
  std::vector<int> routines;
  for (const codegen::CompileOptions& cpu : std::span(cpus_).last(needs_speed ? cpus_.size() : 1)) {
    routines.push_back(AddRoutine(cluster, cpu));
  }
  routines.resize(cpus_.size(), routines.back());
  return routines;
}

int ImageBuilder::AddRoutine(const driver::LoweredCluster& cluster,
                             codegen::CompileOptions options) {
  std::map<std::pair<const std::byte*, int64_t>, Packing> blanks;
  options.defer_packing = [&](const Packing& packing, const Tensor& constant) {
    blanks.try_emplace({constant.data(), constant.size()}, packing);
  };
  if (dump_.enabled()) {
    options.dump = [&](std::string_view name, std::string_view text) {
      dump_.WriteText(StrCat(cluster.name(), "-", options.target.cpu, "-", name), text);
    };
  }

  // The code generator rewrites what it is given.
  auto original = llvm::cast<mlir::func::FuncOp>(cluster.function());
  mlir::OwningOpRef<mlir::ModuleOp> copy = original->getParentOfType<mlir::ModuleOp>().clone();
  Routine routine = {
      codegen::Compile(copy->lookupSymbol<mlir::func::FuncOp>(original.getName()), options)
          .value()};

  CompiledProgram& program = routine.program;
  for (const Tensor& constant : std::exchange(program.constants, {})) {
    const auto blank = blanks.find({constant.data(), constant.size()});
    routine.constants.push_back(
        blank == blanks.end() ? AddWeight(constant) : ~AddPacking(blank->second, constant.dtype()));
  }
  for (auto [name, object] : llvm::zip_equal(program.kernels, program.objects)) {
    const auto [kernel, is_new] = kernels_.try_emplace(name, kernels_.size());
    routine.kernels.push_back(kernel->second);
    if (!is_new) continue;
    parts_.kernels.push_back(name);
    parts_.objects.push_back(std::move(object));
  }
  program.kernels.clear();
  program.objects.clear();
  return Intern(Encode(routine), routines_, image_.routines);
}

int ImageBuilder::AddPacking(Packing packing, DType dtype) {
  StoredPacking stored = {.packing = std::move(packing), .dtype = dtype};
  const auto take_out = [&]<typename Field>(Field& field) {
    if constexpr (std::is_same_v<Field, Tensor>) {
      stored.weights.push_back(field.valid() ? AddWeight(field) : -1);
      field = Tensor();
    }
  };
  VisitPackingFields(stored.packing, [&](auto&... fields) { (take_out(fields), ...); });
  return Intern(Encode(stored), packings_, image_.packings);
}

}  // namespace weir::aot
