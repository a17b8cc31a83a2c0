#include "compiler/formats/numpy/npy.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <vector>

#include "compiler/formats/files/byte_cursor.h"
#include "llvm/Support/ConvertUTF.h"
#include "runtime/core/max_rank.h"

namespace weir::formats {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr size_t kHeaderAlignment = 64;
constexpr int kCodePointSize = 4;

struct TypeCode {
  std::string_view code;
  DType dtype;
};

constexpr TypeCode kTypeCodes[] = {
    {"b1", DType::kBool},      {"i1", DType::kInt8},     {"i2", DType::kInt16},
    {"i4", DType::kInt32},     {"i8", DType::kInt64},    {"u1", DType::kUInt8},
    {"u2", DType::kUInt16},    {"u4", DType::kUInt32},   {"u8", DType::kUInt64},
    {"f2", DType::kFloat16},   {"f4", DType::kFloat32},  {"f8", DType::kFloat64},
    {"c8", DType::kComplex64}, {"V2", DType::kBFloat16}, {"c16", DType::kComplex128},
};

struct Header {
  DType dtype = DType::kString;
  bool unicode = false;
  bool big_endian = false;
  bool fortran_order = false;
  int64_t item_size = 0;
  Dims shape;
};

std::string_view SkipAny(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.size(), text.find_first_not_of(characters)));
}

// The header is a Python dict. Returns the text from the start of the value of `key`.
std::string_view ValueOf(std::string_view dict, std::string_view key) {
  const size_t at = dict.find(key);
  Require(at != std::string_view::npos, "its header has no '", key, "'");
  return SkipAny(dict.substr(at + key.size()), "'\": ");
}

int64_t TakeCount(std::string_view& text) {
  int64_t count = -1;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), count).ptr;
  Require(count >= 0, "its header holds a malformed size");
  text.remove_prefix(end - text.data());
  return count;
}

Dims ParseShape(std::string_view text) {
  constexpr std::string_view kSeparators = "(, L";  // Python 2 wrote "3L".
  Dims shape;
  for (text = SkipAny(text, kSeparators); !text.starts_with(')');
       text = SkipAny(text, kSeparators)) {
    shape.push_back(TakeCount(text));
    Require(shape.size() <= kMaxRank, "it has more than ", kMaxRank, " dimensions");
  }
  return shape;
}

void ParseType(std::string_view text, Header& header) {
  // TensorFlow's quantised types are records of one field: [('qint8', '|i1')].
  if (text.starts_with("[('q")) text = SkipAny(text.substr(text.find(',') + 1), "' ");
  Require(!text.starts_with('['), "it is an array of records; save each field as its own array");

  header.big_endian = text.starts_with('>');
  std::string_view code = SkipAny(text.substr(0, text.find_first_of("'\"")), "<>|=");
  Require(!code.starts_with('O'),
          "it holds Python objects; save strings as numpy.array(strings, dtype='S')");
  if (code.starts_with('S') || code.starts_with('U')) {
    header.unicode = code.starts_with('U');
    code.remove_prefix(1);
    header.item_size = ElementCount(Dims{TakeCount(code), header.unicode ? kCodePointSize : 1});
    return;
  }
  const auto* known = std::ranges::find(kTypeCodes, code, &TypeCode::code);
  Require(known != std::end(kTypeCodes), "its dtype '", code, "' is no TensorFlow dtype");
  header.dtype = known->dtype;
  header.item_size = SizeOf(known->dtype);
}

Header ReadHeader(ByteCursor& file) {
  file.Take(kMagic.size());
  const auto major = file.Fixed<uint8_t>();
  file.Take(1);
  const std::string_view dict =
      file.Take(major == 1 ? file.Fixed<uint16_t>() : file.Fixed<uint32_t>());

  Header header;
  ParseType(ValueOf(dict, "descr"), header);
  header.fortran_order = ValueOf(dict, "fortran_order").starts_with("True");
  header.shape = ParseShape(ValueOf(dict, "shape"));
  return header;
}

std::string ToUtf8(std::string_view code_points, bool big_endian) {
  std::string text;
  for (ByteCursor cursor(code_points); !cursor.rest().empty();) {
    const auto stored = cursor.Fixed<uint32_t>();
    char encoded[UNI_MAX_UTF8_BYTES_PER_CODE_POINT];
    char* end = encoded;
    Require(llvm::ConvertCodePointToUTF8(big_endian ? __builtin_bswap32(stored) : stored, end),
            "one of its strings is not valid Unicode");
    text.append(encoded, end);
  }
  return text;
}

Tensor DecodeStrings(const Header& header, std::string_view body) {
  Tensor tensor(DType::kString, header.shape);
  ByteCursor cursor(body);
  for (std::string& text : tensor.mutable_values<std::string>()) {
    const std::string_view item = cursor.Take(header.item_size);
    text = header.unicode ? ToUtf8(item, header.big_endian) : std::string(item);
    text.erase(text.find_last_not_of('\0') + 1);
  }
  return tensor;
}

Tensor DecodeNumbers(const Header& header, std::string_view body) {
  Tensor tensor = Tensor::Uninitialized(header.dtype, header.shape);
  char* bytes = reinterpret_cast<char*>(tensor.mutable_data());
  std::ranges::copy(body, bytes);
  if (header.dtype == DType::kBool) {
    std::ranges::transform(body, bytes, [](char byte) { return byte != 0; });
  } else if (header.big_endian) {
    const size_t width = SizeOf(ComponentType(header.dtype));
    for (size_t at = 0; at < body.size(); at += width) std::reverse(bytes + at, bytes + at + width);
  }
  return tensor;
}

// `stored` has the right shape, but its first index varies fastest.
Tensor ToRowMajor(const Tensor& stored) {
  Tensor tensor = Tensor::Uninitialized(stored.dtype(), stored.shape());
  for (int64_t to = 0; to < tensor.size(); ++to) {
    int64_t from = 0;
    int64_t rest = to;
    for (int axis = stored.rank() - 1; axis >= 0; --axis) {
      from = from * stored.dim(axis) + rest % stored.dim(axis);
      rest /= stored.dim(axis);
    }
    tensor.CopyElements(to, stored, from, 1);
  }
  return tensor;
}

// A matrix of bytes with one row for each string.
Tensor PadStrings(const Tensor& strings) {
  int64_t width = 1;
  for (const std::string& text : strings.values<std::string>()) {
    width = std::max(width, std::ssize(text));
  }
  Tensor padded(DType::kUInt8, {strings.size(), width});
  std::byte* row = padded.mutable_data();
  for (const std::string& text : strings.values<std::string>()) {
    std::memcpy(row, text.data(), text.size());
    row += width;
  }
  return padded;
}

std::string EncodeHeader(std::string_view type, const Dims& shape) {
  constexpr std::string_view kVersion("\1\0", 2);
  std::string dict = StrCat("{'descr': '", type, "', 'fortran_order': False, 'shape': (",
                            StrJoin(shape, ", "), shape.size() == 1 ? "," : "", "), }");
  const size_t unpadded = kMagic.size() + kVersion.size() + sizeof(uint16_t) + dict.size() + 1;
  dict.append(-unpadded % kHeaderAlignment, ' ');
  dict += '\n';
  return StrCat(kMagic, kVersion, static_cast<char>(dict.size()),
                static_cast<char>(dict.size() >> 8), dict);
}

}  // namespace

bool LooksLikeNpy(std::string_view bytes) { return bytes.starts_with(kMagic); }

Tensor DecodeNpy(std::string_view bytes) {
  Require(LooksLikeNpy(bytes), "expected a NumPy array, as numpy.save writes it");
  ByteCursor file(bytes);
  const Header header = ReadHeader(file);
  const int64_t count = ElementCount(header.shape);
  Require(header.item_size > 0 || count <= std::ssize(bytes), "its strings have no width");
  const int64_t size = ElementCount(Dims{count, header.item_size});
  Require(size <= std::ssize(file.rest()), "it is cut short: shape ", header.shape, " needs ", size,
          " bytes, and ", file.rest().size(), " are there");

  const std::string_view body = file.Take(size);
  const Tensor tensor =
      header.dtype == DType::kString ? DecodeStrings(header, body) : DecodeNumbers(header, body);
  return header.fortran_order ? ToRowMajor(tensor) : tensor;
}

std::string_view EncodedNpy::body() const {
  return {reinterpret_cast<const char*>(elements.data()),
          static_cast<size_t>(elements.byte_size())};
}

EncodedNpy EncodeNpy(const Tensor& tensor) {
  if (tensor.dtype() == DType::kString) {
    Tensor padded = PadStrings(tensor);
    return {EncodeHeader(StrCat("|S", padded.dim(1)), tensor.shape()), padded};
  }
  const DType dtype = IsQuantized(tensor.dtype()) ? ComponentType(tensor.dtype()) : tensor.dtype();
  const auto* known = std::ranges::find(kTypeCodes, dtype, &TypeCode::dtype);
  Require(known != std::end(kTypeCodes), "NumPy has no form for a ", dtype, " tensor");
  return {EncodeHeader(StrCat(SizeOf(dtype) == 1 ? "|" : "<", known->code), tensor.shape()),
          tensor};
}

}  // namespace weir::formats
