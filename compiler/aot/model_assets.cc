#include "compiler/aot/model_assets.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "compiler/formats/model_files.h"
#include "runtime/kernels/file_access.h"

namespace weir::aot {
namespace {

using Purpose = kernels::FileAccess::Purpose;

bool ReadsVocabulary(const executor::Node& node) {
  return node.op.starts_with("InitializeTableFromTextFile");
}

bool ReadsFile(const executor::Node& node) {
  return ReadsVocabulary(node) || node.op == "ReadFile";
}

std::set<int> ConstantsThatNameVocabularies(const executor::Program& program) {
  std::set<int> constants;
  for (const executor::Function& function : program.functions) {
    for (const executor::Instruction& instruction : function.instructions) {
      if (instruction.opcode != executor::Opcode::kKernel ||
          !ReadsVocabulary(program.nodes[instruction.target])) {
        continue;
      }
      for (const auto [source, index] : instruction.operands) {
        if (source == executor::Operand::Source::kConstant) constants.insert(index);
      }
    }
  }
  return constants;
}

}  // namespace

std::map<std::string, std::string> ReadAssets(const std::string& model,
                                              const executor::Program& program) {
  if (std::ranges::none_of(program.nodes, ReadsFile)) return {};

  // Where the model is a tree of links, as in Bazel's sandbox, the real folder counts.
  const std::filesystem::path file = LocateModel(model).value().file;
  const std::string folder = std::filesystem::canonical(file).parent_path();
  const kernels::FileAccess access({.owns_folder = file.stem() == "saved_model"});
  const std::set<int> vocabularies = ConstantsThatNameVocabularies(program);

  std::map<std::string, std::string> assets;
  for (int index = 0; index < std::ssize(program.constants); ++index) {
    const Tensor& constant = program.constants[index];
    if (constant.dtype() != DType::kString || constant.size() != 1) continue;

    const auto& path = constant.scalar<std::string>();
    const bool is_vocabulary = vocabularies.contains(index);
    Result<std::string> contents = Capture([&] {
      return access.Read(folder, path, is_vocabulary ? Purpose::kVocabulary : Purpose::kOther);
    });
    // Any other string may well be no path at all.
    if (contents.ok() || is_vocabulary) assets[path] = std::move(contents).value();
  }
  return assets;
}

}  // namespace weir::aot
