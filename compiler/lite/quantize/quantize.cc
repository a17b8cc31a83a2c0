#include "compiler/lite/quantize/quantize.h"

#include <memory>
#include <utility>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tfl/ops.h"
#include "compiler/formats/suggestion.h"
#include "compiler/lite/quantize/integers.h"
#include "compiler/lite/quantize/observer.h"
#include "compiler/lite/quantize/op_forms.h"

namespace weir::lite {
namespace {

using enum tfl::Kind;
using mlir::Operation;
using mlir::func::FuncOp;

bool IsLayer(Operation* op) {
  return !llvm::is_contained({kOther, kConst, kQConst, kNoValue, kQuantize, kDequantize, kYield},
                             tfl::KindOf(op));
}

OpSet FindKeptLayers(mlir::ModuleOp module, const std::vector<std::string>& patterns) {
  OpSet kept;
  for (const std::string& pattern : patterns) {
    std::vector<std::string> names;
    bool matches = false;
    module.walk([&](Operation* op) {
      if (!IsLayer(op)) return;
      const std::string& name = names.emplace_back(tf::NodeName(op));
      if (name == pattern || (pattern.ends_with('/') && name.starts_with(pattern)) ||
          llvm::StringRef(KindName(op)).equals_insensitive(pattern)) {
        kept.insert(op);
        matches = true;
      }
    });
    Require(matches, "there is no layer '", pattern, "' to keep in float",
            DidYouMean(pattern, names));
  }
  return kept;
}

void DescribePorts(FuncOp function, SignatureReport& report) {
  const auto describe = [](mlir::Type type, mlir::StringAttr name,
                           std::vector<IntegerPort>& ports) {
    if (const std::optional<Scheme> scheme = Scheme::Of(type)) {
      ports.push_back({name.str(), scheme->storage, scheme->scale(), scheme->zero()});
    }
  };
  for (const auto [i, type] : llvm::enumerate(function.getArgumentTypes())) {
    describe(type, function.getArgAttrOfType<mlir::StringAttr>(i, tfl::kNameAttribute),
             report.integer_inputs);
  }
  for (const auto [i, type] : llvm::enumerate(function.getResultTypes())) {
    describe(type, function.getResultAttrOfType<mlir::StringAttr>(i, tfl::kNameAttribute),
             report.integer_outputs);
  }
}

class Quantizer {
 public:
  Quantizer(mlir::ModuleOp module, const QuantizationOptions& options)
      : module_(module), options_(options), kept_(FindKeptLayers(module, options.keep_float)) {}

  std::vector<SignatureReport> Run() {
    // An observer copies the module, which must still be in float32.
    for (const FuncOp function : module_.getOps<FuncOp>()) {
      if (function->hasAttr(tfl::kSignatureAttribute)) Observe(function);
    }
    if (options_.precision == Precision::kInt8) {
      for (Entry& entry : entries_) MakeIntegers(entry);
    }
    for (const FuncOp function : module_.getOps<FuncOp>()) {
      (options_.precision == Precision::kFloat16 ? StoreWeightsAsFloat16 : StoreWeightsAsInt8)(
          function, kept_);
    }

    std::vector<SignatureReport> reports;
    for (Entry& entry : entries_) reports.push_back(Report(entry));
    return reports;
  }

 private:
  struct Entry {
    FuncOp function;
    std::unique_ptr<Observer> observer;
  };

  void Observe(FuncOp function) {
    Entry& entry = entries_.emplace_back(function);
    if (options_.samples.empty()) return;
    entry.observer = std::make_unique<Observer>(function, options_);
    total_runs_ += entry.observer->measuring_runs();
    if (options_.precision == Precision::kInt8) total_runs_ += entry.observer->calibration_runs();
  }

  std::function<void()> OnRun() {
    return [this] {
      if (options_.progress) options_.progress(++runs_, total_runs_);
    };
  }

  void MakeIntegers(Entry& entry) {
    Evidence evidence;
    if (entry.observer) entry.observer->Calibrate(evidence, OnRun());
    TakeTrainedSchemes(entry.function, evidence);
    Require(entry.observer || !evidence.trained.empty(),
            "int8 needs the range of each tensor, but the model has no FakeQuant nodes of 8 bits; "
            "give calibration samples");
    QuantizeToIntegers(entry.function, evidence, kept_, options_.interface);
  }

  SignatureReport Report(Entry& entry) {
    SignatureReport report = {
        entry.function->getAttrOfType<mlir::StringAttr>(tfl::kSignatureAttribute).str()};
    if (entry.observer) entry.observer->Measure(report, OnRun());
    if (options_.precision != Precision::kInt8) return report;

    DescribePorts(entry.function, report);
    for (Operation& op : entry.function.front()) {
      if (IsLayer(&op) &&
          (llvm::any_of(op.getOperands(), IsReal) || llvm::any_of(op.getResults(), IsReal))) {
        report.float_ops.push_back(KindName(&op));
      }
    }
    return report;
  }

  mlir::ModuleOp module_;
  const QuantizationOptions& options_;
  OpSet kept_;
  std::vector<Entry> entries_;
  int64_t runs_ = 0;
  int64_t total_runs_ = 0;
};

}  // namespace

Result<std::vector<SignatureReport>> QuantizeModel(mlir::ModuleOp module,
                                                   const QuantizationOptions& options) {
  return Capture([&] { return Quantizer(module, options).Run(); });
}

}  // namespace weir::lite
