// The most memory that this process has had resident.

#ifndef WEIR_RUNTIME_CORE_PEAK_MEMORY_H_
#define WEIR_RUNTIME_CORE_PEAK_MEMORY_H_

namespace weir {

// In MiB. Unlike getrusage, it leaves out what the parent held before exec.
double PeakResidentMegabytes();

}  // namespace weir

#endif  // WEIR_RUNTIME_CORE_PEAK_MEMORY_H_
