#include "runtime/kernels/state/asset_files.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/core/attributes.h"
#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/arithmetic.h"
#include "runtime/kernels/dims.h"
#include "runtime/kernels/file_access.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/operands.h"
#include "runtime/kernels/state/lookup.h"
#include "runtime/kernels/state/table.h"
#include "runtime/kernels/text/parse_number.h"

namespace weir::kernels {
namespace {

// What `key_index` and `value_index` may be besides the number of a column.
constexpr int64_t kWholeLine = -2;
constexpr int64_t kLineNumber = -1;

constexpr int64_t kAllLines = -1;

struct FileFormat {
  int64_t key_column;
  int64_t value_column;
  int64_t line_count;
  int64_t offset;
  char delimiter;
};

std::vector<std::string_view> SplitLines(std::string_view text, int64_t count) {
  Require(!text.empty(), "the file is empty");
  std::vector<std::string_view> lines;
  while (!text.empty() && std::ssize(lines) != count) {
    lines.push_back(text.substr(0, text.find('\n')));
    Require(!lines.back().empty(), "line ", lines.size(), " of the file is empty");
    text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
  }
  Require(count == kAllLines || std::ssize(lines) == count, "'vocab_size' is ", count,
          ", but the file has ", lines.size(), " lines");
  return lines;
}

std::string_view Field(std::string_view line, int64_t column, char delimiter) {
  if (column == kWholeLine) return line;
  std::string_view rest = line;
  for (int64_t i = 0; i < column; ++i) {
    const size_t end = rest.find(delimiter);
    Require(end != std::string_view::npos, "the line '", line, "' has no column ", column);
    rest.remove_prefix(end + 1);
  }
  return rest.substr(0, rest.find(delimiter));
}

Tensor ReadColumn(const std::vector<std::string_view>& lines, int64_t column, DType dtype,
                  const FileFormat& format) {
  const int64_t count = std::ssize(lines);
  if (column == kLineNumber) {
    Require(dtype == DType::kInt64, "line numbers are int64, but the table holds ", dtype);
    std::vector<int64_t> numbers = Integers(count);
    for (int64_t i = 0; i < count; ++i) numbers[i] = CheckedAdd(i, format.offset);
    return Tensor::Vector(numbers);
  }

  Tensor result(dtype, {count});
  for (int64_t i = 0; i < count; ++i) {
    ParseInto(Field(lines[i], column, format.delimiter), result, i);
  }
  if (dtype == DType::kInt32) {
    // TensorFlow offsets these too, though no other parsed numbers.
    CombineInto(Combiner::kAdd, result,
                Tensor::FromIntegers(dtype, {count}, Integers(count, format.offset)));
  }
  return result;
}

void InitializeTable(KernelContext& context, const FileFormat& format) {
  Table& table = TableOf(context);
  Require(!table.spec().is_mutable, "a mutable table cannot be initialised from a file");
  if (table.initialized()) return;

  std::string text = FileAccess::Of(context)->Read(context.asset_folder(),
                                                   ScalarString(context.input(1), "filename"),
                                                   FileAccess::Purpose::kVocabulary);
  // Read as a vocabulary, it would quietly make every word unknown.
  Require(
      !text.starts_with("version https://git-lfs"),
      "the file is a Git LFS pointer, not the file itself; run 'git lfs pull' in its repository");
  std::erase(text, '\r');
  const std::vector<std::string_view> lines = SplitLines(text, format.line_count);
  table.Import(ReadColumn(lines, format.key_column, table.spec().key_dtype, format),
               ReadColumn(lines, format.value_column, table.spec().value_dtype, format));
}

void ReadFile(KernelContext& context) {
  const std::string& path = ScalarString(context.input(0), "filename");
  context.SetOutput(0, Tensor::Scalar(FileAccess::Of(context)->Read(context.asset_folder(), path,
                                                                    FileAccess::Purpose::kOther)));
}

}  // namespace

Kernel MakeInitializeTableFromTextFile(const KernelNode& node) {
  const Attributes& attributes = node.attributes;
  const auto& delimiter = attributes.Get<std::string>("delimiter");
  Require(delimiter.size() == 1, "'delimiter' must be one character, but is '", delimiter, "'");
  const FileFormat format = {.key_column = attributes.Get<int64_t>("key_index"),
                             .value_column = attributes.Get<int64_t>("value_index"),
                             .line_count = attributes.Get<int64_t>("vocab_size"),
                             .offset = attributes.Get<int64_t>("offset"),
                             .delimiter = delimiter[0]};
  return [format](KernelContext& context) { InitializeTable(context, format); };
}

Kernel MakeReadFile(const KernelNode& /*node*/) { return ReadFile; }

}  // namespace weir::kernels
