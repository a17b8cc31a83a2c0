#include "compiler/bridge/sharding/encoding.h"

#include <numeric>
#include <utility>
#include <vector>

#include "compiler/bridge/sharding/text_cursor.h"
#include "runtime/kernels/text/wire_format.h"

namespace weir {
namespace {

using kernels::ReadNumbers;
using Kind = Sharding::Kind;
using Numbers = std::vector<int64_t>;

constexpr int kMaxTupleDepth = 32;

// The fields of OpSharding.
enum Field : uint8_t {
  kType = 1,
  kShape = 3,
  kDevices = 4,
  kElements = 5,
  kLastDimensionReplicated = 6,
  kLastDimensionTypes = 8,
  kIotaShape = 9,
  kIotaPermutation = 10,
};

// A tiled sharding as either form gives it.
struct TileAssignment {
  Numbers shape;
  Numbers devices;
  Numbers iota_shape;
  Numbers iota_permutation;
  // The Kind of each of the last dimensions of `shape`, which the tensor does not have.
  Numbers last_kinds;
};

Sharding ToSharding(TileAssignment given) {
  if (given.devices.empty() && !given.iota_shape.empty()) {
    if (given.iota_permutation.empty()) {
      given.iota_permutation.resize(given.iota_shape.size());
      std::iota(given.iota_permutation.begin(), given.iota_permutation.end(), 0);
    }
    given.devices = TransposedIota(given.iota_shape, given.iota_permutation);
  }

  Require(given.last_kinds.size() <= given.shape.size(), "a sharding has too few dimensions");
  const Sharding whole = Sharding::Tiled(given.shape, given.devices);
  int64_t copies = 1;
  for (const int64_t kind : given.last_kinds) {
    if (kind != static_cast<int64_t>(Kind::kReplicated)) {
      Unsupported("shardings that are manual on some devices only are not supported");
    }
    copies *= given.shape.back();
    given.shape.pop_back();
  }
  return Sharding::Tiled(std::move(given.shape), whole.devices(), copies);
}

int64_t ReadNumber(std::string_view message, Field number) {
  const Numbers values = ReadNumbers(message, number);
  return values.empty() ? 0 : values.back();
}

Sharding ReadProto(std::string_view message, int depth) {
  Require(depth <= kMaxTupleDepth, "a sharding nests too deeply");
  const int64_t type = ReadNumber(message, kType);
  Require(type >= 0 && type <= static_cast<int64_t>(Kind::kUnknown), "no sharding has type ", type);
  switch (static_cast<Kind>(type)) {
    case Kind::kReplicated:
      return {};
    case Kind::kManual:
      return Sharding::Manual();
    case Kind::kUnknown:
      return Sharding::Unknown();
    case Kind::kMaximal: {
      const Numbers devices = ReadNumbers(message, kDevices);
      Require(devices.size() == 1, "a maximal sharding names one device, not ", devices.size());
      return Sharding::Maximal(devices.front());
    }
    case Kind::kTuple: {
      std::vector<Sharding> elements;
      kernels::ForEachDelimited(message, kElements, [&](std::string_view element) {
        elements.push_back(ReadProto(element, depth + 1));
      });
      return Sharding::Tuple(std::move(elements));
    }
    case Kind::kTiled:
      break;
  }
  const bool partial = ReadNumber(message, kLastDimensionReplicated) != 0;
  return ToSharding({
      .shape = ReadNumbers(message, kShape),
      .devices = ReadNumbers(message, kDevices),
      .iota_shape = ReadNumbers(message, kIotaShape),
      .iota_permutation = ReadNumbers(message, kIotaPermutation),
      .last_kinds = partial ? Numbers{0} : ReadNumbers(message, kLastDimensionTypes),
  });
}

Numbers ReadLastKinds(TextCursor& text) {
  if (text.Take("last_tile_dim_replicate")) return {static_cast<int64_t>(Kind::kReplicated)};
  Numbers kinds;
  if (!text.Take("last_tile_dims=")) return kinds;
  text.ReadList("{", "}", [&] {
    const bool manual = text.Take("manual");
    if (!manual) text.Expect("replicated");
    kinds.push_back(static_cast<int64_t>(manual ? Kind::kManual : Kind::kReplicated));
  });
  return kinds;
}

Sharding ReadLeaf(TextCursor& text) {
  if (text.Take("replicated")) return {};
  if (text.Take("manual")) return Sharding::Manual();
  if (text.Take("unknown")) return Sharding::Unknown();
  if (text.Take("maximal")) {
    text.Expect("device=");
    return Sharding::Maximal(text.ReadNumber());
  }

  TileAssignment given;
  text.Expect("devices=");
  given.shape = text.ReadNumbers("[", "]");
  if (text.Take("<=")) {
    given.iota_shape = text.ReadNumbers("[", "]");
    if (text.Take("T")) given.iota_permutation = text.ReadNumbers("(", ")");
  } else {
    given.devices = text.ReadNumbers("", "");
  }
  given.last_kinds = ReadLastKinds(text);
  return ToSharding(std::move(given));
}

Sharding ReadText(TextCursor& text, int depth) {
  Require(depth <= kMaxTupleDepth, "a sharding nests too deeply");
  text.Expect("{");
  if (text.NextIs("{") || text.NextIs("}")) {
    std::vector<Sharding> elements;
    text.ReadList("", "}", [&] {
      // XLA numbers every fifth element in a comment.
      if (text.Take("/*")) text.ReadUntil("{");
      elements.push_back(ReadText(text, depth + 1));
    });
    return Sharding::Tuple(std::move(elements));
  }

  Sharding sharding = ReadLeaf(text);
  if (text.Take("shard_as") || text.Take("shard_like")) text.ReadNumber();
  if (text.Take("metadata=")) text.SkipBraces();
  text.Expect("}");
  return sharding;
}

}  // namespace

std::string ToProto(const Sharding& sharding) {
  std::string message;
  if (sharding.replicated()) return message;
  kernels::AppendVarintField(kType, static_cast<uint64_t>(sharding.kind()), message);

  Numbers shape = sharding.maximal() ? Numbers{1} : sharding.tiles();
  if (sharding.copies() > 1) shape.push_back(sharding.copies());
  kernels::AppendPackedField(kShape, shape, message);
  kernels::AppendPackedField(kDevices, sharding.devices(), message);
  for (const Sharding& element : sharding.elements()) {
    kernels::AppendDelimitedField(kElements, ToProto(element), message);
  }
  if (sharding.copies() > 1) kernels::AppendVarintField(kLastDimensionReplicated, 1, message);
  return message;
}

Result<Sharding> ShardingFromProto(std::string_view bytes) {
  return Capture([&] { return ReadProto(bytes, 0); });
}

Result<Sharding> ShardingFromText(std::string_view text) {
  return Capture([&] {
    TextCursor cursor(text);
    Sharding sharding = ReadText(cursor, 0);
    cursor.ExpectEnd();
    return sharding;
  });
}

Result<Sharding> ParseSharding(std::string_view text_or_bytes) {
  // As a tag, '{' would open a group, which OpSharding does not have.
  return text_or_bytes.starts_with('{') ? ShardingFromText(text_or_bytes)
                                        : ShardingFromProto(text_or_bytes);
}

}  // namespace weir
