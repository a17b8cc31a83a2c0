#include "runtime/kernels/text/printing.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/core/dtype.h"
#include "runtime/core/max_rank.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/core/text.h"
#include "runtime/kernels/dims.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/operands.h"

namespace weir::kernels {
namespace {

// The fewest digits that usually suffice, or else as many as are sure to.
template <typename T>
std::string FloatText(T value) {
  if (std::isnan(value)) return "nan";
  constexpr size_t kLongest = 32;
  std::array<char, kLongest> buffer = {};
  const auto print = [&](int digits) {
    return std::to_chars(buffer.data(), buffer.data() + kLongest, value, std::chars_format::general,
                         digits)
        .ptr;
  };
  char* end = print(std::numeric_limits<T>::digits10);
  T parsed = 0;
  std::from_chars(buffer.data(), end, parsed);
  if (parsed != value) end = print(std::numeric_limits<T>::max_digits10);
  return {buffer.data(), end};
}

std::string OctalEscape(uint8_t byte) { return StrCat('\\', byte / 64, byte / 8 % 8, byte % 8); }

std::string Quoted(std::string_view text) {
  constexpr std::string_view kSpecial = "\n\r\t\"'\\";
  constexpr std::string_view kLetters = "nrt\"'\\";
  std::string quoted = "\"";
  for (const char c : text) {
    const auto byte = static_cast<uint8_t>(c);
    if (const size_t at = kSpecial.find(c); at != std::string_view::npos) {
      quoted += StrCat('\\', kLetters[at]);
    } else if (byte < ' ' || c == '\x7f') {
      quoted += OctalEscape(byte);
    } else {
      quoted += c;
    }
  }
  return quoted + '"';
}

std::string ElementText(const Tensor& tensor, int64_t index) {
  const DType dtype = tensor.dtype();
  const Tensor element = tensor.Reshaped({tensor.size()}).Rows(index, index + 1);
  if (dtype == DType::kString) return Quoted(element.scalar<std::string>());
  if (dtype == DType::kUInt64) return std::to_string(element.scalar<uint64_t>());
  if (dtype == DType::kFloat64) return FloatText(element.scalar<double>());
  if (IsFloat(dtype)) return FloatText(static_cast<float>(element.ToDoubles()[0]));
  if (IsComplex(dtype) || !IsPlainData(dtype)) return "?";
  return std::to_string(element.ToIntegers()[0]);
}

// Appends the subarray whose first element is `first`, with `edge` entries at each end of an axis.
void AppendArray(const Tensor& tensor, int axis, int64_t first, int64_t edge, std::string& text) {
  if (axis == tensor.rank()) {
    text += ElementText(tensor, first);
    return;
  }
  const int64_t size = tensor.dim(axis);
  const int64_t stride = RowSize(tensor, axis + 1);
  const int inner = tensor.rank() - axis - 1;
  const std::string gap = inner == 0 ? " " : std::string(inner, '\n') + std::string(axis + 1, ' ');
  text += '[';
  for (int64_t i = 0; i < size; ++i) {
    if (i == edge && size - edge > edge) {
      text += gap + "...";
      i = size - edge - 1;
      continue;
    }
    if (i > 0) text += gap;
    AppendArray(tensor, axis + 1, first + i * stride, edge, text);
  }
  text += ']';
}

// A negative `edge` shows everything. A scalar string stands as it is.
std::string Summary(const Tensor& tensor, int64_t edge) {
  Require(tensor.rank() <= kMaxRank, "cannot print a tensor of rank ", tensor.rank());
  if (tensor.rank() == 0 && tensor.dtype() == DType::kString) return tensor.scalar<std::string>();
  std::string text;
  AppendArray(tensor, 0, 0, edge < 0 ? tensor.size() : std::min(edge, tensor.size()), text);
  return text;
}

std::string Summaries(std::span<const Tensor> tensors, int64_t edge) {
  std::string text;
  for (const Tensor& tensor : tensors) text += " " + Summary(tensor, edge);
  return text;
}

// A terminal takes these for commands: C0 but for tabs and newlines, DEL, and C1 in UTF-8.
std::string WithoutControls(std::string_view text) {
  std::string plain;
  uint8_t previous = 0;
  for (const uint8_t byte : text) {
    const bool is_control = (byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7f ||
                            (previous == 0xc2 && byte >= 0x80 && byte < 0xa0);
    plain += is_control ? OctalEscape(byte) : std::string(1, static_cast<char>(byte));
    previous = byte;
  }
  return plain;
}

// A run does not fail for want of a place to print.
void Write(std::string_view raw, std::FILE* stream) {
  const std::string text = WithoutControls(raw);
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stream));
}

}  // namespace

Kernel MakeStringFormat(const KernelNode& node) {
  const auto& placeholder = node.attributes.Get<std::string>("placeholder");
  Require(!placeholder.empty(), "'placeholder' is empty");
  std::string_view rest = node.attributes.Get<std::string>("template");
  std::vector<std::string> pieces;
  for (size_t at = 0; (at = rest.find(placeholder)) != std::string_view::npos;) {
    pieces.emplace_back(rest.substr(0, at));
    rest.remove_prefix(at + placeholder.size());
  }
  pieces.emplace_back(rest);

  return [pieces, edge = node.attributes.Get<int64_t>("summarize")](KernelContext& context) {
    Require(context.num_inputs() + 1 == pieces.size(), "the template has ", pieces.size() - 1,
            " placeholders for ", context.num_inputs(), " inputs");
    std::string text = pieces[0];
    for (size_t i = 0; i < context.num_inputs(); ++i) {
      const Tensor& x = context.input(i);
      text += (x.rank() == 0 ? ElementText(x, 0) : Summary(x, edge)) + pieces[i + 1];
    }
    context.SetOutput(0, Tensor::Scalar(std::move(text)));
  };
}

Kernel MakeAssert(const KernelNode& node) {
  return [edge = node.attributes.Get<int64_t>("summarize")](KernelContext& context) {
    if (ScalarInteger(context.input(0), "condition") != 0) return;
    Fail("assertion failed:", Summaries(context.inputs().subspan(1), edge));
  };
}

Kernel MakePrint(const KernelNode& node) {
  return [message = node.attributes.Get<std::string>("message"),
          most = node.attributes.Get<int64_t>("first_n"),
          edge = node.attributes.Get<int64_t>("summarize"),
          calls = std::make_shared<std::atomic<int64_t>>(0)](KernelContext& context) {
    if (most < 0 || (*calls)++ < most)
      Write(message + Summaries(context.inputs().subspan(1), edge) + '\n', stderr);
    context.SetOutput(0, context.TakeInput(0));
  };
}

Kernel MakePrintV2(const KernelNode& node) {
  const auto& stream = node.attributes.Get<std::string>("output_stream");
  if (stream != "stdout" && stream != "stderr" && !stream.starts_with("log(")) {
    Unsupported("cannot print to '", stream, "': a model writes no files");
  }
  return [to_stdout = stream == "stdout",
          end = node.attributes.Get<std::string>("end")](KernelContext& context) {
    Write(ScalarString(context.input(0), "input") + end, to_stdout ? stdout : stderr);
  };
}

}  // namespace weir::kernels
