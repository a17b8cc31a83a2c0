// Text for people to read.

#ifndef WEIR_TOOLS_CLI_TERMINAL_H_
#define WEIR_TOOLS_CLI_TERMINAL_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/core/tensor.h"
#include "runtime/core/text.h"

namespace weir::cli {

void PrintText(std::string_view text);

// To standard output.
template <typename... Parts>
void Print(const Parts&... parts) {
  PrintText(StrCat(parts...));
}

// As one line on standard error.
void PrintMessage(std::string_view message);

// With control characters and malformed UTF-8 spelled as \xNN, so that a name from a file stays
// text and stays on its line.
std::string Printable(std::string_view text);

std::string Fixed(double value, int decimals);

// "float32[?,3]", or "float32[*]" if even the rank is open.
std::string FormatType(std::optional<DType> dtype, const std::optional<Dims>& shape);

// The first elements of a tensor, and for a long one of numbers their range and mean.
std::string SummarizeValues(const Tensor& tensor);

// Indented rows whose cells line up. Cells are made printable.
class Table {
 public:
  void Add(std::vector<std::string> cells);
  std::string Format(int indent = 2) const;

 private:
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace weir::cli

#endif  // WEIR_TOOLS_CLI_TERMINAL_H_
