#include "compiler/dialect/tfl/builtins.h"

#include <algorithm>
#include <utility>

namespace weir::tfl {
namespace {

using enum OptionKind;

constexpr int kInt32Code = 2;

constexpr std::string_view kPaddings[] = {"SAME", "VALID"};
constexpr std::string_view kActivations[] = {"NONE",  "RELU", "RELU_N1_TO_1",
                                             "RELU6", "TANH", "SIGN_BIT"};
constexpr std::string_view kWeightsFormats[] = {"DEFAULT", "SHUFFLED4x16INT8"};
constexpr std::string_view kMirrorModes[] = {"REFLECT", "SYMMETRIC"};

constexpr Option kPadding = {"padding", kEnum, 0, kPaddings};
constexpr Option kActivation = {"fused_activation_function", kEnum, 0, kActivations};
constexpr Option kWeightsFormat = {"weights_format", kEnum, 0, kWeightsFormats};
constexpr Option kMirrorMode = {"mode", kEnum, 0, kMirrorModes};
constexpr Option kAsymmetricInputs = {"asymmetric_quantize_inputs", kBool};
constexpr Option kOnlyActivation[] = {kActivation};

constexpr Option kConvFields[] = {kPadding,
                                  {"stride_w", kInt},
                                  {"stride_h", kInt},
                                  kActivation,
                                  {"dilation_w_factor", kInt, 1},
                                  {"dilation_h_factor", kInt, 1}};
constexpr OptionTable kConvOptions = {1, kConvFields};

constexpr Option kDepthwiseFields[] = {kPadding,
                                       {"stride_w", kInt},
                                       {"stride_h", kInt},
                                       {"depth_multiplier", kInt},
                                       kActivation,
                                       {"dilation_w_factor", kInt, 1},
                                       {"dilation_h_factor", kInt, 1}};
constexpr OptionTable kDepthwiseOptions = {2, kDepthwiseFields};

constexpr Option kPoolFields[] = {kPadding,
                                  {"stride_w", kInt},
                                  {"stride_h", kInt},
                                  {"filter_width", kInt},
                                  {"filter_height", kInt},
                                  kActivation};
constexpr OptionTable kPoolOptions = {5, kPoolFields};

constexpr Option kSvdfFields[] = {{"rank", kInt}, kActivation, kAsymmetricInputs};
constexpr OptionTable kSvdfOptions = {6, kSvdfFields};

constexpr Option kFullyConnectedFields[] = {
    kActivation, kWeightsFormat, {"keep_num_dims", kBool}, kAsymmetricInputs};
constexpr OptionTable kFullyConnectedOptions = {8, kFullyConnectedFields};

constexpr Option kSoftmaxFields[] = {{"beta", kFloat}};
constexpr OptionTable kSoftmaxOptions = {9, kSoftmaxFields};

constexpr Option kConcatenationFields[] = {{"axis", kInt}, kActivation};
constexpr OptionTable kConcatenationOptions = {10, kConcatenationFields};

constexpr OptionTable kAddOptions = {11, kOnlyActivation};

constexpr OptionTable kL2NormOptions = {12, kOnlyActivation};

constexpr Option kLocalResponseFields[] = {
    {"radius", kInt}, {"bias", kFloat}, {"alpha", kFloat}, {"beta", kFloat}};
constexpr OptionTable kLocalResponseOptions = {13, kLocalResponseFields};

constexpr Option kResizeBilinearFields[] = {
    {}, {}, {"align_corners", kBool}, {"half_pixel_centers", kBool}};
constexpr OptionTable kResizeBilinearOptions = {15, kResizeBilinearFields};

constexpr Option kReshapeFields[] = {{"new_shape", kIntList}};
constexpr OptionTable kReshapeOptions = {17, kReshapeFields};

constexpr Option kSpaceToDepthFields[] = {{"block_size", kInt}};
constexpr OptionTable kSpaceToDepthOptions = {19, kSpaceToDepthFields};

constexpr OptionTable kMulOptions = {21, kOnlyActivation};

constexpr Option kGatherFields[] = {{"axis", kInt}, {"batch_dims", kInt}};
constexpr OptionTable kGatherOptions = {23, kGatherFields};

constexpr Option kReducerFields[] = {{"keep_dims", kBool}};
constexpr OptionTable kReducerOptions = {27, kReducerFields};

constexpr OptionTable kSubOptions = {28, kOnlyActivation};

constexpr OptionTable kDivOptions = {29, kOnlyActivation};

constexpr Option kSqueezeFields[] = {{"squeeze_dims", kIntList}};
constexpr OptionTable kSqueezeOptions = {30, kSqueezeFields};

constexpr Option kSequenceRnnFields[] = {{"time_major", kBool}, kActivation, kAsymmetricInputs};
constexpr OptionTable kSequenceRnnOptions = {31, kSequenceRnnFields};

constexpr Option kStridedSliceFields[] = {{"begin_mask", kInt},       {"end_mask", kInt},
                                          {"ellipsis_mask", kInt},    {"new_axis_mask", kInt},
                                          {"shrink_axis_mask", kInt}, {"offset", kBool}};
constexpr OptionTable kStridedSliceOptions = {32, kStridedSliceFields};

constexpr Option kSplitFields[] = {{"num_splits", kInt}};
constexpr OptionTable kSplitOptions = {35, kSplitFields};

constexpr Option kArgMaxFields[] = {{"output_type", kResultType}};
constexpr OptionTable kArgMaxOptions = {40, kArgMaxFields};

constexpr Option kTransposeConvFields[] = {
    kPadding, {"stride_w", kInt}, {"stride_h", kInt}, kActivation};
constexpr OptionTable kTransposeConvOptions = {49, kTransposeConvFields};

constexpr Option kSparseToDenseFields[] = {{"validate_indices", kBool}};
constexpr OptionTable kSparseToDenseOptions = {50, kSparseToDenseFields};

constexpr Option kShapeFields[] = {{"out_type", kResultType}};
constexpr OptionTable kShapeOptions = {55, kShapeFields};

constexpr Option kArgMinFields[] = {{"output_type", kResultType}};
constexpr OptionTable kArgMinOptions = {57, kArgMinFields};

constexpr Option kFakeQuantFields[] = {
    {"min", kFloat}, {"max", kFloat}, {"num_bits", kInt}, {"narrow_range", kBool}};
constexpr OptionTable kFakeQuantOptions = {58, kFakeQuantFields};

constexpr Option kPackFields[] = {{"values_count", kInt}, {"axis", kInt}};
constexpr OptionTable kPackOptions = {59, kPackFields};

constexpr Option kOneHotFields[] = {{"axis", kInt}};
constexpr OptionTable kOneHotOptions = {61, kOneHotFields};

constexpr Option kUnpackFields[] = {{"num", kInt}, {"axis", kInt}};
constexpr OptionTable kUnpackOptions = {64, kUnpackFields};

constexpr Option kSequenceLstmFields[] = {
    kActivation,           {"cell_clip", kFloat}, {"proj_clip", kFloat},
    {"time_major", kBool}, kAsymmetricInputs,     {"diagonal_recurrent_tensors", kBool}};
constexpr OptionTable kSequenceLstmOptions = {71, kSequenceLstmFields};

constexpr Option kResizeNearestFields[] = {{"align_corners", kBool}, {"half_pixel_centers", kBool}};
constexpr OptionTable kResizeNearestOptions = {74, kResizeNearestFields};

constexpr Option kLeakyReluFields[] = {{"alpha", kFloat}};
constexpr OptionTable kLeakyReluOptions = {75, kLeakyReluFields};

constexpr Option kMirrorPadFields[] = {kMirrorMode};
constexpr OptionTable kMirrorPadOptions = {77, kMirrorPadFields};

constexpr Option kSplitVFields[] = {{"num_splits", kInt}};
constexpr OptionTable kSplitVOptions = {79, kSplitVFields};

constexpr Option kUniqueFields[] = {{"idx_out_type", kResultType, kInt32Code}};
constexpr OptionTable kUniqueOptions = {80, kUniqueFields};

constexpr Option kReverseSequenceFields[] = {{"seq_dim", kInt}, {"batch_dim", kInt}};
constexpr OptionTable kReverseSequenceOptions = {87, kReverseSequenceFields};

constexpr Option kIfFields[] = {{"then", kSubgraph}, {"else", kSubgraph}};
constexpr OptionTable kIfOptions = {92, kIfFields};

constexpr Option kWhileFields[] = {{"cond", kSubgraph}, {"body", kSubgraph}};
constexpr OptionTable kWhileOptions = {93, kWhileFields};

constexpr Option kDepthToSpaceFields[] = {{"block_size", kInt}};
constexpr OptionTable kDepthToSpaceOptions = {94, kDepthToSpaceFields};

constexpr Option kBatchMatMulFields[] = {{"adj_x", kBool}, {"adj_y", kBool}, kAsymmetricInputs};
constexpr OptionTable kBatchMatMulOptions = {101, kBatchMatMulFields};

constexpr Option kCumsumFields[] = {{"exclusive", kBool}, {"reverse", kBool}};
constexpr OptionTable kCumsumOptions = {102, kCumsumFields};

constexpr Option kCallOnceFields[] = {{"init", kSubgraph}};
constexpr OptionTable kCallOnceOptions = {103, kCallOnceFields};

constexpr Option kConv3dFields[] = {kPadding,
                                    {"stride_d", kInt},
                                    {"stride_w", kInt},
                                    {"stride_h", kInt},
                                    kActivation,
                                    {"dilation_d_factor", kInt, 1},
                                    {"dilation_w_factor", kInt, 1},
                                    {"dilation_h_factor", kInt, 1}};
constexpr OptionTable kConv3dOptions = {106, kConv3dFields};

constexpr Option kHashtableFields[] = {
    {"table_id", kInt}, {"key_dtype", kType}, {"value_dtype", kType}};
constexpr OptionTable kHashtableOptions = {107, kHashtableFields};

constexpr Option kVarHandleFields[] = {{"container", kString}, {"shared_name", kString}};
constexpr OptionTable kVarHandleOptions = {111, kVarHandleFields};

constexpr Option kRandomFields[] = {{"seed", kLong}, {"seed2", kLong}};
constexpr OptionTable kRandomOptions = {114, kRandomFields};

constexpr Option kBucketizeFields[] = {{"boundaries", kFloatList}};
constexpr OptionTable kBucketizeOptions = {115, kBucketizeFields};

constexpr Option kGeluFields[] = {{"approximate", kBool}};
constexpr OptionTable kGeluOptions = {116, kGeluFields};

// Gates come in the order input, forget, cell, output.
constexpr std::string_view kLstmRoles =
    "data "
    "weights? weights weights weights "     // from the input
    "weights? weights weights weights "     // from the last output
    "weights? weights? weights? "           // peepholes
    "bias? bias bias bias "                 // of the gates
    "weights? bias? "                       // projection
    "state state "                          // output and cell
    "weights? weights? weights? weights?";  // layer normalisation

constexpr Option kRnnFields[] = {kActivation, kAsymmetricInputs};
constexpr OptionTable kRnnOptions = {7, kRnnFields};

constexpr Option kLstmFields[] = {
    kActivation, {"cell_clip", kFloat}, {"proj_clip", kFloat}, {}, kAsymmetricInputs};
constexpr OptionTable kLstmOptions = {14, kLstmFields};

constexpr Option kTwoWayLstmFields[] = {kActivation,
                                        {"cell_clip", kFloat},
                                        {"proj_clip", kFloat},
                                        {"merge_outputs", kBool},
                                        {"time_major", kBool, 1},
                                        kAsymmetricInputs};
constexpr OptionTable kTwoWayLstmOptions = {69, kTwoWayLstmFields};

constexpr Option kTwoWayRnnFields[] = {
    {"time_major", kBool}, kActivation, {"merge_outputs", kBool}, kAsymmetricInputs};
constexpr OptionTable kTwoWayRnnOptions = {70, kTwoWayRnnFields};

// Forwards, backwards, and then an auxiliary input with its weights.
constexpr std::string_view kTwoWayRnnRoles =
    "data weights weights bias state weights weights bias state data? weights? weights?";
constexpr std::string_view kTwoWayLstmRoles =
    "data "
    "weights? weights weights weights weights? weights weights weights "
    "weights? weights? weights? bias? bias bias bias weights? bias? "
    "weights? weights weights weights weights? weights weights weights "
    "weights? weights? weights? bias? bias bias bias weights? bias? "
    "state state state state "
    "data? weights? weights? weights? weights? weights? weights? weights? weights?";

constexpr Builtin kBuiltins[] = {
#define WEIR_TFL_OP(kind, code, ...) {Kind::kind, __VA_ARGS__},
#include "compiler/dialect/tfl/builtins.inc"
#undef WEIR_TFL_OP
};

constexpr std::string_view kRepeated = "...";

size_t CountWords(std::string_view text) {
  return text.empty() ? 0 : std::ranges::count(text, ' ') + 1;
}

// The last one, if there are too few.
std::string_view Word(std::string_view text, size_t index) {
  for (; index > 0 && text.find(' ') != std::string_view::npos; --index) {
    text.remove_prefix(text.find(' ') + 1);
  }
  return text.substr(0, text.find(' '));
}

}  // namespace

bool Builtin::Takes(size_t operands) const {
  const size_t listed = CountWords(roles);
  if (roles.ends_with(kRepeated)) return operands + 1 >= listed;
  for (size_t missing = operands; missing < listed; ++missing) {
    if (!IsOptional(missing)) return false;
  }
  return operands <= listed;
}

Role Builtin::RoleOf(size_t operand) const {
  constexpr std::pair<std::string_view, Role> kRoles[] = {
      {"weights", Role::kWeights}, {"bias", Role::kBias},     {"index", Role::kIndex},
      {"state", Role::kState},     {"handle", Role::kHandle},
  };
  const std::string_view word = Word(roles, operand);
  for (const auto& [spelling, role] : kRoles) {
    if (word.starts_with(spelling)) return role;
  }
  return Role::kData;
}

bool Builtin::IsOptional(size_t operand) const {
  return kind == Kind::kCustom || Word(roles, operand).ends_with('?');
}

const Option* Builtin::FindOption(std::string_view option) const {
  const auto found = std::ranges::find(options.fields, option, &Option::name);
  return found == options.fields.end() ? nullptr : &*found;
}

bool Builtin::HasEffects() const {
  const bool calls = !options.fields.empty() && options.fields[0].kind == kSubgraph;
  return calls || kind == Kind::kCustom || options.code == kRandomOptions.code ||
         roles.starts_with("handle");
}

std::span<const Builtin> AllBuiltins() { return kBuiltins; }

const Builtin* FindBuiltin(int code) {
  const auto* found = std::ranges::find_if(kBuiltins, [&](const Builtin& builtin) {
    return code >= 0 && static_cast<int>(builtin.kind) == code;
  });
  return found == std::end(kBuiltins) ? nullptr : found;
}

const Builtin& BuiltinOf(Kind kind) { return *std::ranges::find(kBuiltins, kind, &Builtin::kind); }

}  // namespace weir::tfl
