#include "compiler/aot/system_libraries.h"

#include "compiler/aot/embedded_runtime.h"
#include "compiler/aot/llvm_errors.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/InterfaceStub/ELFObjHandler.h"
#include "llvm/InterfaceStub/IFSStub.h"
#include "llvm/TargetParser/Triple.h"

namespace weir::aot {
namespace {

constexpr std::string_view kUnwinder = "libgcc_s.so.1";

uint16_t MachineOf(const llvm::Triple& triple) {
  if (triple.isAArch64()) return llvm::ELF::EM_AARCH64;
  if (triple.isRISCV()) return llvm::ELF::EM_RISCV;
  return triple.isPPC64() ? llvm::ELF::EM_PPC64 : llvm::ELF::EM_X86_64;
}

}  // namespace

void SystemLibrary::WriteStub(const std::string& path, const llvm::Triple& triple) const {
  llvm::ifs::IFSStub stub;
  stub.SoName = name;
  stub.Target.Arch = MachineOf(triple);
  stub.Target.Endianness = llvm::ifs::IFSEndiannessType::Little;
  stub.Target.BitWidth = llvm::ifs::IFSBitWidthType::IFS64;
  for (const std::string_view symbol : symbols) stub.Symbols.emplace_back(std::string(symbol));
  OrThrow(llvm::ifs::writeBinaryStub(path, stub));
}

bool SystemLibrary::is_standard() const {
  return llvm::is_contained<std::string_view>(
      {"libc.so.6", "libm.so.6", "libpthread.so.0", "libdl.so.2", kUnwinder}, name);
}

std::vector<SystemLibrary> SystemLibraries(const llvm::Triple& triple) {
  std::vector<SystemLibrary> libraries;
  for (const llvm::StringRef line : llvm::split(kWeirSystemSymbols.contents(), '\n')) {
    const auto [name, symbol] = line.split(' ');
    if (symbol.empty()) continue;
    if (libraries.empty() || name.compare(libraries.back().name) != 0) libraries.push_back({name});
    libraries.back().symbols.emplace_back(symbol);
  }
  std::erase_if(libraries, [&](const SystemLibrary& library) {
    return triple.isX86() ? library.name == kUnwinder : !library.is_standard();
  });
  return libraries;
}

}  // namespace weir::aot
