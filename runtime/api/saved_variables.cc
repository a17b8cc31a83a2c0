#include "runtime/api/saved_variables.h"

#include <memory>
#include <optional>
#include <set>
#include <utility>

#include "compiler/driver/context.h"
#include "compiler/formats/checkpoint/checkpoint.h"
#include "compiler/formats/checkpoint/checkpoint_writer.h"
#include "compiler/formats/checkpoint/slices.h"
#include "compiler/formats/files/error_context.h"
#include "compiler/formats/model.h"
#include "compiler/ops/builtin_ops.h"
#include "runtime/kernels/handles.h"
#include "runtime/kernels/state/table.h"
#include "runtime/kernels/state/variable.h"

namespace weir {
namespace {

using formats::CheckpointTensors;
using formats::SavedTensor;

void Place(Tensor value, const SavedTensor& place, CheckpointTensors& tensors) {
  Tensor& saved = tensors[place.key];
  if (!saved.valid() || (place.slice.empty() && !place.reshaped)) {
    saved = std::move(value);
    return;
  }
  const formats::Slice slice = formats::ParseSlice(place.slice, saved.shape());
  if (place.reshaped) value = value.Reshaped(formats::ShapeOfSlice(slice, saved.shape()));
  formats::FillSlice(saved, slice, value);
}

void PlaceTable(const kernels::Table& table, const formats::CheckpointLayout::Table& place,
                CheckpointTensors& tensors) {
  if (!table.spec().reserved_keys.empty()) {
    Unsupported("TensorFlow saves a dense hash table as its buckets, which Weir does not keep");
  }
  auto [keys, values] = table.Export();
  tensors[place.keys.key] = std::move(keys);
  tensors[place.values.key] = std::move(values);
}

void Assign(Tensor value, bool reshape, const Attributes& declared, kernels::Variable& variable) {
  if (reshape && variable.initialized()) value = value.Reshaped(variable.Read().shape());
  const DType dtype = declared.Has("dtype") ? declared.Get<DType>("dtype") : value.dtype();
  const PartialShape shape =
      declared.Has("shape") ? declared.Get<PartialShape>("shape") : PartialShape();
  Require(value.dtype() == dtype && shape.Admits(value.shape()), "the checkpoint has ", value,
          " where the model expects ", dtype, shape);
  variable.Assign(std::move(value), /*keep_shape=*/false);
}

}  // namespace

SavedVariables::SavedVariables(const std::string& path, const Selection& selection) {
  const std::unique_ptr<mlir::MLIRContext> context = driver::CreateContext();
  std::optional<formats::CheckpointLayout> layout =
      Model::Open(path, selection.tags, *context, ops::BuiltinOps())
          .value()
          ->Layout(selection.checkpoint)
          .value();
  is_imported_ = layout.has_value();
  if (layout) {
    layout_ = *std::move(layout);
  } else if (!selection.checkpoint.empty()) {
    layout_.prefix = formats::FindCheckpoint(selection.checkpoint);
  }
}

void SavedVariables::Save(const ResourceStore& resources, const std::string& prefix) const {
  CheckpointTensors tensors;
  if (!layout_.prefix.empty()) {
    formats::Checkpoint start(layout_.prefix);
    for (const std::string& key : start.Keys()) tensors.emplace(key, start.Read(key));
  }

  for (const auto& [resource, object] : resources.All()) {
    const std::string name = formats::VariableName(resource.container, resource.name);
    const auto* variable = dynamic_cast<const kernels::Variable*>(object.get());
    const auto* table = dynamic_cast<const kernels::Table*>(object.get());
    formats::WithContext(StrCat("cannot save '", name, "'"), [&] {
      if (variable != nullptr && variable->initialized()) {
        Place(variable->Read(), layout_.PlaceOf(name), tensors);
      } else if (table != nullptr && table->spec().is_mutable && layout_.tables.contains(name)) {
        PlaceTable(*table, layout_.tables.at(name), tensors);
      }
    });
  }
  Require(!tensors.empty(), "the model has no variables to save; are its weights constants?");
  formats::WriteCheckpoint(prefix, tensors);
}

void SavedVariables::Restore(const executor::Program& program, ResourceStore& resources) const {
  formats::Checkpoint checkpoint(layout_.prefix);
  std::set<std::string> restored;
  for (const executor::Node& node : program.nodes) {
    if (node.op != "VarHandleOp") continue;
    const std::optional<ResourceName> resource =
        kernels::ResourceNameOf({.name = node.name, .op = node.op, .attributes = node.attributes});
    if (!resource) continue;
    const std::string name = formats::VariableName(resource->container, resource->name);
    const SavedTensor place = layout_.PlaceOf(name);
    if (!checkpoint.Has(place.key) || !restored.insert(name).second) continue;

    const ObjectRef object = resources.FindOrCreate(
        *resource, [&] { return std::make_shared<kernels::Variable>(resource->name); });
    formats::WithContext(StrCat("variable '", name, "'"), [&] {
      Assign(checkpoint.Read(place.key, place.slice), place.reshaped, node.attributes,
             kernels::ObjectOf<kernels::Variable>(kernels::MakeHandle(DType::kResource, object)));
    });
  }
  if (is_imported_) return;

  // Anything else may be the value of a variable that has become a constant.
  for (const std::string& key : checkpoint.Keys()) {
    Require(restored.contains(key), layout_.prefix, " holds '", key,
            "', which is no variable that this model can change");
  }
}

}  // namespace weir
