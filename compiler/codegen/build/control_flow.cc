#include "compiler/codegen/build/control_flow.h"

#include <algorithm>

namespace weir::codegen {
namespace {

void AddControl(Builder& builder, Step::Kind kind, int label) {
  builder.Add(Step{.kind = kind, .labels = {label}});
}

View AsWholeBuffer(Builder& builder, const View& view) {
  return builder.IsWholeBuffer(view) ? view : builder.Clone(view);
}

void AddBranch(Builder& builder, const View& choice, std::vector<int> labels) {
  const View number = AsWholeBuffer(builder, builder.Convert(choice, DType::kInt32));
  builder.Add(Step{
      .kind = Step::Kind::kBranch, .source = number.access.buffer, .labels = std::move(labels)});
}

void Assign(Builder& builder, const View& source, const View& variable) {
  builder.Add(Step{
      .kind = Step::Kind::kCopy, .source = source.access.buffer, .target = variable.access.buffer});
}

}  // namespace

std::vector<View> While(Builder& builder, std::span<const View> initial,
                        const std::vector<bool>& changes, const RegionBuilder& condition,
                        const RegionBuilder& body) {
  std::vector<View> state(initial.begin(), initial.end());
  std::vector<BufferId> variables;
  for (size_t i = 0; i < state.size(); ++i) {
    if (!changes[i]) continue;
    state[i] = builder.Clone(state[i]);
    variables.push_back(state[i].access.buffer);
    builder.graph().buffers[variables.back()].written_in_parts = false;
  }

  const int start = builder.NewLabel();
  const int proceed = builder.NewLabel();
  const int end = builder.NewLabel();
  AddControl(builder, Step::Kind::kLabel, start);
  AddBranch(builder, condition(state)[0], {end, proceed});
  AddControl(builder, Step::Kind::kLabel, proceed);

  // All new values are complete before any variable is overwritten.
  std::vector<View> next = body(state);
  for (size_t i = 0; i < state.size(); ++i) {
    if (!changes[i]) continue;
    const bool is_variable = std::ranges::count(variables, next[i].access.buffer) > 0;
    next[i] = is_variable ? builder.Clone(next[i]) : AsWholeBuffer(builder, next[i]);
  }
  for (size_t i = 0; i < state.size(); ++i) {
    if (changes[i]) Assign(builder, next[i], state[i]);
  }
  AddControl(builder, Step::Kind::kJump, start);
  AddControl(builder, Step::Kind::kLabel, end);
  return state;
}

std::vector<View> Switch(Builder& builder, const View& choice,
                         std::span<const RegionBuilder> branches) {
  std::vector<int> labels(branches.size());
  std::ranges::generate(labels, [&] { return builder.NewLabel(); });
  const int end = builder.NewLabel();
  AddBranch(builder, choice, labels);

  std::vector<View> results;
  for (size_t branch = 0; branch < branches.size(); ++branch) {
    AddControl(builder, Step::Kind::kLabel, labels[branch]);
    const std::vector<View> values = branches[branch]({});
    for (size_t i = 0; i < values.size(); ++i) {
      if (branch == 0)
        results.push_back(builder.graph().AddTemporary(values[i].dtype(), values[i].shape));
      Assign(builder, AsWholeBuffer(builder, values[i]), results[i]);
    }
    AddControl(builder, Step::Kind::kJump, end);
  }
  AddControl(builder, Step::Kind::kLabel, end);
  return results;
}

}  // namespace weir::codegen
