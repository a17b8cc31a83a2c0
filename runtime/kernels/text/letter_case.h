// Unicode's full, locale-independent case conversion.

#ifndef WEIR_RUNTIME_KERNELS_TEXT_LETTER_CASE_H_
#define WEIR_RUNTIME_KERNELS_TEXT_LETTER_CASE_H_

#include <string>
#include <string_view>

namespace weir::kernels {

// Both take and give UTF-8. An ill-formed sequence becomes U+FFFD.
std::string ToLowerCase(std::string_view text);
std::string ToUpperCase(std::string_view text);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_TEXT_LETTER_CASE_H_
