#include "compiler/lite/list_families.h"

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/lite/rewriting.h"
#include "compiler/transforms/analysis/module_facts.h"
#include "compiler/transforms/rewriting/call_graph.h"
#include "llvm/ADT/IntEqClasses.h"

namespace weir::lite {
namespace {

using mlir::Operation;
using mlir::Value;
using ops::InferredShape;

// Each round learns the items of the lists that come next in a chain.
constexpr int kMostRounds = 64;

// An operand that holds one item, or several as its rows.
struct Writer {
  llvm::StringRef op_type;
  unsigned operand;
  bool has_rows;
};

constexpr Writer kWriters[] = {
    {"TensorListFromTensor", 0, true}, {"TensorListScatter", 0, true},
    {"TensorListScatterV2", 0, true},  {"TensorListScatterIntoExistingList", 1, true},
    {"TensorListPushBack", 1, false},  {"TensorListSetItem", 2, false},
};

bool IsList(Value value) { return tf_type::IsVariant(value.getType()); }

class Grouping {
 public:
  explicit Grouping(mlir::ModuleOp module) : symbols_(module) {
    for (Operation* op : OpsIn(module)) Visit(op);
    classes_.compress();
  }

  std::vector<ListFamily> Families() const {
    std::vector<ListFamily> families(classes_.getNumClasses());
    for (const auto& [value, number] : numbers_) families[classes_[number]].values.push_back(value);
    for (const auto& [op, number] : ops_) families[classes_[number]].ops.push_back(op);
    return families;
  }

 private:
  unsigned Number(Value list) {
    const unsigned number = numbers_.try_emplace(list, numbers_.size()).first->second;
    classes_.grow(numbers_.size());
    return number;
  }

  void Join(mlir::ValueRange these, mlir::ValueRange those) {
    for (const auto [a, b] : llvm::zip(these, those)) {
      if (IsList(a) && IsList(b)) classes_.join(Number(a), Number(b));
    }
  }

  void Visit(Operation* op) {
    llvm::SmallVector<Value> lists(llvm::make_filter_range(op->getOperands(), IsList));
    llvm::append_range(lists, llvm::make_filter_range(op->getResults(), IsList));
    if (lists.empty()) return;
    for (const Value list : lists) Number(list);

    const llvm::SmallVector<mlir::func::FuncOp> callees = CalleesOf(op, symbols_);
    for (mlir::func::FuncOp callee : callees) {
      if (callee.isExternal()) continue;
      Join(op->getOperands().take_back(callee.getNumArguments()), callee.getArguments());
      Join(op->getResults(), callee.front().back().getOperands());
    }
    if (llvm::isa<tf::WhileOp>(op) || tf::OpType(op).starts_with("Identity")) {
      Join(op->getOperands(), op->getResults());
    } else if (callees.empty() && !llvm::isa<mlir::func::ReturnOp>(op)) {
      for (const Value list : lists) Join(lists.front(), list);
      ops_.emplace_back(op, Number(lists.front()));
    }
  }

  mlir::SymbolTable symbols_;
  llvm::MapVector<Value, unsigned> numbers_;
  llvm::IntEqClasses classes_;
  std::vector<std::pair<Operation*, unsigned>> ops_;
};

// Null if that is too little.
mlir::RankedTensorType ItemType(const ListFamily& family, const ModuleFacts& facts) {
  std::optional<InferredShape> shape = InferredShape();
  std::optional<DType> dtype;
  const auto narrow = [&](DType element, const InferredShape& seen) {
    dtype = element;
    if (shape) shape = ops::Intersect(*shape, seen);
  };
  for (const Value list : family.values) {
    const auto known = facts.values.find(list);
    if (known == facts.values.end()) continue;
    if (const auto& items = known->second.handle) narrow(items->dtype, items->shape);
  }
  for (Operation* op : family.ops) {
    const auto* writer = std::ranges::find(kWriters, tf::OpType(op), &Writer::op_type);
    if (writer == std::end(kWriters)) continue;
    const auto known = facts.values.find(op->getOperand(writer->operand));
    if (known == facts.values.end()) continue;
    narrow(known->second.dtype, known->second.shape.From(writer->has_rows ? 1 : 0));
  }
  if (!dtype || !shape || !shape->is_ranked()) return {};
  const mlir::Type element = tf::ElementType(*dtype, family.values.front().getContext());
  return llvm::cast<mlir::RankedTensorType>(tf::ToTensorType({shape->dims()}, element));
}

void Declare(const ListFamily& family) {
  const auto list = tf_type::VariantType::get(family.item.getContext(), {family.item});
  for (Value value : family.values) {
    value.setType(llvm::cast<mlir::ShapedType>(value.getType()).clone(list));
  }
}

}  // namespace

std::vector<ListFamily> FindListFamilies(mlir::ModuleOp module) {
  std::vector<ListFamily> families = Grouping(module).Families();
  bool changed = !families.empty();
  for (int round = 0; changed && round < kMostRounds; ++round) {
    changed = false;
    const ModuleFacts facts = AnalyzeModule(module);
    for (ListFamily& family : families) {
      const mlir::RankedTensorType item = ItemType(family, facts);
      changed |= item != family.item;
      family.item = item;
      if (item) Declare(family);
    }
  }
  return families;
}

}  // namespace weir::lite
