#include "compiler/aot/header_text.h"

#include <algorithm>
#include <map>
#include <set>

#include "compiler/aot/embedded_runtime.h"
#include "llvm/ADT/StringExtras.h"
#include "runtime/core/text.h"

namespace weir::aot {
namespace {

// A name from the model must not end the comment that it stands in.
std::string ForComment(std::string text) {
  const auto is_unsafe = [](char c) {
    return !llvm::isPrint(c) || c == '*' || c == '\\' || c == '?';
  };
  std::ranges::replace_if(text, is_unsafe, '_');
  return text;
}

std::string ListTensors(std::string_view role, const std::vector<TensorDescription>& tensors) {
  std::string text;
  for (const TensorDescription& tensor : tensors) {
    text += StrCat(" *   ", role, " \"", ForComment(tensor.name), "\": ", tensor.dtype,
                   tensor.shape ? ToString(*tensor.shape) : " of any shape", "\n");
  }
  return text;
}

std::string ListSignatures(std::span<const SignatureDescription> signatures) {
  std::string text;
  for (const SignatureDescription& signature : signatures) {
    text +=
        StrCat(" * Signature \"", ForComment(signature.name), "\"\n",
               ListTensors("input ", signature.inputs), ListTensors("output", signature.outputs));
  }
  return text;
}

std::string Enumerate(const std::string& prefix, const std::vector<TensorDescription>& tensors,
                      std::set<std::string>& taken) {
  std::vector<std::string> lines;
  for (const TensorDescription& tensor : tensors) {
    std::string name = llvm::StringRef(ToIdentifier(prefix + tensor.name)).upper();
    while (!taken.insert(name).second) name += StrCat("_", lines.size());
    lines.push_back(StrCat("  ", name, " = ", lines.size()));
  }
  return lines.empty() ? "" : StrCat("enum {\n", StrJoin(lines, ",\n"), "\n};\n");
}

// Those of any signature but the first have its name in theirs.
std::string ListPositions(const HeaderFacts& facts) {
  std::string text;
  std::set<std::string> listed;
  std::set<std::string> taken;
  for (const SignatureDescription& signature : facts.signatures) {
    const std::string prefix =
        listed.empty() ? facts.name : StrCat(facts.name, "_", signature.name);
    if (!listed.insert(signature.name).second) continue;
    text += Enumerate(prefix + "_input_", signature.inputs, taken);
    text += Enumerate(prefix + "_output_", signature.outputs, taken);
  }
  return text;
}

std::string LinkFlags(const std::vector<std::string>& needed) {
  std::string flags = "-lm -pthread";
  for (const std::string& library : needed) flags += " -l:" + library;
  return flags;
}

}  // namespace

std::string ToIdentifier(std::string_view text) {
  std::string name(text);
  std::ranges::replace_if(name, [](char c) { return !llvm::isAlnum(c); }, '_');
  return name;
}

std::string HeaderText(const HeaderFacts& facts) {
  const std::map<std::string_view, std::string> fields = {
      {"NAME", facts.name},
      {"TARGET", facts.triple},
      {"CPUS", StrJoin(facts.cpus, ", ")},
      {"LINK_FLAGS", LinkFlags(facts.needed)},
      {"SIGNATURES", ListSignatures(facts.signatures)},
      {"POSITIONS", ListPositions(facts)},
      {"TYPES", std::string(kWeirLibraryTypes.contents())},
  };

  std::string text;
  bool is_field = false;
  for (const llvm::StringRef piece : llvm::split(kWeirHeaderTemplate.contents(), '@')) {
    text += is_field ? fields.at(piece) : piece.str();
    is_field = !is_field;
  }
  return text;
}

}  // namespace weir::aot
