// Numbers from text, by TensorFlow's rules and whatever the locale.

#ifndef WEIR_RUNTIME_KERNELS_TEXT_PARSE_NUMBER_H_
#define WEIR_RUNTIME_KERNELS_TEXT_PARSE_NUMBER_H_

#include <cstdint>
#include <string_view>

#include "runtime/core/tensor.h"

namespace weir::kernels {

inline bool IsAsciiSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

std::string_view StripAsciiSpace(std::string_view text);

// Stores what `text` spells as element `index` of `target`, which holds strings, or numbers of 32
// or 64 bits. Space may surround a number. A float that is too large becomes infinite; an integer
// that is too large, or text that is no number, throws Failure.
void ParseInto(std::string_view text, Tensor& target, int64_t index);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_TEXT_PARSE_NUMBER_H_
