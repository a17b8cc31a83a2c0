#include "compiler/builder/control_flow.h"

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "compiler/builder/builder.h"
#include "compiler/builder/elementwise.h"
#include "compiler/builder/emitter.h"
#include "runtime/core/status.h"

namespace weir::hlo {
namespace {

void RequireScalar(Array x, DType dtype) {
  if (x.dtype() != dtype || x.rank() != 0) {
    Fail("expected a scalar of ", dtype, " to steer control flow, but got ", x);
  }
}

// `values` with exactly the types that other paths into the same place have.
Arrays ConformAll(const Arrays& values, const std::vector<ArrayType>& types,
                  std::string_view where) {
  Require(values.size() == types.size(), "expected ", types.size(), " values but got ",
          values.size(), " ", where);
  Arrays conformed;
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i].dtype() != types[i].dtype || values[i].shape() != types[i].shape) {
      Unsupported("a value changes from ", types[i].dtype, types[i].shape, " to ", values[i], " ",
                  where);
    }
    conformed.push_back(Conform(values[i], types[i].shape));
  }
  return conformed;
}

Arrays EmitBranches(OpKind kind, Array selector, const std::vector<Branch>& branches) {
  Require(!branches.empty(), "at least one branch is needed");
  Emitter& emitter = Emitter::Of(selector);
  std::vector<Body> bodies;
  for (const Branch& branch : branches) {
    bodies.push_back(emitter.BuildBody({}, [&](const Arrays& /*arguments*/) {
      return bodies.empty()
                 ? branch()
                 : ConformAll(branch(), TypesOf(bodies.front().results), "between branches");
    }));
  }
  return emitter.EmitMany(kind, {selector}, TypesOf(bodies.front().results), {}, bodies);
}

}  // namespace

Arrays While(const Arrays& state, const std::function<Array(const Arrays&)>& condition,
             const std::function<Arrays(const Arrays&)>& body) {
  Require(!state.empty(), "a loop needs some state");
  Emitter& emitter = Emitter::Of(state.front());
  const std::vector<ArrayType> types = TypesOf(state);
  const auto test = [&](const Arrays& current) {
    const Array proceed = condition(current);
    RequireScalar(proceed, DType::kBool);
    return Arrays{proceed};
  };
  const auto step = [&](const Arrays& current) {
    return ConformAll(body(current), types, "between iterations");
  };
  std::array<Body, 2> bodies = {emitter.BuildBody(types, test), emitter.BuildBody(types, step)};
  return emitter.EmitMany(OpKind::kWhile, state, types, {}, bodies);
}

Arrays For(const Operand& count, const Arrays& state,
           const std::function<Arrays(Array index, const Arrays&)>& body) {
  Require(!state.empty(), "a loop needs some state");
  Builder& builder = state.front().builder();
  const Array limit = builder.Scalar(DType::kInt32, count);
  Arrays counted = state;
  counted.push_back(builder.Scalar(DType::kInt32, 0));
  counted = While(
      counted, [&](const Arrays& current) { return current.back() < limit; },
      [&](const Arrays& current) {
        Arrays next = body(current.back(), Arrays(current.begin(), current.end() - 1));
        next.push_back(current.back() + 1);
        return next;
      });
  counted.pop_back();
  return counted;
}

Arrays If(Array condition, const Branch& on_true, const Branch& on_false) {
  RequireScalar(condition, DType::kBool);
  return EmitBranches(OpKind::kIf, condition, {on_true, on_false});
}

Arrays Case(Array index, const std::vector<Branch>& branches) {
  RequireScalar(index, DType::kInt32);
  return EmitBranches(OpKind::kCase, index, branches);
}

void Rehearse(Builder& builder, const Arrays& state,
              const std::function<void(const Arrays&)>& body) {
  Emitter::Of(builder).BuildBody(TypesOf(state), [&](const Arrays& current) {
    body(current);
    return Arrays{};
  });
}

}  // namespace weir::hlo
