// Measures the most that this machine can do, against which kernels are judged.

#ifndef WEIR_TOOLS_CLI_MACHINE_PEAK_H_
#define WEIR_TOOLS_CLI_MACHINE_PEAK_H_

namespace weir::cli {

// For all threads together, with the host's widest vectors.
struct MachinePeak {
  // Float32 multiplies and adds a second.
  double flops = 0;
  // Bytes a second, read from the L2 cache.
  double bytes = 0;
};

// The best of several short trials. `threads` of 0 means every available core.
MachinePeak MeasureMachinePeak(int threads);

// The calling thread's operations a second, over one trial of about `flops` of them.
double MeasureFlopsRate(double flops);

}  // namespace weir::cli

#endif  // WEIR_TOOLS_CLI_MACHINE_PEAK_H_
