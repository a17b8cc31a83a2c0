#include "runtime/api/cache/stored_model.h"

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "compiler/driver/back_end.h"
#include "runtime/compiled/program.h"

namespace weir::cache {
namespace {

// Numbers the weights in the order in which they are first written.
using WeightNumbers = std::map<std::tuple<const std::byte*, DType, Dims>, int64_t>;

void WriteCompilation(const Compilation& compilation, WeightNumbers& numbers, ByteWriter& writer) {
  compilation.pattern.Write(writer);
  writer.WriteInteger(compilation.cost.count());
  writer.WriteInteger(compilation.executable == nullptr ? 0 : 1);
  if (compilation.executable == nullptr) return;

  CompiledProgram program = compilation.executable->program();
  const std::vector<Tensor> weights = std::move(program.constants);
  program.constants.assign(weights.size(), Tensor());
  WriteProgram(program, writer);
  for (const Tensor& weight : weights) {
    const auto [entry, is_new] =
        numbers.try_emplace({weight.data(), weight.dtype(), weight.shape()}, std::ssize(numbers));
    writer.WriteInteger(entry->second);
    if (is_new) writer.WriteTensor(weight);
  }
}

Compilation ReadCompilation(std::vector<Tensor>& weights, ByteReader& reader, ProgramLoader load) {
  Compilation compilation = {.pattern = driver::CallPattern::Read(reader),
                             .cost = std::chrono::nanoseconds(reader.ReadInteger())};
  if (reader.ReadInteger() == 0) return compilation;

  CompiledProgram program = ReadProgram(reader);
  for (Tensor& constant : program.constants) {
    const int64_t number = reader.ReadInteger();
    if (number == std::ssize(weights)) weights.push_back(reader.ReadTensor());
    Require(number >= 0 && number < std::ssize(weights), "there is no weight ", number);
    constant = weights[number];
  }
  compilation.executable = load(std::move(program)).value();
  return compilation;
}

}  // namespace

void WriteModel(const driver::HostModel& host, const std::vector<Compilations>& clusters,
                ByteWriter& writer) {
  host.Write(writer);
  WeightNumbers numbers;
  for (const Compilations& compilations : clusters) {
    writer.WriteInteger(std::ssize(compilations));
    for (const auto& compilation : compilations) WriteCompilation(*compilation, numbers, writer);
  }
}

StoredModel ReadModel(ByteReader& reader) { return ReadModel(reader, driver::BackEnd::Load); }

StoredModel ReadModel(ByteReader& reader, ProgramLoader load) {
  StoredModel model = {.host = driver::HostModel::Read(reader)};
  model.clusters.resize(model.host.program.clusters.size());
  std::vector<Tensor> weights;
  for (Compilations& compilations : model.clusters) {
    for (int64_t left = reader.ReadCount(); left > 0; --left) {
      compilations.push_back(
          std::make_shared<const Compilation>(ReadCompilation(weights, reader, load)));
    }
  }
  return model;
}

}  // namespace weir::cache
