// The two forms in which files hold a sharding: a serialised OpSharding, and XLA's text.

#ifndef WEIR_COMPILER_BRIDGE_SHARDING_ENCODING_H_
#define WEIR_COMPILER_BRIDGE_SHARDING_ENCODING_H_

#include <string>
#include <string_view>

#include "compiler/bridge/sharding/sharding.h"
#include "runtime/core/status.h"

namespace weir {

// The bytes that TensorFlow writes for the same sharding. A replicated one has none.
std::string ToProto(const Sharding& sharding);

// Both accept devices given as an iota, and drop metadata and shard groups. Neither throws.
Result<Sharding> ShardingFromProto(std::string_view bytes);
Result<Sharding> ShardingFromText(std::string_view text);

// Reads either form, as the attributes `_XlaSharding` and `mhlo.sharding` may hold either.
Result<Sharding> ParseSharding(std::string_view text_or_bytes);

}  // namespace weir

#endif  // WEIR_COMPILER_BRIDGE_SHARDING_ENCODING_H_
