// Loads a library that `weir compile` made, and calls it through its C interface.

#ifndef WEIR_RUNTIME_API_LIBRARY_FILE_H_
#define WEIR_RUNTIME_API_LIBRARY_FILE_H_

#include <memory>
#include <span>
#include <string>

#include "runtime/aot/library_api.h"

namespace weir {

// Whether the path names native code. Only a name that ends in .so does.
bool IsLibraryFile(const std::string& path);

class LibraryFile {
 public:
  // Throws a Failure, before it runs any of the file's code, unless that is a whole library of
  // Weir's for this architecture.
  explicit LibraryFile(const std::string& path);

  std::span<const weir_signature> signatures() const;

  // Valid for as long as this object, or a copy of it, lives.
  decltype(&weir_library_create) create;
  decltype(&weir_library_destroy) destroy;
  decltype(&weir_library_run) run;
  decltype(&weir_library_release) release;

 private:
  std::shared_ptr<void> handle_;
};

}  // namespace weir

#endif  // WEIR_RUNTIME_API_LIBRARY_FILE_H_
