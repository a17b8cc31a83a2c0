// Where a value cannot be worked out by hand, it is TensorFlow 2.19's.

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "runtime/core/attributes.h"
#include "runtime/core/dtype.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/kernel_testing.h"
#include "runtime/kernels/text/bytes.h"
#include "runtime/kernels/text/conversion.h"
#include "runtime/kernels/text/example.h"
#include "runtime/kernels/text/hash_buckets.h"
#include "runtime/kernels/text/join.h"
#include "runtime/kernels/text/printing.h"
#include "runtime/kernels/text/regex.h"
#include "runtime/kernels/text/split.h"
#include "runtime/kernels/text/strings.h"
#include "runtime/kernels/text/tensor_proto.h"
#include "runtime/kernels/text/unicode.h"

namespace weir::kernels {
namespace {

using Text = KernelTest;

constexpr int64_t kManyBuckets = int64_t{1} << 62;

TEST_F(Text, FarmHashMatchesInEveryBandOfLengths) {
  std::vector<std::string> texts;
  for (const int length : {0, 3, 7, 16, 32, 64, 65, 128, 200}) {
    texts.emplace_back();
    for (int i = 0; i < length; ++i) texts.back() += static_cast<char>(i * 7 + 1);
  }
  EXPECT_EQ(
      Show({MakeStringToHashBucket, "StringToHashBucketFast", 1, {{"num_buckets", kManyBuckets}}},
           {Tensor::Vector(texts)}),
      "int64[9] 1936946117179621455 2789093992221611352 2283230375004712485 986506875586071703 "
      "4609294250992500762 "
      "1233890031545200074 245071660283424945 1018648236064844735 3620112714894044247");
}

TEST_F(Text, MurmurHashAndSipHashMatch) {
  const Attributes attributes = {{"num_buckets", kManyBuckets}, {"key", Dims{1, 2}}};
  EXPECT_EQ(Show({MakeStringToHashBucket, "StringToHashBucket", 1, attributes},
                 {"string[2] |hello, world"}),
            "int64[2] 105434511174508091 2432055783442956829");
  EXPECT_EQ(Show({MakeStringToHashBucket, "StringToHashBucketStrong", 1, attributes},
                 {"string[2] |hello, world"}),
            "int64[2] 443797209252341627 3339395359591175787");
}

TEST_F(Text, FingerprintHashesTheHashesOfSeveralStrings) {
  EXPECT_EQ(Show({MakeFingerprint, "Fingerprint"}, {"string[1,1] a", "string[] farmhash64"}),
            "uint8[1,8] 227 117 223 182 101 66 69 179");
  EXPECT_EQ(Show({MakeFingerprint, "Fingerprint"}, {"string[1,2] a|b", "string[] farmhash64"}),
            "uint8[1,8] 122 64 59 169 136 60 55 83");
}

TEST_F(Text, SplitKeepsEmptyTokensOnRequest) {
  EXPECT_EQ(Show({MakeStringSplit, "StringSplit", 3, {{"skip_empty", false}}},
                 {"string[2] |a,;b", "string[] ,;"}),
            "int64[3,2] 1 0 1 1 1 2; string[3] a||b; int64[2] 2 3");
}

TEST_F(Text, SplitAtSpaceLeavesTheRestAfterItsLastCut) {
  EXPECT_EQ(Show({MakeStringSplitV2, "StringSplitV2", 3, {{"maxsplit", 1}}},
                 {"string[2]   a b  c | ", "string[]"}),
            "int64[2,2] 0 0 0 1; string[2] a|b  c ; int64[2] 2 2");
}

TEST_F(Text, ReduceJoinFollowsTheOrderOfItsAxes) {
  const TestNode node = {
      MakeReduceJoin, "ReduceJoin", 1, {{"keep_dims", false}, {"separator", "-"}}};
  EXPECT_EQ(Show(node, {"string[2,2] a|b|c|d", "int32[2] 0 1"}), "string[] a-c-b-d");
  EXPECT_EQ(Show(node, {"string[2,2] a|b|c|d", "int32[2] 1 0"}), "string[] a-b-c-d");
}

TEST_F(Text, SegmentJoinSkipsLeadingEmptyStrings) {
  EXPECT_EQ(Show({MakeUnsortedSegmentJoin, "UnsortedSegmentJoin", 1, {{"separator", ":"}}},
                 {"string[4] |a||b", "int32[4] 1 1 1 1", "int32[] 2"}),
            "string[2] |a::b");
}

TEST_F(Text, NGramsPadAndKeepShortSentences) {
  const TestNode node = {MakeStringNGrams,
                         "StringNGrams",
                         2,
                         {{"separator", " "},
                          {"left_pad", "<"},
                          {"right_pad", ">"},
                          {"ngram_widths", Dims{4}},
                          {"pad_width", 1},
                          {"preserve_short_sequences", true}}};
  EXPECT_EQ(Show(node, {"string[4] a|b|c|d", "int64[4] 0 3 3 4"}),
            "string[3] < a b c|a b c >|< d >; int64[4] 0 2 2 3");
}

TEST_F(Text, SubstrCountsCharactersFromEitherEnd) {
  const TestNode node = {MakeSubstr, "Substr", 1, {{"unit", "UTF8_CHAR"}}};
  EXPECT_EQ(Show(node, {"string[] aé水b", "int32[2] 1 -2", "int32[2] 2 9"}), "string[2] é水|水b");
  EXPECT_EQ(Show(node, {"string[] é", "int32[] 2", "int32[] 1"}), "position 2 is outside 'é'");
}

TEST_F(Text, CaseConversionMayChangeLengthAndDependOnPlace) {
  EXPECT_EQ(
      Show({MakeStringCase, "StringUpper", 1, {{"encoding", "utf-8"}}}, {"string[] straße жā"}),
      "string[] STRASSE ЖĀ");
  EXPECT_EQ(Show({MakeStringCase, "StringLower", 1, {{"encoding", "utf-8"}}}, {"string[] ΣΑΣ Σ"}),
            "string[] σας σ");
  EXPECT_EQ(Show({MakeStringCase, "StringLower", 1, {{"encoding", ""}}}, {"string[] AÉ"}),
            "string[] aÉ");
}

TEST_F(Text, RegexReplaceRewritesGroupsAndRefusesBadPatterns) {
  const TestNode node = {MakeRegexReplace, "RegexReplace", 1, {{"replace_global", true}}};
  EXPECT_EQ(Show(node, {"string[] ab c", R"(string[] (\w+))", R"(string[] <\1>)"}),
            "string[] <ab> <c>");
  EXPECT_EQ(Show(node, {"string[] a", "string[] (a", "string[]"}),
            "the pattern '(a' is invalid: missing ): (a");
}

TEST_F(Text, NumbersSaturateOnlyIfTheyAreFloats) {
  const auto node = [](DType dtype) {
    return TestNode{MakeStringToNumber, "StringToNumber", 1, {{"out_type", dtype}}};
  };
  EXPECT_EQ(Show(node(DType::kFloat32), {"string[6]  +1.5 |-0x10|-1e39|1e-400|0.001e-50|Infinity"}),
            "float32[6] 1.5 -16 -inf 0 0 inf");
  EXPECT_EQ(Show(node(DType::kFloat32), {"string[] +-1"}), "'+-1' is not a valid float32");
  EXPECT_EQ(Show(node(DType::kInt32), {"string[] 2147483648"}),
            "'2147483648' is not a valid int32");
}

TEST_F(Text, AsStringTakesPrintfsOptions) {
  const TestNode node = {MakeAsString,
                         "AsString",
                         1,
                         {{"T", DType::kFloat32},
                          {"precision", 2},
                          {"scientific", false},
                          {"shortest", false},
                          {"width", 6},
                          {"fill", "0"}}};
  EXPECT_EQ(Show(node, {"float32[2] -1.5 12345.678"}), "string[2] -01.50|12345.68");
}

TEST_F(Text, CsvHasQuotesDefaultsAndRequiredFields) {
  const TestNode node = {MakeDecodeCsv,
                         "DecodeCSV",
                         2,
                         {{"field_delim", ","},
                          {"na_value", "NA"},
                          {"use_quote_delim", true},
                          {"select_cols", Dims{0, 2}}}};
  EXPECT_EQ(Show(node, {R"(string[3] 1,x,"a,""b"""|2,,|3,,NA,")", "int32[0]", "string[1] none"}),
            R"(int32[3] 1 2 3; string[3] a,"b"|none|none)");
  EXPECT_EQ(Show(node, {"string[] ,,a", "int32[0]", "string[0]"}),
            "field 0 is required, but record 0 lacks it");
  EXPECT_EQ(Show(node, {"string[] 1,,\"a", "int32[0]", "string[0]"}),
            "a quoted field does not end");
}

TEST_F(Text, Base64IsUrlSafeWithOptionalPadding) {
  EXPECT_EQ(
      Show({MakeEncodeBase64, "EncodeBase64", 1, {{"pad", true}}}, {"string[2] a|\xfb\xff\xbf"}),
      "string[2] YQ==|-_-_");
  EXPECT_EQ(Show({MakeDecodeBase64, "DecodeBase64"}, {"string[2] YQ|YWI="}), "string[2] a|ab");
  EXPECT_EQ(Show({MakeDecodeBase64, "DecodeBase64"}, {"string[] YQ="}),
            "'=' is not a digit of URL-safe base64");
}

TEST_F(Text, DecodeRawPadsBeforeItSwapsBytes) {
  const Attributes attributes = {{"out_type", DType::kInt16}, {"little_endian", false}};
  EXPECT_EQ(
      Show({MakeDecodeRaw, "DecodePaddedRaw", 1, attributes}, {"string[] \1\2\3", "int32[] 4"}),
      "int16[2] 258 768");
  EXPECT_EQ(Show({MakeDecodeRaw, "DecodeRaw", 1, attributes}, {"string[] abc"}),
            "3 bytes are not a whole number of int16");
}

TEST_F(Text, IllFormedTextIsReplacedOnePrefixAtATime) {
  const Attributes attributes = {{"input_encoding", "utf8"},
                                 {"output_encoding", "UTF-8"},
                                 {"errors", "replace"},
                                 {"replacement_char", 63},
                                 {"replace_control_characters", false},
                                 {"Tsplits", DType::kInt32}};
  EXPECT_EQ(Show({MakeUnicodeDecode, "UnicodeDecodeWithOffsets", 3, attributes},
                 {"string[] \xe6\xb0z\xed\xa0🙂"}),
            "int32[2] 0 5; int32[5] 63 122 63 63 128578; int64[5] 0 2 3 4 5");
  EXPECT_EQ(Show({MakeUnicodeEncode, "UnicodeEncode", 1, attributes},
                 {"int32[4] 233 55296 27700 128578", "int32[3] 0 2 4"}),
            "string[2] é?|水🙂");
}

TEST_F(Text, FormatElidesTheMiddleOfEachAxis) {
  EXPECT_EQ(Show({MakeStringFormat,
                  "StringFormat",
                  1,
                  {{"template", "%s and %s"}, {"placeholder", "%s"}, {"summarize", 1}}},
                 {"int32[3,3] 0 1 2 3 4 5 6 7 8", "float32[2] 0.1 0.3333333333"}),
            "string[] [[0 ... 2]\n ...\n [6 ... 8]] and [0.1 0.333333343]");
}

TEST_F(Text, AssertReportsItsData) {
  const TestNode node = {MakeAssert, "Assert", 0, {{"summarize", 3}}};
  EXPECT_EQ(Show(node, {"bool[] 1", "string[] unused"}), "");
  EXPECT_EQ(Show(node, {"bool[] 0", "string[] too small:", "int32[2] 1 2"}),
            "assertion failed: too small: [1 2]");
}

// A length-delimited field of fewer than 128 bytes.
std::string Field(int number, const std::string& bytes) {
  return std::string{static_cast<char>(number << 3 | 2), static_cast<char>(bytes.size())} + bytes;
}

std::string Entry(const std::string& key, const std::string& value) {
  return Field(1, Field(1, key) + Field(2, value));
}
std::string Int64Feature(const std::string& varints) { return Field(3, Field(1, varints)); }

TEST_F(Text, TensorsSurviveSerialization) {
  for (const char* text : {"float16[2,1] 1.5 -2", "string[2] a|", "bool[] 1", "int64[0,3]"}) {
    const Tensor record = Call({MakeSerializeTensor, "SerializeTensor"}, {text})[0];
    EXPECT_EQ(Show({MakeParseTensor, "ParseTensor", 1, {{"out_type", ParseTensor(text).dtype()}}},
                   {record}),
              text);
  }
}

TEST_F(Text, AShortListOfValuesRepeatsItsLast) {
  const Tensor record = Tensor::Scalar("\x08\3" + Field(2, Field(2, "\x08\3")) + Field(7, "\4\5"));
  EXPECT_EQ(Show({MakeParseTensor, "ParseTensor", 1, {{"out_type", DType::kInt32}}}, {record}),
            "int32[3] 4 5 5");
  EXPECT_EQ(Show({MakeParseTensor, "ParseTensor", 1, {{"out_type", DType::kInt64}}}, {record}),
            "the record does not hold a tensor of int64");
}

class Examples : public KernelTest {
 protected:
  // Reads the sparse feature "s" and the dense feature "d".
  std::string Parse(const std::vector<std::string>& records, const char* fallback,
                    int64_t dense_size = 2) {
    const std::vector<DType> dtypes = {DType::kInt64};
    return Show({MakeParseExample,
                 "ParseExample",
                 4,
                 {{"sparse_types", dtypes},
                  {"Tdense", dtypes},
                  {"dense_shapes", std::vector{PartialShape{Dims{dense_size}}}}}},
                {Tensor::Vector(records), "string[0]", "string[] s", "string[] d", fallback});
  }
};

TEST_F(Examples, MissingFeaturesTakeTheirDefaults) {
  const std::string record =
      Field(1, Entry("d", Int64Feature("\1\2")) + Entry("s", Int64Feature("\xac\2")));
  EXPECT_EQ(Parse({"", record}, "int64[2] 8 9"),
            "int64[1,2] 1 0; int64[1] 300; int64[2] 2 1; int64[2,2] 8 9 1 2");
  EXPECT_EQ(Parse({"", record}, "int64[] 7", -1),
            "int64[1,2] 1 0; int64[1] 300; int64[2] 2 1; int64[2,2] 7 7 1 2");
  EXPECT_EQ(Parse({record, ""}, "int64[0]"), "feature 'd' is required, but record 1 lacks it");
}

TEST_F(Examples, TheLastEntryCountsAndNeedNotBePacked) {
  const std::string record =
      Field(1, Entry("d", Int64Feature("\1\2"))) + Field(1, Entry("d", Field(3, "\x08\3\x08\4")));
  EXPECT_EQ(Parse({record}, "int64[0]"), "int64[0,2]; int64[0]; int64[2] 1 0; int64[1,2] 3 4");
}

TEST_F(Examples, WrongTypesAndLengthsAreRefused) {
  EXPECT_EQ(Parse({Field(1, Entry("s", Field(1, Field(1, "text"))))}, "int64[2] 8 9"),
            "feature 's' holds string, not int64");
  EXPECT_EQ(Parse({Field(1, Entry("d", Int64Feature("\1")))}, "int64[2] 8 9"),
            "feature 'd' has 1 values, but its shape is [2]");
}

TEST_F(Examples, EveryTruncationIsRefused) {
  const std::string record = Field(1, Entry("d", Int64Feature("\1\2")));
  for (size_t size = 1; size < record.size(); ++size) {
    EXPECT_EQ(Parse({record.substr(0, size)}, "int64[2] 8 9"),
              "the record is not a well-formed protocol buffer");
  }
}

TEST_F(Examples, OneRecordGivesRaggedValuesWithoutSplits) {
  const std::vector<DType> dtypes = {DType::kInt64};
  const TestNode node = {
      MakeParseExample,
      "ParseExampleV2",
      2,
      {{"dense_shapes", Dims()}, {"ragged_value_types", dtypes}, {"ragged_split_types", dtypes}}};
  const Tensor record = Tensor::Scalar(Field(1, Entry("r", Int64Feature("\1\2"))));
  EXPECT_EQ(Show(node, {record, "string[0]", "string[0]", "string[0]", "string[1] r"}),
            "int64[2] 1 2; int64[0]");
}

TEST_F(Examples, FeatureListsHaveAnAxisOfSteps) {
  const std::vector<DType> dtypes = {DType::kInt64};
  const std::vector<DType> none;
  const TestNode node = {MakeParseSingleSequenceExample,
                         "ParseSingleSequenceExample",
                         4,
                         {{"context_sparse_types", none},
                          {"Tcontext_dense", none},
                          {"context_dense_shapes", none},
                          {"feature_list_sparse_types", dtypes},
                          {"feature_list_dense_types", dtypes},
                          {"feature_list_dense_shapes", std::vector{PartialShape{Dims()}}}}};
  const std::string record = Field(2, Entry("s", Field(1, "") + Field(1, Int64Feature("\1\2"))) +
                                          Entry("d", Field(1, Int64Feature("\7"))));
  EXPECT_EQ(
      Show(node, {Tensor::Scalar(record), "string[0]", "string[] s", "string[] d", "string[]"}),
      "int64[2,2] 1 0 1 1; int64[2] 1 2; int64[2] 2 2; int64[1] 7");
}

}  // namespace
}  // namespace weir::kernels
