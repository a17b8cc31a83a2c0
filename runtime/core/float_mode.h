// The calling thread's floating-point control register.

#ifndef WEIR_RUNTIME_CORE_FLOAT_MODE_H_
#define WEIR_RUNTIME_CORE_FLOAT_MODE_H_

#include <cstdint>

namespace weir {

#if defined(__x86_64__)
inline constexpr uint64_t kFlushDenormalsMode = 0x8040;
// Without the sticky exception flags.
inline uint64_t GetFloatMode() { return __builtin_ia32_stmxcsr() & ~0x3fU; }
inline void SetFloatMode(uint64_t mode) { __builtin_ia32_ldmxcsr(static_cast<uint32_t>(mode)); }
#elif defined(__aarch64__)
inline constexpr uint64_t kFlushDenormalsMode = uint64_t{1} << 24;
inline uint64_t GetFloatMode() { return __builtin_arm_rsr64("fpcr"); }
inline void SetFloatMode(uint64_t mode) { __builtin_arm_wsr64("fpcr", mode); }
#else
inline constexpr uint64_t kFlushDenormalsMode = 0;
inline uint64_t GetFloatMode() { return 0; }
inline void SetFloatMode(uint64_t) {}
#endif

// Treats denormals as zero while it lives, as TensorFlow does during a run.
class ScopedFlushDenormals {
 public:
  explicit ScopedFlushDenormals(bool flush = true) : saved_(GetFloatMode()) {
    SetFloatMode(flush ? saved_ | kFlushDenormalsMode : saved_ & ~kFlushDenormalsMode);
  }
  ~ScopedFlushDenormals() { SetFloatMode(saved_); }
  ScopedFlushDenormals(const ScopedFlushDenormals&) = delete;
  ScopedFlushDenormals& operator=(const ScopedFlushDenormals&) = delete;

 private:
  uint64_t saved_;
};

}  // namespace weir

#endif  // WEIR_RUNTIME_CORE_FLOAT_MODE_H_
