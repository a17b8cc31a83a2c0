// A whole file as read-only memory.

#ifndef WEIR_COMPILER_FORMATS_FILES_MAPPED_FILE_H_
#define WEIR_COMPILER_FORMATS_FILES_MAPPED_FILE_H_

#include <memory>
#include <string>
#include <string_view>

namespace weir::formats {

class MappedFile {
 public:
  // Throws a Failure that names `path`. A pipe is read to its end instead.
  static std::shared_ptr<const MappedFile> Open(const std::string& path);

  MappedFile() = default;
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view contents() const { return mapping_.empty() ? piped_ : mapping_; }

 private:
  std::string_view mapping_;
  std::string piped_;
};

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_FILES_MAPPED_FILE_H_
