// Strings: cutting and joining them, patterns, hashes, numbers and encodings.

#include "runtime/kernels/text/strings.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/text/bytes.h"
#include "runtime/kernels/text/conversion.h"
#include "runtime/kernels/text/hash_buckets.h"
#include "runtime/kernels/text/join.h"
#include "runtime/kernels/text/regex.h"
#include "runtime/kernels/text/split.h"
#include "runtime/kernels/text/unicode.h"

namespace weir::ops {
namespace {

constexpr std::string_view kUnit = "unit: {'BYTE', 'UTF8_CHAR'} = 'BYTE'";

// An op that maps each string of its first input to one value.
OpDef& AddMap(OpTable& table, std::string_view name, KernelSymbol kernel,
              std::string_view output = "output: string",
              std::string_view input = "input: string") {
  return table.Add(name).In(input).Out(output).Shape(SameAsInput).Kernel(kernel);
}

void InferSplit(ShapeInference& op) {
  op.SetOutput(0, {kUnknown, 2});
  op.SetOutput(1, {kUnknown});
  op.SetOutput(2, {2});
}

void RegisterCutting(OpTable& table) {
  AddMap(table, "StringLength", WEIR_KERNEL(MakeStringLength), "output: int32").Attr(kUnit);
  AddMap(table, "StringStrip", WEIR_KERNEL(MakeStringStrip));
  AddMap(table, "StringLower", WEIR_KERNEL(MakeStringCase)).Attr("encoding: string = ''");
  AddMap(table, "StringUpper", WEIR_KERNEL(MakeStringCase)).Attr("encoding: string = ''");
  table.Add("Substr")
      .In("input: string, pos: T, len: T")
      .Out("output: string")
      .Attr("T: index")
      .Attr(kUnit)
      .Shape(BroadcastOfInputs)
      .Kernel(WEIR_KERNEL(MakeSubstr));

  constexpr std::string_view kTokens = "indices: int64, values: string, shape: int64";
  table.Add("StringSplit")
      .In("input: string, delimiter: string")
      .Out(kTokens)
      .Attr("skip_empty: bool = true")
      .Shape(InferSplit)
      .Kernel(WEIR_KERNEL(MakeStringSplit));
  table.Add("StringSplitV2")
      .In("input: string, sep: string")
      .Out(kTokens)
      .Attr("maxsplit: int = -1")
      .Shape(InferSplit)
      .Kernel(WEIR_KERNEL(MakeStringSplitV2));
}

void InferReduceJoin(ShapeInference& op) {
  const std::optional<Dims> axes = op.InputInts(1);
  const int64_t rank = op.Input(0).rank();
  if (!axes || rank == kUnknown) return;
  Dims shape;
  for (int64_t axis = 0; axis < rank; ++axis) {
    const bool reduced = std::any_of(axes->begin(), axes->end(), [&](int64_t listed) {
      return listed == axis || listed == axis - rank;
    });
    if (!reduced || op.Attr<bool>("keep_dims"))
      shape.push_back(reduced ? 1 : op.Input(0).dim(axis));
  }
  op.SetOutput(0, shape);
}

void RegisterJoining(OpTable& table) {
  constexpr std::string_view kSeparator = "separator: string = ''";
  table.Add("StringJoin")
      .In("inputs: N * string")
      .Out("output: string")
      .Attr("N: int >= 0")
      .Attr(kSeparator)
      .Shape(BroadcastOfInputs)
      .Kernel(WEIR_KERNEL(MakeStringJoin));
  table.Add("ReduceJoin")
      .In("inputs: string, reduction_indices: int32")
      .Out("output: string")
      .Attr("keep_dims: bool = false")
      .Attr(kSeparator)
      .Shape(InferReduceJoin)
      .Kernel(WEIR_KERNEL(MakeReduceJoin));
  table.Add("UnsortedSegmentJoin")
      .In("inputs: string, segment_ids: Tindices, num_segments: Tnumsegments")
      .Out("output: string")
      .Attr(kSeparator)
      .Attr("Tindices: index, Tnumsegments: index = int32")
      .Kernel(WEIR_KERNEL(MakeUnsortedSegmentJoin));
  table.Add("StringNGrams")
      .In("data: string, data_splits: Tsplits")
      .Out("ngrams: string, ngrams_splits: Tsplits")
      .Attr(
          "separator: string, ngram_widths: list(int), left_pad: string, right_pad: string, "
          "pad_width: int")
      .Attr("preserve_short_sequences: bool, Tsplits: index = int64")
      .Shape([](ShapeInference& op) {
        op.SetOutput(0, {kUnknown});
        op.SetOutput(1, op.Input(1));
      })
      .Kernel(WEIR_KERNEL(MakeStringNGrams));
}

void RegisterPatterns(OpTable& table) {
  constexpr std::string_view kGlobal = "replace_global: bool = true";
  AddMap(table, "RegexReplace", WEIR_KERNEL(MakeRegexReplace))
      .In("pattern: string, rewrite: string")
      .Attr(kGlobal);
  AddMap(table, "StaticRegexReplace", WEIR_KERNEL(MakeRegexReplace))
      .Attr("pattern: string, rewrite: string")
      .Attr(kGlobal);
  AddMap(table, "RegexFullMatch", WEIR_KERNEL(MakeRegexFullMatch), "output: bool")
      .In("pattern: string");
  AddMap(table, "StaticRegexFullMatch", WEIR_KERNEL(MakeRegexFullMatch), "output: bool")
      .Attr("pattern: string");
}

void RegisterHashes(OpTable& table) {
  const auto add = [&](std::string_view name, std::string_view input) -> OpDef& {
    return AddMap(table, name, WEIR_KERNEL(MakeStringToHashBucket), "output: int64", input)
        .Attr("num_buckets: int >= 1");
  };
  add("StringToHashBucket", "string_tensor: string");
  add("StringToHashBucketFast", "input: string");
  add("StringToHashBucketStrong", "input: string").Attr("key: list(int)");
  table.Add("Fingerprint")
      .In("data: T, method: string")
      .Out("fingerprint: uint8")
      .Attr("T: type")
      .Shape([](ShapeInference& op) { op.SetOutput(0, {op.Input(0).dim(0), sizeof(uint64_t)}); })
      .Kernel(WEIR_KERNEL(MakeFingerprint));
}

void RegisterConversions(OpTable& table) {
  AddMap(table, "AsString", WEIR_KERNEL(MakeAsString), "output: string", "input: T")
      .Attr("T: {inexact, integer, bool, string}, precision: int = -1, scientific: bool = false")
      .Attr("shortest: bool = false, width: int = -1, fill: string = ''");
  AddMap(table, "StringToNumber", WEIR_KERNEL(MakeStringToNumber), "output: out_type",
         "string_tensor: string")
      .Attr("out_type: {float, double, int32, int64, uint32, uint64} = float");
  AddMap(table, "EncodeBase64", WEIR_KERNEL(MakeEncodeBase64)).Attr("pad: bool = false");
  AddMap(table, "DecodeBase64", WEIR_KERNEL(MakeDecodeBase64));

  const auto add_raw = [&](std::string_view name, std::string_view inputs) {
    table.Add(name)
        .In(inputs)
        .Out("output: out_type")
        .Attr("out_type: {inexact, integer, bool}, little_endian: bool = true")
        .Shape([](ShapeInference& op) { op.SetOutput(0, Join(op.Input(0), {kUnknown})); })
        .Kernel(WEIR_KERNEL(MakeDecodeRaw));
  };
  add_raw("DecodeRaw", "bytes: string");
  add_raw("DecodePaddedRaw", "input_bytes: string, fixed_length: int32");
}

void RegisterUnicode(OpTable& table) {
  constexpr std::string_view kErrors =
      "errors: {'strict', 'replace', 'ignore'} = 'replace', replacement_char: int = 65533";
  constexpr std::string_view kDecoding =
      "input_encoding: string, replace_control_characters: bool = false";
  constexpr std::string_view kEncoding = "output_encoding: {'UTF-8', 'UTF-16-BE', 'UTF-32-BE'}";
  constexpr std::string_view kSplitsType = "Tsplits: index = int64";
  const auto add_decoder = [&](std::string_view name) -> OpDef& {
    return table.Add(name)
        .In("input: string")
        .Out("row_splits: Tsplits, char_values: int32")
        .Attr(kDecoding)
        .Attr(kErrors)
        .Attr(kSplitsType)
        .Shape(OutputsOfRank(1))
        .Kernel(WEIR_KERNEL(MakeUnicodeDecode));
  };
  add_decoder("UnicodeDecode");
  add_decoder("UnicodeDecodeWithOffsets").Out("char_to_byte_starts: int64");
  table.Add("UnicodeEncode")
      .In("input_values: int32, input_splits: Tsplits")
      .Out("output: string")
      .Attr(kEncoding)
      .Attr(kErrors)
      .Attr(kSplitsType)
      .Shape(OutputsOfRank(1))
      .Kernel(WEIR_KERNEL(MakeUnicodeEncode));
  AddMap(table, "UnicodeTranscode", WEIR_KERNEL(MakeUnicodeTranscode))
      .Attr(kDecoding)
      .Attr(kEncoding)
      .Attr(kErrors);
}

}  // namespace

void RegisterStringOps(OpTable& table) {
  RegisterCutting(table);
  RegisterJoining(table);
  RegisterPatterns(table);
  RegisterHashes(table);
  RegisterConversions(table);
  RegisterUnicode(table);
}

}  // namespace weir::ops
