#include "compiler/bridge/sharding/encoding.h"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <utility>
#include <vector>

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

class TextReader {
 public:
  explicit TextReader(std::string_view text) : rest_(text) {}

  Sharding ReadAll() {
    Sharding sharding = Read(0);
    Require(Take("") && rest_.empty(), "unexpected text after a sharding: '", rest_, "'");
    return sharding;
  }

 private:
  Sharding Read(int depth) {
    Require(depth <= kMaxTupleDepth, "a sharding nests too deeply");
    Expect("{");
    if (Take("}")) return Sharding::Tuple({});
    Sharding sharding = rest_.starts_with('{') ? ReadTuple(depth) : ReadLeaf();
    if (Take("shard_as") || Take("shard_like")) ReadNumber();
    if (Take("metadata=")) SkipBraces();
    Expect("}");
    return sharding;
  }

  Sharding ReadTuple(int depth) {
    std::vector<Sharding> elements;
    do {
      // XLA numbers every fifth element in a comment.
      if (Take("/*index=")) {
        ReadNumber();
        Expect("*/");
      }
      elements.push_back(Read(depth + 1));
    } while (Take(","));
    return Sharding::Tuple(std::move(elements));
  }

  Sharding ReadLeaf() {
    if (Take("replicated")) return {};
    if (Take("manual")) return Sharding::Manual();
    if (Take("unknown")) return Sharding::Unknown();
    if (Take("maximal")) {
      Expect("device=");
      return Sharding::Maximal(ReadNumber());
    }

    TileAssignment given;
    Expect("devices=");
    given.shape = ReadList("[", "]");
    if (Take("<=")) {
      given.iota_shape = ReadList("[", "]");
      if (Take("T")) given.iota_permutation = ReadList("(", ")");
    } else {
      given.devices = ReadList("", "");
    }
    given.last_kinds = ReadLastKinds();
    return ToSharding(std::move(given));
  }

  Numbers ReadLastKinds() {
    if (Take("last_tile_dim_replicate")) return {static_cast<int64_t>(Kind::kReplicated)};
    if (!Take("last_tile_dims={")) return {};
    Numbers kinds;
    do {
      const bool manual = Take("manual");
      if (!manual) Expect("replicated");
      kinds.push_back(static_cast<int64_t>(manual ? Kind::kManual : Kind::kReplicated));
    } while (Take(","));
    Expect("}");
    return kinds;
  }

  Numbers ReadList(std::string_view open, std::string_view close) {
    Expect(open);
    Numbers values;
    do {
      values.push_back(ReadNumber());
    } while (Take(","));
    Expect(close);
    return values;
  }

  int64_t ReadNumber() {
    Take("");
    int64_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    Require(error == std::errc(), "expected a number in a sharding, at '", rest_, "'");
    rest_.remove_prefix(end - rest_.data());
    return value;
  }

  void SkipBraces() {
    Expect("{");
    bool quoted = false;
    for (int open = 1; open > 0; rest_.remove_prefix(1)) {
      Require(!rest_.empty(), "a sharding's metadata does not end");
      if (quoted && rest_.front() == '\\' && rest_.size() > 1) {
        rest_.remove_prefix(1);
      } else if (rest_.front() == '"') {
        quoted = !quoted;
      } else if (!quoted) {
        open += (rest_.front() == '{') - (rest_.front() == '}');
      }
    }
  }

  // Skips blanks, and then `word` if it is next.
  bool Take(std::string_view word) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\n"), rest_.size()));
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  void Expect(std::string_view word) {
    Require(Take(word), "expected '", word, "' in a sharding, at '", rest_, "'");
  }

  std::string_view rest_;
};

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
  return Capture([&] { return TextReader(text).ReadAll(); });
}

Result<Sharding> ParseSharding(std::string_view text_or_bytes) {
  // As a tag, '{' would open a group, which OpSharding does not have.
  return text_or_bytes.starts_with('{') ? ShardingFromText(text_or_bytes)
                                        : ShardingFromProto(text_or_bytes);
}

}  // namespace weir
