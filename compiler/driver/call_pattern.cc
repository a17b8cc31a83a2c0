#include "compiler/driver/call_pattern.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <span>
#include <vector>

#include "compiler/bridge/legalize.h"

namespace weir::driver {

CallPattern CallPattern::Exactly(std::span<const Tensor> arguments) {
  CallPattern pattern;
  for (const Tensor& argument : arguments) {
    pattern.shapes.emplace_back(argument.shape().begin(), argument.shape().end());
  }
  return pattern;
}

bool CallPattern::Matches(std::span<const Tensor> arguments) const {
  std::vector<Dims> actual;
  for (const Tensor& argument : arguments) actual.push_back(argument.shape());
  return MatchesShapes(actual) && MatchesContents(arguments);
}

bool CallPattern::MatchesShapes(const std::vector<Dims>& actual) const {
  return actual.size() == shapes.size() && bridge::MatchShapes(shapes, guards, actual);
}

bool CallPattern::MatchesContents(std::span<const Tensor> arguments) const {
  return std::ranges::all_of(contents, [&](const auto& required) {
    return arguments[required.first].IdenticalTo(required.second);
  });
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
    position = static_cast<int>(reader.ReadInteger());
    Require(position >= 0 && position < std::ssize(pattern.shapes), "no argument ", position);
    value = reader.ReadTensor();
  }
  return pattern;
}

}  // namespace weir::driver
