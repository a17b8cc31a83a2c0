// Makes a model's files readable, wherever they are packed.

#ifndef WEIR_COMPILER_FORMATS_UNPACKED_MODEL_H_
#define WEIR_COMPILER_FORMATS_UNPACKED_MODEL_H_

#include <memory>
#include <string>

#include "compiler/formats/files/temporary_folder.h"
#include "runtime/core/status.h"

namespace weir {

// A .tar, .tar.gz, .zip or .gz file is unpacked into a temporary folder, which lasts as long as
// this object or a copy of it. Any other path stays as it is.
class UnpackedModel {
 public:
  // Throws a Failure if an archive is damaged, too large, or does not hold exactly one model.
  explicit UnpackedModel(std::string path);

  // What LocateModel takes.
  const std::string& path() const { return path_; }

  // Calls `body`. Any Failure that it throws names the archive rather than the temporary folder.
  template <typename Body>
  decltype(auto) Read(Body&& body) const {
    try {
      return body();
    } catch (const Failure& failure) {
      Throw(Restate(failure.status()));
    }
  }

 private:
  Status Restate(const Status& status) const;

  std::string given_;
  std::string path_;
  std::shared_ptr<const formats::TemporaryFolder> folder_;
};

}  // namespace weir

#endif  // WEIR_COMPILER_FORMATS_UNPACKED_MODEL_H_
