#include "compiler/dialect/stablehlo/expectation.h"

#include "compiler/dialect/stablehlo/ops.h"

namespace weir::stablehlo {
namespace {

using Kind = Expectation::Kind;

// The custom calls take no parameters, and are more lenient than the ops are by default.
constexpr double kCallTolerance = 1e-3;
constexpr uint64_t kCallUlps = 3;
constexpr double kOpTolerance = 1e-4;
constexpr int64_t kOpUlps = 1;

std::optional<Expectation> OfCustomCall(llvm::StringRef target) {
  if (target == "check.expect_eq" || target == "check.eq") {
    return Expectation{target, Kind::kEqual};
  }
  if (target == "check.expect_almost_eq") {
    return Expectation{.name = target, .kind = Kind::kAlmostEqual, .tolerance = kCallTolerance};
  }
  if (target == "check.expect_close") {
    return Expectation{.name = target, .kind = Kind::kClose, .max_ulps = kCallUlps};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Expectation> ExpectationOf(mlir::Operation* op) {
  OpView view(op);
  const llvm::StringRef name = op->getName().getStringRef();
  auto expected = op->getNumOperands() == 1 ? view.Get<mlir::ElementsAttr>("value") : nullptr;
  switch (KindOf(op)) {
    case OpKind::kCustomCall:
      return OfCustomCall(CustomCallOp(op).call_target_name());
    case OpKind::kCheckExpectEq:
    case OpKind::kCheckExpectEqConst:
      return Expectation{name, Kind::kEqual, expected};
    case OpKind::kCheckExpectAlmostEq:
    case OpKind::kCheckExpectAlmostEqConst: {
      auto tolerance = view.Get<mlir::FloatAttr>("tolerance");
      return Expectation{name, Kind::kAlmostEqual, expected,
                         tolerance ? tolerance.getValueAsDouble() : kOpTolerance};
    }
    case OpKind::kCheckExpectClose:
      return Expectation{
          .name = name,
          .kind = Kind::kClose,
          .min_ulps = static_cast<uint64_t>(view.Integer("min_ulp_difference")),
          .max_ulps = static_cast<uint64_t>(view.Integer("max_ulp_difference", kOpUlps))};
    default:
      return std::nullopt;
  }
}

}  // namespace weir::stablehlo
