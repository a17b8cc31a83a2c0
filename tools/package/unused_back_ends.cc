// lld asks for every back end that LLVM was built with. With these empty definitions, the linker
// leaves out those that Weir never generates code for, which are a third of LLVM.

#define WEIR_WITHOUT_BACK_END(name)                     \
  extern "C" void LLVMInitialize##name##TargetInfo() {} \
  extern "C" void LLVMInitialize##name##Target() {}     \
  extern "C" void LLVMInitialize##name##TargetMC() {}   \
  extern "C" void LLVMInitialize##name##AsmPrinter() {} \
  extern "C" void LLVMInitialize##name##AsmParser() {}

WEIR_WITHOUT_BACK_END(AMDGPU)
WEIR_WITHOUT_BACK_END(ARM)
WEIR_WITHOUT_BACK_END(AVR)
WEIR_WITHOUT_BACK_END(BPF)
WEIR_WITHOUT_BACK_END(Hexagon)
WEIR_WITHOUT_BACK_END(Lanai)
WEIR_WITHOUT_BACK_END(LoongArch)
WEIR_WITHOUT_BACK_END(Mips)
WEIR_WITHOUT_BACK_END(MSP430)
WEIR_WITHOUT_BACK_END(NVPTX)
WEIR_WITHOUT_BACK_END(Sparc)
WEIR_WITHOUT_BACK_END(SPIRV)
WEIR_WITHOUT_BACK_END(SystemZ)
WEIR_WITHOUT_BACK_END(VE)
WEIR_WITHOUT_BACK_END(WebAssembly)
WEIR_WITHOUT_BACK_END(XCore)
