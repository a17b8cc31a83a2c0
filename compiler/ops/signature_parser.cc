// Reads the declarations that signature.h describes.

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/ops/signature.h"
#include "runtime/core/status.h"

namespace weir::ops {
namespace {

using Kind = AttrDef::Kind;

constexpr std::array<std::string_view, 8> kKindNames = {"string", "int",   "float",  "bool",
                                                        "type",   "shape", "tensor", "func"};

bool IsReal(DType dtype) { return IsInteger(dtype) || IsFloat(dtype) || IsQuantized(dtype); }
bool IsNumeric(DType dtype) { return IsReal(dtype) || IsComplex(dtype); }

struct DTypeGroup {
  std::string_view name;
  bool (*contains)(DType);
};

constexpr std::array<DTypeGroup, 13> kGroups = {{
    {"floating", IsFloat},
    {"complex", IsComplex},
    {"signed", IsSignedInteger},
    {"unsigned", IsUnsignedInteger},
    {"integer", IsInteger},
    {"quantized", IsQuantized},
    {"quantizedtype", IsQuantized},
    {"index", [](DType dtype) { return dtype == DType::kInt32 || dtype == DType::kInt64; }},
    {"inexact", [](DType dtype) { return IsFloat(dtype) || IsComplex(dtype); }},
    {"real", IsReal},
    {"realnumbertype", IsReal},
    {"numeric", IsNumeric},
    {"numbertype", IsNumeric},
}};

std::optional<DType> ParseDType(std::string_view spelling) {
  std::string name(spelling.starts_with("DT_") ? spelling.substr(3) : spelling);
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  if (name == "float") {
    return DType::kFloat32;
  }
  if (name == "double") {
    return DType::kFloat64;
  }
  return name == "half" ? DType::kFloat16 : DTypeFromName(name);
}

void AddDTypes(std::string_view name, std::vector<DType>& dtypes) {
  if (const std::optional<DType> dtype = ParseDType(name)) {
    dtypes.push_back(*dtype);
    return;
  }
  const auto* group = std::ranges::find(kGroups, name, &DTypeGroup::name);
  Require(group != kGroups.end(), "'", name, "' is no dtype, group of dtypes or kind of attribute");
  for (int number = 1; number <= static_cast<int>(DType::kUInt64); ++number) {
    if (group->contains(static_cast<DType>(number))) {
      dtypes.push_back(static_cast<DType>(number));
    }
  }
}

class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {}

  template <typename Declaration>
  std::vector<Declaration> All(Declaration (Parser::*one)()) {
    std::vector<Declaration> declarations;
    while (Peek() != '\0') {
      declarations.push_back((this->*one)());
      Require(Take(",") || Peek() == '\0', "expected ',' at '", rest_, "'");
    }
    return declarations;
  }

  ArgDef Argument() {
    ArgDef arg;
    arg.name = Word();
    Expect(":");
    arg.is_ref = Take("Ref(");
    std::string_view type = Word();
    if (Take("*")) {
      arg.count_attr = type;
      type = Word();
    }
    arg.type_attr = type;
    if (arg.is_ref) {
      Expect(")");
    }
    return arg;
  }

  AttrDef Attribute() {
    AttrDef attr;
    attr.name = Word();
    Expect(":");
    attr.is_list = Take("list(");
    Constraint(attr);
    if (attr.is_list) {
      Expect(")");
    }
    if (Take(">=")) {
      attr.minimum = Integer();
    }
    if (Take("=")) {
      attr.default_value = Default(attr);
    }
    return attr;
  }

 private:
  char Peek() {
    while (rest_.starts_with(' ')) {
      rest_.remove_prefix(1);
    }
    return rest_.empty() ? '\0' : rest_.front();
  }

  bool Take(std::string_view token) {
    Peek();
    const bool found = rest_.starts_with(token);
    rest_.remove_prefix(found ? token.size() : 0);
    return found;
  }

  void Expect(std::string_view token) {
    Require(Take(token), "expected '", token, "' at '", rest_, "'");
  }

  // A name or a number.
  std::string_view Word() {
    Peek();
    const std::string_view word = rest_.substr(0, rest_.find_first_of(" ,:*=>(){}[]"));
    Require(!word.empty(), "expected a word at '", rest_, "'");
    rest_.remove_prefix(word.size());
    return word;
  }

  bool AtString() { return Peek() == '\'' || Peek() == '"'; }

  std::string String() {
    const size_t end = AtString() ? rest_.find(rest_.front(), 1) : std::string_view::npos;
    Require(end != std::string_view::npos, "expected a quoted string at '", rest_, "'");
    std::string text(rest_.substr(1, end - 1));
    rest_.remove_prefix(end + 1);
    return text;
  }

  int64_t Integer() { return std::stoll(std::string(Word())); }
  float Float() { return std::stof(std::string(Word())); }

  bool Bool() {
    const std::string_view word = Word();
    const bool value = word == "true" || word == "True";
    Require(value || word == "false" || word == "False", "'", word, "' is not a bool");
    return value;
  }

  DType Type() {
    const std::string_view word = Word();
    const std::optional<DType> dtype = ParseDType(word);
    Require(dtype.has_value(), "'", word, "' is not a dtype");
    return *dtype;
  }

  // "[2, -1]", "{}" for a scalar, or "{ unknown_rank: true }".
  PartialShape Shape() {
    if (Peek() == '[') {
      return {List(&Parser::Integer)};
    }
    Expect("{");
    PartialShape shape{Dims()};
    if (Take("unknown_rank")) {
      Expect(":");
      Expect("true");
      shape.dims.reset();
    }
    Expect("}");
    return shape;
  }

  template <typename T>
  std::vector<T> List(T (Parser::*one)()) {
    std::vector<T> values;
    Expect("[");
    while (!Take("]")) {
      values.push_back((this->*one)());
      Take(",");
    }
    return values;
  }

  template <typename T>
  AttributeValue Value(bool is_list, T (Parser::*one)()) {
    return is_list ? AttributeValue(List(one)) : AttributeValue((this->*one)());
  }

  AttributeValue Default(const AttrDef& attr) {
    switch (attr.kind) {
      case Kind::kInt:
        return Value(attr.is_list, &Parser::Integer);
      case Kind::kFloat:
        return Value(attr.is_list, &Parser::Float);
      case Kind::kBool:
        return Value(attr.is_list, &Parser::Bool);
      case Kind::kType:
        return Value(attr.is_list, &Parser::Type);
      case Kind::kShape:
        return Value(attr.is_list, &Parser::Shape);
      default:
        return Value(attr.is_list, &Parser::String);
    }
  }

  void Constraint(AttrDef& attr) {
    if (Take("{")) {
      attr.kind = AtString() ? Kind::kString : Kind::kType;
      while (!Take("}")) {
        if (attr.kind == Kind::kString) {
          attr.allowed_strings.push_back(String());
        } else {
          AddDTypes(Word(), attr.allowed_dtypes);
        }
        Take(",");
      }
      return;
    }
    const std::string_view word = Word();
    const auto* kind = std::ranges::find(kKindNames, word);
    if (kind == kKindNames.end()) {
      attr.kind = Kind::kType;
      AddDTypes(word, attr.allowed_dtypes);
    } else {
      attr.kind = static_cast<Kind>(kind - kKindNames.begin());
    }
  }

  std::string_view rest_;
};

// Tells which of a dtype, a type attribute and a list of types the argument names.
void Resolve(const Signature& signature, ArgDef& arg) {
  const AttrDef* type = signature.FindAttr(arg.type_attr);
  if (type == nullptr) {
    arg.dtype = ParseDType(std::exchange(arg.type_attr, ""));
    Require(arg.dtype.has_value(), "the type of '", arg.name,
            "' is neither a dtype nor an attribute");
  } else {
    Require(type->kind == Kind::kType, "the type of '", arg.name, "' is not a type attribute");
    if (type->is_list) {
      arg.type_list_attr = std::exchange(arg.type_attr, "");
    }
  }
  Require(arg.count_attr.empty() || signature.FindAttr(arg.count_attr) != nullptr,
          "the length of '", arg.name, "' is not an attribute");
}

}  // namespace

Signature Signature::Parse(std::string_view inputs, std::string_view outputs,
                           std::string_view attrs) {
  Signature signature{.inputs = Parser(inputs).All(&Parser::Argument),
                      .outputs = Parser(outputs).All(&Parser::Argument),
                      .attrs = Parser(attrs).All(&Parser::Attribute)};
  for (ArgDef& arg : signature.inputs) {
    Resolve(signature, arg);
  }
  for (ArgDef& arg : signature.outputs) {
    Resolve(signature, arg);
  }
  return signature;
}

}  // namespace weir::ops
