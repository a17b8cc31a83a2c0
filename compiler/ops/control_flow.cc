// Calls, conditions and loops over the functions of a graph's library.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/ops/list_buffer.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"

namespace weir::ops {
namespace {

using Values = std::vector<Lowered>;

// The arrays that stand for some values in a region's arguments or results. A list whose items
// have no shape yet needs none.
Arrays ArraysOf(const Values& values) {
  Arrays arrays;
  for (const Lowered& value : values) {
    const Array array = value.list ? value.list->rows : value.array;
    if (!array.is_null()) {
      arrays.push_back(array);
    }
  }
  return arrays;
}

// The inverse: values of the same kinds as `pattern`, made of these arrays.
Values Rebuild(Values pattern, const Arrays& arrays) {
  auto next = arrays.begin();
  for (Lowered& value : pattern) {
    if (value.list && !value.list->rows.is_null()) {
      value = AsLowered(value.list->WithRows(*next++));
    } else if (!value.array.is_null()) {
      value.array = *next++;
    }
  }
  return pattern;
}

void RequireSameKinds(const Values& a, const Values& b) {
  Require(a.size() == b.size(), "expected ", a.size(), " results of a function, but got ",
          b.size());
  for (size_t i = 0; i < a.size(); ++i) {
    const bool same = a[i].list && b[i].list ? a[i].list->IsInterchangeableWith(*b[i].list)
                                             : !a[i].array.is_null() && !b[i].array.is_null();
    if (!same) {
      Unsupported("value ", i, " is a list whose length or kind depends on the path taken");
    }
  }
}

bool LacksRows(const Lowered& value) { return value.list && value.list->rows.is_null(); }

// Gives each list that lacks rows those that its counterpart in `later` has.
void ShapeListsLike(hlo::Builder& builder, Values& values, const Values& later) {
  for (size_t i = 0; i < std::min(values.size(), later.size()); ++i) {
    if (LacksRows(values[i]) && later[i].list && !LacksRows(later[i])) {
      values[i] = AsLowered(values[i].list->Holding(builder, later[i].list->rows.shape().From(1)));
    }
  }
}

// A scalar is true unless it is zero, and any other tensor unless it is empty.
Array Truth(Array x) {
  return x.rank() == 0 ? Convert(x, DType::kBool)
                       : x.builder().Scalar(DType::kBool, x.elements() > 0);
}

// Takes the branch that `selector` picks, which is an index or, for two branches, a condition.
Values LowerBranches(Lowering& op, Array selector, const std::vector<std::string>& functions) {
  const Values arguments = op.InputValues(1);
  const bool is_condition = selector.dtype() == DType::kBool;
  if (hlo::FollowsFromShapes(selector)) {
    const Dim value = hlo::EvaluateDims(selector)[0];
    const Dim index = is_condition ? 1 - value : value;
    const bool in_range = index >= 0 && index < functions.size();
    return op.functions().Call(in_range ? functions[index.value()] : functions.back(), arguments);
  }

  // A list that one branch leaves empty takes the shape of its items from another.
  std::vector<Values> rehearsed;
  if (std::ranges::count(op.Attr<std::vector<DType>>("Tout"), DType::kVariant) > 0) {
    for (const std::string& function : functions) {
      hlo::Rehearse(op.builder(), {}, [&](const Arrays& /*state*/) {
        rehearsed.push_back(op.functions().Call(function, arguments));
      });
    }
  }

  std::optional<Values> pattern;
  std::vector<hlo::Branch> branches;
  for (const std::string& function : functions) {
    branches.emplace_back([&] {
      Values results = op.functions().Call(function, arguments);
      for (const Values& other : rehearsed) {
        ShapeListsLike(op.builder(), results, other);
      }
      pattern = pattern.value_or(results);
      RequireSameKinds(*pattern, results);
      return ArraysOf(results);
    });
  }
  const Arrays results =
      is_condition ? If(selector, branches[0], branches[1]) : Case(selector, branches);
  return Rebuild(pattern.value_or(Values()), results);
}

Results LowerIf(Lowering& op) {
  return LowerBranches(op, Truth(op.Input(0)),
                       {op.Attr<std::string>("then_branch"), op.Attr<std::string>("else_branch")});
}

Results LowerCase(Lowering& op) {
  const auto& branches = op.Attr<std::vector<std::string>>("branches");
  Require(!branches.empty(), "it has no branches");
  return LowerBranches(op, op.InputOfRank(0, 0), branches);
}

// A loop's variables. Those that the body passes through stay outside the stablehlo loop, so that
// weights remain constants and shapes remain known.
class LoopVariables {
 public:
  LoopVariables(Values initial, std::vector<bool> invariant)
      : initial_(std::move(initial)), invariant_(std::move(invariant)) {
    Require(invariant_.size() == initial_.size(), "the body takes ", invariant_.size(),
            " values, not ", initial_.size());
  }

  Values Varying(const Values& all) const {
    Require(all.size() == initial_.size(), "the body returns ", all.size(), " values, not ",
            initial_.size());
    Values varying;
    for (size_t i = 0; i < all.size(); ++i) {
      if (!invariant_[i]) {
        varying.push_back(all[i]);
      }
    }
    return varying;
  }

  Values All(const Values& varying) const {
    Values all = initial_;
    auto next = varying.begin();
    for (size_t i = 0; i < all.size(); ++i) {
      if (!invariant_[i]) {
        all[i] = *next++;
      }
    }
    return all;
  }

 private:
  Values initial_;
  std::vector<bool> invariant_;
};

Results LowerWhile(Lowering& op) {
  const std::string& body = op.Attr<std::string>("body");
  const LoopVariables variables(op.inputs(), op.functions().PassedThrough(body));
  Values start = variables.Varying(op.inputs());
  const auto call = [&](const std::string& function, const Arrays& state) {
    return op.functions().Call(function, variables.All(Rebuild(start, state)));
  };

  // A list that is reserved before the loop learns the shape of its items only inside it.
  if (std::ranges::any_of(start, LacksRows)) {
    Values after;
    hlo::Rehearse(op.builder(), ArraysOf(start),
                  [&](const Arrays& state) { after = variables.Varying(call(body, state)); });
    ShapeListsLike(op.builder(), start, after);
  }
  if (ArraysOf(start).empty()) {
    Unsupported("the loop changes none of its variables");
  }

  const auto test = [&](const Arrays& state) {
    const Arrays results = ArraysOf(call(op.Attr<std::string>("cond"), state));
    Require(results.size() == 1, "the condition must return one value, not ", results.size());
    return Truth(results.front());
  };
  const auto step = [&](const Arrays& state) {
    const Values next = variables.Varying(call(body, state));
    RequireSameKinds(start, next);
    return ArraysOf(next);
  };
  return variables.All(Rebuild(start, hlo::While(ArraysOf(start), test, step)));
}

Results LowerCall(Lowering& op) {
  return op.functions().Call(op.Attr<std::string>("f"), op.inputs());
}

OpDef& DefineCall(OpDef& def) {
  return def.In("args: Tin")
      .Out("output: Tout")
      .Attr("Tin: list(type), Tout: list(type), f: func")
      .Attr("config: string = '', config_proto: string = '', executor_type: string = ''")
      .LowersLists()
      .Lower(LowerCall);
}

OpDef& DefineIf(OpDef& def) {
  return def.In("cond: Tcond, input: Tin")
      .Out("output: Tout")
      .Attr("Tcond: type, Tin: list(type), Tout: list(type), then_branch: func, else_branch: func")
      .Attr("output_shapes: list(shape) = []")
      .LowersLists()
      .Lower(LowerIf);
}

OpDef& DefineCase(OpDef& def) {
  return def.In("branch_index: int32, input: Tin")
      .Out("output: Tout")
      .Attr(
          "Tin: list(type), Tout: list(type), branches: list(func) >= 1, output_shapes: "
          "list(shape) = []")
      .LowersLists()
      .Lower(LowerCase);
}

OpDef& DefineWhile(OpDef& def) {
  return def.In("input: T")
      .Out("output: T")
      .Attr(
          "T: list(type), cond: func, body: func, output_shapes: list(shape) = [], "
          "parallel_iterations: int = 10")
      .LowersLists()
      .Lower(LowerWhile);
}

}  // namespace

void RegisterControlFlowOps(OpTable& table) {
  DefineCall(table.Add("PartitionedCall"));
  DefineCall(table.Add("StatefulPartitionedCall")).Stateful();
  DefineIf(table.Add("StatelessIf"));
  DefineIf(table.Add("If")).Stateful();
  DefineCase(table.Add("StatelessCase"));
  DefineCase(table.Add("Case")).Stateful();
  DefineWhile(table.Add("StatelessWhile"));
  DefineWhile(table.Add("While")).Stateful();
}

}  // namespace weir::ops
