#include "runtime/api/library_session.h"

#include <algorithm>
#include <chrono>
#include <limits>

#include "compiler/formats/suggestion.h"
#include "runtime/aot/c_tensors.h"

namespace weir {
namespace {

void ThrowIfFailed(const weir_error& error) {
  if (error.code != WEIR_OK) Throw(Status(static_cast<StatusCode>(error.code), error.message));
}

bool GivesOutputs(const weir_signature& signature, const std::vector<std::string>& fetches) {
  return std::ranges::equal(DescribeTensors(signature.outputs), fetches, {},
                            &TensorDescription::name);
}

std::string SignatureOf(const LibraryFile& library, const Selection& selection) {
  Require(selection.checkpoint.empty(),
          "a compiled library takes its variables from no checkpoint");
  std::vector<std::string> names;
  for (const weir_signature& signature : library.signatures()) {
    const bool is_named = selection.signature.empty() || selection.signature == signature.name;
    if (is_named && (selection.fetches.empty() || GivesOutputs(signature, selection.fetches))) {
      return signature.name;
    }
    if (std::ranges::count(names, signature.name) == 0) names.emplace_back(signature.name);
  }
  Require(selection.fetches.empty(),
          "a compiled library gives only the outputs that it was compiled for");
  Fail("the library has no signature '", selection.signature, "'",
       ExpectedOneOf(selection.signature, names));
}

// Variants may list their tensors in different orders, and two tensors may have one name.
void Widen(std::vector<TensorDescription>& tensors, const weir_tensors& listed) {
  const std::vector<TensorDescription> others = DescribeTensors(listed);
  if (tensors.empty()) tensors = others;
  for (size_t index = 0; index < others.size(); ++index) {
    const TensorDescription& other = others[index];
    const bool is_in_place = index < tensors.size() && tensors[index].name == other.name;
    const auto tensor = is_in_place
                            ? tensors.begin() + index
                            : std::ranges::find(tensors, other.name, &TensorDescription::name);
    if (tensor == tensors.end()) {
      tensors.push_back(other);
    } else if (tensor->shape && other.shape && tensor->shape->size() == other.shape->size()) {
      std::ranges::transform(*tensor->shape, *other.shape, tensor->shape->begin(),
                             [](int64_t a, int64_t b) { return a == b ? a : -1; });
    } else {
      tensor->shape.reset();
    }
  }
}

void RecordEvent(void* profiler, const weir_profile_event* event) {
  static_cast<Profiler*>(profiler)->Record(
      {{event->kernel.data, event->kernel.size},
       {event->nodes.data, event->nodes.size},
       Clock::time_point(std::chrono::nanoseconds(event->start)),
       Clock::time_point(std::chrono::nanoseconds(event->end)),
       event->flops,
       event->bytes});
}

double SecondsUntil(Clock::time_point deadline) {
  return std::max(std::chrono::duration<double>(deadline - Clock::now()).count(),
                  std::numeric_limits<double>::min());
}

}  // namespace

std::vector<TensorDescription> DescribeTensors(const weir_tensors& tensors) {
  std::vector<TensorDescription> descriptions;
  for (const weir_tensor& tensor : std::span(tensors.tensors, tensors.count)) {
    descriptions.push_back({tensor.name, static_cast<DType>(tensor.dtype)});
    if (tensor.rank >= 0)
      descriptions.back().shape = Dims(tensor.shape, tensor.shape + tensor.rank);
  }
  return descriptions;
}

ModelDescription DescribeLibrary(const LibraryFile& library, const Selection& selection) {
  const std::string name = SignatureOf(library, selection);
  ModelDescription description;
  for (const weir_signature& signature : library.signatures()) {
    if (signature.name != name) continue;
    Widen(description.inputs, signature.inputs);
    Widen(description.outputs, signature.outputs);
  }
  return description;
}

LibrarySession::LibrarySession(const std::string& path, const Selection& selection,
                               const SessionOptions& options)
    : library_(path),
      signature_(SignatureOf(library_, selection)),
      description_(DescribeLibrary(library_, selection)),
      instance_(nullptr, library_.destroy) {
  Require(options.engine != Engine::kReference, "a compiled library has no reference engine");
  for (const TensorDescription& input : description_.inputs) names_.push_back({input.name.c_str()});

  const weir_options plain = {.threads = options.threads, .cpu = options.cpu.c_str()};
  void* instance = nullptr;
  weir_error error;
  library_.create(&plain, &instance, &error);
  instance_.reset(instance);
  ThrowIfFailed(error);
}

void LibrarySession::Run(std::span<const Tensor> inputs, std::span<Tensor> outputs,
                         const RunOptions& options) const {
  Require(inputs.size() == names_.size() && outputs.size() == description_.outputs.size(),
          "the library has ", names_.size(), " inputs and ", description_.outputs.size(),
          " outputs");
  const aot::CTensors given({inputs.begin(), inputs.end()}, names_.data());
  const weir_run_options plain = {
      .signature = signature_.c_str(),
      .timeout_seconds = options.deadline ? SecondsUntil(*options.deadline) : 0,
      .cancelled = reinterpret_cast<const volatile bool*>(options.cancelled),
      .profile = options.profiler == nullptr ? nullptr : RecordEvent,
      .profile_context = options.profiler};

  const weir_tensors* results = nullptr;
  weir_error error;
  library_.run(instance_.get(), given.tensors, given.count, &plain, &results, &error);
  ThrowIfFailed(error);

  // The outputs keep the library loaded.
  const std::shared_ptr<const weir_tensors> owner(
      results, [library = library_](const weir_tensors* tensors) { library.release(tensors); });
  Require(results->count == outputs.size(), "the variants of signature '", signature_,
          "' differ in their outputs");
  for (size_t index = 0; index < outputs.size(); ++index) {
    outputs[index] = aot::FromC(results->tensors[index], owner);
  }
}

}  // namespace weir
