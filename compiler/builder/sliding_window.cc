#include "compiler/builder/sliding_window.h"

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "compiler/builder/movement.h"
#include "runtime/core/status.h"

namespace weir::hlo {
namespace {

void CompleteFactors(Ints& factors, size_t count, std::string_view what) {
  if (factors.empty()) {
    factors.assign(count, 1);
  }
  if (factors.size() != count ||
      std::ranges::any_of(factors, [](int64_t factor) { return factor < 1; })) {
    Fail(what, " must be ", count, " positive numbers, not ", Shape(factors));
  }
}

void CompletePadding(Shape& padding, int64_t count) {
  if (padding.empty()) {
    padding = Shape::Filled(count, 0);
  }
  Require(padding.rank() == count, "padding must have ", count, " entries, not ", padding.rank());
}

Dim Dilated(const Dim& size, int64_t dilation) {
  return dilation == 1 || size == 0 ? size : ((size - 1) * dilation) + 1;
}

}  // namespace

void SlidingWindow::Complete() {
  Require(sizes.rank() == std::ssize(axes), "the window must have ", axes.size(), " sizes, not ",
          sizes.rank());
  CompleteFactors(strides, axes.size(), "strides");
  CompleteFactors(base_dilations, axes.size(), "dilations");
  CompleteFactors(window_dilations, axes.size(), "dilations");
  CompletePadding(padding_low, sizes.rank());
  CompletePadding(padding_high, sizes.rank());
}

Shape SlidingWindow::Positions(const Shape& input) const {
  Shape positions;
  for (int64_t i = 0; i < sizes.rank(); ++i) {
    if (sizes[i] < 1) {
      Fail("the window's sizes must be positive, not ", sizes);
    }
    const Dim padded =
        padding_low[i] + Dilated(input[axes[i]], base_dilations[i]) + padding_high[i];
    const Dim slack = padded - Dilated(sizes[i], window_dilations[i]);
    positions.push_back(slack < 0 ? Dim(0) : (slack / strides[i]) + 1);
  }
  return positions;
}

Array SlidingWindow::ApplySymbolicPadding(Array x, const Operand& value) const {
  if (!has_symbolic_padding()) {
    return x;
  }
  Shape low = Shape::Filled(x.rank(), 0);
  Shape high = low;
  Ints interior(x.rank(), 0);
  for (int64_t i = 0; i < sizes.rank(); ++i) {
    low[axes[i]] = padding_low[i];
    high[axes[i]] = padding_high[i];
    interior[axes[i]] = base_dilations[i] - 1;
  }
  return Pad(x, value, low, high, interior);
}

void SlidingWindow::ClearSymbolicPadding() {
  if (has_symbolic_padding()) {
    padding_low = padding_high = Shape::Filled(sizes.rank(), 0);
    base_dilations.assign(axes.size(), 1);
  }
}

mlir::NamedAttribute SlidingWindow::PaddingAttribute(Emitter& emitter) const {
  Ints pairs;
  for (int64_t i = 0; i < sizes.rank(); ++i) {
    pairs.push_back(padding_low[i].value());
    pairs.push_back(padding_high[i].value());
  }
  const auto type =
      mlir::RankedTensorType::get({sizes.rank(), 2}, mlir::Builder(emitter.context()).getI64Type());
  return emitter.Attribute("padding", mlir::DenseElementsAttr::get(type, llvm::ArrayRef(pairs)));
}

}  // namespace weir::hlo
