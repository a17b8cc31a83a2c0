#include "runtime/api/custom_ops.h"

#include "compiler/formats/files/error_context.h"
#include "compiler/ops/builtin_ops.h"

namespace weir {
namespace {

constexpr std::string_view kFamily = "The program's own";

// A signature is parsed on first use, which would otherwise be in the midst of an import.
void Validate(const ops::OpDef& op) {
  op.signature();
  Require(op.lower_fn() || op.kernel(), "it needs a lowering or a kernel");
}

}  // namespace

Result<std::shared_ptr<const ops::OpTable>> BuiltinOpsWith(
    const std::function<void(ops::OpTable&)>& define) {
  return Capture([&]() -> std::shared_ptr<const ops::OpTable> {
    auto table = std::make_shared<ops::OpTable>(ops::MakeBuiltinOps());
    table->BeginFamily(kFamily);
    define(*table);
    for (const ops::OpDef* op : table->All()) {
      if (op->family() != kFamily) continue;
      formats::WithContext(StrCat("op ", op->name()), [&] { Validate(*op); });
    }
    return table;
  });
}

}  // namespace weir
