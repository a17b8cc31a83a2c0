#include "compiler/codegen/build/mirrors.h"

#include <algorithm>

namespace weir::codegen {
namespace {

ValueId Recode(Body& body, ValueId value, DType dtype, int bias) {
  if (bias != 0) {
    value = body.Scalar(ScalarOp::kAdd,
                        {body.Convert(value, DType::kInt32), body.Constant(DType::kInt32, bias)});
  }
  return body.Convert(value, dtype);
}

Tensor Recode(const Tensor& tensor, DType dtype, int bias) {
  std::vector<double> values = tensor.ToDoubles();
  for (double& value : values) value += bias;
  return Tensor::FromDoubles(dtype, {tensor.size()}, values);
}

Access Redirect(Access access, BufferId buffer, DType dtype) {
  access.buffer = buffer;
  access.dtype = dtype;
  return access;
}

}  // namespace

View Mirrors::Of(View view, DType dtype, int bias) {
  if (view.dtype() == dtype) return view;
  IndexSteps();
  const Recoding recoding{view.access.buffer, dtype, bias};
  auto [entry, is_new] = made_.try_emplace(recoding);
  if (is_new) entry->second = Make(recoding);
  view.access = Redirect(view.access, entry->second, dtype);
  return view;
}

void Mirrors::IndexSteps() {
  for (; indexed_steps_ < std::ssize(graph_.steps); ++indexed_steps_) {
    const Step& step = graph_.steps[indexed_steps_];
    for (BufferId id : WrittenBuffers(step)) writers_[id].push_back(indexed_steps_);
    if (step.is_control()) {
      last_control_ = indexed_steps_;
      made_.clear();
    }
  }
}

bool Mirrors::CanWriteAlongside(BufferId source) const {
  auto found = writers_.find(source);
  return found != writers_.end() && std::ranges::all_of(found->second, [&](int position) {
           const Step& step = graph_.steps[position];
           const bool writes_once =
               step.kind == Step::Kind::kFill ||
               (step.kind == Step::Kind::kRun && step.kernels[0].kind == Kernel::Kind::kMap);
           return position > last_control_ && writes_once &&
                  (found->second.size() == 1 || graph_.buffers[source].written_in_parts);
         });
}

BufferId Mirrors::Make(const Recoding& recoding) {
  const auto [source, dtype, bias] = recoding;
  const Buffer original = graph_.buffers[source];
  if (original.space == Space::kConstant) {
    return graph_.AddConstant(Recode(original.constant, dtype, bias)).access.buffer;
  }

  const Access mirror = graph_.AddTemporary(dtype, {original.size}).access;
  if (CanWriteAlongside(source)) {
    graph_.buffers[mirror.buffer].written_in_parts = original.written_in_parts;
    for (int position : writers_[source]) WriteAlongside(position, recoding, mirror.buffer);
    return mirror.buffer;
  }

  Kernel kernel{.axes = ParallelAxes({original.size})};
  Body& body = kernel.epilogue;
  body.Store(mirror,
             Recode(body, body.Load(Redirect(mirror, source, original.dtype)), dtype, bias));
  Normalize(kernel, graph_.hints);
  graph_.steps.push_back({Step::Kind::kRun, {std::move(kernel)}});
  return mirror.buffer;
}

void Mirrors::WriteAlongside(int position, const Recoding& recoding, BufferId mirror) {
  const auto [source, dtype, bias] = recoding;
  if (graph_.steps[position].kind == Step::Kind::kFill) {
    Step fill = graph_.steps[position];
    const Tensor element = Tensor::View(fill.region.dtype(), {}, &fill.bits, nullptr);
    fill.bits = BitsOf(dtype, element.ToDoubles()[0] + bias);
    fill.region.access = Redirect(fill.region.access, mirror, dtype);
    graph_.steps.push_back(std::move(fill));
    return;
  }

  writers_[mirror].push_back(position);
  Body& body = graph_.steps[position].kernels[0].epilogue;
  for (const Statement& store : std::vector(body.statements)) {
    if (store.kind != Statement::Kind::kStore || store.access.buffer != source) continue;
    body.Store(Redirect(store.access, mirror, dtype),
               Recode(body, store.stored_value(), dtype, bias), store.operands[0],
               store.operands[2]);
  }
}

}  // namespace weir::codegen
