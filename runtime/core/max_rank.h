// The most dimensions that a tensor may have.

#ifndef WEIR_RUNTIME_CORE_MAX_RANK_H_
#define WEIR_RUNTIME_CORE_MAX_RANK_H_

namespace weir {

// TensorFlow's own limit.
inline constexpr int kMaxRank = 254;

}  // namespace weir

#endif  // WEIR_RUNTIME_CORE_MAX_RANK_H_
