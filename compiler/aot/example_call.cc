#include "compiler/aot/example_call.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "compiler/builder/symbols.h"

namespace weir::aot {
namespace {

using Relation = Condition::Relation;

// Code is tuned for these. Equal sizes, with many factors of two, suit most graphs at the first
// try.
constexpr int64_t kTypicalBatch = 8;
constexpr int64_t kTypicalSize = 128;

constexpr int kLikelyRanks[] = {1, 0, 2, 3, 4};
constexpr size_t kMostRankChoices = 125;

// An axis may count from the end.
constexpr int64_t kLeastElement = -4;

// No shape depends on the contents of a larger tensor, so its memory is never touched.
constexpr int64_t kMostZeroedElements = int64_t{1} << 16;

ExampleCall WithRanks(std::span<const TensorDescription> arguments, std::span<const int> choices) {
  ExampleCall call;
  for (const TensorDescription& argument : arguments) {
    const Dims shape = argument.shape ? *argument.shape : Dims(choices.front(), -1);
    if (!argument.shape) choices = choices.subspan(1);
    call.dtypes.push_back(argument.dtype);
    call.ranks.push_back(static_cast<int>(shape.size()));

    const bool has_batch = shape.size() >= 4 || std::ranges::count(shape, -1) == 1;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      const int64_t typical = axis == 0 && has_batch ? kTypicalBatch : kTypicalSize;
      call.sizes.push_back(shape[axis] < 0 ? typical : shape[axis]);
      call.least.push_back(shape[axis] < 0 ? std::optional<int64_t>(0) : std::nullopt);
    }
  }
  return call;
}

// Where an argument's dimensions and elements lie among the sizes of a call.
struct Place {
  int first_dimension = 0;
  Dims shape;
  int first_element = 0;
  int elements = 0;
};

std::vector<Place> PlacesOf(const ExampleCall& call) {
  std::vector<Place> places;
  int next = 0;
  for (const int rank : call.ranks) {
    places.push_back({next, Dims(call.sizes.begin() + next, call.sizes.begin() + next + rank)});
    next += rank;
  }
  for (const int position : call.read) {
    places[position].first_element = next;
    places[position].elements = static_cast<int>(ElementCount(places[position].shape));
    next += places[position].elements;
  }
  return places;
}

// For each size, the number or the symbol that the pattern makes of it. Nothing if it is not used.
std::vector<std::optional<Extent>> ExtentsOfSizes(const ExampleCall& call,
                                                  const driver::CallPattern& pattern) {
  const auto has = [](const auto& pairs, int position) {
    return std::ranges::any_of(pairs, [&](const auto& pair) { return pair.first == position; });
  };
  std::vector<std::optional<Extent>> extents(call.sizes.size());
  const std::vector<Place> places = PlacesOf(call);
  for (int position = 0; position < std::ssize(places); ++position) {
    const Place& place = places[position];
    const Extents& shape = pattern.shapes[position];
    const bool is_carried = has(pattern.carried, position);
    for (int axis = 0; axis < call.ranks[position]; ++axis) {
      extents[place.first_dimension + axis] = is_carried ? Extent(place.shape[axis]) : shape[axis];
    }
    for (int element = 0; element < place.elements; ++element) {
      const int size = place.first_element + element;
      if (is_carried) extents[size] = shape[element + 1];
      if (has(pattern.contents, position)) extents[size] = call.sizes[size];
    }
  }
  return extents;
}

Relation RelationOf(const hlo::Guard& guard) {
  if (guard.relation == hlo::Guard::Relation::kNonNegative) return Relation::kNonNegative;
  return guard.relation == hlo::Guard::Relation::kZero ? Relation::kZero : Relation::kNonZero;
}

}  // namespace

std::vector<ExampleCall> ExampleCall::Typical(std::span<const TensorDescription> arguments) {
  const auto unranked = std::ranges::count(arguments, false, [](const TensorDescription& argument) {
    return argument.shape.has_value();
  });
  if (unranked == 0) return {WithRanks(arguments, {})};

  std::vector<ExampleCall> calls;
  for (const int rank : kLikelyRanks)
    calls.push_back(WithRanks(arguments, std::vector(unranked, rank)));
  for (size_t number = 0; unranked > 1 && number < kMostRankChoices; ++number) {
    std::vector<int> ranks;
    size_t digits = number;
    for (; std::ssize(ranks) < unranked; digits /= std::size(kLikelyRanks)) {
      ranks.push_back(kLikelyRanks[digits % std::size(kLikelyRanks)]);
    }
    if (digits == 0) calls.push_back(WithRanks(arguments, ranks));
  }
  return calls;
}

ExampleCall ExampleCall::Reading(const std::vector<int>& positions) const {
  const std::vector<Place> places = PlacesOf(*this);
  ExampleCall call = *this;
  for (const int position : positions) {
    const Place& place = places[position];
    const bool is_bool = dtypes[position] == DType::kBool;
    std::fill_n(call.least.begin() + place.first_dimension, ranks[position], std::nullopt);
    call.read.push_back(position);
    call.sizes.resize(call.sizes.size() + ElementCount(place.shape), is_bool ? 1 : kTypicalSize);
    call.least.resize(call.sizes.size(), IsSignedInteger(dtypes[position]) ? kLeastElement : 0);
  }
  return call;
}

std::vector<Tensor> ExampleCall::Arguments() const {
  std::vector<Tensor> arguments;
  for (const Place& place : PlacesOf(*this)) {
    const DType dtype = dtypes[arguments.size()];
    if (place.elements > 0) {
      arguments.push_back(Tensor::FromIntegers(
          dtype, place.shape, std::span(sizes).subspan(place.first_element, place.elements)));
    } else if (ElementCount(place.shape) <= kMostZeroedElements) {
      arguments.emplace_back(dtype, place.shape);
    } else {
      arguments.push_back(Tensor::Uninitialized(dtype, place.shape));
    }
  }
  return arguments;
}

driver::OpenParts ExampleCall::Open() const {
  driver::OpenParts open;
  for (const Place& place : PlacesOf(*this)) {
    std::vector<bool>& flags = open.dimensions.emplace_back();
    for (size_t axis = 0; axis < place.shape.size(); ++axis) {
      flags.push_back(least[place.first_dimension + axis].has_value());
    }
    open.contents.emplace_back(place.elements, true);
  }
  return open;
}

CallDomain ExampleCall::DomainOf(const driver::CallPattern& pattern) const {
  std::vector<Condition> declared;
  std::vector<Condition> equal;
  std::vector<Condition> bounds;
  // The first size for which each of the pattern's symbols stands.
  std::map<int, Extent> sizes_of_symbols;

  const std::vector<std::optional<Extent>> extents = ExtentsOfSizes(*this, pattern);
  for (int index = 0; index < std::ssize(extents); ++index) {
    const Extent size = Extent::Symbol(index);
    const std::optional<Extent>& extent = extents[index];
    if (!extent) continue;
    if (const std::optional<int> symbol = extent->AsSymbol()) {
      const auto [first, is_new] = sizes_of_symbols.try_emplace(*symbol, size);
      is_new ? bounds.push_back({size - 1, Relation::kNonNegative})
             : equal.push_back({size - first->second});
    } else {
      (least[index] ? bounds : declared).push_back({size - *extent});
    }
  }

  CallDomain domain = {ranks, read, std::move(declared)};
  domain.conditions.insert(domain.conditions.end(), equal.begin(), equal.end());
  domain.conditions.insert(domain.conditions.end(), bounds.begin(), bounds.end());
  for (const hlo::Guard& guard : pattern.guards) {
    const auto size_of = [&](int symbol) { return sizes_of_symbols.at(symbol); };
    domain.conditions.push_back({hlo::Substitute(guard.extent, size_of), RelationOf(guard)});
  }
  return domain;
}

}  // namespace weir::aot
