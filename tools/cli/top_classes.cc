#include "tools/cli/top_classes.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "compiler/formats/files/mapped_file.h"
#include "compiler/formats/files/text_file.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "tools/cli/terminal.h"

namespace weir::cli {
namespace {

// Reals, or the bytes of a quantised model. Wider integers are more likely to be classes' numbers.
bool HoldsScores(const Tensor& output) {
  const DType dtype = output.dtype();
  const bool is_score = IsFloat(dtype) || (SizeOf(dtype) == 1 && dtype != DType::kBool);
  return is_score && output.rank() > 0 && output.shape().back() > 0;
}

// Best first. Equal scores keep their order, and NaNs come last.
std::vector<size_t> Rank(std::span<const double> scores, size_t count) {
  std::vector<size_t> classes(scores.size());
  std::iota(classes.begin(), classes.end(), 0);
  std::ranges::stable_sort(classes, [&](size_t a, size_t b) {
    return scores[a] > scores[b] || (std::isnan(scores[b]) && !std::isnan(scores[a]));
  });
  classes.resize(std::min(count, classes.size()));
  return classes;
}

std::string FormatOutput(const std::string& name, const Tensor& output, int count,
                         const std::vector<std::string>& labels) {
  const std::vector<double> scores =
      output.Reinterpreted(ComponentType(output.dtype()), output.shape()).ToDoubles();
  const size_t classes = output.shape().back();
  const size_t rows = scores.size() / classes;
  const int decimals = IsFloat(output.dtype()) ? 4 : 0;

  std::string text;
  for (size_t row = 0; row < rows; ++row) {
    const auto row_scores = std::span(scores).subspan(row * classes, classes);
    Table table;
    for (const size_t index : Rank(row_scores, count)) {
      table.Add(
          {Fixed(row_scores[index], decimals), StrCat(index), labels.empty() ? "" : labels[index]});
    }
    text += StrCat(Printable(name), rows > 1 ? StrCat("[", row, "]") : "", "\n", table.Format());
  }
  return text;
}

}  // namespace

std::vector<std::string> ReadLabels(const std::string& path) {
  const auto file = formats::MappedFile::Open(path);
  const llvm::StringRef text = formats::WithoutByteOrderMark(file->contents());
  Require(!text.trim().empty(), path, " has no labels; expected one on each line");
  llvm::SmallVector<llvm::StringRef> lines;
  text.rtrim().split(lines, '\n');

  std::vector<std::string> labels;
  for (const llvm::StringRef line : lines) labels.push_back(line.trim().str());
  return labels;
}

std::string FormatTopClasses(const NamedTensors& outputs, int count,
                             const std::vector<std::string>& labels) {
  std::string text;
  std::vector<std::string> others;
  for (const auto& [name, output] : outputs) {
    if (HoldsScores(output) && (labels.empty() || output.shape().back() == std::ssize(labels))) {
      text += FormatOutput(name, output, count, labels);
    } else {
      others.push_back(StrCat("'", name, "' is ", output));
    }
  }
  Require(others.size() < outputs.size(), "no output holds scores",
          labels.empty() ? "" : StrCat(" for ", labels.size(), " labels"), ": ",
          StrJoin(others, ", "));
  return text;
}

}  // namespace weir::cli
