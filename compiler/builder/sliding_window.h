// The geometry that convolution and reduce_window share.

#ifndef WEIR_COMPILER_BUILDER_SLIDING_WINDOW_H_
#define WEIR_COMPILER_BUILDER_SLIDING_WINDOW_H_

#include "compiler/builder/emitter.h"

namespace weir::hlo {

// A window that slides along some axes of an array. Every list has an entry for each such axis.
struct SlidingWindow {
  Ints axes;
  Shape sizes;
  Ints strides;
  Shape padding_low;
  Shape padding_high;
  Ints base_dilations;
  Ints window_dilations;

  // Fills in the lists that are empty, and checks them all.
  void Complete();

  // How many positions the window takes along each of its axes.
  Shape Positions(const Shape& input) const;

  // stablehlo takes only numbers for padding. If it has symbols, this applies the padding and the
  // base dilation to `x`; ClearSymbolicPadding then removes them from the window.
  Array ApplySymbolicPadding(Array x, const Operand& value) const;
  void ClearSymbolicPadding();

  mlir::NamedAttribute PaddingAttribute(Emitter& emitter) const;

 private:
  bool has_symbolic_padding() const {
    return !padding_low.is_static() || !padding_high.is_static();
  }
};

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_BUILDER_SLIDING_WINDOW_H_
