#include "runtime/kernels/text/conversion.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/core/attributes.h"
#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/core/text.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/operands.h"
#include "runtime/kernels/text/parse_number.h"

namespace weir::kernels {
namespace {

// One conversion of printf, with the node's flag, width and precision.
class Printer {
 public:
  explicit Printer(const Attributes& attributes)
      : flag_(attributes.Get<std::string>("fill")),
        width_(Bounded(std::max<int64_t>(attributes.Get<int64_t>("width"), 0))),
        precision_(Bounded(std::max<int64_t>(attributes.Get<int64_t>("precision"), -1))) {
    const bool scientific = attributes.Get<bool>("scientific");
    const bool shortest = attributes.Get<bool>("shortest");
    const DType dtype = attributes.Get<DType>("T");
    Require(flag_.size() <= 1 && flag_.find_first_not_of(" +-0#") == std::string::npos,
            "'fill' must be one of ' +-0#', but is '", flag_, "'");
    Require(!scientific || !shortest, "'scientific' and 'shortest' exclude each other");
    Require(dtype == DType::kString || IsFloat(ComponentType(dtype)) ||
                (!scientific && !shortest && precision_ < 0),
            "'precision', 'scientific' and 'shortest' do not apply to ", dtype);
    const char* float_style = scientific ? "e" : shortest ? "g" : "f";
    format_ = StrCat("%", flag_, "*.*",
                     IsSignedInteger(dtype) ? "lld"
                     : IsInteger(dtype)     ? "llu"
                                            : float_style);
  }

  void operator()(KernelContext& context) const {
    const Tensor& x = context.input(0);
    Tensor result(DType::kString, x.shape());
    std::string* next = result.mutable_values<std::string>().data();
    if (x.dtype() == DType::kString) {
      for (const std::string& text : x.values<std::string>()) *next++ = Justify(text);
    } else if (x.dtype() == DType::kBool) {
      for (const bool value : x.values<bool>()) *next++ = value ? "true" : "false";
    } else if (IsInteger(x.dtype())) {
      const bool is_plain = flag_.empty() && width_ == 0 && IsSignedInteger(x.dtype());
      // NOLINTNEXTLINE(google-runtime-int): the type that the format names.
      for (const long long value : Indices(x))
        *next++ = is_plain ? std::to_string(value) : Print(value);
    } else if (IsComplex(x.dtype())) {
      const std::vector<double> parts =
          x.Reinterpreted(ComponentType(x.dtype()), {x.size(), 2}).ToDoubles();
      for (size_t i = 0; i < parts.size(); i += 2)
        *next++ = StrCat("(", Print(parts[i]), ",", Print(parts[i + 1]), ")");
    } else {
      for (const double value : x.ToDoubles()) *next++ = Print(value);
    }
    context.SetOutput(0, std::move(result));
  }

 private:
  static int Bounded(int64_t digits) {
    constexpr int64_t kMostDigits = 1'000'000;
    Require(digits <= kMostDigits, "a width or precision of ", digits, " is too large");
    return static_cast<int>(digits);
  }

  template <typename T>
  std::string Print(T value) const {
    constexpr size_t kUsualSize = 64;
    std::array<char, kUsualSize> buffer = {};
    const size_t size =
        std::snprintf(buffer.data(), buffer.size(), format_.c_str(), width_, precision_, value);
    if (size < buffer.size()) return {buffer.data(), size};
    std::string text(size, '\0');
    text.resize(std::snprintf(text.data(), size + 1, format_.c_str(), width_, precision_, value));
    return text;
  }

  std::string Justify(std::string text) const {
    if (width_ == 0) return text;
    text = text.substr(0, precision_);
    const int64_t padding = std::max<int64_t>(width_ - std::ssize(text), 0);
    return text.insert(flag_ == "-" ? text.size() : 0, padding, ' ');
  }

  std::string flag_;
  int width_;
  int precision_;
  std::string format_;
};

class CsvDecoder {
 public:
  explicit CsvDecoder(const Attributes& attributes)
      : delimiter_(attributes.Get<std::string>("field_delim")),
        missing_(attributes.Get<std::string>("na_value")),
        has_quotes_(attributes.Get<bool>("use_quote_delim")),
        columns_(attributes.Get<std::vector<int64_t>>("select_cols")) {
    Require(delimiter_.size() == 1, "'field_delim' must be one character, but is '", delimiter_,
            "'");
    int64_t previous = -1;
    for (const int64_t column : columns_) {
      Require(column > std::exchange(previous, column),
              "'select_cols' must increase from 0 or more, but is ", columns_);
    }
  }

  void operator()(KernelContext& context) const {
    const Tensor& records = context.input(0);
    const std::span<const Tensor> defaults = context.inputs().subspan(1);
    std::vector<Tensor> outputs;
    for (const Tensor& value : defaults) {
      Require(value.size() <= 1, "a field may have at most one default, but has ", value);
      outputs.emplace_back(value.dtype(), records.shape());
    }

    for (int64_t row = 0; row < records.size(); ++row) {
      const std::vector<std::string> fields = Fields(records.values<std::string>()[row]);
      Require(fields.size() == outputs.size(), "record ", row, " has ", fields.size(),
              " fields, not ", outputs.size());
      for (size_t i = 0; i < fields.size(); ++i) {
        if (!fields[i].empty() && fields[i] != missing_) {
          ParseInto(fields[i], outputs[i], row);
        } else {
          Require(defaults[i].size() == 1, "field ", i, " is required, but record ", row,
                  " lacks it");
          outputs[i].CopyElements(row, defaults[i], 0, 1);
        }
      }
    }
    for (size_t i = 0; i < outputs.size(); ++i) context.SetOutput(i, std::move(outputs[i]));
  }

 private:
  // The selected fields. Nothing after the last of them is read.
  std::vector<std::string> Fields(std::string_view rest) const {
    std::vector<std::string> fields;
    bool after_delimiter = false;
    for (int64_t column = 0; columns_.empty() || fields.size() < columns_.size(); ++column) {
      const bool may_be_empty = after_delimiter && rest.empty();
      rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of("\r\n")));
      if (rest.empty() && !may_be_empty) break;
      std::string field = has_quotes_ && rest.starts_with('"') ? TakeQuoted(rest) : TakeBare(rest);
      if (columns_.empty() || columns_[fields.size()] == column) fields.push_back(std::move(field));
      after_delimiter = !rest.empty();
      if (after_delimiter) rest.remove_prefix(1);
    }
    return fields;
  }

  // These leave `rest` at the delimiter that follows the field, or empty.
  std::string TakeBare(std::string_view& rest) const {
    const std::string_view field = rest.substr(0, rest.find(delimiter_));
    Require(field.find_first_of(has_quotes_ ? "\r\n\"" : "\r\n") == std::string_view::npos,
            "the unquoted field '", field, "' holds a quote or a line break");
    rest.remove_prefix(field.size());
    return std::string(field);
  }

  std::string TakeQuoted(std::string_view& rest) const {
    std::string field;
    while (true) {
      const size_t quote = rest.find('"', 1);
      Require(quote != std::string_view::npos, "a quoted field does not end");
      field += rest.substr(1, quote - 1);
      rest.remove_prefix(quote + 1);
      if (rest.empty() || rest.starts_with(delimiter_)) return field;
      Require(rest.starts_with('"'), "a quote within a quoted field must be doubled");
      field += '"';
    }
  }

  std::string delimiter_;
  std::string missing_;
  bool has_quotes_;
  std::vector<int64_t> columns_;
};

}  // namespace

Kernel MakeAsString(const KernelNode& node) { return Printer(node.attributes); }
Kernel MakeDecodeCsv(const KernelNode& node) { return CsvDecoder(node.attributes); }

Kernel MakeStringToNumber(const KernelNode& node) {
  return [dtype = node.attributes.Get<DType>("out_type")](KernelContext& context) {
    const std::span<const std::string> texts = context.input(0).values<std::string>();
    Tensor numbers(dtype, context.input(0).shape());
    for (int64_t i = 0; i < numbers.size(); ++i) ParseInto(texts[i], numbers, i);
    context.SetOutput(0, std::move(numbers));
  };
}

}  // namespace weir::kernels
