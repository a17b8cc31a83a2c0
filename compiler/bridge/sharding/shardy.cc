#include "compiler/bridge/sharding/shardy.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "compiler/bridge/sharding/text_cursor.h"
#include "runtime/core/status.h"

namespace weir {
namespace {

using Numbers = std::vector<int64_t>;

// An axis of a mesh, or a part of one. The device at position i has the coordinate
// i / stride % size.
struct Axis {
  int64_t stride = 1;
  int64_t size = 1;
};

std::string ReadName(TextCursor& text) {
  text.Expect("\"");
  const std::string_view name = text.ReadUntil("\"");
  text.Expect("\"");
  return std::string(name);
}

Mesh ReadMesh(TextCursor& text) {
  Mesh mesh;
  text.Expect("<");
  text.ReadList("[", "]", [&] {
    mesh.names.push_back(ReadName(text));
    text.Expect("=");
    mesh.sizes.push_back(text.ReadNumber());
  });
  Numbers order(mesh.sizes.size());
  std::iota(order.begin(), order.end(), 0);
  mesh.devices = TransposedIota(mesh.sizes, order);
  if (text.Take(",")) {
    text.Expect("device_ids");
    text.Expect("=");
    mesh.devices = Sharding::Tiled(mesh.sizes, text.ReadNumbers("[", "]")).devices();
  }
  text.Expect(">");
  return mesh;
}

// "x", or "x":(2)4 for the part of size 4 that comes after a part of size 2.
Axis ReadAxis(TextCursor& text, const Mesh& mesh) {
  const std::string name = ReadName(text);
  const size_t index = std::ranges::find(mesh.names, name) - mesh.names.begin();
  Require(index < mesh.names.size(), "the mesh has no axis \"", name, "\"");
  Axis axis = {.size = mesh.sizes[index]};
  for (size_t minor = index + 1; minor < mesh.sizes.size(); ++minor) {
    axis.stride *= mesh.sizes[minor];
  }
  if (!text.Take(":")) return axis;

  text.Expect("(");
  const int64_t before = text.ReadNumber();
  text.Expect(")");
  const int64_t size = text.ReadNumber();
  Require(before > 0 && size > 0 && axis.size % before == 0 && axis.size / before % size == 0,
          "axis \"", name, "\" has no such part");
  return {axis.stride * (axis.size / before / size), size};
}

Sharding TileBy(const Mesh& mesh, const std::vector<std::vector<Axis>>& dimensions) {
  const int64_t device_count = std::ssize(mesh.devices);
  Numbers tiles;
  int64_t tile_count = 1;
  Numbers tile_of(device_count);
  for (const std::vector<Axis>& axes : dimensions) {
    tiles.push_back(1);
    for (const Axis& axis : axes) {
      tiles.back() *= axis.size;
      tile_count *= axis.size;
      Require(tile_count <= device_count, "a sharding uses an axis twice");
      for (int64_t i = 0; i < device_count; ++i) {
        tile_of[i] = tile_of[i] * axis.size + i / axis.stride % axis.size;
      }
    }
  }
  if (tile_count == 1) return {};

  std::vector<Numbers> holders(tile_count);
  for (int64_t i = 0; i < device_count; ++i) holders[tile_of[i]].push_back(mesh.devices[i]);
  Numbers devices;
  for (const Numbers& group : holders) {
    Require(group.size() == holders.front().size(), "a sharding uses an axis twice");
    devices.insert(devices.end(), group.begin(), group.end());
  }
  return Sharding::Tiled(std::move(tiles), std::move(devices), device_count / tile_count);
}

Mesh ReadMeshOrName(TextCursor& text, const Meshes& meshes) {
  if (text.Take("mesh")) return ReadMesh(text);
  text.Expect("@");
  const std::string_view name = text.ReadUntil(", ");
  const auto found = meshes.find(name);
  Require(found != meshes.end(), "there is no mesh @", name);
  return found->second;
}

Sharding ReadSharding(TextCursor& text, const Meshes& meshes) {
  text.Expect("<");
  const Mesh mesh = ReadMeshOrName(text, meshes);
  text.Expect(",");

  std::vector<std::vector<Axis>> dimensions;
  bool is_open = false;
  text.ReadList("[", "]", [&] {
    dimensions.emplace_back();
    text.ReadList("{", "}", [&] {
      if (text.Take("?")) {
        is_open = true;
      } else {
        dimensions.back().push_back(ReadAxis(text, mesh));
      }
    });
    // A priority only orders propagation.
    if (text.Take("p")) text.ReadNumber();
  });
  while (text.Take(",")) {
    if (text.NextIs("unreduced")) Unsupported("shardings with unreduced axes are not supported");
    text.Expect("replicated");
    text.Expect("=");
    text.SkipBraces();
  }
  text.Expect(">");

  const Sharding sharding = TileBy(mesh, dimensions);
  return is_open && sharding.replicated() ? Sharding::Unknown() : sharding;
}

}  // namespace

Mesh ParseMesh(std::string_view text) {
  TextCursor cursor(text);
  cursor.Expect("mesh");
  return ReadMesh(cursor);
}

std::vector<Sharding> ParseShardyShardings(std::string_view text, const Meshes& meshes) {
  TextCursor cursor(text);
  cursor.Expect("sharding");
  if (!cursor.Take("_per_value")) return {ReadSharding(cursor, meshes)};

  std::vector<Sharding> shardings;
  cursor.Expect("<");
  cursor.ReadList("[", "]", [&] { shardings.push_back(ReadSharding(cursor, meshes)); });
  return shardings;
}

}  // namespace weir
