#include "compiler/codegen/emit/products.h"

#include "compiler/codegen/emit/scalar_emitter.h"
#include "compiler/codegen/graph/kernel.h"
#include "llvm/TargetParser/Triple.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace weir::codegen {

struct ProductEmitter::Instruction {
  llvm::Triple::ArchType architecture;
  std::string_view feature;
  int vector_bytes;
  DType input_type;
  std::string_view intrinsic;
  // Whether it takes the sums, or only gives what to add to them.
  bool accumulates = true;
  // Whether it takes operands as 32-bit lanes, or as their elements.
  bool takes_lanes = false;
};

const ProductEmitter::Instruction* ProductEmitter::FindInstruction(const Target& target,
                                                                   DType input_type) {
  constexpr auto kX86 = llvm::Triple::x86_64;
  constexpr auto kArm = llvm::Triple::aarch64;
  static constexpr Instruction kInstructions[] = {
      {kX86, "sse2", 16, DType::kInt16, "llvm.x86.sse2.pmadd.wd", false},
      {kX86, "avx2", 32, DType::kInt16, "llvm.x86.avx2.pmadd.wd", false},
      {kX86, "avx512bw", 64, DType::kInt16, "llvm.x86.avx512.pmaddw.d.512", false},
      {kX86, "avxvnni", 32, DType::kUInt8, "llvm.x86.avx512.vpdpbusd.256", true, true},
      {kX86, "avx512vnni", 64, DType::kUInt8, "llvm.x86.avx512.vpdpbusd.512", true, true},
      {kX86, "avx512bf16", 64, DType::kBFloat16, "llvm.x86.avx512bf16.dpbf16ps.512"},
      {kArm, "dotprod", 16, DType::kInt8, "llvm.aarch64.neon.sdot"},
      {kArm, "bf16", 16, DType::kBFloat16, "llvm.aarch64.neon.bfdot"},
  };
  for (const Instruction& row : kInstructions) {
    if (row.input_type == input_type && row.vector_bytes == target.vector_bytes &&
        row.architecture == llvm::Triple(target.triple).getArch() &&
        HasFeature(target, row.feature)) {
      return &row;
    }
  }
  return nullptr;
}

ProductEmitter::ProductEmitter(FunctionBuilder& function, DType input_type, int lanes)
    : function_(function),
      builder_(function.builder()),
      input_type_(input_type),
      per_lane_(ProductsPerLane(input_type)),
      sum_type_(mlir::VectorType::get(
          {lanes},
          RegisterType(builder_.getContext(), IsFloat(input_type) ? input_type : DType::kInt32))),
      operand_type_(per_lane_ == 1 ? sum_type_
                                   : mlir::VectorType::get({lanes}, builder_.getI32Type())),
      instruction_(FindInstruction(function.target(), input_type)) {}

mlir::Value ProductEmitter::LoadInput(const Address& address) {
  // A vector of elements says that the address is aligned for no more than one.
  mlir::Type type = StorageType(builder_.getContext(), input_type_);
  if (per_lane_ > 1) type = mlir::VectorType::get({per_lane_}, type);
  // Not shared with overlapping windows, which would hold it in a register.
  mlir::Value input = function_.Load(type, address, false);
  if (per_lane_ > 1) input = builder_.create<mlir::LLVM::BitcastOp>(builder_.getI32Type(), input);
  return builder_.create<mlir::vector::BroadcastOp>(operand_type_, input);
}

mlir::Value ProductEmitter::Call(mlir::Value input, mlir::Value weights, mlir::Value sums) {
  const mlir::Type element = IsFloat(input_type_) ? builder_.getBF16Type()
                                                  : StorageType(builder_.getContext(), input_type_);
  const auto elements = mlir::VectorType::get({sum_type_.getNumElements() * per_lane_}, element);
  Values arguments;
  if (instruction_->accumulates) arguments.push_back(sums);
  for (mlir::Value operand : {input, weights}) {
    arguments.push_back(instruction_->takes_lanes
                            ? operand
                            : builder_.create<mlir::LLVM::BitcastOp>(elements, operand));
  }
  const mlir::Value result =
      builder_
          .create<mlir::LLVM::CallIntrinsicOp>(
              sum_type_, builder_.getStringAttr(instruction_->intrinsic), arguments)
          .getResult(0);
  return instruction_->accumulates ? result
                                   : Fence(builder_.create<mlir::arith::AddIOp>(sums, result));
}

mlir::Value ProductEmitter::Fence(mlir::Value sums) {
  auto nothing = builder_.create<mlir::LLVM::InlineAsmOp>(
      sum_type_, sums, /*asm_string=*/"", /*constraints=*/"=v,0", /*has_side_effects=*/true,
      /*is_align_stack=*/false, mlir::LLVM::TailCallKind::None, nullptr, nullptr);
  return nothing.getRes();
}

Lanes ProductEmitter::Unpack(mlir::Value packed, int part, bool is_signed) {
  const Lanes lanes(builder_, function_.target(), packed);
  if (per_lane_ == 1) return lanes;
  const int bits = 32 / per_lane_;
  const int first_bit = bits * part;
  if (IsFloat(input_type_)) return ((lanes >> first_bit) << bits).AsFloat();
  if (!is_signed) return (lanes >> first_bit) & ((1 << bits) - 1);
  return (lanes << (32 - bits - first_bit)) >> (32 - bits);
}

mlir::Value ProductEmitter::Accumulate(mlir::Value input, mlir::Value weights, mlir::Value sums) {
  if (instruction_) return Call(input, weights, sums);
  Lanes sum(builder_, function_.target(), sums);
  for (int part = 0; part < per_lane_; ++part) {
    const Lanes x = Unpack(input, part, input_type_ != DType::kUInt8);
    const Lanes y = Unpack(weights, part, true);
    sum = sum.is_float() ? MulAdd(x, y, sum) : sum + x * y;
  }
  return sum.value();
}

}  // namespace weir::codegen
