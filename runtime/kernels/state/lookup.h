// The kernels of lookup tables. Each serves the V2 op, whose handle is a resource, and the older
// one, whose handle is two strings: the container and the name.

#ifndef WEIR_RUNTIME_KERNELS_STATE_LOOKUP_H_
#define WEIR_RUNTIME_KERNELS_STATE_LOOKUP_H_

#include "runtime/kernels/kernel.h"
#include "runtime/kernels/state/table.h"

namespace weir::kernels {

// Serves HashTable, MutableHashTable, MutableHashTableOfTensors and MutableDenseHashTable, with
// their Anonymous forms.
Kernel MakeTable(const KernelNode& node);

Kernel MakeLookupTableFind(const KernelNode& node);
Kernel MakeLookupTableSize(const KernelNode& node);
Kernel MakeLookupTableInsert(const KernelNode& node);
Kernel MakeLookupTableRemove(const KernelNode& node);
Kernel MakeLookupTableExport(const KernelNode& node);

// Serves InitializeTable too.
Kernel MakeLookupTableImport(const KernelNode& node);

// The table that a kernel's first input refers to.
Table& TableOf(const KernelContext& context);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_STATE_LOOKUP_H_
