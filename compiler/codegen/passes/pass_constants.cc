#include "compiler/codegen/passes/pass_constants.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

namespace weir::codegen {
namespace {

using Kind = Statement::Kind;

bool IsNumber(const Statement& statement) {
  return statement.kind == Kind::kConstant &&
         !std::isnan(Tensor::View(statement.dtype, {}, &statement.bits, nullptr).ToDoubles()[0]);
}

// Records that a bound is not NaN, which would no longer show once it is loaded.
void MarkBound(const Body& body, Statement& statement) {
  if (statement.kind != Kind::kScalar || !IsFloat(statement.dtype) ||
      (statement.op != ScalarOp::kMax && statement.op != ScalarOp::kMin)) {
    return;
  }
  auto& [x, bound, unused] = statement.operands;
  if (!IsNumber(body.statements[bound]) && IsNumber(body.statements[x])) std::swap(x, bound);
  if (!IsNumber(body.statements[bound])) return;
  statement.op = statement.op == ScalarOp::kMax ? ScalarOp::kAtLeast : ScalarOp::kAtMost;
}

// Whether its code is as good for an operand that is not known.
bool TakesAnyNumber(const Statement& statement) {
  constexpr std::array kOps = {ScalarOp::kAdd,     ScalarOp::kSubtract, ScalarOp::kMultiply,
                               ScalarOp::kAtLeast, ScalarOp::kAtMost,   ScalarOp::kMax,
                               ScalarOp::kMin};
  return statement.kind == Kind::kScalar && statement.dtype != DType::kInt64 &&
         (std::ranges::count(kOps, statement.op) > 0 ||
          (statement.op == ScalarOp::kDivide && IsFloat(statement.dtype)));
}

// A kernel's bodies, with a constant of its own for each use that could be a load, so that
// constants which happen to be equal do not change their form.
class Outline {
 public:
  explicit Outline(Kernel& kernel) : kernel_(&kernel), copy_(kernel) {
    if (kernel.kind == Kernel::Kind::kReduce) Separate(&Kernel::prologue);
    Separate(&Kernel::epilogue);
  }

  size_t size() const { return slots_.size(); }
  uint64_t bits(size_t slot) const { return At(copy_, slot).bits; }

  std::string Text() const {
    Kernel masked = copy_;
    for (size_t slot = 0; slot < size(); ++slot) At(masked, slot).bits = 0;
    NumberOperands(masked);
    return ToString(masked);
  }

  // Changes the kernel to load the constants of these slots.
  void Load(Graph& graph, std::span<const size_t> slots) {
    std::map<DType, std::vector<size_t>> by_type;
    for (size_t slot : slots) by_type[At(copy_, slot).dtype].push_back(slot);
    for (const auto& [dtype, members] : by_type) {
      Tensor table(dtype, {std::ssize(members)});
      const BufferId buffer = graph.AddConstant(table).access.buffer;
      for (int64_t i = 0; i < table.size(); ++i) {
        Statement& constant = At(copy_, members[i]);
        std::memcpy(table.mutable_data() + i * SizeOf(dtype), &constant.bits, SizeOf(dtype));
        constant = {.kind = Kind::kLoad,
                    .dtype = dtype,
                    .access = {buffer, dtype, i, Extents(copy_.rank())}};
      }
    }
    *kernel_ = std::move(copy_);
  }

 private:
  template <typename MaybeConstKernel>
  auto At(MaybeConstKernel& kernel, size_t slot) const
      -> decltype((kernel.epilogue.statements[0])) {
    return (kernel.*slots_[slot].first).statements[slots_[slot].second];
  }

  void Separate(Body Kernel::* member) {
    const Body old = std::exchange(copy_.*member, {});
    Body& body = copy_.*member;
    std::vector<ValueId> numbers(old.statements.size(), kNoValue);
    auto use = [&](ValueId value, bool may_load) {
      if (old.statements[value].kind != Kind::kConstant) return numbers[value];
      const ValueId own = body.Append(old.statements[value]);
      if (may_load) slots_.emplace_back(member, own);
      return own;
    };
    for (size_t i = 0; i < numbers.size(); ++i) {
      Statement statement = old.statements[i];
      if (statement.kind == Kind::kConstant) continue;
      MarkBound(old, statement);
      for (ValueId& operand : statement.operands) {
        if (operand != kNoValue) operand = use(operand, TakesAnyNumber(statement));
      }
      numbers[i] = body.Append(std::move(statement));
    }
    for (ValueId result : old.results) body.results.push_back(use(result, false));
  }

  Kernel* kernel_;
  Kernel copy_;
  std::vector<std::pair<Body Kernel::*, ValueId>> slots_;
};

}  // namespace

void PassConstants(Graph& graph) {
  std::map<std::string, std::vector<Outline>> families;
  ForEachKernel(graph, [&](Kernel& kernel) {
    Outline outline(kernel);
    if (outline.size() > 0) families[outline.Text()].push_back(std::move(outline));
  });

  for (auto& [text, family] : families) {
    std::vector<size_t> differing;
    for (size_t slot = 0; slot < family[0].size(); ++slot) {
      auto differs = [&](const Outline& other) { return other.bits(slot) != family[0].bits(slot); };
      if (std::ranges::any_of(family, differs)) differing.push_back(slot);
    }
    if (differing.empty()) continue;
    for (Outline& outline : family) outline.Load(graph, differing);
  }
}

}  // namespace weir::codegen
