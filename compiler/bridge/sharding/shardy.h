// Reads the meshes and shardings of Shardy, the `sdy` dialect in which JAX writes them.

#ifndef WEIR_COMPILER_BRIDGE_SHARDING_SHARDY_H_
#define WEIR_COMPILER_BRIDGE_SHARDING_SHARDY_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/bridge/sharding/sharding.h"

namespace weir {

// An array of devices whose axes have names.
struct Mesh {
  std::vector<std::string> names;
  std::vector<int64_t> sizes;
  // In row-major order.
  std::vector<int64_t> devices;
};

using Meshes = std::map<std::string, Mesh, std::less<>>;

// These take the text of an attribute, without "#sdy.", and throw Failure if it is malformed.

// mesh<["x"=2, "y"=2], device_ids=[3, 2, 1, 0]>
Mesh ParseMesh(std::string_view text);

// sharding<@mesh, [{"x"}, {}]>, or sharding_per_value<[<@mesh, [{"x"}]>, ...]>. A sharding that
// names no axis and leaves some dimension open is unknown; in any other, open dimensions stay
// whole.
std::vector<Sharding> ParseShardyShardings(std::string_view text, const Meshes& meshes);

}  // namespace weir

#endif  // WEIR_COMPILER_BRIDGE_SHARDING_SHARDY_H_
