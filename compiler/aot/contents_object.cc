#include "compiler/aot/contents_object.h"

#include <span>
#include <string_view>
#include <vector>

#include "compiler/codegen/backend/machine_code_generator.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"
#include "runtime/core/memory.h"
#include "runtime/core/text.h"

namespace weir::aot {
namespace {

// In assembly, where an octal escape has three digits.
std::string Quoted(std::string_view bytes) {
  std::string text = "\"";
  for (const unsigned char byte : bytes) {
    const bool is_plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
    text += is_plain ? std::string(1, static_cast<char>(byte))
                     : StrCat("\\", byte / 64, byte / 8 % 8, byte % 8);
  }
  return text + "\"";
}

// Lays out the records of runtime/aot/contents.h and library_types.h. It uses only directives that
// mean the same on every architecture. Each method returns the words that refer to what it adds.
class ContentsAssembly {
 public:
  const std::string& text() const { return text_; }

  std::string Image(const std::string& path, const llvm::Triple& triple) {
    // A large section lies apart, so that even gigabytes do not come between code and its data.
    const char* section = triple.isX86() ? ".lrodata.weir, \"al\"" : ".rodata.weir_image, \"a\"";
    text_ += StrCat(".section ", section, "\n.balign ", kCacheLineBytes, "\n.Limage: .incbin ",
                    Quoted(path), "\n.Lend_of_image:\n");
    return ".Limage, .Lend_of_image - .Limage";
  }

  std::string String(std::string_view bytes) { return Constant(".asciz " + Quoted(bytes), 1); }

  std::string Table(const std::vector<std::string>& records) {
    const std::string label = NewLabel();
    text_ += StrCat(kPointers, label, ":\n");
    for (const std::string& record : records) text_ += StrCat(".8byte ", record, "\n");
    return StrCat(label, ", ", records.size());
  }

  std::string Tensors(const std::vector<TensorDescription>& tensors) {
    std::vector<std::string> records;
    for (const auto& [name, dtype, shape] : tensors) {
      const int64_t rank = shape ? std::ssize(*shape) : -1;
      const int64_t dtype_and_rank = rank * (int64_t{1} << 32) + static_cast<int64_t>(dtype);
      const std::string sizes =
          shape && rank > 0 ? Constant(".8byte " + StrJoin(*shape, ", "), 8) : "0";
      records.push_back(StrCat(String(name), ", ", dtype_and_rank, ", ", sizes, ", 0"));
    }
    return Table(records);
  }

  void Define(std::string_view symbol, const std::vector<std::string>& fields) {
    text_ += StrCat(kPointers, ".globl ", symbol, "\n.hidden ", symbol, "\n", symbol, ": .8byte ",
                    StrJoin(fields, ", "), "\n");
  }

  void CallWhenUnloaded(std::string_view function) {
    text_ += StrCat(".section .fini_array, \"aw\"\n.balign 8\n.8byte ", function, "\n");
  }

 private:
  static constexpr char kPointers[] = ".section .data.rel.ro.weir, \"aw\"\n.balign 8\n";

  std::string NewLabel() { return StrCat(".Lweir", labels_++); }

  std::string Constant(const std::string& directive, int alignment) {
    std::string label = NewLabel();
    text_ += StrCat(".section .rodata.weir, \"a\"\n.balign ", alignment, "\n", label, ": ",
                    directive, "\n");
    return label;
  }

  std::string text_;
  int labels_ = 0;
};

// See runtime/aot/portable/architecture.h.
void DefineArchitecture(const llvm::Triple& triple, ContentsAssembly& assembly) {
  struct Facts {
    llvm::Triple::ArchType architecture;
    int exception_register;
    int futex_system_call;
  };
  constexpr Facts kFacts[] = {{llvm::Triple::x86_64, 0, 202},
                              {llvm::Triple::aarch64, 0, 98},
                              {llvm::Triple::riscv64, 10, 98},
                              {llvm::Triple::ppc64le, 3, 221}};
  for (const Facts& facts : kFacts) {
    if (facts.architecture != triple.getArch()) continue;
    assembly.Define("kWeirExceptionRegister", {StrCat(facts.exception_register)});
    assembly.Define("kWeirFutexSystemCall", {StrCat(facts.futex_system_call)});
  }
}

}  // namespace

std::string ContentsObject(const LibraryParts& parts, const std::string& image_path, bool is_shared,
                           const codegen::Target& target) {
  ContentsAssembly assembly;
  std::vector<std::string> host_kernels;
  for (const auto& [op, factory] : parts.host_kernels) {
    host_kernels.push_back(StrCat(assembly.String(op), ", ", factory));
  }
  std::vector<std::string> assets;
  for (const auto& [path, bytes] : parts.assets) {
    assets.push_back(
        StrCat(assembly.String(path), ", ", assembly.String(bytes), ", ", bytes.size()));
  }
  std::vector<std::string> signatures;
  for (const auto& [name, inputs, outputs] : parts.signatures) {
    signatures.push_back(StrCat(assembly.String(name), ", ", assembly.Tensors(inputs), ", ",
                                assembly.Tensors(outputs)));
  }
  assembly.Define("kWeirContents", {assembly.Image(image_path, llvm::Triple(target.triple)),
                                    assembly.Table(parts.kernels), assembly.Table(host_kernels),
                                    assembly.Table(assets), assembly.Table(signatures)});
  DefineArchitecture(llvm::Triple(target.triple), assembly);
  if (is_shared) assembly.CallWhenUnloaded("weir_library_unload");

  llvm::LLVMContext context;
  llvm::Module module("contents", context);
  module.setModuleInlineAsm(assembly.text());
  codegen::MachineCodeGenerator generator(target);
  generator.AssignTarget(module);
  return generator.Emit(module, llvm::CodeGenFileType::ObjectFile);
}

}  // namespace weir::aot
