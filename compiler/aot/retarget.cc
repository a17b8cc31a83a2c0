#include "compiler/aot/retarget.h"

#include <memory>
#include <vector>

#include "compiler/aot/embedded_runtime.h"
#include "compiler/aot/llvm_errors.h"
#include "compiler/aot/system_libraries.h"
#include "compiler/codegen/backend/machine_code_generator.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/IRObjectFile.h"
#include "llvm/Transforms/IPO/Internalize.h"

namespace weir::aot {
namespace {

// Where both archives define a symbol, the first counts.
class BitcodeMembers {
 public:
  BitcodeMembers() {
    for (const EmbeddedFile& file : {kWeirPortableArchive, kWeirRuntimeArchive}) {
      const auto archive = OrThrow(llvm::object::Archive::create({file.contents(), "runtime"}));
      for (const llvm::object::Archive::Symbol& symbol : archive->symbols()) {
        members_.try_emplace(symbol.getName(),
                             OrThrow(OrThrow(symbol.getMember()).getMemoryBufferRef()));
      }
    }
  }

  // Null if no member has bitcode for the symbol, or if that member has been taken.
  std::unique_ptr<llvm::Module> Take(llvm::StringRef symbol, llvm::LLVMContext& context) {
    const auto member = members_.find(symbol);
    if (member == members_.end() || !taken_.insert(member->second.getBufferStart()).second)
      return nullptr;
    const auto bitcode = llvm::expectedToOptional(
        llvm::object::IRObjectFile::findBitcodeInMemBuffer(member->second));
    return bitcode ? OrThrow(llvm::parseBitcodeFile(*bitcode, context)) : nullptr;
  }

 private:
  llvm::StringMap<llvm::MemoryBufferRef> members_;
  std::set<const char*> taken_;
};

void LinkRuntime(const std::set<std::string>& roots, llvm::Module& module) {
  BitcodeMembers members;
  llvm::Linker linker(module);
  for (std::vector<std::string> wanted(roots.begin(), roots.end()); !wanted.empty();) {
    const std::string symbol = std::move(wanted.back());
    wanted.pop_back();
    const llvm::GlobalValue* known = module.getNamedValue(symbol);
    if (known != nullptr && !known->isDeclarationForLinker()) continue;
    std::unique_ptr<llvm::Module> member = members.Take(symbol, module.getContext());
    if (member == nullptr) continue;

    for (const llvm::GlobalValue& value : member->global_values()) {
      if (value.isDeclarationForLinker()) wanted.push_back(value.getName().str());
    }
    Require(!linker.linkInModule(std::move(member)), "internal error: cannot link ", symbol);
  }
}

// The runtime uses x86's control register only to flush denormals. Arm has one bit for that, and
// the others keep them.
void RewriteFloatModeAccess(llvm::CallBase& call, bool is_write, const llvm::Triple& triple) {
  constexpr uint32_t kX86Flush = 0x8040;
  constexpr uint64_t kArmFlush = uint64_t{1} << 24;
  llvm::IRBuilder<> builder(&call);
  llvm::Value* place = call.getArgOperand(0);
  if (!triple.isAArch64()) {
    if (!is_write) builder.CreateStore(builder.getInt32(0), place);
    return;
  }

  llvm::Value* mode = builder.CreateIntrinsic(llvm::Intrinsic::aarch64_get_fpcr, {});
  if (is_write) {
    llvm::Value* flushes = builder.CreateIsNotNull(builder.CreateLoad(builder.getInt32Ty(), place));
    builder.CreateIntrinsic(llvm::Intrinsic::aarch64_set_fpcr,
                            {builder.CreateSelect(flushes, builder.CreateOr(mode, kArmFlush),
                                                  builder.CreateAnd(mode, ~kArmFlush))});
  } else {
    llvm::Value* flushes = builder.CreateIsNotNull(builder.CreateAnd(mode, kArmFlush));
    builder.CreateStore(
        builder.CreateSelect(flushes, builder.getInt32(kX86Flush), builder.getInt32(0)), place);
  }
}

void RewriteIntrinsics(llvm::Module& module, const llvm::Triple& triple) {
  for (const llvm::StringRef name :
       {"llvm.x86.sse.ldmxcsr", "llvm.x86.sse.stmxcsr", "llvm.x86.sse2.pause"}) {
    llvm::Function* intrinsic = module.getFunction(name);
    if (intrinsic == nullptr) continue;
    for (llvm::User* user : llvm::make_early_inc_range(intrinsic->users())) {
      auto* call = llvm::cast<llvm::CallBase>(user);
      if (name.ends_with("mxcsr")) RewriteFloatModeAccess(*call, name.ends_with("ldmxcsr"), triple);
      call->eraseFromParent();
    }
    intrinsic->eraseFromParent();
  }
}

// On RISC-V and POWER, whoever passes an int to C, or returns one to it, must fill the register.
void AdaptFunction(llvm::Function& function) {
  for (const char* attribute : {"target-cpu", "target-features", "tune-cpu"}) {
    function.removeFnAttr(attribute);
  }
  if (!function.isDeclaration() && function.getReturnType()->isIntegerTy(32)) {
    function.addRetAttr(llvm::Attribute::SExt);
  }
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    const llvm::Function* callee = call == nullptr ? nullptr : call->getCalledFunction();
    if (callee == nullptr || !callee->isDeclaration() || callee->isIntrinsic()) continue;
    for (const llvm::Use& argument : call->args()) {
      if (argument->getType()->isIntegerTy(32)) {
        call->addParamAttr(call->getArgOperandNo(&argument), llvm::Attribute::SExt);
      }
    }
  }
}

bool IsPassedAlike(const llvm::Type* type) {
  return type->isVoidTy() || type->isPointerTy() || type->isIntegerTy() || type->isFloatTy() ||
         type->isDoubleTy();
}

// Whether a function or a variable means the same as it does on x86-64.
bool IsPortable(const llvm::GlobalValue& value, const llvm::StringSet<>& system) {
  const llvm::StringRef name = value.getName();
  const auto* function = llvm::dyn_cast<llvm::Function>(&value);
  if (function != nullptr && function->isIntrinsic()) {
    return !name.starts_with("llvm.x86.") && !name.starts_with("llvm.va_");
  }
  if (value.isDeclaration()) {
    // A jump buffer has another size.
    return system.contains(name) && !name.contains("setjmp") &&
           (function == nullptr ||
            llvm::all_of(function->getFunctionType()->subtypes(), IsPassedAlike));
  }
  const auto is_x86_only = [](const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    return instruction.getType()->isX86_FP80Ty() || (call != nullptr && call->isInlineAsm());
  };
  return function == nullptr || llvm::none_of(llvm::instructions(*function), is_x86_only);
}

void RequirePortable(const llvm::Module& module, const llvm::Triple& triple) {
  llvm::StringSet<> system = {"kWeirContents", "kWeirExceptionRegister", "kWeirFutexSystemCall",
                              "__dso_handle"};
  for (const SystemLibrary& library : SystemLibraries(triple)) {
    for (const std::string_view symbol : library.symbols) system.insert(symbol);
  }
  std::vector<std::string> obstacles;
  for (const llvm::GlobalValue& value : module.global_values()) {
    if (!IsPortable(value, system)) obstacles.push_back(llvm::demangle(value.getName()));
  }
  if (!obstacles.empty()) {
    Unsupported("its kernel needs what only an x86-64 library has: ", StrJoin(obstacles, ", "));
  }
}

void PrepareRuntime(const std::set<std::string>& roots, const codegen::Target& target,
                    const codegen::MachineCodeGenerator& generator, llvm::Module& module) {
  const llvm::Triple triple(target.triple);
  LinkRuntime(roots, module);
  RewriteIntrinsics(module, triple);
  llvm::for_each(module, AdaptFunction);

  generator.AssignTarget(module);
  llvm::internalizeModule(module, [&](const llvm::GlobalValue& value) {
    return roots.contains(value.getName().str());
  });
  generator.RunPasses(module, "elim-avail-extern,globaldce,strip-dead-prototypes");
  RequirePortable(module, triple);
}

}  // namespace

std::string RetargetRuntime(const std::set<std::string>& roots, const codegen::Target& target) {
  llvm::LLVMContext context;
  llvm::Module module("runtime", context);
  codegen::MachineCodeGenerator generator(target);
  PrepareRuntime(roots, target, generator, module);
  return generator.Emit(module, llvm::CodeGenFileType::ObjectFile);
}

Status CheckPortable(const std::set<std::string>& roots, const codegen::Target& target) {
  llvm::LLVMContext context;
  llvm::Module module("runtime", context);
  return Capture(
      [&] { PrepareRuntime(roots, target, codegen::MachineCodeGenerator(target), module); });
}

}  // namespace weir::aot
