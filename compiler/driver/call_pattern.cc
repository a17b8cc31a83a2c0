#include "compiler/driver/call_pattern.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <optional>
#include <span>
#include <vector>

#include "compiler/bridge/legalize.h"

namespace weir::driver {
namespace {

constexpr int64_t kMaxCarriedSizes = 8;

int ReadPosition(ByteReader& reader, const CallPattern& pattern) {
  const int64_t position = reader.ReadInteger();
  Require(position >= 0 && position < std::ssize(pattern.shapes), "no argument ", position);
  return static_cast<int>(position);
}

}  // namespace

bool OpenParts::any() const {
  const auto has_open = [](const std::vector<bool>& flags) {
    return std::ranges::count(flags, true) > 0;
  };
  return std::ranges::any_of(dimensions, has_open) || std::ranges::any_of(contents, has_open);
}

std::optional<Tensor> CarrierOf(const Tensor& sizes) {
  const bool is_index = sizes.dtype() == DType::kInt32 || sizes.dtype() == DType::kInt64;
  if (!is_index || sizes.size() > kMaxCarriedSizes) return std::nullopt;

  Dims shape = sizes.ToIntegers();
  shape.insert(shape.begin(), 0);
  if (std::ranges::min(shape) < 0) return std::nullopt;
  Result<Tensor> carrier = Capture([&] { return Tensor(sizes.dtype(), shape); });
  return carrier.ok() ? std::optional(*carrier) : std::nullopt;
}

bool HaveContents(std::span<const Tensor> arguments, const ArgumentContents& contents) {
  return std::ranges::all_of(contents, [&](const auto& required) {
    return arguments[required.first].IdenticalTo(required.second);
  });
}

CallPattern CallPattern::Exactly(std::span<const Tensor> arguments) {
  CallPattern pattern;
  for (const Tensor& argument : arguments) {
    pattern.shapes.emplace_back(argument.shape().begin(), argument.shape().end());
  }
  return pattern;
}

bool CallPattern::Matches(std::span<const Tensor> arguments) const {
  if (arguments.size() != shapes.size()) return false;

  std::vector<Dims> actual;
  for (const Tensor& argument : arguments) actual.push_back(argument.shape());
  for (const auto& [position, shape] : carried) {
    const std::optional<Tensor> carrier = CarrierOf(arguments[position]);
    if (!carrier || actual[position] != shape) return false;
    actual[position] = carrier->shape();
  }
  return bridge::MatchShapes(shapes, guards, actual) && HaveContents(arguments, contents);
}

bool CallPattern::is_generic() const {
  return std::ranges::any_of(shapes, [](const Extents& shape) {
    return !std::ranges::all_of(shape, &Extent::is_constant);
  });
}

void CallPattern::Write(ByteWriter& writer) const {
  writer.WriteInteger(std::ssize(shapes));
  for (const Extents& shape : shapes) {
    writer.WriteInteger(std::ssize(shape));
    for (const Extent& extent : shape) writer.WriteExtent(extent);
  }
  writer.WriteInteger(std::ssize(guards));
  for (const hlo::Guard& guard : guards) {
    writer.WriteExtent(guard.extent);
    writer.WriteInteger(static_cast<int64_t>(guard.relation));
  }
  writer.WriteInteger(std::ssize(contents));
  for (const auto& [position, value] : contents) {
    writer.WriteInteger(position);
    writer.WriteTensor(value);
  }
  writer.WriteInteger(std::ssize(carried));
  for (const auto& [position, shape] : carried) {
    writer.WriteInteger(position);
    writer.WriteTensor(Tensor::Vector(shape));
  }
}

CallPattern CallPattern::Read(ByteReader& reader) {
  CallPattern pattern;
  pattern.shapes.resize(reader.ReadCount());
  for (Extents& shape : pattern.shapes) {
    shape.resize(reader.ReadCount());
    for (Extent& extent : shape) extent = reader.ReadExtent();
  }
  pattern.guards.resize(reader.ReadCount());
  for (hlo::Guard& guard : pattern.guards) {
    guard.extent = reader.ReadExtent();
    guard.relation = static_cast<hlo::Guard::Relation>(reader.ReadInteger());
  }
  pattern.contents.resize(reader.ReadCount());
  for (auto& [position, value] : pattern.contents) {
    position = ReadPosition(reader, pattern);
    value = reader.ReadTensor();
  }
  pattern.carried.resize(reader.ReadCount());
  for (auto& [position, shape] : pattern.carried) {
    position = ReadPosition(reader, pattern);
    shape = reader.ReadTensor().ToIntegers();
  }
  return pattern;
}

}  // namespace weir::driver
