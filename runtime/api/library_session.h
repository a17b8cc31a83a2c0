// What a Session is when its model is a library that `weir compile` made.

#ifndef WEIR_RUNTIME_API_LIBRARY_SESSION_H_
#define WEIR_RUNTIME_API_LIBRARY_SESSION_H_

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/api/library_file.h"
#include "runtime/api/session.h"

namespace weir {

std::vector<TensorDescription> DescribeTensors(const weir_tensors& tensors);

// The inputs and outputs of the selected signature. Where its sets of shapes differ, they are open.
// Throws a Failure if the library has no such selection.
ModelDescription DescribeLibrary(const LibraryFile& library, const Selection& selection);

// Safe for concurrent use. Errors are thrown as a Failure.
class LibrarySession {
 public:
  LibrarySession(const std::string& path, const Selection& selection,
                 const SessionOptions& options);

  const ModelDescription& description() const { return description_; }

  void Run(std::span<const Tensor> inputs, std::span<Tensor> outputs,
           const RunOptions& options) const;

 private:
  LibraryFile library_;
  std::string signature_;
  ModelDescription description_;
  // The inputs by their names alone.
  std::vector<weir_tensor> names_;
  std::unique_ptr<void, decltype(&weir_library_destroy)> instance_;
};

}  // namespace weir

#endif  // WEIR_RUNTIME_API_LIBRARY_SESSION_H_
