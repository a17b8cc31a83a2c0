#include "runtime/kernels/state/lookup.h"

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/core/attributes.h"
#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/dims.h"
#include "runtime/kernels/handles.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/resource_store.h"

namespace weir::kernels {
namespace {

TableSpec SpecOf(const KernelNode& node) {
  TableSpec spec = {.key_dtype = node.attributes.Get<DType>("key_dtype"),
                    .value_dtype = node.attributes.Get<DType>("value_dtype"),
                    .is_mutable = node.op.find("Mutable") != std::string_view::npos};
  Require(IsInteger(spec.key_dtype) || spec.key_dtype == DType::kString,
          "a table's keys must be integers or strings, not ", spec.key_dtype);
  if (node.attributes.Has("value_shape")) {
    const auto& shape = node.attributes.Get<PartialShape>("value_shape");
    Require(shape.fully_known(), "'value_shape' must be fully known, but is ", shape);
    spec.value_shape = shape.dims.value_or(Dims());
  }
  return spec;
}

// The inputs of a dense table's op are its reserved keys.
ObjectRef NewTable(TableSpec spec, std::span<const Tensor> reserved_keys) {
  for (const Tensor& key : reserved_keys) {
    Require(key.rank() <= 1 && key.shape() == reserved_keys[0].shape(),
            "'empty_key' and 'deleted_key' must be scalars, or vectors of one length");
    spec.key_shape = key.shape();
    spec.reserved_keys.push_back(key.Clone());
  }
  return std::make_shared<Table>(std::move(spec));
}

void Find(KernelContext& context) {
  context.SetOutput(0, TableOf(context).Find(context.input(1), context.input(2)));
}

void Size(KernelContext& context) { context.SetOutput(0, Tensor::Scalar(TableOf(context).size())); }
void Insert(KernelContext& context) { TableOf(context).Insert(context.input(1), context.input(2)); }
void Remove(KernelContext& context) { TableOf(context).Remove(context.input(1)); }
void Import(KernelContext& context) { TableOf(context).Import(context.input(1), context.input(2)); }

void Export(KernelContext& context) {
  const Table& table = TableOf(context);
  auto [keys, values] = table.Export();
  // A dense table exports matrices, whatever the shapes of its keys and values.
  const bool is_dense = !table.spec().reserved_keys.empty();
  context.SetOutput(0, is_dense ? keys.Reshaped({keys.dim(0), RowSize(keys)}) : keys);
  context.SetOutput(1, is_dense ? values.Reshaped({values.dim(0), RowSize(values)}) : values);
}

}  // namespace

Table& TableOf(const KernelContext& context) {
  const Tensor& handle = context.input(0);
  if (handle.dtype() != DType::kString) return ObjectOf<Table>(handle);

  // The store never lets go of an object, so the reference outlives this handle.
  Require(handle.size() == 2, "a table's handle must be two strings, but is ", handle);
  const std::span<const std::string> parts = handle.values<std::string>();
  return ObjectOf<Table>(
      MakeHandle(DType::kResource, context.resources().Find({parts[0], parts[1]})));
}

Kernel MakeTable(const KernelNode& node) {
  const std::optional<ResourceName> name = ResourceNameOf(node);
  const bool by_strings = name && !node.op.ends_with("V2");
  return [name, by_strings, spec = SpecOf(node)](KernelContext& context) {
    const auto create = [&] { return NewTable(spec, context.inputs()); };
    Tensor handle = MakeHandle(DType::kResource,
                               name ? context.resources().FindOrCreate(*name, create) : create());
    const TableSpec& found = ObjectOf<Table>(handle).spec();
    Require(found.key_dtype == spec.key_dtype && found.value_dtype == spec.value_dtype,
            "a table of the same name maps ", found.key_dtype, " to ", found.value_dtype);
    context.SetOutput(0, by_strings ? Tensor::Vector<std::string>({name->container, name->name})
                                    : std::move(handle));
  };
}

Kernel MakeLookupTableFind(const KernelNode& /*node*/) { return Find; }
Kernel MakeLookupTableSize(const KernelNode& /*node*/) { return Size; }
Kernel MakeLookupTableInsert(const KernelNode& /*node*/) { return Insert; }
Kernel MakeLookupTableRemove(const KernelNode& /*node*/) { return Remove; }
Kernel MakeLookupTableExport(const KernelNode& /*node*/) { return Export; }
Kernel MakeLookupTableImport(const KernelNode& /*node*/) { return Import; }

}  // namespace weir::kernels
