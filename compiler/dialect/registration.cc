#include "compiler/dialect/registration.h"

#include <memory>

#include "compiler/dialect/tf/dialect.h"
#include "compiler/dialect/tf_device/ops.h"
#include "compiler/dialect/tf_executor/ops.h"
#include "compiler/dialect/tf_saved_model/ops.h"
#include "compiler/dialect/tf_type/dialect.h"
#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace weir {
namespace {

// Hands the table to the `tf` dialect whenever a context loads it.
class OpTableExtension final : public mlir::DialectExtension<OpTableExtension, tf::TfDialect> {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(OpTableExtension)

  explicit OpTableExtension(const ops::OpTable& table) : table_(&table) {}

  void apply(mlir::MLIRContext* /*context*/, tf::TfDialect* dialect) const override {
    dialect->AddOps(*table_);
  }

 private:
  const ops::OpTable* table_;
};

}  // namespace

void RegisterTensorFlowDialects(mlir::DialectRegistry& registry, const ops::OpTable& table) {
  registry.insert<mlir::func::FuncDialect, tf_type::TfTypeDialect, tf::TfDialect,
                  tf_executor::TfExecutorDialect, tf_device::TfDeviceDialect,
                  tf_saved_model::TfSavedModelDialect>();
  registry.addExtension(mlir::TypeID::get<OpTableExtension>(),
                        std::make_unique<OpTableExtension>(table));
  mlir::func::registerInlinerExtension(registry);
}

void LoadTensorFlowDialects(mlir::MLIRContext& context, const ops::OpTable& table) {
  mlir::DialectRegistry registry;
  RegisterTensorFlowDialects(registry, table);
  context.appendDialectRegistry(registry);
  context.loadDialect<tf::TfDialect, tf_executor::TfExecutorDialect, tf_device::TfDeviceDialect,
                      tf_saved_model::TfSavedModelDialect>();
}

}  // namespace weir
