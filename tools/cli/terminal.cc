#include "tools/cli/terminal.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <numeric>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

namespace weir::cli {
namespace {

constexpr int64_t kMostElements = 10;
constexpr size_t kLongestString = 60;

// The length of the character that starts `text`, or 0 if it is malformed or a control.
size_t PrintableLength(std::string_view text) {
  const auto* start = reinterpret_cast<const llvm::UTF8*>(text.data());
  if (llvm::isASCII(text[0])) return llvm::isPrint(text[0]) ? 1 : 0;
  if (!llvm::isLegalUTF8Sequence(start, start + text.size())) return 0;
  const bool is_control = start[0] == 0xc2 && start[1] < 0xa0;
  return is_control ? 0 : llvm::getNumBytesForUTF8(start[0]);
}

std::string General(double value) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.6g", value);
  return text.data();
}

// `element` has one element.
std::string FormatElement(const Tensor& element) {
  const DType dtype = element.dtype();
  if (dtype == DType::kString) {
    const std::string& text = element.scalar<std::string>();
    return StrCat('"', text.substr(0, kLongestString), text.size() > kLongestString ? "..." : "",
                  '"');
  }
  if (dtype == DType::kBool) return element.scalar<bool>() ? "true" : "false";
  if (dtype == DType::kUInt64) return StrCat(element.scalar<uint64_t>());
  if (IsFloat(dtype)) return General(element.ToDoubles()[0]);
  if (IsComplex(dtype)) {
    const std::vector<double> parts = element.Reinterpreted(ComponentType(dtype), {2}).ToDoubles();
    return StrCat(General(parts[0]), std::signbit(parts[1]) ? "" : "+", General(parts[1]), "j");
  }
  if (!IsPlainData(dtype)) return "<opaque>";
  return StrCat(element.Reinterpreted(ComponentType(dtype), {}).ToIntegers()[0]);
}

std::string Statistics(const Tensor& tensor) {
  const std::vector<double> values = tensor.ToDoubles();
  const auto nans = std::ranges::count_if(values, [](double value) { return std::isnan(value); });
  if (nans > 0) return StrCat("  (", nans, " are NaN)");
  const auto [least, most] = std::ranges::minmax(values);
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  return StrCat("  (min ", General(least), ", mean ", General(sum / std::ssize(values)), ", max ",
                General(most), ")");
}

}  // namespace

void PrintText(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

void PrintMessage(std::string_view message) {
  std::fflush(stdout);
  std::fprintf(stderr, "weir: %s\n", Printable(message).c_str());
}

std::string Printable(std::string_view text) {
  std::string printable;
  while (!text.empty()) {
    const size_t length = PrintableLength(text);
    printable += length > 0 ? std::string(text.substr(0, length))
                            : "\\x" + llvm::toHex(text.substr(0, 1), /*LowerCase=*/true);
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return printable;
}

std::string Fixed(double value, int decimals) {
  std::array<char, 64> text{};
  std::snprintf(text.data(), text.size(), "%.*f", decimals, value);
  return text.data();
}

std::string FormatType(std::optional<DType> dtype, const std::optional<Dims>& shape) {
  return StrCat(dtype ? ToString(*dtype) : "?", shape ? ToString(*shape) : "[*]");
}

std::string SummarizeValues(const Tensor& tensor) {
  const Tensor flat = tensor.Reshaped({tensor.size()});
  std::vector<std::string> elements;
  for (int64_t i = 0; i < std::min(flat.size(), kMostElements); ++i) {
    elements.push_back(FormatElement(flat.Rows(i, i + 1)));
  }
  if (tensor.rank() == 0) return elements[0];
  if (flat.size() <= kMostElements) return StrCat("[", StrJoin(elements, " "), "]");
  const bool real = IsFloat(tensor.dtype()) || IsInteger(tensor.dtype());
  return StrCat("[", StrJoin(elements, " "), " ...]", real ? Statistics(flat) : "");
}

void Table::Add(std::vector<std::string> cells) {
  for (std::string& cell : cells) cell = Printable(cell);
  rows_.push_back(std::move(cells));
}

std::string Table::Format(int indent) const {
  constexpr size_t kGap = 2;
  std::vector<size_t> widths;
  for (const std::vector<std::string>& row : rows_) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }

  std::string text;
  for (const std::vector<std::string>& row : rows_) {
    std::string line(indent, ' ');
    for (size_t i = 0; i < row.size(); ++i) {
      line += row[i];
      line.append(widths[i] - row[i].size() + kGap, ' ');
    }
    text += llvm::StringRef(line).rtrim(' ');
    text += '\n';
  }
  return text;
}

}  // namespace weir::cli
