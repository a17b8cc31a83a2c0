// The inputs, outputs and attributes of a TensorFlow op, and the little language that states them.
//
//   argument   "x: T"  "axis: int32"  "values: N * T"  "args: Tin"  "ref: Ref(T)"
//   attribute  "T: type"  "T: {floating, int32} = float"  "N: int >= 2"  "alpha: float = 0.2"
//              "padding: {'SAME', 'VALID'}"  "strides: list(int) = [1, 1]"  "Tin: list(type)"
//              "shape: shape = { unknown_rank: true }"  "f: func"  "branches: list(func)"
//
// Kinds of attribute are string, int, float, bool, type, shape, tensor, func and lists of them.
// Dtypes go by TensorFlow's names in any spelling: float, float32, DT_FLOAT. A set of dtypes may
// name these groups, and a group alone needs no braces:
//
//   floating  complex  signed  unsigned  integer  quantized (or quantizedtype)  index (32, 64 bits)
//   inexact (floating or complex)  real (or realnumbertype)  numeric (or numbertype)

#ifndef WEIR_COMPILER_OPS_SIGNATURE_H_
#define WEIR_COMPILER_OPS_SIGNATURE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/core/attributes.h"
#include "runtime/core/dtype.h"

namespace weir::ops {

// A named input or output, which stands for one tensor or for a list of them. Exactly one of
// `dtype`, `type_attr` and `type_list_attr` is set.
struct ArgDef {
  std::string name;
  std::optional<DType> dtype;
  std::string type_attr;
  std::string type_list_attr;
  std::string count_attr;  // The N of "N * T".
  bool is_ref = false;

  bool is_list() const { return !count_attr.empty() || !type_list_attr.empty(); }
};

struct AttrDef {
  enum class Kind : uint8_t { kString, kInt, kFloat, kBool, kType, kShape, kTensor, kFunc };

  std::string name;
  Kind kind = Kind::kString;
  bool is_list = false;
  std::vector<DType> allowed_dtypes;         // Empty allows all.
  std::vector<std::string> allowed_strings;  // Likewise.
  std::optional<int64_t> minimum;            // Of an int, or of a list's length.
  std::optional<AttributeValue> default_value;
};

// Where an ArgDef's tensors lie among all of a node's inputs or outputs.
struct ArgRange {
  int64_t first = 0;
  int64_t count = 0;
};

// The functions here throw Failure when a node's attributes do not fit the signature.
struct Signature {
  std::vector<ArgDef> inputs;
  std::vector<ArgDef> outputs;
  std::vector<AttrDef> attrs;

  // Each text lists declarations, separated by commas.
  static Signature Parse(std::string_view inputs, std::string_view outputs, std::string_view attrs);

  const AttrDef* FindAttr(std::string_view name) const;

  // Whether the attribute follows from the dtypes and number of the inputs or the outputs.
  bool IsDerived(std::string_view attr) const;

  // Sets each missing attribute that has a default.
  void AddDefaults(Attributes& attributes) const;

  // Sets the type and count attributes that are missing from a node's actual dtypes. Where two
  // lists leave their lengths open, `attributes` must settle all but one. Call it before
  // AddDefaults.
  void Derive(const std::vector<DType>& input_dtypes, const std::vector<DType>& output_dtypes,
              Attributes& attributes) const;

  // The same for a node whose outputs are not known yet.
  void DeriveFromInputs(const std::vector<DType>& input_dtypes, Attributes& attributes) const;

  // Checks that every attribute is present and within its constraint.
  void Verify(const Attributes& attributes) const;

  // One range for each ArgDef.
  std::vector<ArgRange> InputRanges(const Attributes& attributes) const;
  std::vector<ArgRange> OutputRanges(const Attributes& attributes) const;

  // One dtype for each tensor.
  std::vector<DType> InputDTypes(const Attributes& attributes) const;
  std::vector<DType> OutputDTypes(const Attributes& attributes) const;
};

}  // namespace weir::ops

#endif  // WEIR_COMPILER_OPS_SIGNATURE_H_
