#include "runtime/kernels/text/split.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/core/dtype.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/operands.h"
#include "runtime/kernels/sparse/row_splits.h"
#include "runtime/kernels/text/parse_number.h"

namespace weir::kernels {
namespace {

using Tokens = std::vector<std::string_view>;

template <typename Split>
void SplitEach(KernelContext& context, const Split& split) {
  Tokens tokens;
  std::vector<int64_t> splits = {0};
  for (const std::string& text : RequireRank(context.input(0), 1, "input").values<std::string>()) {
    split(text, tokens);
    splits.push_back(std::ssize(tokens));
  }
  Tensor values(DType::kString, {std::ssize(tokens)});
  std::copy(tokens.begin(), tokens.end(), values.mutable_values<std::string>().begin());
  context.SetOutput(0, SparseIndicesOfSplits(splits));
  context.SetOutput(1, std::move(values));
  context.SetOutput(2, DenseShapeOfSplits(splits));
}

void SplitIntoBytes(std::string_view text, Tokens& tokens) {
  for (size_t i = 0; i < text.size(); ++i) tokens.push_back(text.substr(i, 1));
}

void StringSplit(KernelContext& context, bool skip_empty) {
  const std::string& delimiters = ScalarString(context.input(1), "delimiter");
  if (delimiters.empty()) return SplitEach(context, SplitIntoBytes);

  std::array<bool, std::numeric_limits<uint8_t>::max() + 1> is_delimiter = {};
  for (const char c : delimiters) is_delimiter[static_cast<uint8_t>(c)] = true;
  SplitEach(context, [&](std::string_view text, Tokens& tokens) {
    if (text.empty()) return;
    size_t start = 0;
    for (size_t i = 0; i <= text.size(); ++i) {
      if (i < text.size() && !is_delimiter[static_cast<uint8_t>(text[i])]) continue;
      if (i > start || !skip_empty) tokens.push_back(text.substr(start, i - start));
      start = i + 1;
    }
  });
}

// In these two, a negative `cuts` never runs out.
void SplitAtSpace(std::string_view text, int64_t cuts, Tokens& tokens) {
  const auto skip_space = [&] {
    text = {std::find_if_not(text.begin(), text.end(), IsAsciiSpace), text.end()};
  };
  for (skip_space(); !text.empty() && cuts != 0; --cuts) {
    tokens.emplace_back(text.begin(), std::find_if(text.begin(), text.end(), IsAsciiSpace));
    text.remove_prefix(tokens.back().size());
    skip_space();
  }
  if (cuts == 0) tokens.push_back(text);
}

void SplitAtSeparator(std::string_view text, std::string_view separator, int64_t cuts,
                      Tokens& tokens) {
  for (size_t at = text.find(separator); at != std::string_view::npos && cuts != 0; --cuts) {
    tokens.push_back(text.substr(0, at));
    text.remove_prefix(at + separator.size());
    at = text.find(separator);
  }
  tokens.push_back(text);
}

}  // namespace

Kernel MakeStringSplit(const KernelNode& node) {
  return [skip_empty = node.attributes.Get<bool>("skip_empty")](KernelContext& context) {
    StringSplit(context, skip_empty);
  };
}

Kernel MakeStringSplitV2(const KernelNode& node) {
  const int64_t cuts = std::max<int64_t>(node.attributes.Get<int64_t>("maxsplit"), -1);
  return [cuts](KernelContext& context) {
    const std::string& separator = ScalarString(context.input(1), "sep");
    SplitEach(context, [&](std::string_view text, Tokens& tokens) {
      if (separator.empty() && cuts != 0) return SplitAtSpace(text, cuts, tokens);
      SplitAtSeparator(text, separator, cuts, tokens);
    });
  };
}

}  // namespace weir::kernels
