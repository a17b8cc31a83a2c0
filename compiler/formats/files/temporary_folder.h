// A private folder that goes when its owner does.

#ifndef WEIR_COMPILER_FORMATS_FILES_TEMPORARY_FOLDER_H_
#define WEIR_COMPILER_FORMATS_FILES_TEMPORARY_FOLDER_H_

#include <string>

namespace weir::formats {

// It lies in $TMPDIR or /tmp. Making one also removes those that killed processes have left.
class TemporaryFolder {
 public:
  // Throws a Failure.
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
  // Holds a lock on the folder, which shows that it is in use.
  int descriptor_ = -1;
};

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_FILES_TEMPORARY_FOLDER_H_
