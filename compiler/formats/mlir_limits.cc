#include "compiler/formats/mlir_limits.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/BuiltinTypes.h"
#include "runtime/core/max_rank.h"
#include "runtime/core/tensor.h"

namespace weir::formats {
namespace {

using llvm::StringRef;

constexpr size_t kDeepestNesting = 500;
constexpr size_t kLongestWord = 4096;
constexpr size_t kLongestAffineMap = 2000;
constexpr size_t kMostBytesFromAliases = 1 << 24;
constexpr uint64_t kMostResults = 1 << 20;
constexpr uint64_t kWidestInteger = 128;

constexpr std::string_view kOpeners = "([{<";
constexpr std::string_view kClosers = ")]}>";

bool IsInWord(char c) { return llvm::isAlnum(c) || c == '_' || c == '$' || c == '.' || c == '?'; }

// Splits off a string, a word with its sigil, an arrow or one character. Empty at the end.
StringRef TakeToken(StringRef& text) {
  for (text = text.ltrim(); text.starts_with("//"); text = text.ltrim()) {
    text = text.substr(text.find_first_of("\r\n"));
  }
  size_t end = text.starts_with("->") ? 2 : 1;
  if (text.starts_with('"')) {
    while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
    ++end;
  } else if (!text.empty() && (IsInWord(text[0]) || StringRef("#!%@^").contains(text[0]))) {
    const bool may_have_dashes = StringRef("#!%^").contains(text[0]);
    while (end < text.size() && (IsInWord(text[end]) || (may_have_dashes && text[end] == '-' &&
                                                         !text.substr(end).starts_with("->"))))
      ++end;
  }
  const StringRef token = text.take_front(end);
  text = text.substr(end);
  return token;
}

bool IsNumberAbove(StringRef digits, uint64_t limit) {
  uint64_t number = 0;
  return !digits.empty() && llvm::all_of(digits, llvm::isDigit) &&
         (digits.getAsInteger(10, number) || number > limit);
}

// The parser makes room for as many results as "%name#N" implies, and as many bits as "iN" says.
void RequireModestWord(StringRef word) {
  Require(word.size() <= kLongestWord, "it has a word of more than ", kLongestWord, " characters");
  Require(!word.starts_with('#') || !IsNumberAbove(word.drop_front(), kMostResults),
          "it uses result ", word, " of an op, which can have ", kMostResults);
  StringRef type = word.substr(word.rfind('x') + 1);
  if (!IsInWord(word[0]) ||
      !(type.consume_front("i") || type.consume_front("si") || type.consume_front("ui")))
    return;
  Require(!IsNumberAbove(type, kWidestInteger), "it has integers of more than ", kWidestInteger,
          " bits");
}

// An alias counts as the text that it stands for, since that is what gets walked and printed.
class TextScanner {
 public:
  explicit TextScanner(StringRef text)
      : rest_(text), most_bytes_(text.size() + kMostBytesFromAliases) {}

  void Scan() {
    for (StringRef token = TakeToken(rest_); !token.empty(); token = TakeToken(rest_)) {
      if (token[0] != '"') RequireModestWord(token);
      if (open_.empty()) NoteTopLevel(token);
      NoteBrackets(token);
      Count(token);
    }
  }

 private:
  struct Expansion {
    size_t depth = 0;
    size_t bytes = 0;
  };

  void NoteTopLevel(StringRef token) {
    StringRef ahead = rest_;
    const StringRef next = TakeToken(ahead);
    if ((token[0] == '#' || token[0] == '!') && next == "=") {
      defining_ = &aliases_[token];
    } else if (token == "module" || token == "func.func" || (token[0] == '"' && next == "(")) {
      defining_ = nullptr;
    }
  }

  // Only its own closer ends a bracket: '>' is also a comparison.
  void NoteBrackets(StringRef token) {
    if (token == "affine_map" || token == "affine_set") {
      // Its parser recurses on each operator.
      const StringRef start = rest_.take_front(kLongestAffineMap);
      Require(EndsWithin(start), "it has an affine map of more than ", kLongestAffineMap,
              " characters");
    } else if (const size_t kind = kOpeners.find(token[0]); kind != std::string_view::npos) {
      // "<=" is a comparison.
      if (token != "<" || !rest_.ltrim().starts_with('=')) open_ += kClosers[kind];
    } else if (open_.ends_with(token[0])) {
      open_.pop_back();
    }
  }

  // Whether `text` holds the '>' that ends an affine map, which is the first outside parentheses.
  static bool EndsWithin(StringRef text) {
    int depth = 0;
    for (StringRef token = TakeToken(text); !token.empty(); token = TakeToken(text)) {
      depth += token == "(" ? 1 : token == ")" ? -1 : 0;
      if (token == ">" && depth == 0) return true;
    }
    return false;
  }

  void Count(StringRef token) {
    Expansion expansion = {.bytes = token.size()};
    if (token[0] == '#' || token[0] == '!') {
      const auto alias = aliases_.find(token);
      if (alias != aliases_.end() && &alias->second != defining_) expansion = alias->second;
    }
    const size_t depth = open_.size() + expansion.depth;
    Require(depth <= kDeepestNesting, "it nests more than ", kDeepestNesting, " brackets");
    if (defining_ == nullptr) return;

    defining_->depth = std::max(defining_->depth, depth);
    defining_->bytes += expansion.bytes;
    Require(defining_->bytes <= most_bytes_, "an alias stands for more than ", most_bytes_,
            " bytes");
  }

  StringRef rest_;
  const size_t most_bytes_;
  // What will close each bracket that is open.
  std::string open_;
  llvm::StringMap<Expansion> aliases_;
  Expansion* defining_ = nullptr;
};

void RequireModestShape(mlir::ShapedType type) {
  Require(!llvm::isa<mlir::ShapedType>(type.getElementType()), "a tensor's elements have a shape");
  if (!type.hasRank()) return;
  Require(type.getRank() <= kMaxRank, "a shape has more than ", kMaxRank, " dimensions");
  Dims known;
  for (const int64_t size : type.getShape()) {
    if (!mlir::ShapedType::isDynamic(size)) known.push_back(size);
  }
  ElementCount(known);  // Refuses a size that overflows.
}

}  // namespace

void RequireModestText(std::string_view text) { TextScanner(text).Scan(); }

void RequireModestShapes(mlir::Operation* root) {
  Status status;
  mlir::AttrTypeWalker walker;
  walker.addWalk([&](mlir::ShapedType type) {
    if (status.ok()) status = Capture([&] { RequireModestShape(type); });
  });
  walker.addWalk([&](mlir::TypedAttr attribute) {
    auto type = llvm::dyn_cast<mlir::ShapedType>(attribute.getType());
    if (type && status.ok()) status = Capture([&] { RequireModestShape(type); });
  });
  root->walk([&](mlir::Operation* op) {
    walker.walk(op->getAttrDictionary());
    for (const mlir::Type type : op->getResultTypes()) walker.walk(type);
    for (const mlir::Type type : op->getOperandTypes()) walker.walk(type);
  });
  ThrowIfError(status);
}

}  // namespace weir::formats
