#include "compiler/codegen/target/target.h"

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/codegen/target/arithmetic_features.h"
#include "llvm-c/Target.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"
#include "runtime/core/status.h"

namespace weir::codegen {
namespace {

constexpr int64_t kKibibyte = 1024;

// An architecture that Weir generates code for.
struct Architecture {
  llvm::Triple::ArchType type;
  std::string_view baseline_cpu;
  std::string_view example_cpus;
  // The extensions that arithmetic code can come to use. A CPU's model implies
  // many more, such as system instructions that virtual machines hide.
  std::string_view arithmetic_features;
};

constexpr Architecture kArchitectures[] = {
    {llvm::Triple::x86_64, "x86-64", "x86-64-v2, haswell, znver3 or skylake-avx512",
     "sse3 ssse3 sse4.1 sse4.2 sse4a popcnt lzcnt bmi bmi2 tbm movbe avx avx2 fma fma4 xop f16c "
     "gfni avxvnni avxifma avxneconvert avxvnniint8 avx512f avx512vl avx512bw avx512dq avx512cd "
     "avx512vbmi avx512vbmi2 avx512vnni avx512bf16 avx512fp16 avx512bitalg avx512vpopcntdq"},
    {llvm::Triple::aarch64, "generic", "cortex-a76 or neoverse-v1",
     "neon fullfp16 dotprod i8mm bf16 sve sve2"},
    {llvm::Triple::riscv64, "generic-rv64", "sifive-u74 or sifive-x280", "m f d v zba zbb zfh"},
    {llvm::Triple::ppc64le, "pwr8", "pwr9 or pwr10", "vsx power9-vector power10-vector"},
};

const Architecture& FindArchitecture(const llvm::Triple& triple) {
  for (const Architecture& architecture : kArchitectures) {
    if (architecture.type == triple.getArch()) return architecture;
  }
  Fail("unknown target '", triple.str(),
       "': the architecture must be x86_64, aarch64, riscv64 or powerpc64le");
}

std::unique_ptr<llvm::MCSubtargetInfo> DescribeCpu(const std::string& triple,
                                                   const std::string& cpu,
                                                   const std::string& features) {
  InitializeBackEnds();
  std::string error;
  const llvm::Target* back_end = llvm::TargetRegistry::lookupTarget(triple, error);
  Require(back_end != nullptr, "unknown target '", triple, "': ", error);
  return std::unique_ptr<llvm::MCSubtargetInfo>(
      back_end->createMCSubtargetInfo(triple, cpu, features));
}

// Sorted, so that equal machines have equal descriptions.
std::string HostFeatures() {
  std::vector<std::string> features;
  for (const auto& feature : llvm::sys::getHostCPUFeatures()) {
    features.push_back((feature.getValue() ? "+" : "-") + feature.getKey().str());
  }
  std::sort(features.begin(), features.end());
  return llvm::join(features, ",");
}

void DescribeVectors(const llvm::Triple& triple, const llvm::MCSubtargetInfo& cpu, Target& target) {
  if (triple.isX86()) {
    const bool has_avx512 = cpu.checkFeatures("+avx512f");
    const int narrower_bytes = cpu.checkFeatures("+avx") ? 32 : 16;
    target.vector_bytes = has_avx512 ? 64 : narrower_bytes;
    target.vector_registers = has_avx512 ? 32 : 16;
    target.has_fma = cpu.checkFeatures("+fma");
    target.has_half_conversions = cpu.checkFeatures("+f16c");
    return;
  }
  target.vector_bytes = 16;
  target.vector_registers = 32;
  target.has_fma = true;
  target.has_half_conversions = triple.isAArch64();
}

void DescribeProducts(const llvm::Triple& triple, const llvm::MCSubtargetInfo& cpu,
                      Target& target) {
  if (triple.isX86()) {
    if (cpu.checkFeatures(target.vector_bytes == 64 ? "+avx512vnni" : "+avxvnni")) {
      target.byte_products = ByteProducts::kUnsignedBySigned;
    }
    target.has_bfloat16_products = cpu.checkFeatures("+avx512bf16");
  } else if (triple.isAArch64()) {
    if (cpu.checkFeatures("+dotprod")) target.byte_products = ByteProducts::kSigned;
    target.has_bfloat16_products = cpu.checkFeatures("+bf16");
  }
}

void DescribeCaches(bool is_host, Target& target) {
  target.l1_bytes = 32 * kKibibyte;
  target.l2_bytes = (target.vector_bytes == 64 ? 1024 : 256) * kKibibyte;
  if (!is_host) return;

  if (const int64_t bytes = sysconf(_SC_LEVEL1_DCACHE_SIZE); bytes > 0) target.l1_bytes = bytes;
  if (const int64_t bytes = sysconf(_SC_LEVEL2_CACHE_SIZE); bytes > 0) target.l2_bytes = bytes;
}

Target Describe(std::string_view cpu, std::string_view triple_name) {
  const llvm::Triple host(llvm::sys::getProcessTriple());
  const llvm::Triple triple =
      triple_name.empty() ? host : llvm::Triple(llvm::Triple::normalize(triple_name));
  const Architecture& architecture = FindArchitecture(triple);
  const bool is_host = cpu.empty() && triple.getArch() == host.getArch();

  Target target;
  target.triple = triple.str();
  target.cpu = cpu.empty() ? architecture.baseline_cpu : cpu;
  if (is_host) {
    target.features = HostFeatures();
    const llvm::StringRef name = llvm::sys::getHostCPUName();
    if (name != "generic") target.cpu = name.str();
  } else if (triple.isRISCV()) {
    target.features = "+m,+a,+f,+d,+c";  // What Linux's ABI assumes.
    if (cpu.empty()) target.features += ",+v";
  }

  // LLVM only warns of an unknown CPU, and aborts on a 32-bit one.
  const std::string baseline(architecture.baseline_cpu);
  Require(DescribeCpu(target.triple, baseline, "")->isCPUStringValid(target.cpu), "unknown CPU '",
          target.cpu, "' for ", target.triple, ": use one of LLVM's names, such as ",
          architecture.example_cpus);
  const auto description = DescribeCpu(target.triple, target.cpu, target.features);
  const bool has_word_sizes = triple.isX86() || triple.isRISCV();
  Require(!has_word_sizes || description->checkFeatures("+64bit"), "CPU '", target.cpu,
          "' cannot run 64-bit code: use one such as ", architecture.example_cpus);

  DescribeVectors(triple, *description, target);
  DescribeProducts(triple, *description, target);
  DescribeCaches(is_host, target);
  return target;
}

void RequireHostCanRun(const Target& target) {
  const Target host = Describe("", "");
  const llvm::Triple triple(target.triple);
  const llvm::Triple host_triple(host.triple);
  Require(triple.getArch() == host_triple.getArch() && triple.getOS() == host_triple.getOS(),
          "code for ", target.triple, " cannot run on this machine, which is ", host.triple);

  const auto present = DescribeCpu(host.triple, host.cpu, host.features);
  for (const std::string& feature : ArithmeticFeatures(target)) {
    Require(present->checkFeatures("+" + feature), "code for CPU '", target.cpu,
            "' cannot run on this machine (", host.cpu, "), which lacks ", feature);
  }
}

}  // namespace

Result<Target> FindTarget(std::string_view cpu, std::string_view triple) {
  return Capture([&] { return Describe(cpu, triple); });
}

bool HasFeature(const Target& target, std::string_view feature) {
  return DescribeCpu(target.triple, target.cpu, target.features)
      ->checkFeatures(StrCat('+', feature));
}

Status CheckHostCanRun(const Target& target) {
  return Capture([&] { RequireHostCanRun(target); });
}

std::vector<std::string> ArithmeticFeatures(const Target& target) {
  const Architecture& architecture = FindArchitecture(llvm::Triple(target.triple));
  const auto cpu = DescribeCpu(target.triple, target.cpu, target.features);
  std::vector<std::string> features;
  for (const llvm::StringRef feature : llvm::split(architecture.arithmetic_features, ' ')) {
    if (cpu->checkFeatures("+" + feature.str())) features.push_back(feature.str());
  }
  return features;
}

void InitializeBackEnds() {
#define WEIR_INITIALIZE_BACK_END(name) \
  LLVMInitialize##name##TargetInfo();  \
  LLVMInitialize##name##Target();      \
  LLVMInitialize##name##TargetMC();    \
  LLVMInitialize##name##AsmParser();   \
  LLVMInitialize##name##AsmPrinter()

  static std::once_flag once;
  std::call_once(once, [] {
    WEIR_INITIALIZE_BACK_END(X86);
    WEIR_INITIALIZE_BACK_END(AArch64);
    WEIR_INITIALIZE_BACK_END(RISCV);
    WEIR_INITIALIZE_BACK_END(PowerPC);
  });
#undef WEIR_INITIALIZE_BACK_END
}

}  // namespace weir::codegen
