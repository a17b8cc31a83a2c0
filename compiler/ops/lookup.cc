// Lookup tables, and the asset files that fill them.

#include "runtime/kernels/state/lookup.h"

#include <optional>
#include <string_view>

#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"
#include "runtime/core/attributes.h"
#include "runtime/core/dtype.h"
#include "runtime/core/text.h"
#include "runtime/kernels/state/asset_files.h"

namespace weir::ops {
namespace {

// Each op comes in two forms, which differ in their handles.
struct Form {
  std::string_view suffix;
  std::string_view handle;
};
constexpr Form kByName = {"", "table_handle: Ref(string)"};
constexpr Form kByResource = {"V2", "table_handle: resource"};

constexpr std::string_view kSharing =
    "container: string = '', shared_name: string = '', use_node_name_sharing: bool = false";
constexpr std::string_view kValueShape = "value_shape: shape = {}";

// The facts of a table's handle say what one lookup gives, unless its keys may be vectors.
void InferTable(ShapeInference& op) {
  const bool by_name =
      op.attributes().Has("shared_name") && !op.name().ends_with(kByResource.suffix);
  op.SetOutput(0, by_name ? InferredShape{2} : InferredShape::Scalar());
  if (by_name || !op.inputs().empty()) return;
  const bool has_shape = op.attributes().Has("value_shape");
  op.OutputFacts(0).handle = {.dtype = op.Attr<DType>("value_dtype"),
                              .shape = has_shape
                                           ? InferredShape(op.Attr<PartialShape>("value_shape"))
                                           : InferredShape::Scalar()};
}

void InferFind(ShapeInference& op) {
  const std::optional<HandleFacts>& handle = op.InputFacts(0).handle;
  if (handle) op.SetOutput(0, Join(op.Input(1), handle->shape));
}

void RegisterTables(OpTable& table, std::string_view prefix, const Form& form,
                    std::string_view sharing) {
  const auto add = [&](std::string_view name) -> OpDef& {
    return table.Add(StrCat(prefix, name, form.suffix))
        .Out(form.handle)
        .Attr(sharing)
        .Attr("key_dtype: type, value_dtype: type")
        .Stateful()
        .Shape(InferTable)
        .Kernel(WEIR_KERNEL(MakeTable));
  };
  add("HashTable");
  add("MutableHashTable");
  add("MutableHashTableOfTensors").Attr(kValueShape);
  add("MutableDenseHashTable")
      .In(form.handle == kByName.handle ? "empty_key: key_dtype"
                                        : "empty_key: key_dtype, deleted_key: key_dtype")
      .Attr(kValueShape)
      .Attr("initial_num_buckets: int = 131072, max_load_factor: float = 0.8");
}

void RegisterUses(OpTable& table, const Form& form) {
  const auto add = [&](std::string_view name, KernelSymbol kernel) -> OpDef& {
    return table.Add(StrCat(name, form.suffix)).In(form.handle).Stateful().Kernel(kernel);
  };
  constexpr std::string_view kEntries = "keys: Tin, values: Tout";
  constexpr std::string_view kTypes = "Tin: type, Tout: type";
  add("LookupTableFind", WEIR_KERNEL(MakeLookupTableFind))
      .In("keys: Tin, default_value: Tout")
      .Out("values: Tout")
      .Attr(kTypes)
      .Shape(InferFind);
  add("LookupTableSize", WEIR_KERNEL(MakeLookupTableSize)).Out("size: int64").Shape(ScalarOutputs);
  add("LookupTableInsert", WEIR_KERNEL(MakeLookupTableInsert)).In(kEntries).Attr(kTypes);
  add("LookupTableImport", WEIR_KERNEL(MakeLookupTableImport)).In(kEntries).Attr(kTypes);
  add("LookupTableExport", WEIR_KERNEL(MakeLookupTableExport))
      .Out("keys: Tkeys, values: Tvalues")
      .Attr("Tkeys: type, Tvalues: type");
  add("InitializeTable", WEIR_KERNEL(MakeLookupTableImport))
      .In("keys: Tkey, values: Tval")
      .Attr("Tkey: type, Tval: type");
  add("InitializeTableFromTextFile", WEIR_KERNEL(MakeInitializeTableFromTextFile))
      .In("filename: string")
      .Attr("key_index: int >= -2, value_index: int >= -2, vocab_size: int >= -1 = -1")
      .Attr("delimiter: string = '\t', offset: int = 0");
}

}  // namespace

void RegisterLookupOps(OpTable& table) {
  for (const Form& form : {kByName, kByResource}) {
    RegisterTables(table, "", form, kSharing);
    RegisterUses(table, form);
  }
  RegisterTables(table, "Anonymous", {"", kByResource.handle}, "");
  table.Add("LookupTableRemoveV2")
      .In(kByResource.handle)
      .In("keys: Tin")
      .Attr("Tin: type")
      .Stateful()
      .Kernel(WEIR_KERNEL(MakeLookupTableRemove));

  // Stateful so that it reads the file when the model runs, and not while it compiles.
  table.Add("ReadFile")
      .In("filename: string")
      .Out("contents: string")
      .Stateful()
      .Shape(ScalarOutputs)
      .Kernel(WEIR_KERNEL(MakeReadFile));
}

}  // namespace weir::ops
