#include "runtime/aot/library_api.h"

#include <cstdio>

#include "runtime/aot/contents.h"
#include "runtime/aot/instance.h"

namespace weir::aot {
namespace {

// Allocates nothing, so that it can report that memory ran out.
int32_t Report(StatusCode code, const char* message, weir_error* error) {
  if (error != nullptr) {
    error->code = static_cast<int32_t>(code);
    std::snprintf(error->message, sizeof(error->message), "%s", message);
  }
  return static_cast<int32_t>(code);
}

template <typename Body>
int32_t Guarded(weir_error* error, const Body& body) {
  try {
    const Status status = Capture(body);
    return Report(status.code(), status.message().c_str(), error);
  } catch (...) {
    return Report(StatusCode::kResourceExhausted, "out of memory", error);
  }
}

}  // namespace
}  // namespace weir::aot

using weir::Require;
using weir::aot::Guarded;
using weir::aot::Instance;
using weir::aot::kWeirContents;

size_t weir_library_signatures(const weir_signature** signatures) {
  if (signatures != nullptr) *signatures = kWeirContents.signatures.first;
  return kWeirContents.signatures.count;
}

int32_t weir_library_create(const weir_options* options, void** instance, weir_error* error) {
  return Guarded(error, [&] {
    Require(instance != nullptr, "'instance' is NULL");
    *instance = nullptr;
    *instance = new Instance(kWeirContents, options == nullptr ? weir_options() : *options);
  });
}

void weir_library_destroy(void* instance) { delete static_cast<Instance*>(instance); }

const char* weir_library_cpu(const void* instance) {
  return instance == nullptr ? "" : static_cast<const Instance*>(instance)->cpu().name.c_str();
}

int32_t weir_library_run(void* instance, const weir_tensor* inputs, size_t input_count,
                         const weir_run_options* options, const weir_tensors** outputs,
                         weir_error* error) {
  return Guarded(error, [&] {
    Require(outputs != nullptr, "'outputs' is NULL");
    *outputs = nullptr;
    Require(instance != nullptr, "'instance' is NULL");
    Require(inputs != nullptr || input_count == 0, "'inputs' is NULL");
    *outputs = static_cast<Instance*>(instance)
                   ->Run({inputs, input_count}, options == nullptr ? weir_run_options() : *options)
                   .release();
  });
}

void weir_library_release(const weir_tensors* outputs) {
  delete static_cast<const weir::aot::CTensors*>(outputs);
}

// NOLINTBEGIN: these names are the C++ ABI's.
extern "C" [[gnu::visibility("hidden")]] void* __dso_handle;
extern "C" void __cxa_finalize(void* library);

void weir_library_unload() { __cxa_finalize(&__dso_handle); }
// NOLINTEND
