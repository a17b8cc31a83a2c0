#include "compiler/aot/library_cpus.h"

#include <algorithm>
#include <span>
#include <utility>

#include "llvm/TargetParser/Triple.h"

namespace weir::aot {
namespace {

constexpr std::string_view kX86Levels[] = {"x86-64-v4", "x86-64-v3", "x86-64"};

// Most CPUs in use that have AVX2 have at least this.
constexpr int64_t kAvx2L2Bytes = int64_t{512} << 10;

llvm::Triple LinuxTriple(std::string_view target) {
  llvm::Triple triple(
      llvm::Triple::normalize(target.empty() || target == "x86-64" ? "x86_64" : target));
  const bool is_linux = triple.isOSLinux() || triple.getOS() == llvm::Triple::UnknownOS;
  const bool is_gnu = triple.getEnvironment() == llvm::Triple::GNU || !triple.hasEnvironment();
  if (triple.getArch() == llvm::Triple::UnknownArch) return triple;

  Require(is_linux && is_gnu, "unknown target '", target,
          "': libraries are for Linux with the GNU C library, as in aarch64-linux-gnu");
  return {llvm::Triple::getArchTypeName(triple.getArch()), "unknown", "linux", "gnu"};
}

}  // namespace

LibraryCpus ChooseCpus(std::string_view target, std::string_view cpu) {
  const llvm::Triple triple = LinuxTriple(target);
  const auto find = [&](std::string_view name) {
    return codegen::FindTarget(name, triple.str()).value();
  };
  if (triple.getArch() != llvm::Triple::x86_64) return {{find(cpu)}, find(find("").cpu)};

  LibraryCpus cpus = {.baseline = find(std::end(kX86Levels)[-1])};
  const std::span<const std::string_view> levels = kX86Levels;
  for (const std::string_view name : cpu.empty() ? levels : std::span(&std::as_const(cpu), 1)) {
    codegen::Target& level = cpus.kernels.emplace_back(find(name));
    if (level.has_fma) level.l2_bytes = std::max(level.l2_bytes, kAvx2L2Bytes);
  }
  return cpus;
}

}  // namespace weir::aot
